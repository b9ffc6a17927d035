/* Binds flow points to spans, and joins those of one id into edges. */
#include "base/merge-sort.h"
#include "base/pair-index.h"
#include "base/parallel.h"
#include "import/stages/bind.h"
#include "import/stages/stages.h"

enum
{
  N_BINDINGS = SL_BIND_OWN + 1
};

/* The points by some number of theirs, and otherwise in file order. */
typedef struct
{
  uint32_t *order;
  uint32_t *ends; /* of each number's points in `order` */
} Buckets;

typedef struct
{
  SlSink *sink;
  SlFlowPoint *points;
  SlSpanRef *spans; /* for each point */
  Buckets buckets;
} Linking;

static void
fill_buckets (Linking *linking, uint32_t n_buckets,
              uint32_t (*number_of) (const SlSink *sink, const SlFlowPoint *point))
{
  uint32_t n = (uint32_t) linking->sink->flow_points.len;
  uint32_t *ends = linking->buckets.ends = sl_new0 (uint32_t, (uint64_t) n_buckets + 1);

  for (uint32_t i = 0; i < n; i++)
    ends[number_of (linking->sink, &linking->points[i]) + 1]++;
  for (uint32_t bucket = 0; bucket < n_buckets; bucket++)
    ends[bucket + 1] += ends[bucket];
  for (uint32_t i = 0; i < n; i++)
    linking->buckets.order[ends[number_of (linking->sink, &linking->points[i])]++] = i;
}

static uint32_t *
bucket_at (const Buckets *buckets, uint64_t bucket, uint64_t *n)
{
  uint32_t from = bucket > 0 ? buckets->ends[bucket - 1] : 0;

  *n = buckets->ends[bucket] - from;
  return buckets->order + from;
}

/* Points on a track that is not listed come last. */
static uint32_t
place_of (const SlSink *sink, const SlFlowPoint *point)
{
  return MIN (sl_final_track (sink, point->track), (uint32_t) sink->trace->tracks.len) * N_BINDINGS + point->binding;
}

static uint32_t
id_of (const SlSink *sink, const SlFlowPoint *point)
{
  return point->id;
}

static void
number_ids (SlSink *sink)
{
  const uint64_t ahead = 16, n = sink->numbered_points.len;
  const SlNumberedPoint *numbered = sink->numbered_points.items;
  uint32_t first_id = sl_interner_count (sink->flow_ids);
  g_auto (SlPairIndex) ids = { 0 };

  g_clear_pointer (&sink->flow_ids, sl_interner_free);
  if (!sl_sink_reserve (sink, n * 4 * sizeof (SlPairSlot)))
    return;
  for (uint64_t i = 0; i < n; i++)
    {
      sl_pair_index_prefetch (&ids, 0, numbered[MIN (i + ahead, n - 1)].number);
      sink->flow_points.items[numbered[i].point].id = first_id + sl_pair_index_add (&ids, 0, numbered[i].number);
    }
  sl_array_clear (&sink->numbered_points);
}

/* Binding needs no ids, so they are worked out meanwhile. */
static void
bind_bucket (uint64_t task, uint32_t worker, gpointer data)
{
  const Linking *linking = data;
  uint64_t n;

  if (task-- == 0)
    {
      number_ids (linking->sink);
      return;
    }

  uint32_t *order = bucket_at (&linking->buckets, task, &n);
  if (n > 0 && sl_sink_reserve (linking->sink, 0))
    sl_bind_points (linking->sink->trace, (uint32_t) (task / N_BINDINGS), linking->points, order, n, linking->spans);
}

static void
add_edge (const Linking *linking, uint32_t from, uint32_t to)
{
  SlTrace *trace = linking->sink->trace;
  SlFlowPoint *source = &linking->points[from], *target = &linking->points[to];
  SlSpanRef span = linking->spans[to];
  int64_t to_time
      = target->binding == SL_BIND_NEXT ? sl_trace_span (trace, span).start : target->time - linking->sink->start;

  *sl_array_add (&trace->edges)
      = (SlEdge){ linking->spans[from], span, source->time - linking->sink->start, to_time, source->name };
  source->may_be_alone = target->may_be_alone = TRUE;
}

static inline gboolean
is_earlier (uint32_t a, uint32_t b, gconstpointer points)
{
  return ((const SlFlowPoint *) points)[a].time < ((const SlFlowPoint *) points)[b].time;
}

static void
link_points (const Linking *linking, uint32_t *order, uint64_t n)
{
  const SlFlowPoint *points = linking->points;
  uint32_t source = SL_NONE;

  sl_merge_sort (order, n, is_earlier, points);
  /* Clocks of two devices can disagree, so a lone start and finish belong together in either order. */
  gboolean swapped = n == 2 && !points[order[0]].leaves && !points[order[1]].arrives;
  for (uint64_t place = 0; place < n; place++)
    {
      uint32_t i = order[swapped ? 1 - place : place];
      gboolean is_bound = linking->spans[i] != SL_NO_SPAN;

      if (points[i].arrives && is_bound && source != SL_NONE)
        add_edge (linking, source, i);
      if (points[i].closes || (points[i].leaves && !points[i].arrives))
        source = SL_NONE;
      if (points[i].leaves && is_bound && !points[i].closes)
        source = i;
    }
}

static void
link_all (SlSink *sink)
{
  uint64_t n = sink->flow_points.len;
  sl_autofree SlSpanRef *spans = memset (sl_new (SlSpanRef, n), 0xFF, n * sizeof (SlSpanRef));
  sl_autofree uint32_t *order = sl_new (uint32_t, n);
  Linking linking = { sink, sink->flow_points.items, spans, { order } };
  uint32_t n_ids = 0;

  for (uint64_t i = 0; i < n; i++)
    linking.points[i].span_time -= sink->start;
  fill_buckets (&linking, ((uint32_t) sink->trace->tracks.len + 1) * N_BINDINGS, place_of);
  sl_parallel_for (1 + sink->trace->tracks.len * N_BINDINGS, bind_bucket, &linking);
  sl_free (linking.buckets.ends);

  for (uint64_t i = 0; i < n; i++)
    n_ids = MAX (n_ids, linking.points[i].id + 1);
  fill_buckets (&linking, n_ids, id_of);
  for (uint32_t id = 0; id < n_ids && sl_stage_may_go_on (sink, id); id++)
    {
      uint64_t n_points;
      uint32_t *of_id = bucket_at (&linking.buckets, id, &n_points);
      link_points (&linking, of_id, n_points);
    }
  sl_free (linking.buckets.ends);
}

void
sl_stage_edges (SlSink *sink)
{
  GError *error = NULL;

  if (sink->flow_points.len == 0 || !sl_sink_reserve (sink, sink->flow_points.len * 3 * sizeof (SlEdge)))
    return;
  link_all (sink);
  for (const SlFlowPoint *point = sink->flow_points.items; point < sink->flow_points.items + sink->flow_points.len;
       point++)
    if (!point->may_be_alone)
      sl_sink_note (sink, SL_NOTE_UNBOUND_FLOW, sl_place_on_track (point->track, point->time), NULL);
  sl_array_clear (&sink->flow_points);
  if (!sl_edges_index (&sink->trace->edges, sink->job, &error))
    sl_sink_fail (sink, error);
}
