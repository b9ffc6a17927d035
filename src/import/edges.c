/* Binds flow events to spans, and joins those of one id into arrows. */
#include "import/stages.h"

/* A thread's stacks beyond these are not searched, which keeps a trace of nothing but crossing spans linear. */
enum
{
  ROWS_SEARCHED = 1024
};

static SlSpanRef
find_instant (const SlTrace *trace, const SlTrack *track, int64_t time)
{
  uint32_t last = track->first_row + track->n_rows - 1;
  const SlRow *row = &trace->rows.items[last];
  uint64_t index = sl_row_first_reaching (row, time);

  if (row->kind != SL_KIND_INSTANT || index == row->n_spans || row->spans[index].start != time)
    return SL_NO_SPAN;
  return sl_span_ref (last, index);
}

/* The span of one row that a point could bind to. */
static SlSpanRef
candidate_in (const SlTrace *trace, uint32_t row_index, const SlFlowPoint *point, int64_t time)
{
  const SlRow *row = &trace->rows.items[row_index];

  if (point->binding == SL_BIND_ENCLOSING)
    return row->depth == 0 ? sl_trace_enclosing (trace, row_index, time) : SL_NO_SPAN;

  uint64_t next = sl_row_count_started (row, time - 1);
  if (next == row->n_spans
      || (point->binding == SL_BIND_OWN && (row->spans[next].start != time || row->spans[next].name != point->name)))
    return SL_NO_SPAN;
  return sl_span_ref (row_index, next);
}

static SlSpanRef
bind_point (const SlTrace *trace, const SlTrack *track, const SlFlowPoint *point, int64_t time)
{
  SlSpanRef best = SL_NO_SPAN;

  for (uint32_t row = track->first_row; row < track->first_row + MIN (track->n_rows, ROWS_SEARCHED); row++)
    {
      SlSpanRef ref
          = trace->rows.items[row].kind != SL_KIND_INSTANT ? candidate_in (trace, row, point, time) : SL_NO_SPAN;
      if (ref == SL_NO_SPAN)
        continue;

      int64_t later = best == SL_NO_SPAN ? 0 : sl_trace_span (trace, ref)->start - sl_trace_span (trace, best)->start;
      if (best == SL_NO_SPAN || (point->binding == SL_BIND_ENCLOSING ? later > 0 : later < 0))
        best = ref;
    }
  return best != SL_NO_SPAN ? best : find_instant (trace, track, time);
}

typedef struct
{
  SlBuilder *builder;
  const SlTrack **thread_tracks; /* by the trace's thread index */
} Binder;

static SlSpanRef
span_of (const Binder *binder, const SlFlowPoint *point)
{
  const SlTrace *trace = binder->builder->trace;
  const SlTrack *track = binder->thread_tracks[binder->builder->threads.items[point->thread].final_index];

  if (point->async)
    {
      uint32_t lane = binder->builder->async_lanes[point->async - 1];
      track = lane == SL_NONE ? NULL : &trace->tracks.items[binder->builder->lanes.items[lane].track];
    }
  return track ? bind_point (trace, track, point, point->time - trace->origin) : SL_NO_SPAN;
}

static void
add_arrow (SlTrace *trace, const SlFlowPoint *from, SlSpanRef from_span, const SlFlowPoint *to, SlSpanRef to_span)
{
  int64_t to_time = to->binding == SL_BIND_NEXT ? sl_trace_span (trace, to_span)->start : to->time - trace->origin;

  *sl_array_add (&trace->flows) = (SlFlow){ from_span, to_span, from->time - trace->origin, to_time, from->name };
}

/* An id can be used again once its flow has finished. A bind_id can be received by several spans. */
static void
join_points (const Binder *binder, const SlFlowPoint *points, uint64_t n, gboolean *joined)
{
  SlSpanRef source_span = SL_NO_SPAN;
  uint64_t source = 0;

  for (uint64_t i = 0; i < n; i++)
    {
      SlSpanRef span = span_of (binder, &points[i]);
      if (points[i].arrives && span != SL_NO_SPAN && source_span != SL_NO_SPAN)
        {
          add_arrow (binder->builder->trace, &points[source], source_span, &points[i], span);
          joined[source] = joined[i] = TRUE;
        }
      if (points[i].leaves && (span != SL_NO_SPAN || !points[i].arrives))
        {
          source = i;
          source_span = span;
        }
      else if (!points[i].leaves && points[i].binding != SL_BIND_OWN)
        source_span = SL_NO_SPAN;
    }
}

/* Clocks of two devices can disagree, so a lone start and finish belong together in either order. */
static void
put_start_first (SlFlowPoint *points, uint64_t n)
{
  if (n == 2 && !points[0].leaves && !points[1].arrives)
    {
      SlFlowPoint finish = points[0];
      points[0] = points[1];
      points[1] = finish;
    }
}

static gint
compare_points (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlFlowPoint *first = a, *second = b;

  if (first->id != second->id)
    return first->id < second->id ? -1 : 1;
  return (first->time > second->time) - (first->time < second->time);
}

static gint
compare_flows (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlFlow *first = a, *second = b;

  return (first->from > second->from) - (first->from < second->from);
}

void
sl_build_flows (SlBuilder *builder)
{
  SlTrace *trace = builder->trace;
  SlFlowPoint *points = builder->flow_points.items;
  uint64_t n = builder->flow_points.len;

  if (n == 0 || !sl_builder_reserve (builder, n * (sizeof (SlFlowPoint) + 2 * sizeof (SlFlow))))
    return;

  g_autofree const SlTrack **thread_tracks = sl_new0 (const SlTrack *, trace->threads.len);
  g_autofree gboolean *joined = sl_new0 (gboolean, n);
  const Binder binder = { builder, thread_tracks };

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    if (trace->tracks.items[i].type == SL_TRACK_THREAD)
      thread_tracks[trace->tracks.items[i].thread] = &trace->tracks.items[i];
  g_qsort_with_data (points, (gint) n, sizeof *points, compare_points, NULL);
  for (uint64_t from = 0, to = 1; from < n && sl_build_may_go_on (builder, to); to++)
    if (to == n || points[to].id != points[from].id)
      {
        put_start_first (points + from, to - from);
        join_points (&binder, points + from, to - from, joined + from);
        from = to;
      }
  for (uint64_t i = 0; i < n; i++)
    if (!joined[i])
      sl_builder_note (builder, SL_NOTE_UNBOUND_FLOW, sl_place_on_thread (points[i].thread, points[i].time), NULL);
  if (trace->flows.len > 0)
    g_qsort_with_data (trace->flows.items, (gint) trace->flows.len, sizeof (SlFlow), compare_flows, NULL);
}
