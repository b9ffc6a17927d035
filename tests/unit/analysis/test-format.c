/* Readable numbers and text, and the order of tables. */
#include "model/format.h"
#include "query/table/table.h"

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_numbers (void)
{
  assert_text (sl_format_time (NULL, 999), "999 ns");
  assert_text (sl_format_time (NULL, 12500), "12.5 µs");
  assert_text (sl_format_time (NULL, 999999), "1.00 ms");
  assert_text (sl_format_time (NULL, INT64_MIN), "−9,223,372,037 s");
  assert_text (sl_format_change (NULL, 1250000), "+1.25 ms");
  assert_text (sl_format_moment (NULL, 1250000000, 100000), "1.2500 s");
  assert_text (sl_format_moment (NULL, 1000001, 1), "1.000001 ms");
  assert_text (sl_format_count (8204), "8,204");
  assert_text (sl_format_short_count (470123), "470 k");
  assert_text (sl_format_number (0.25), "0.25");
}

static void
test_typed_times (void)
{
  static const int64_t times[] = { 0, 250, 1500, 1000001, 2000000000, INT64_MAX };
  static const char *const wrong[] = { "",
                                       "ms",
                                       ".",
                                       "-1ms",
                                       "1.5.2s",
                                       "3 weeks",
                                       "9223372036854775808",
                                       "1e3",
                                       "99999999999999999999999999999999999999999999s" };
  int64_t time;

  for (size_t i = 0; i < G_N_ELEMENTS (times); i++)
    {
      g_autofree char *text = sl_format_time_option (NULL, times[i]);
      g_assert_true (sl_parse_time (text, &time, NULL));
      g_assert_cmpint (time, ==, times[i]);
    }
  g_assert_true (sl_parse_time (".0015µs", &time, NULL));
  g_assert_cmpint (time, ==, 2);
  for (size_t i = 0; i < G_N_ELEMENTS (wrong); i++)
    g_assert_false (sl_parse_time (wrong[i], &time, NULL));
}

static void
test_text (void)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  assert_text (sl_format_line (SL_TEXT ("a\nb\033[\xc2\x9b\xff"), 99), "a b�[��");
  assert_text (sl_format_line (SL_TEXT ("ééé"), 3), "ééé");
  assert_text (sl_format_line (SL_TEXT ("éééé"), 3), "éé…");
  g_assert_cmpstr (sl_shorten_path (SL_TEXT ("/usr/lib/gcc/../../include/x"), scratch).bytes, ==, "/usr/include/x");
  g_assert_cmpstr (sl_shorten_path (SL_TEXT ("../../a/../x"), scratch).bytes, ==, "../../x");
}

static int
compare_rows (const SlTable *table, uint32_t column, uint64_t row)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlCell a = sl_table_cell (table, row - 1, column, scratch), b = sl_table_cell (table, row, column, scratch);

  if (column == 0)
    return strcmp (a.text.bytes, b.text.bytes);
  return column == 1 ? (a.integer > b.integer) - (a.integer < b.integer)
                     : (a.number > b.number) - (a.number < b.number);
}

/* More rows than one task sorts, and texts that share a long start. */
static void
test_sorting (void)
{
  static const SlColumn columns[]
      = { { "t", "T", SL_COLUMN_TEXT }, { "i", "I", SL_COLUMN_SIGNED_TIME }, { "n", "N", SL_COLUMN_NUMBER } };
  g_autoptr (SlTable) table = sl_table_new (NULL, columns, 3);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (uint32_t i = 0; i < 270000; i++)
    {
      int64_t number = g_rand_int_range (random, -20000, 20000);
      g_autofree char *text = g_strdup_printf ("%s%d", i % 2 ? "a long shared start " : "", (int) number);
      const SlCell cells[]
          = { SL_CELL_TEXT (text), SL_CELL_INTEGER (number * 1000000007), SL_CELL_NUMBER ((double) number / 7) };
      sl_table_add_row (table, cells, SL_NO_TARGET);
    }
  for (uint32_t column = 0; column < 3; column++)
    {
      g_autoptr (SlTable) sorted = sl_table_sorted (table, column, column == 1, NULL, NULL);

      for (uint64_t row = 1; row < sl_table_n_rows (table); row++)
        {
          int order = compare_rows (sorted, column, row) * (column == 1 ? -1 : 1);
          g_assert_true (order < 0
                         || (order == 0 && sl_table_source_row (sorted, row - 1) < sl_table_source_row (sorted, row)));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/format/numbers", test_numbers);
  g_test_add_func ("/format/typed-times", test_typed_times);
  g_test_add_func ("/format/text", test_text);
  g_test_add_func ("/table/sorting", test_sorting);
  return g_test_run ();
}
