/* A radix sort, least significant digit first, that skips the bits in which all keys agree. */
#include "base/sort.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/parallel.h"

enum
{
  DIGIT_BITS = 11,
  N_DIGITS = 1 << DIGIT_BITS,
  TASK_ITEMS = 1 << 18,
  FEW_TEXTS = 512,
  RUN_BYTES = 2 << 20,
};

typedef struct __attribute__ ((packed))
{
  uint64_t key;
  uint32_t item;
} Pair;

typedef struct
{
  uint32_t *order;
  uint64_t n;
  SlSortKey key;
  gconstpointer data;
  SlJob *job;
  uint64_t first_key;
  _Atomic uint64_t varying; /* the bits in which keys differ */
  Pair *pairs, *spare;
  uint32_t *places; /* N_DIGITS for each task: first counts, then where the next pair goes */
  uint32_t shift;
} Sort;

uint32_t *
sl_order_new (uint64_t n, SlJob *job, GError **error)
{
  if (n > UINT32_MAX)
    {
      g_set_error_literal (error, SL_ERROR, SL_ERROR_LIMIT, _ ("a table cannot have more than 4 billion rows"));
      return NULL;
    }
  if (!sl_job_reserve (job, n * sizeof (uint32_t), error))
    return NULL;

  uint32_t *order = sl_new (uint32_t, n);
  for (uint64_t i = 0; i < n; i++)
    order[i] = (uint32_t) i;
  return order;
}

/* After a cancel, every task is empty. */
static uint64_t
task_end (const Sort *sort, uint64_t task)
{
  return sl_job_cancelled (sort->job) ? 0 : MIN ((task + 1) * TASK_ITEMS, sort->n);
}

static void
read_keys (uint64_t task, uint32_t worker, gpointer data)
{
  Sort *sort = data;
  uint64_t varying = 0;

  for (uint64_t i = task * TASK_ITEMS, end = task_end (sort, task); i < end; i++)
    {
      uint64_t key = sort->key (sort->order[i], sort->data);
      sort->pairs[i] = (Pair){ key, sort->order[i] };
      varying |= key ^ sort->first_key;
    }
  sort->varying |= varying;
}

static void
count_digits (uint64_t task, uint32_t worker, gpointer data)
{
  const Sort *sort = data;
  const Pair *pairs = sort->pairs;
  uint32_t *counts = memset (sort->places + task * N_DIGITS, 0, N_DIGITS * sizeof (uint32_t)), shift = sort->shift;

  for (uint64_t i = task * TASK_ITEMS, end = task_end (sort, task); i < end; i++)
    counts[(pairs[i].key >> shift) % N_DIGITS]++;
}

static void
move_pairs (uint64_t task, uint32_t worker, gpointer data)
{
  const Sort *sort = data;
  const Pair *pairs = sort->pairs;
  Pair *moved = sort->spare;
  uint32_t *places = sort->places + task * N_DIGITS, shift = sort->shift;

  for (uint64_t i = task * TASK_ITEMS, end = task_end (sort, task); i < end; i++)
    {
      Pair *place = &moved[places[(pairs[i].key >> shift) % N_DIGITS]++];
      *place = pairs[i];
      __builtin_prefetch (place + 6, 1);
    }
}

static void
write_order (uint64_t task, uint32_t worker, gpointer data)
{
  const Sort *sort = data;

  for (uint64_t i = task * TASK_ITEMS, end = task_end (sort, task); i < end; i++)
    sort->order[i] = sort->pairs[i].item;
}

static void
sort_by_digit (Sort *sort, uint64_t n_tasks)
{
  uint32_t place = 0;
  Pair *unsorted = sort->pairs;

  sl_parallel_for (n_tasks, count_digits, sort);
  for (uint32_t digit = 0; digit < N_DIGITS; digit++)
    for (uint64_t task = 0; task < n_tasks; task++)
      {
        uint32_t count = sort->places[task * N_DIGITS + digit];
        sort->places[task * N_DIGITS + digit] = place;
        place += count;
      }
  sl_parallel_for (n_tasks, move_pairs, sort);
  sort->pairs = sort->spare;
  sort->spare = unsorted;
}

