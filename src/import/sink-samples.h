/* How a loader hands over stack samples. A frame is a label whose arguments `module`, `file` and `line` say where it
 * is. */
#pragma once

#include "import/sink.h"
#include "model/profile.h"

/* A new stack: a call on top of `caller`, which is an earlier stack or SL_NONE. */
uint32_t sl_sink_stack (SlSink *sink, uint32_t caller, SlLabel label);

/* The same, but equal calls give the same stack. */
uint32_t sl_sink_call (SlSink *sink, uint32_t caller, SlLabel label);

/* The metric of this name, or a new one. Time has the unit "ns". The last is the default, unless one is preferred. */
uint32_t sl_sink_metric (SlSink *sink, SlText name, SlText unit);
void sl_sink_prefer_metric (SlSink *sink, uint32_t metric);

/* The metric of samples that have a `run`. */
uint32_t sl_sink_length_metric (SlSink *sink);

/* Says that the samples have no times. The file must have nothing else. */
void sl_sink_lack_times (SlSink *sink);

typedef struct
{
  uint32_t thread;
  uint32_t stack; /* or SL_NONE */
  int64_t time;
  int64_t length; /* how long it stands for, or 0 if that is to be told from the thread's other samples */
  int64_t count;
  uint32_t run; /* above 0, it lasts until the next of that number, and the last as long as the one before */
} SlNewSample;

void sl_sink_sample (SlSink *sink, SlNewSample sample);

/* Gives the last sample a weight, once for each metric. */
void sl_sink_weigh (SlSink *sink, uint32_t metric, int64_t weight);
