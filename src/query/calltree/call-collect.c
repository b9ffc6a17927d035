#include "query/calltree/call-collect.h"

#include "base/parallel.h"
#include "query/calltree/call-labeller.h"
#include "query/keys/key-cache.h"
#include "query/scope/walk.h"

/* Each worker builds a tree of the slices that it happens to get, and the trees are merged. Sums and maxima do not
 * depend on their order, so neither does the result. */
typedef struct
{
  SlCallBuilder *builder;
  SlCallLabeller labeller;
} Worker;

typedef struct
{
  const SlScope *scope;
  SlKind kind;
  SlWeight weight;
  SlJob *job;
  const GArray *slices;
  Worker *workers;
  uint32_t n_workers;
  uint32_t stride; /* between two workers that are merged in this round */
} Collection;

/* A call's place is the one after its parent's. */
static inline SlCallNode *
add_call (Worker *worker, uint64_t parent_place, SlSpanRef ref, SlSpan span)
{
  uint32_t label = sl_call_labeller_get (&worker->labeller, ref, span);
  SlCallNode *call = sl_call_builder_add (worker->builder, (uint32_t) parent_place, label, (uint32_t) parent_place + 1);

  call->span = ref;
  return call;
}

static void
collect_spans (const Collection *collection, Worker *worker, const SlSlice *slice)
{
  /* For each depth, the place of the parent's node, or else of the nearest ancestor's that passes. */
  g_autofree uint32_t *places = g_new (uint32_t, slice->n_rows + 1);
  g_auto (SlWalk) walk;

  places[0] = SL_ROOT_PLACE;
  sl_walk_init (&walk, collection->scope, slice, collection->job);
  for (SlVisit visit; sl_walk_step (&walk, &visit);)
    {
      places[visit.depth + 1] = places[visit.depth] + visit.passes;
      if (!visit.passes)
        continue;

      SlCallNode *call = add_call (worker, places[visit.depth], visit.ref, visit.span);
      call->total = collection->weight == SL_WEIGHT_TIME ? visit.time : visit.first;
      call->count = visit.first;
      call->longest = (float) (visit.end - visit.start);
    }
}

/* The spans around the latest instant, outermost first. The next instant shares most of them. */
typedef struct
{
  uint32_t top_row; /* SL_NONE where no spans can enclose the instants */
  int64_t time;
  SL_ARRAY (SlVisit) visits;
} Surroundings;

/* The stack that a track's instants go beneath: its first, or that of the thread's samples. */
static uint32_t
stack_around_instants (const Collection *collection, uint32_t track_index)
{
  const SlTrace *trace = collection->scope->trace;
  const SlTrack *track = &trace->tracks.items[track_index];

  if (collection->kind == SL_KIND_SAMPLE && track->type == SL_TRACK_THREAD
      && sl_trace_track (trace, track->after)->thread == track_index)
    track = sl_trace_track (trace, track->after);
  return track->n_rows > 0 && trace->rows.items[track->first_row].kind == collection->kind ? track->first_row : SL_NONE;
}

/* The span one level further in that encloses `time`, by the rule of sl_trace_enclosing(), or SL_NO_SPAN. */
static SlSpanRef
next_enclosing (const SlTrace *trace, const Surroundings *around, int64_t time)
{
  uint32_t depth = (uint32_t) around->visits.len;

  if (around->top_row == SL_NONE || (depth > 0 && !sl_trace_row_has_children (trace, around->top_row + depth - 1)))
    return SL_NO_SPAN;

  const SlRow *row = &trace->rows.items[around->top_row + depth];
  uint64_t started = sl_row_count_started (row, time);
  if (started == 0 || sl_row_end (row, started - 1) < time
      || (depth > 0 && sl_row_start (row, started - 1) < sl_array_last (&around->visits)->span.start))
    return SL_NO_SPAN;
  return sl_span_ref (around->top_row + depth, started - 1);
}

static uint32_t
innermost_place (const Surroundings *around)
{
  return around->visits.len > 0 ? (uint32_t) sl_array_last (&around->visits)->mark : SL_ROOT_PLACE;
}

/* The spans are added with no weight, only to find their nodes. */
static void
move_surroundings (const SlScope *scope, Worker *worker, Surroundings *around, int64_t time)
{
  around->time = time;
  while (around->visits.len > 0 && sl_array_last (&around->visits)->span.end <= time)
    around->visits.len--;
  for (SlSpanRef ref; (ref = next_enclosing (scope->trace, around, time)) != SL_NO_SPAN;)
    {
      SlVisit visit = { .span = sl_trace_span (scope->trace, ref), .mark = innermost_place (around) };
      if (sl_scope_passes (scope, ref))
        add_call (worker, visit.mark++, ref, visit.span);
      *sl_array_add (&around->visits) = visit;
    }
}

