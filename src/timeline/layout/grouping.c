#include "timeline/layout/grouping.h"

#include <stdatomic.h>

#include "base/parallel.h"
#include "query/keys/key-cache.h"
#include "query/scope/walk.h"

enum
{
  SPANS_PER_TASK = 1 << 18,
  CACHED_VALUES = 1024,
};

/* A value weighs the time of its spans, and one more for each, so that instants weigh something too. */
typedef struct
{
  const SlGrouping *grouping;
  SL_ARRAY (SlSpanRef) tasks; /* the first span of each */
  _Atomic int64_t *weights;
  SlJob *job;
} Weighing;

typedef struct
{
  uint32_t value;
  int64_t weight;
} Weight;

static void
flush (const Weighing *weighing, Weight *pending)
{
  _Atomic int64_t *total = &weighing->weights[pending->value];
  int64_t seen = pending->weight > 0 ? *total : 0;

  while (pending->weight > 0 && !atomic_compare_exchange_weak (total, &seen, sl_time_add (seen, pending->weight)))
    continue;
  pending->weight = 0;
}

static inline SlSpanRef
next_wanted (const SlGrouping *grouping, SlSpanRef ref, SlSpanRef end)
{
  uint32_t row = sl_span_ref_row (ref);

  return grouping->only ? sl_span_ref (
             row, sl_scope_next_in_row (grouping->only, row, sl_span_ref_index (ref), sl_span_ref_index (end)))
                        : ref;
}

static void
weigh_spans (uint64_t task, uint32_t worker, gpointer data)
{
  const Weighing *weighing = data;
  const SlGrouping *grouping = weighing->grouping;
  SlSpanRef first = weighing->tasks.items[task];
  uint64_t count = MIN (sl_trace_row (grouping->trace, first)->n_spans - sl_span_ref_index (first), SPANS_PER_TASK);
  uint32_t n_cached = count < CACHED_VALUES ? 1 : CACHED_VALUES;
  Weight cache[CACHED_VALUES]; /* keeps workers from fighting over the common values */

  if (sl_job_cancelled (weighing->job))
    return;
  memset (cache, 0, n_cached * sizeof *cache);
  for (SlSpanRef ref = first; (ref = next_wanted (grouping, ref, first + count)) < first + count; ref++)
    {
      SlSpan span = sl_trace_span (grouping->trace, ref);
      uint32_t value = sl_key_values_of_span (grouping->values, ref, span);
      Weight *pending = &cache[value & (n_cached - 1)];
      if (pending->value != value)
        flush (weighing, pending);
      *pending = (Weight){ value, sl_time_add (pending->weight, sl_time_add (span.end - span.start, 1)) };
    }
  for (uint32_t i = 0; i < n_cached; i++)
    flush (weighing, &cache[i]);
}

static _Atomic int64_t *
weigh_values (const SlGrouping *grouping, SlJob *job)
{
  const SlTrace *trace = grouping->trace;
  Weighing weighing = { .grouping = grouping, .job = job };

  weighing.weights = sl_new0 (_Atomic int64_t, sl_key_values_count (grouping->values));
  for (uint32_t row = 0; row < trace->rows.len; row++)
    if (grouping->only || trace->rows.items[row].kind != SL_KIND_TOTAL)
      for (uint64_t first = 0; first < trace->rows.items[row].n_spans; first += SPANS_PER_TASK)
        *sl_array_add (&weighing.tasks) = sl_span_ref (row, first);
  sl_parallel_for (weighing.tasks.len, weigh_spans, &weighing);
  sl_array_clear (&weighing.tasks);
  return weighing.weights;
}

/* Keeps `named` sorted by weight, heaviest first. */
static void
consider (SlGrouping *grouping, const _Atomic int64_t *weights, uint32_t value)
{
  uint32_t place = grouping->n_named;

  if (grouping->n_named < SL_MAX_NAMED_GROUPS)
    grouping->n_named++;
  else
    grouping->n_other_values++;
  for (; place > 0 && weights[grouping->named[place - 1]] < weights[value]; place--)
    if (place < SL_MAX_NAMED_GROUPS)
      grouping->named[place] = grouping->named[place - 1];
  if (place < SL_MAX_NAMED_GROUPS)
    grouping->named[place] = value;
}

/* If all values fit, none needs weighing. A group that stays empty gets no track. */
static void
choose_values (SlGrouping *grouping, uint32_t n_values, SlJob *job)
{
  if (n_values <= SL_MAX_NAMED_GROUPS)
    {
      for (; grouping->n_named < n_values; grouping->n_named++)
        grouping->named[grouping->n_named] = grouping->n_named;
      return;
    }

  _Atomic int64_t *weights = weigh_values (grouping, job);
  for (uint32_t value = 0; value < n_values; value++)
    if (weights[value] > 0)
      consider (grouping, weights, value);
  sl_free (weights);
}

/* The spans that lack the key come last. */
static int
compare_names (gconstpointer a, gconstpointer b, gpointer values)
{
  uint32_t first = *(const uint32_t *) a, second = *(const uint32_t *) b;

  if (first == 0 || second == 0)
    return (first == 0) - (second == 0);
  return strverscmp (sl_key_values_text (values, first).bytes, sl_key_values_text (values, second).bytes);
}

gboolean
sl_grouping_init (SlGrouping *grouping, const SlTrace *trace, const char *key, const SlScope *only, SlJob *job,
                  GError **error)
{
  *grouping = (SlGrouping){ .trace = trace, .only = only };
  if (!key)
    return TRUE;
  grouping->values = sl_key_cache_get (trace, key, job, error);
  if (!grouping->values)
    return FALSE;

  uint32_t n_values = sl_key_values_count (grouping->values);
  choose_values (grouping, n_values, job);
  if (grouping->n_other_values == 0)
    g_qsort_with_data (grouping->named, (int) grouping->n_named, sizeof (uint32_t), compare_names, grouping->values);

  grouping->group_of = memset (sl_new (uint8_t, n_values), (int) grouping->n_named, n_values);
  for (uint32_t group = 0; group < grouping->n_named; group++)
    grouping->group_of[grouping->named[group]] = (uint8_t) group;
  return sl_job_check (job, error);
}

void
sl_grouping_clear (SlGrouping *grouping)
{
  g_clear_pointer (&grouping->values, sl_key_values_unref);
  g_clear_pointer (&grouping->group_of, sl_free);
}
