/* The added tracks of a view that are the results of queries.
 *
 * They go through the sink into an extension of the trace, so they are nested, drawn and picked like any others. Each
 * has an outermost track there, with one under it for each value that it is split by. */
#pragma once

#include "query/table/table.h"

typedef enum
{
  SL_RESULT_OTHER,
  SL_RESULT_SPANS,   /* it has `ts` and `dur`, or for instants only `ts` */
  SL_RESULT_COUNTER, /* it has `ts` and `value`, and no `dur` */
} SlResultShape;

SlResultShape sl_result_shape (const SlTable *result);

/* Whether the trace has the tracks of the view's queries, and no others. */
gboolean sl_trace_has_query_tracks (const SlTrace *trace, const SlView *view);

/* The trace with those. A wrong query is no failure. */
SlTrace *sl_trace_with_query_tracks (const SlTrace *trace, const SlView *view, SlJob *job, GError **error);

/* The outermost track, or SL_NONE. Its `labels` say why it failed or what it leaves out, if anything. */
uint32_t sl_trace_find_query_track (const SlTrace *trace, const SlAddedTrack *added);