static void
collect_instants (const Collection *collection, Worker *worker, const SlSlice *slice)
{
  uint32_t track = collection->scope->trace->rows.items[slice->top_row].track;
  Surroundings around = { .top_row = stack_around_instants (collection, track), .time = -1 };
  g_auto (SlWalk) walk;

  sl_walk_init (&walk, collection->scope, slice, collection->job);
  for (SlVisit visit; sl_walk_step (&walk, &visit);)
    {
      if (!visit.passes || !visit.first)
        continue;
      if (visit.start != around.time)
        move_surroundings (collection->scope, worker, &around, visit.start);

      SlCallNode *call = add_call (worker, innermost_place (&around), visit.ref, visit.span);
      call->total = call->count = 1;
    }
  sl_array_clear (&around.visits);
}

static void
collect_slice (uint64_t task, uint32_t worker, gpointer data)
{
  const Collection *collection = data;
  const SlSlice *slice = &g_array_index (collection->slices, SlSlice, task);

  if (!sl_call_builder_finish (collection->workers[worker].builder, NULL))
    return;
  if (collection->scope->trace->rows.items[slice->top_row].kind == SL_KIND_INSTANT)
    collect_instants (collection, &collection->workers[worker], slice);
  else
    collect_spans (collection, &collection->workers[worker], slice);
  sl_job_advance (collection->job, 1);
}

static void
merge_pair (uint64_t task, uint32_t worker, gpointer data)
{
  const Collection *collection = data;
  Worker *into = &collection->workers[task * 2 * collection->stride];

  sl_call_builder_merge (into->builder, into[collection->stride].builder);
}

static SlCallBuilder *
run_workers (Collection *collection, const GPtrArray *keys, gboolean comparing)
{
  g_autofree Worker *workers = collection->workers = g_new (Worker, collection->n_workers);

  for (uint32_t i = 0; i < collection->n_workers; i++)
    {
      workers[i].builder = sl_call_builder_new (collection->job);
      sl_call_labeller_init (&workers[i].labeller, keys, comparing, sl_call_builder_labels (workers[i].builder));
    }
  sl_job_expect (collection->job, collection->slices->len);
  sl_parallel_for (collection->slices->len, collect_slice, collection);
  for (uint32_t i = 0; i < collection->n_workers; i++)
    sl_call_labeller_clear (&workers[i].labeller);

  for (uint32_t stride = 1; stride < collection->n_workers; stride *= 2)
    {
      collection->stride = stride;
      sl_parallel_for ((collection->n_workers + stride - 1) / (2 * stride), merge_pair, collection);
    }
  return workers[0].builder;
}

static GPtrArray *
evaluate_keys (const SlTrace *trace, const char *const *keys, SlJob *job, GError **error)
{
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_key_values_unref);

  for (const char *const *key = keys; *key; key++)
    {
      SlKeyValues *of_key = sl_key_cache_get (trace, *key, job, error);
      if (!of_key)
        return NULL;
      g_ptr_array_add (values, of_key);
    }
  return g_steal_pointer (&values);
}

SlCallBuilder *
sl_call_collect (const SlScope *scope, const char *const *keys, SlWeight weight, gboolean comparing, SlJob *job,
                 GError **error)
{
  g_autoptr (GPtrArray) values = evaluate_keys (scope->trace, keys, job, error);

  if (!values)
    return NULL;

  SlKind kind = sl_scope_main_kind (scope);
  g_autoptr (SlScope) weighed = weight == SL_WEIGHT_COUNT ? sl_scope_counting_samples (scope) : sl_scope_ref (scope);
  weight = sl_collected_weight (scope, weight);

  g_autoptr (GArray) slices
      = sl_slices_new (scope, SL_KIND_BIT (kind) | (weight == SL_WEIGHT_COUNT ? SL_KIND_BIT (SL_KIND_INSTANT) : 0));
  Collection collection = {
    .scope = weighed, .kind = kind, .weight = weight, .job = job, .slices = slices, .n_workers = sl_parallel_workers ()
  };
  uint64_t labeller_bytes = (scope->trace->names.len + sl_key_values_count (values->pdata[0])) * sizeof (uint32_t);
  if (!sl_job_reserve (job, collection.n_workers * labeller_bytes, error))
    return NULL;

  g_autoptr (SlCallBuilder) builder = run_workers (&collection, values, comparing);
  return sl_call_builder_finish (builder, error) ? g_steal_pointer (&builder) : NULL;
}
