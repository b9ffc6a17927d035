#include "query/aggregate/span-list.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/merge-sort.h"
#include "base/parallel.h"
#include "query/scope/walk.h"

enum
{
  LEAST_STRETCH_SPANS = 1 << 14,
  /* Counting a stretch costs a search in each row. */
  LEAST_SPANS_PER_ROW = 16,
  MOST_STRETCHES = 4096,
  SAMPLES_PER_STRETCH = 8,
  /* So many spans are listed at once, on all cores. */
  FIRST_SPANS = 1 << 16,
  LONGEST_LEFT = 1 << 20,
};

typedef struct
{
  int64_t from;   /* the earliest start of its spans */
  uint64_t first; /* its place in the list */
  pthread_mutex_t lock;
  _Atomic gboolean is_listed;
} Stretch;

struct SlSpanList
{
  SlScope *scope;
  SL_ARRAY (Stretch) stretches; /* and one more, where they end */
  _Atomic uint64_t n_listed;    /* of those */
  SlListedSpan *spans;
};

typedef struct
{
  SlSpanList *list;
  SlJob *job;
} Work;

/* The indexes of a row's spans that are in the scope's range and start in a stretch. */
static void
find_bounds (const SlSpanList *list, const Stretch *stretch, uint32_t index, uint64_t *first, uint64_t *end)
{
  const SlRow *row = &list->scope->trace->rows.items[index];

  sl_scope_row_bounds (list->scope, index, first, end);
  if (*first == *end)
    return;

  uint64_t n_before = sl_row_count_started (row, stretch->from - 1);
  uint64_t n_until_end = sl_row_count_started (row, stretch[1].from - 1);
  *first = CLAMP (n_before, *first, *end);
  *end = CLAMP (n_until_end, *first, *end);
}

static void
count_stretch (uint64_t index, uint32_t worker, gpointer data)
{
  const Work *work = data;
  const SlSpanList *list = work->list;
  const SlScope *scope = list->scope;
  Stretch *stretch = &list->stretches.items[index];
  uint64_t count = 0, first, end;

  for (uint32_t row = 0; row < scope->trace->rows.len && !sl_job_cancelled (work->job); row++)
    {
      find_bounds (list, stretch, row, &first, &end);
      count += scope->bits ? sl_bits_count (scope->bits[row], first, end) : end - first;
    }
  stretch[1].first = count;
}

static SlListedSpan *
list_row (const SlScope *scope, uint32_t row, uint64_t first, uint64_t end, SlListedSpan *listed)
{
  int64_t self[SL_BLOCK_SPANS];

  for (; (first = sl_scope_next_in_row (scope, row, first, end)) < end; first += SL_BLOCK_SPANS)
    {
      SlSpanRef ref = sl_span_ref (row, first);
      uint64_t n = MIN (SL_BLOCK_SPANS, end - first);

      sl_self_times (scope->trace, ref, n, scope->range, self);
      for (uint64_t i = 0; i < n; i++)
        if (sl_scope_matches (scope, ref + i))
          *listed++ = (SlListedSpan){ ref + i, self[i] };
    }
  return listed;
}

static inline gboolean
is_earlier (uint32_t a, uint32_t b, gconstpointer starts)
{
  return ((const int64_t *) starts)[a] < ((const int64_t *) starts)[b];
}

/* The sort is stable, and a parent's row comes before its children's. */
static void
list_stretch (const SlSpanList *list, const Stretch *stretch)
{
  const SlScope *scope = list->scope;
  uint64_t n = stretch[1].first - stretch->first, first, end;
  sl_autofree SlListedSpan *by_row = sl_new (SlListedSpan, n);
  sl_autofree int64_t *starts = sl_new (int64_t, n);
  sl_autofree uint32_t *order = sl_new (uint32_t, n);
  SlListedSpan *next = by_row;

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    {
      find_bounds (list, stretch, row, &first, &end);
      next = list_row (scope, row, first, end, next);
    }
  for (uint32_t i = 0; i < n; i++)
    {
      int64_t start = sl_trace_span (scope->trace, by_row[i].ref).start;

      starts[i] = MAX (start, scope->range.from);
      order[i] = i;
    }
  sl_merge_sort (order, n, is_earlier, starts);
  for (uint64_t i = 0; i < n; i++)
    list->spans[stretch->first + i] = by_row[order[i]];
}

