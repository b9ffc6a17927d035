#include "query/aggregate/costs.h"

#include "base/parallel.h"
#include "base/sort.h"

#define FIRST_SLOT_BITS 10

typedef struct
{
  SlCost group;
  uint32_t n_open; /* its passing spans on the walk's stack */
} Entry;

/* One worker's groups, in a hash table with linear probing. */
typedef struct
{
  SL_ARRAY (Entry) entries;
  uint32_t *slots; /* an entry's index plus one, or 0 */
  uint32_t slot_bits;
  GError *error;
} Worker;

typedef struct
{
  const SlScope *scope;
  SlClassifyFunc classify;
  gconstpointer data;
  SlJob *job;
  GArray *slices;
  Worker *workers;
} Collection;

/* A visit's mark is its entry's index plus one, above these flags. It is 0 for a span outside all groups. */
enum
{
  MARK_COUNTS = 1, /* the span that put it in the group passes */
  MARK_OWN = 2,    /* that span is this one */
  MARK_SHIFT = 2,
};

SlCost
sl_cost_empty (uint64_t key)
{
  return (SlCost){ .key = key, .start = INT64_MAX, .longest = SL_NO_SPAN, .longest_time = -1 };
}

/* Ties go to the first span, so that the result does not depend on which worker met which. */
static void
offer_longest (SlCost *group, SlSpanRef ref, int64_t time)
{
  if (time > group->longest_time || (time == group->longest_time && ref < group->longest))
    {
      group->longest = ref;
      group->longest_time = time;
    }
}

void
sl_cost_add (SlCost *group, const SlCost *other)
{
  group->count += other->count;
  group->self = sl_time_add (group->self, other->self);
  group->sum = sl_time_add (group->sum, other->sum);
  group->total = sl_time_add (group->total, other->total);
  group->start = MIN (group->start, other->start);
  group->end = MAX (group->end, other->end);
  offer_longest (group, other->longest, other->longest_time);
}

void
sl_costs_clear (SlCosts *groups)
{
  sl_array_clear (groups);
}

static inline uint32_t *
find_slot (const Worker *worker, uint64_t key)
{
  uint64_t mask = (UINT64_C (1) << worker->slot_bits) - 1;
  uint64_t at = (key * UINT64_C (0x9E3779B97F4A7C15)) >> (64 - worker->slot_bits);

  while (worker->slots[at] != 0 && worker->entries.items[worker->slots[at] - 1].group.key != key)
    at = (at + 1) & mask;
  return &worker->slots[at];
}

static void
resize_slots (Worker *worker, uint32_t bits)
{
  g_free (worker->slots);
  worker->slot_bits = bits;
  worker->slots = sl_new0 (uint32_t, UINT64_C (1) << bits);
  for (uint32_t i = 0; i < worker->entries.len; i++)
    *find_slot (worker, worker->entries.items[i].group.key) = i + 1;
}

/* The entry's index plus one. */
static inline uint32_t
find_entry (Worker *worker, uint64_t key)
{
  uint32_t *slot = find_slot (worker, key);

  if (G_LIKELY (*slot != 0))
    return *slot;

  *sl_array_add (&worker->entries) = (Entry){ .group = sl_cost_empty (key) };
  *slot = (uint32_t) worker->entries.len;
  if (worker->entries.len * 2 > UINT64_C (1) << worker->slot_bits)
    resize_slots (worker, worker->slot_bits + 1);
  return (uint32_t) worker->entries.len;
}

static inline Entry *
marked_entry (const Worker *worker, uint64_t mark)
{
  return &worker->entries.items[(mark >> MARK_SHIFT) - 1];
}

static inline void
enter (const Collection *collection, Worker *worker, SlVisit *visit)
{
  uint64_t above = visit[-1].mark;
  uint64_t parent = above != 0 ? marked_entry (worker, above)->group.key : SL_JOIN_PARENT;
  uint64_t key = collection->classify (visit, parent, collection->data);

  if (key == SL_JOIN_PARENT)
    {
      visit->mark = above & ~(uint64_t) MARK_OWN;
      return;
    }

  visit->mark = (uint64_t) find_entry (worker, key) << MARK_SHIFT;
  if (!visit->passes)
    return;

  Entry *entry = marked_entry (worker, visit->mark);
  SlCost *group = &entry->group;
  visit->mark |= MARK_COUNTS | MARK_OWN;
  group->count += visit->first;
  group->sum = sl_time_add (group->sum, visit->time);
  if (entry->n_open++ == 0)
    group->total = sl_time_add (group->total, visit->time);
  group->start = MIN (group->start, visit->start);
  group->end = MAX (group->end, visit->end);
  offer_longest (group, visit->ref, visit->end - visit->start);
}

