/* Blocks in the temporary file, the room in it, and the sort that keeps within the budget. */
#include "base/budget.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/spill-file.h"
#include "base/spill.h"

#define MIB (UINT64_C (1) << 20)

static void
test_sizes (void)
{
  static const struct
  {
    const char *text;
    uint64_t bytes;
  } cases[] = {
    { "512M", 512 * MIB },
    { "4g", 4096 * MIB },
    { "1.5GiB", 1536 * MIB },
    { "64MB", 64 * MIB },
    { "65536K", 64 * MIB },
    { "67108864", 64 * MIB },
    { "99999999999T", UINT64_MAX },
    { "" },
    { "G" },
    { "63M" },
    { "512" },
    { "-1G" },
    { "1e9" },
    { "0x9G" },
    { "inf" },
    { "4 G" },
    { "4GG" },
    { "1.2.3G" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      uint64_t bytes = 0;

      g_assert_cmpint (sl_budget_parse (cases[i].text, 64 * MIB, &bytes, &error), ==, cases[i].bytes > 0);
      g_assert_cmpuint (bytes, ==, cases[i].bytes);
      g_assert_cmpint (g_error_matches (error, SL_ERROR, SL_ERROR_USAGE), ==, cases[i].bytes == 0);
    }
}

static gboolean
has_file (void)
{
  const char *problem = sl_spill_file_space ().problem;

  if (problem)
    g_test_skip (problem);
  return !problem;
}

static void
assert_counts_up (const uint64_t *items, uint64_t n, uint64_t first)
{
  uint64_t i = 0;

  while (i < n && items[i] == first + i)
    i++;
  g_assert_cmpuint (i, ==, n);
}

static void
grow_and_shrink (uint64_t task, uint32_t worker, gpointer data)
{
  static const uint64_t lengths[] = { 1, 600, 513, 300000, 900000, 1500000, 700000, 1000000, 5, 400000 };
  uint64_t *items = NULL, n = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      items = sl_spill_resize (items, lengths[i] * sizeof *items);
      g_assert_cmpuint (sl_spill_size (items), >=, lengths[i] * sizeof *items);
      for (; n < lengths[i]; n++)
        items[n] = (task << 32) + n;
      n = lengths[i];
      assert_counts_up (items, n, task << 32);
    }
  sl_free (items);
}

static void
test_resizing (void)
{
  if (!has_file ())
    return;
  sl_parallel_for (4, grow_and_shrink, NULL);
  g_assert_cmpuint (sl_spill_file_space ().used, ==, 0);
  g_assert_cmpuint (sl_spill_count_mappings (), ==, 0);
}

static void
test_room_is_reused (void)
{
  SlExtent extents[4], joined;

  if (!has_file ())
    return;
  for (size_t i = 0; i < G_N_ELEMENTS (extents); i++)
    g_assert_cmpint (sl_spill_file_take (MIB, MIB, &extents[i]), >=, 0);
  sl_spill_file_give_back (extents[0]);
  sl_spill_file_give_back (extents[2]);
  sl_spill_file_give_back (extents[1]);
  g_assert_cmpint (sl_spill_file_take (3 * MIB, MIB, &joined), >=, 0);
  g_assert_cmpuint (joined.offset, ==, extents[0].offset);
  sl_spill_file_give_back (joined);
  sl_spill_file_give_back (extents[3]);
}

static void
set_tight_budget (void)
{
  sl_memory_set_budget (sl_budget_room ().used + SL_HEADROOM + 8 * MIB);
}

static void
test_array_moves_to_file (void)
{
  SL_ARRAY (uint64_t) array = { NULL };
  g_autoptr (GError) error = NULL;

  if (!has_file ())
    return;
  for (uint64_t i = 0; i < 2 * MIB; i++)
    {
      if (i == 1000)
        set_tight_budget ();
      *sl_array_add (&array) = i;
    }
  g_assert_cmpuint (sl_spill_size (array.items), >=, 16 * MIB);
  assert_counts_up (array.items, array.len, 0);
  g_assert_true (sl_job_reserve (NULL, 32 * MIB, NULL));
  g_assert_false (sl_job_reserve_heap (NULL, 32 * MIB, &error));
  g_assert_nonnull (strstr (error->message, "72.0"));
  sl_array_clear (&array);
  g_assert_false (sl_spill_file_is_used ());
  sl_memory_set_budget (UINT64_MAX);
}

typedef struct
{
  uint32_t key, place;
} Item;

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer data)
{
  return (int) ((const Item *) a)->key - (int) ((const Item *) b)->key;
}

static void
test_sort_in_runs (void)
{
  const uint32_t n = 600001;
  g_autofree Item *items = g_new (Item, n), *plain = g_new (Item, n);

  for (uint32_t i = 0; i < n; i++)
    items[i] = plain[i] = (Item){ (uint32_t) g_test_rand_int_range (0, 1000), i };
  g_qsort_with_data (plain, (gint) n, sizeof *plain, compare_keys, NULL);
  set_tight_budget ();
  g_assert_false (sl_memory_fits_heap (n * sizeof *items));
  sl_sort_items (items, n, sizeof *items, compare_keys, NULL);
  sl_memory_set_budget (UINT64_MAX);
  g_assert_cmpmem (items, n * sizeof *items, plain, n * sizeof *plain);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/memory/sizes", test_sizes);
  g_test_add_func ("/memory/resizing", test_resizing);
  g_test_add_func ("/memory/room-is-reused", test_room_is_reused);
  g_test_add_func ("/memory/array-moves-to-file", test_array_moves_to_file);
  g_test_add_func ("/memory/sort-in-runs", test_sort_in_runs);
  return g_test_run ();
}
