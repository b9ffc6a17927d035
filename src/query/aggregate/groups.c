/* Each worker keeps the first groups that it meets to itself, which for most keys is all of them. Spans of further
 * groups go in batches to shards that all workers share, so millions of groups are stored only once. */
#include "query/aggregate/groups.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "query/aggregate/few-groups.h"

enum
{
  OWN_GROUPS = 2048,
  SHARD_BITS = 4,
  N_SHARDS = 1 << SHARD_BITS,
  BATCH_PARTS = 256,
  SPARE_COVERS = 2048,
};

struct SlGroups
{
  SlGroupSet shards[N_SHARDS];
  uint64_t starts[N_SHARDS + 1];
  uint32_t *order; /* NULL until they are sorted */
};

/* What one visit adds to its group. */
typedef struct
{
  SlWide code;
  int64_t self, total;
  int64_t duration; /* −1 if another slice counts the span */
  SlSpanRef ref;
  SlGroup *group; /* if the worker has it to itself; those never move */
  uint32_t hash;
  uint16_t unfinished, is_counted;
} Part;

typedef struct
{
  SlGroupSet own;
  SlFewGroups *few; /* NULL unless the query suits them */
  uint32_t n_waiting[N_SHARDS];
  Part waiting[N_SHARDS][BATCH_PARTS];
} Worker;

typedef struct
{
  const SlGroupQuery *query;
  uint32_t *radixes;
  GArray *slices;
  SlJob *job;
  SlGroups *result;
  pthread_mutex_t locks[N_SHARDS];
  Worker *workers;
  _Atomic (GError *) error;
} Adder;

/* The outermost open span of a group. Its entry in a hash table is free again once the walk has passed its end. */
typedef struct
{
  SlWide code;
  int64_t end;
} Cover;

static inline void
add_part (SlGroup *group, const Part *part, gboolean has_spread)
{
  group->self = sl_time_add (group->self, part->self);
  group->total = sl_time_add (group->total, part->total);
  if (part->duration < 0)
    return;
  if (sl_group_is_outdone (group, part->duration, part->ref))
    group->longest = part->ref;
  if (has_spread)
    {
      group->durations.spread->unfinished += part->unfinished;
      sl_durations_add (&group->durations, part->duration);
    }
  else
    sl_durations_add_sum (&group->durations, 1, (uint64_t) part->duration, part->duration);
}

static void
check_job (Adder *adder, uint64_t bytes)
{
  GError *error = NULL, *none = NULL;

  if (!sl_job_reserve (adder->job, bytes, &error) && !atomic_compare_exchange_strong (&adder->error, &none, error))
    g_error_free (error);
}

static void
hand_over (Adder *adder, Worker *worker, uint32_t shard)
{
  SlGroupSet *set = &adder->result->shards[shard];
  const Part *parts = worker->waiting[shard];
  uint32_t n_parts = worker->n_waiting[shard];

  pthread_mutex_lock (&adder->locks[shard]);
  check_job (adder, set->n_groups + n_parts > set->mask / 2 ? 2 * sizeof (SlGroupSlot) * set->mask : 0);
  for (uint32_t i = 0; i < n_parts; i++)
    __builtin_prefetch (&set->slots[parts[i].hash & set->mask], 1);
  for (uint32_t i = 0; i < n_parts && !adder->error; i++)
    add_part (sl_group_set_find (set, parts[i].code, parts[i].hash, UINT64_MAX), &parts[i],
              sl_group_set_has_spreads (set));
  pthread_mutex_unlock (&adder->locks[shard]);
  worker->n_waiting[shard] = 0;
}

static inline uint32_t
shard_of (uint32_t hash)
{
  return hash >> (32 - SHARD_BITS);
}

static inline void
count_part (Adder *adder, Worker *worker, const Part *part, gboolean has_spread)
{
  if (part->group)
    add_part (part->group, part, has_spread);
  else if (part->is_counted)
    {
      uint32_t shard = shard_of (part->hash);

      worker->waiting[shard][worker->n_waiting[shard]++] = *part;
      if (worker->n_waiting[shard] == BATCH_PARTS)
        hand_over (adder, worker, shard);
    }
}