static void
require_stretch (uint64_t index, uint32_t worker, gpointer data)
{
  const Work *work = data;
  SlSpanList *list = work->list;
  Stretch *stretch = &list->stretches.items[index];

  if (stretch->is_listed || sl_job_cancelled (work->job))
    return;
  pthread_mutex_lock (&stretch->lock);
  if (!stretch->is_listed)
    {
      list_stretch (list, stretch);
      stretch->is_listed = TRUE;
      list->n_listed++;
    }
  pthread_mutex_unlock (&stretch->lock);
}

static void
add_stretch (SlSpanList *list, int64_t from)
{
  *sl_array_add (&list->stretches) = (Stretch){ from, .lock = PTHREAD_MUTEX_INITIALIZER };
}

/* Spans that start before the range count as starting with it, so the first cut comes after that. */
static void
cut (SlSpanList *list)
{
  const SlScope *scope = list->scope;
  uint64_t size
      = sl_scope_size (scope) / MOST_STRETCHES + LEAST_STRETCH_SPANS + LEAST_SPANS_PER_ROW * scope->trace->rows.len;
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (int64_t));

  sl_sample_starts (scope, 0, (uint32_t) scope->trace->rows.len, size / SAMPLES_PER_STRETCH, starts);
  add_stretch (list, 0);
  for (uint32_t i = SAMPLES_PER_STRETCH; i < starts->len; i += SAMPLES_PER_STRETCH)
    if (g_array_index (starts, int64_t, i) > MAX (sl_array_last (&list->stretches)->from, scope->range.from))
      add_stretch (list, g_array_index (starts, int64_t, i));
  add_stretch (list, INT64_MAX);
}

static uint64_t
stretch_at (const SlSpanList *list, uint64_t position)
{
  uint64_t low = 0, high = list->stretches.len - 1;

  while (high - low > 1)
    {
      uint64_t middle = low + (high - low) / 2;
      *(list->stretches.items[middle].first <= position ? &low : &high) = middle;
    }
  return low;
}

static gboolean
fill (SlSpanList *list, SlJob *job, GError **error)
{
  uint64_t longest = 0;

  cut (list);
  sl_parallel_for (list->stretches.len - 1, count_stretch, &(Work){ list, job });
  for (uint64_t i = 1; i < list->stretches.len; i++)
    {
      longest = MAX (longest, list->stretches.items[i].first);
      list->stretches.items[i].first += list->stretches.items[i - 1].first;
    }
  if (!sl_job_reserve (job, (sl_span_list_length (list) + 2 * longest) * sizeof (SlListedSpan), error))
    return FALSE;
  list->spans = sl_new (SlListedSpan, sl_span_list_length (list));
  /* Spans that start together are never cut apart, so a stretch can be too long for its reader to wait for. */
  sl_parallel_for (longest > LONGEST_LEFT ? list->stretches.len - 1 : stretch_at (list, FIRST_SPANS) + 1,
                   require_stretch, &(Work){ list, job });
  return sl_job_check (job, error);
}

SlSpanList *
sl_span_list_new (const SlScope *scope, SlJob *job, GError **error)
{
  SlSpanList *list = g_memdup2 (&(SlSpanList){ sl_scope_ref (scope) }, sizeof (SlSpanList));

  if (!fill (list, job, error))
    g_clear_pointer (&list, sl_span_list_free);
  return list;
}

void
sl_span_list_free (SlSpanList *list)
{
  sl_scope_unref (list->scope);
  sl_array_clear (&list->stretches);
  sl_free (list->spans);
  g_free (list);
}

const SlScope *
sl_span_list_scope (const SlSpanList *list)
{
  return list->scope;
}

uint64_t
sl_span_list_length (const SlSpanList *list)
{
  return sl_array_last (&list->stretches)->first;
}

const SlListedSpan *
sl_span_list_get (const SlSpanList *list, uint64_t position)
{
  if (list->n_listed < list->stretches.len - 1)
    require_stretch (stretch_at (list, position), 0, &(Work){ (SlSpanList *) list });
  return &list->spans[position];
}

void
sl_span_list_complete (SlSpanList *list, SlJob *job)
{
  sl_parallel_for (list->stretches.len - 1, require_stretch, &(Work){ list, job });
}