static inline void
leave (const Worker *worker, const SlVisit *visit)
{
  if (!(visit->mark & MARK_COUNTS))
    return;

  Entry *entry = marked_entry (worker, visit->mark);
  entry->group.self = sl_time_add (entry->group.self, visit->self);
  entry->n_open -= (visit->mark & MARK_OWN) != 0;
}

static void
collect_slice (uint64_t task, uint32_t index, gpointer data)
{
  const Collection *collection = data;
  Worker *worker = &collection->workers[index];
  g_auto (SlWalk) walk;

  sl_walk_init (&walk, collection->scope, &g_array_index (collection->slices, SlSlice, task), collection->job);
  if (worker->error || !sl_job_check (collection->job, &worker->error))
    return;
  if (!worker->slots)
    resize_slots (worker, FIRST_SLOT_BITS);
  for (SlVisit *visit; (visit = sl_walk_next (&walk));)
    if (visit->leaving)
      leave (worker, visit);
    else
      enter (collection, worker, visit);
  sl_job_advance (collection->job, 1);
}

typedef SL_ARRAY (const SlCost *) Shares;

static gboolean
list_shares (Shares *shares, Worker *worker, GError **error)
{
  if (worker->error)
    {
      g_propagate_error (error, g_steal_pointer (&worker->error));
      return FALSE;
    }
  g_clear_pointer (&worker->slots, g_free);
  for (uint64_t i = 0; i < worker->entries.len; i++)
    if (worker->entries.items[i].group.longest != SL_NO_SPAN)
      *sl_array_add (shares) = &worker->entries.items[i].group;
  return TRUE;
}

static uint64_t
key_of_share (uint32_t share, gconstpointer shares)
{
  return ((const Shares *) shares)->items[share]->key;
}

/* Adds up the workers' shares of each group. */
static gboolean
merge_shares (SlCosts *groups, const Shares *shares, SlJob *job, GError **error)
{
  g_autofree uint32_t *order = sl_order_new (shares->len, job, error);

  if (!order || !sl_sort (order, shares->len, key_of_share, shares, job, error)
      || !sl_job_reserve (job, shares->len * sizeof (SlCost), error))
    return FALSE;

  groups->len = 0;
  sl_array_reserve (groups, shares->len);
  for (uint64_t i = 0; i < shares->len && !sl_job_cancelled (job); i++)
    {
      const SlCost *share = shares->items[order[i]];

      if (groups->len > 0 && sl_array_last (groups)->key == share->key)
        sl_cost_add (sl_array_last (groups), share);
      else
        *sl_array_add (groups) = *share;
    }
  return sl_job_check (job, error);
}

gboolean
sl_costs_collect (SlCosts *groups, const SlScope *scope, uint32_t kinds, SlClassifyFunc classify, gconstpointer data,
                  SlJob *job, GError **error)
{
  uint32_t n_workers = sl_parallel_workers ();
  g_autoptr (GArray) slices = sl_slices_new (scope, kinds);
  g_autofree Worker *workers = g_new0 (Worker, n_workers);
  Collection collection = { scope, classify, data, job, slices, workers };
  Shares shares = { 0 };
  gboolean ok = TRUE;

  sl_job_expect (job, slices->len);
  sl_parallel_for (slices->len, collect_slice, &collection);
  for (Worker *worker = workers; worker < workers + n_workers; worker++)
    ok = ok && list_shares (&shares, worker, error);
  ok = ok && merge_shares (groups, &shares, job, error);

  sl_array_clear (&shares);
  for (Worker *worker = workers; worker < workers + n_workers; worker++)
    {
      sl_array_clear (&worker->entries);
      g_free (worker->slots);
      g_clear_error (&worker->error);
    }
  return ok;
}