/* FALSE if the span is left out. */
static inline gboolean
encode (const Adder *adder, const SlVisit *visit, SlKind kind, SlWide *code)
{
  const SlGroupQuery *query = adder->query;

  if (query->n_keys == 1 && query->n_fixed == 0)
    {
      *code = (uint64_t) kind * adder->radixes[0] + sl_key_values_of_span (query->keys[0], visit->ref, visit->span);
      return TRUE;
    }
  *code = kind;
  for (uint32_t i = 0; i < query->n_keys; i++)
    {
      uint32_t id = sl_key_values_of_span (query->keys[i], visit->ref, visit->span);

      if (i >= query->n_fixed)
        *code = *code * adder->radixes[i] + id;
      else if (id != query->fixed_ids[i])
        return FALSE;
    }
  return TRUE;
}

/* Enters the span in `covers`, and gives whether it is the outermost of its group. Spans end in the reverse of the
 * order in which they start, so no entry is freed while a later one has probed past it. */
static inline gboolean
cover_span (Cover *covers, uint32_t mask, const Part *part, SlSpan span)
{
  Cover *cover = &covers[part->hash & mask];

  for (uint32_t i = part->hash + 1; G_UNLIKELY ((cover->end > span.start) & (cover->code != part->code)); i++)
    cover = &covers[i & mask];

  gboolean is_free = cover->end <= span.start;
  *cover = (Cover){ part->code, MAX (cover->end, span.end) };
  return is_free;
}

/* A span's self time is known when the next at its depth starts, so its part waits until then. `by_keys` is a
 * constant, so that each way of grouping gets a loop with nothing of the other. */
G_ALWAYS_INLINE static inline void
add_spans (Adder *adder, Worker *worker, const SlSlice *slice, gboolean by_keys)
{
  const SlGroupQuery *query = adder->query;
  SlKind kind = query->scope->trace->rows.items[slice->top_row].kind;
  /* A row has one cover at most, so a free entry is always found. The spare ones make collisions rare. */
  uint32_t mask = (2u << g_bit_storage (slice->n_rows + MIN (32 * slice->n_rows, SPARE_COVERS))) - 1;
  g_autofree Cover *covers = g_new0 (Cover, mask + 1);
  g_autofree Part *latest = g_new0 (Part, slice->n_rows + 1);         /* by depth, after a spare one */
  g_autofree uint32_t *owners = g_new0 (uint32_t, slice->n_rows + 1); /* for each, itself or the one it has joined */
  g_auto (SlWalk) walk;

  latest->code = SL_JOIN_PARENT;
  sl_walk_init (&walk, query->scope, slice, adder->job);
  for (SlVisit visit; sl_walk_step (&walk, &visit);)
    {
      Part *part = &latest[visit.depth + 1], *above = by_keys ? part - 1 : &latest[owners[visit.depth]];
      uint64_t code = by_keys ? 0 : query->classify (&visit, (uint64_t) above->code, query->data);

      if (!by_keys)
        owners[visit.depth + 1] = code == SL_JOIN_PARENT ? owners[visit.depth] : visit.depth + 1;
      if (code == SL_JOIN_PARENT)
        continue;
      count_part (adder, worker, part, by_keys);
      above->self -= visit.time;
      part->self = visit.time;
      part->unfinished = visit.span.unfinished;
      part->group = NULL;
      if (!by_keys)
        part->code = code;
      part->is_counted = visit.passes && (!by_keys || encode (adder, &visit, kind, &part->code));
      if (!part->is_counted)
        continue;
      part->hash = sl_group_hash (part->code);
      part->group = sl_group_set_find (&worker->own, part->code, part->hash, OWN_GROUPS);
      part->total = visit.time & -(int64_t) cover_span (covers, mask, part, visit.span);
      part->duration = visit.first ? visit.end - visit.start : -1;
      part->ref = visit.ref;
    }
  for (uint32_t depth = 0; depth < slice->n_rows; depth++)
    count_part (adder, worker, &latest[depth + 1], by_keys);
}

static void
add_slice (uint64_t task, uint32_t index, gpointer data)
{
  Adder *adder = data;
  const SlSlice *slice = &g_array_index (adder->slices, SlSlice, task);

  check_job (adder, 0);
  if (adder->error)
    return;
  if (adder->workers[index].few)
    sl_few_groups_add (adder->workers[index].few, slice, adder->job);
  else if (adder->query->classify)
    add_spans (adder, &adder->workers[index], slice, FALSE);
  else
    add_spans (adder, &adder->workers[index], slice, TRUE);
  sl_job_advance (adder->job, 1);
}