gboolean
sl_sort (uint32_t *order, uint64_t n, SlSortKey key, gconstpointer data, SlJob *job, GError **error)
{
  uint64_t n_tasks = (n + TASK_ITEMS - 1) / TASK_ITEMS;

  if (n < 2)
    return TRUE;
  if (!sl_job_reserve (job, 2 * n * sizeof (Pair), error))
    return FALSE;

  sl_autofree Pair *pairs = sl_new (Pair, 2 * n);
  sl_autofree uint32_t *places = sl_new (uint32_t, n_tasks * N_DIGITS);
  Sort sort = { .n = n, .key = key, .data = data, .job = job, .pairs = pairs, .spare = pairs + n, .places = places };
  sort.order = order;
  sort.first_key = key (order[0], data);
  sl_parallel_for (n_tasks, read_keys, &sort);
  for (uint64_t left = sort.varying; left != 0; left &= ~((uint64_t) (N_DIGITS - 1) << sort.shift))
    {
      sort.shift = __builtin_ctzll (left);
      sort_by_digit (&sort, n_tasks);
    }
  sl_parallel_for (n_tasks, write_order, &sort);
  return sl_job_check (job, error);
}

/* Some ids in the order, whose texts agree up to `offset`. */
typedef struct
{
  const SlInterner *texts;
  uint32_t *ids;
  uint64_t n;
  size_t offset;
} Run;

static uint64_t
next_eight_bytes (uint32_t id, gconstpointer data)
{
  const Run *run = data;
  SlText text = sl_interner_get (run->texts, id);
  uint64_t bytes = 0;

  if (text.length > run->offset)
    memcpy (&bytes, text.bytes + run->offset, MIN (sizeof bytes, text.length - run->offset));
  return GUINT64_FROM_BE (bytes);
}

static int
compare_texts (gconstpointer a, gconstpointer b, gpointer data)
{
  const Run *run = data;

  return strcmp (sl_interner_get (run->texts, *(const uint32_t *) a).bytes + run->offset,
                 sl_interner_get (run->texts, *(const uint32_t *) b).bytes + run->offset);
}

/* Sorts a run by eight more bytes, and adds the parts that still agree to `runs`. */
static gboolean
sort_run (Run *run, GArray *runs, SlJob *job, GError **error)
{
  if (run->n <= FEW_TEXTS)
    {
      qsort_r (run->ids, run->n, sizeof (uint32_t), compare_texts, run);
      return sl_job_check (job, error);
    }
  if (!sl_sort (run->ids, run->n, next_eight_bytes, run, job, error))
    return FALSE;
  for (uint64_t first = 0, end; first < run->n; first = end)
    {
      uint64_t bytes = next_eight_bytes (run->ids[first], run);

      for (end = first + 1; end < run->n && next_eight_bytes (run->ids[end], run) == bytes;)
        end++;
      if (end - first > 1 && bytes % 256 != 0)
        g_array_append_val (runs, ((Run){ run->texts, run->ids + first, end - first, run->offset + sizeof bytes }));
    }
  return TRUE;
}

uint32_t *
sl_rank_texts (const SlInterner *texts, SlJob *job, GError **error)
{
  uint32_t n = sl_interner_count (texts);
  sl_autofree uint32_t *order = sl_order_new (n, job, error);
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (Run));

  if (!order)
    return NULL;
  g_array_append_val (runs, ((Run){ texts, order, n, 0 }));
  while (runs->len > 0)
    {
      Run run = g_array_index (runs, Run, runs->len - 1);

      g_array_set_size (runs, runs->len - 1);
      if (!sort_run (&run, runs, job, error))
        return NULL;
    }

  uint32_t *ranks = sl_order_new (n, job, error);
  for (uint32_t i = 0; ranks && i < n; i++)
    ranks[order[i]] = i;
  return ranks;
}

/* Merges the sorted items before `middle` with those from there to `end`. */
static void
merge_items (char *items, const char *middle, const char *end, size_t size, GCompareDataFunc compare, gpointer data)
{
  if (compare (middle - size, middle, data) <= 0)
    return;

  size_t n_bytes = (size_t) (middle - items);
  sl_autofree char *copy = memcpy (sl_new (char, n_bytes), items, n_bytes);
  const char *left = copy, *right = middle;
  for (char *out = items; left < copy + n_bytes; out += size)
    {
      const char **first = right < end && compare (left, right, data) > 0 ? &right : &left;

      memcpy (out, *first, size);
      *first += size;
    }
}

void
sl_sort_items (gpointer items, uint64_t n, size_t size, GCompareDataFunc compare, gpointer data)
{
  char *bytes = items;
  gboolean at_once = n * size <= RUN_BYTES || (n <= G_MAXINT && sl_memory_fits_heap (n * size));
  uint64_t run = at_once ? n : RUN_BYTES / size;

  for (uint64_t from = 0; from < n; from += run)
    g_qsort_with_data (bytes + from * size, (gint) MIN (run, n - from), size, compare, data);
  for (; run < n; run *= 2)
    for (uint64_t from = 0; from + run < n; from += 2 * run)
      merge_items (bytes + from * size, bytes + (from + run) * size, bytes + MIN (from + 2 * run, n) * size, size,
                   compare, data);
}
