/* How a trace holds a build.
 *
 * Its steps are the spans on the slots of one process, and edges say what each waited for and where it is traced. Where
 * many steps wait for many, the edges meet in an instant. So a build survives whatever keeps spans and edges. Scripts
 * match these names, so they are not translated. */
#pragma once

#include "model/trace.h"

#define SL_EDGE_NEEDED "needed by"
#define SL_EDGE_CRITICAL "critical path"
#define SL_EDGE_TRACED "traced in"
#define SL_LEFTOVER_LABEL "left over"

/* The categories of a header's tallies: how many compilations read it, and how long they take. */
#define SL_TALLY_REBUILT_STEPS "RebuiltSteps"
#define SL_TALLY_REBUILT_TIME "RebuiltTime"

static inline gboolean
sl_trace_has_steps (const SlTrace *trace)
{
  return trace->span_counts[SL_KIND_STEP] > 0;
}

/* The process with the steps, or SL_NONE. */
uint32_t sl_trace_build_process (const SlTrace *trace);

/* From the first step's start to the last one's end. */
SlRange sl_trace_build_range (const SlTrace *trace);

/* The thread with the most spans among the tracks from `first` up to `end`, or SL_NONE. */
uint32_t sl_trace_busiest_thread (const SlTrace *trace, uint32_t first, uint32_t end);

/* The step that a process ran in, or SL_NO_SPAN. */
SlSpanRef sl_trace_step_of (const SlTrace *trace, uint32_t process);

gboolean sl_edge_is (const SlTrace *trace, const SlEdge *edge, const char *name);