static void
retire_worker (Adder *adder, Worker *worker)
{
  g_clear_pointer (&worker->few, sl_few_groups_free);
  for (uint32_t shard = 0; shard < N_SHARDS; shard++)
    hand_over (adder, worker, shard);
  for (uint64_t i = 0; i < worker->own.n_groups; i++)
    {
      const SlGroup *group = sl_group_set_at (&worker->own, i);
      uint32_t hash = sl_group_hash (group->code);
      SlGroupSet *shard = &adder->result->shards[shard_of (hash)];

      sl_group_merge (sl_group_set_find (shard, group->code, hash, UINT64_MAX), group,
                      sl_group_set_has_spreads (shard));
    }
  sl_group_set_clear (&worker->own);
}

SlGroups *
sl_groups_new (const SlGroupQuery *query, SlJob *job, GError **error)
{
  uint32_t n_workers = sl_parallel_workers ();
  g_autoptr (GArray) slices = sl_slices_new (query->scope, query->kinds);
  g_autofree uint32_t *radixes = g_new (uint32_t, query->n_keys + 1);
  g_autofree Worker *workers = g_new0 (Worker, n_workers);
  SlGroups *groups = g_new0 (SlGroups, 1);
  Adder adder = { query, radixes, slices, job, groups, .workers = workers };

  for (uint32_t i = 0; i < query->n_keys; i++)
    radixes[i] = sl_key_values_count (query->keys[i]);
  for (uint32_t i = 0; i < n_workers; i++)
    {
      sl_group_set_init (&workers[i].own, query, OWN_GROUPS);
      workers[i].few = sl_few_groups_new (query, &workers[i].own);
    }
  for (uint32_t i = 0; i < N_SHARDS; i++)
    {
      sl_group_set_init (&groups->shards[i], query, 0);
      pthread_mutex_init (&adder.locks[i], NULL);
    }
  sl_job_expect (job, slices->len);
  sl_parallel_for (slices->len, add_slice, &adder);
  for (uint32_t i = 0; i < n_workers; i++)
    retire_worker (&adder, &workers[i]);
  for (uint32_t i = 0; i < N_SHARDS; i++)
    {
      groups->starts[i + 1] = groups->starts[i] + groups->shards[i].n_groups;
      g_clear_pointer (&groups->shards[i].slots, sl_free);
      pthread_mutex_destroy (&adder.locks[i]);
    }
  if (!adder.error)
    return groups;
  g_propagate_error (error, adder.error);
  sl_groups_free (groups);
  return NULL;
}

void
sl_groups_free (SlGroups *groups)
{
  if (!groups)
    return;
  for (uint32_t i = 0; i < N_SHARDS; i++)
    sl_group_set_clear (&groups->shards[i]);
  sl_free (groups->order);
  g_free (groups);
}

uint64_t
sl_groups_count (const SlGroups *groups)
{
  return groups->starts[N_SHARDS];
}

const SlGroup *
sl_groups_get (const SlGroups *groups, uint64_t index)
{
  uint32_t shard = 0;

  index = groups->order ? groups->order[index] : index;
  for (uint32_t step = N_SHARDS / 2; step > 0; step /= 2)
    shard += groups->starts[shard + step] <= index ? step : 0;
  return sl_group_set_at (&groups->shards[shard], index - groups->starts[shard]);
}

static uint64_t
rank_at (uint32_t index, gconstpointer ranks)
{
  return ((const uint64_t *) ranks)[index];
}

/* Each rank is copied out first, since millions of groups are slow to read out of order. */
gboolean
sl_groups_sort (SlGroups *groups, const SlGroupRank *ranks, SlJob *job, GError **error)
{
  uint64_t n = sl_groups_count (groups);

  sl_free (groups->order);
  if (!(groups->order = sl_order_new (n, job, error)) || !sl_job_reserve (job, n * sizeof (uint64_t), error))
    return FALSE;

  sl_autofree uint64_t *copies = sl_new (uint64_t, n);
  for (; *ranks; ranks++)
    {
      for (uint32_t shard = 0; shard < N_SHARDS; shard++)
        for (uint64_t i = 0; i < groups->shards[shard].n_groups; i++)
          copies[groups->starts[shard] + i] = (*ranks) (sl_group_set_at (&groups->shards[shard], i));
      if (!sl_sort (groups->order, n, rank_at, copies, job, error))
        return FALSE;
    }
  return TRUE;
}

uint64_t
sl_group_place (const SlGroup *group)
{
  return group->longest;
}
