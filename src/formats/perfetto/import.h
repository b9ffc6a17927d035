/* The state of one load, which the packets change in the order of the file. */
#pragma once

#include "formats/perfetto/clocks.h"
#include "formats/perfetto/ftrace.h"
#include "formats/perfetto/labels.h"
#include "formats/perfetto/stacks.h"
#include "formats/perfetto/tracks.h"
#include "formats/shared/samples.h"

typedef SL_ARRAY (uint32_t) SlPfTrackList;

/* One writer's packets. Tracks are indexes of SlPfTracks, and `thread` is the sink's. */
typedef struct
{
  uint32_t id;
  gboolean has_lost_state;
  uint32_t clock;                          /* the default, or 0 */
  uint32_t track;                          /* the default, or SL_NONE */
  SlPfTrackList counters, double_counters; /* the default tracks of an event's extra values */
  uint32_t thread;                         /* that it described last, or SL_NONE */
  int64_t old_time, old_cpu;               /* that deltas in microseconds add to, or SL_NO_TIME */
  uint32_t generation;                     /* of its stacks */
} SlPfSequence;

typedef struct
{
  SlSink *sink;
  SlPfClocks *clocks;
  SlPfLabels labels;
  SlPfProcesses *processes;
  SlPfTracks tracks;
  SlPfFtrace *ftrace;
  SlSampleReader *samples;
  SlPfStacks stacks;
  uint32_t n_generations;
  GString *scratch;

  SlPairIndex sequence_keys;
  SL_ARRAY (SlPfSequence) sequences;
  SlPfSequence *sequence; /* of the packet at hand */
} SlPfImport;

void sl_pf_import_init (SlPfImport *import, SlSink *sink);
void sl_pf_import_clear (SlPfImport *import);

/* Makes the packet's sequence the one at hand, and applies its loss, reset, defaults and clocks. */
void sl_pf_import_enter (SlPfImport *import, const SlPfPacket *packet);

/* For a packet that has no event. `time` is its own, or SL_NO_TIME. */
void sl_pf_import_samples (SlPfImport *import, const SlPfPacket *packet, int64_t time);

/* Gives the sink all that had to wait for the end of the file. */
void sl_pf_import_finish (SlPfImport *import);
