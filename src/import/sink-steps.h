/* How a loader hands over a build. The sink packs its steps into slots, counts the jobs and finds the critical path. */
#pragma once

#include "base/algorithms/graph.h"
#include "import/sink.h"
#include "model/steps.h"

typedef struct
{
  int64_t start, end; /* from the build's start */
  int64_t early_end;  /* when the steps that need only its first result can start; 0 if none do */
  uint32_t name;
  gboolean is_join; /* it is no step, but the moment at which all that it needs has ended */
  const char *args; /* members of a JSON object, or NULL */
} SlStep;

typedef enum
{
  SL_NEEDS_UNKNOWN,
  SL_NEEDS_ALL,
  SL_NEEDS_LAST, /* only what each step waited for last */
} SlNeedsKnown;

typedef struct
{
  SL_ARRAY (SlStep) steps;
  SlArcs needs; /* from a step to one that waits for it */
  SlNeedsKnown known;
} SlSteps;

void sl_steps_clear (SlSteps *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlSteps, sl_steps_clear)

/* Call it once. Gives the build's process. */
uint32_t sl_sink_steps (SlSink *sink, const SlSteps *steps);

/* Lists one of the log's runs, the oldest first. `date` is in nanoseconds since 1970, or 0. */
void sl_sink_add_run (SlSink *sink, int64_t date, int64_t duration, uint32_t n_steps);

/* Once all are listed: the index of the one to hand over. */
uint32_t sl_sink_choose_run (SlSink *sink);

/* The bytes of a regular file, by its path from the folder of the one that is being loaded, with a NUL after them. NULL
 * if there is none, as beside a pipe or in an archive. */
GBytes *sl_sink_read_beside (SlSink *sink, const char *path);
