#include <math.h>

#include "base/error.h"
#include "query/aggregate/counters.h"
#include "query/compare/diff.h"
#include "rows.h"

static const char before_json[] = "[{'ph':'X','name':'same','ts':0,'dur':10},"
                                  "{'ph':'X','name':'grows','ts':10,'dur':20},"
                                  "{'ph':'X','name':'goes','ts':30,'dur':70},"
                                  "{'ph':'b','name':'same','id':1,'ts':0},{'ph':'e','name':'same','id':1,'ts':90}]";
static const char after_json[] = "[{'ph':'X','name':'comes','ts':0,'dur':5},"
                                 "{'ph':'X','name':'grows','ts':10,'dur':15},"
                                 "{'ph':'X','name':'grows','ts':30,'dur':80},"
                                 "{'ph':'X','name':'same','ts':110,'dur':10},{'ph':'i','name':'tick','ts':1},"
                                 "{'ph':'b','name':'same','id':1,'ts':0},{'ph':'e','name':'same','id':1,'ts':1}]";

static SlTable *
diff_of (const SlTrace *before, const SlTrace *after, const char *filter, const char *key, SlDiffTotals *totals)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlScope) first = sl_test_scope (before, filter, SL_ALL_TIME);
  g_autoptr (SlScope) second = sl_test_scope (after, filter, SL_ALL_TIME);
  g_autoptr (SlView) view = sl_view_new ();

  sl_view_set_by (view, (const char *[]){ key, NULL });

  SlTable *table = sl_diff_table_new (first, second, view, totals, NULL, &error);
  g_assert_no_error (error);
  return table;
}

static void
test_rows (void)
{
  g_autoptr (SlTrace) before = sl_test_trace (before_json);
  g_autoptr (SlTrace) after = sl_test_trace (after_json);
  SlDiffTotals totals;
  g_autoptr (SlTable) table = diff_of (before, after, NULL, "name", &totals);

  assert_rows (table, "kind name before_self_ns after_self_ns change_ns before_count after_count status",
               "async|same|90000|1000|-89000|1|1|\n"
               "thread|grows|20000|95000|75000|1|2|\n"
               "thread|goes|70000|0|-70000|1|0|gone\n"
               "thread|comes|0|5000|5000|0|1|new\n"
               "instant|tick|0|0|0|0|1|new\n"
               "thread|same|10000|10000|0|1|1|\n");
  g_assert_cmpint (sl_trace_span (after, sl_table_target (table, 1).span).start, ==, 30000);
  g_assert_cmpuint (sl_table_target (table, 2).span, ==, SL_NO_SPAN);
  g_assert_cmpint (totals.before, ==, 100000);
  g_assert_cmpint (totals.after, ==, 110000);
}

static void
test_filter (void)
{
  g_autoptr (SlTrace) before = sl_test_trace (before_json);
  g_autoptr (SlTrace) after = sl_test_trace (after_json);
  SlDiffTotals totals;
  g_autoptr (SlTable) table = diff_of (before, after, "name=grows", "depth", &totals);

  assert_rows (table, "depth change_ns change_percent", "0|75000|375\n");
  g_assert_cmpfloat (sl_diff_growth (totals), ==, 375);
}

static void
test_gate (void)
{
  g_assert_false (sl_diff_exceeds ((SlDiffTotals){ 100, 110 }, 10));
  g_assert_true (sl_diff_exceeds ((SlDiffTotals){ 100, 111 }, 10));
  g_assert_false (sl_diff_exceeds ((SlDiffTotals){ 100, 1 }, 0));
  g_assert_false (sl_diff_exceeds ((SlDiffTotals){ 0, 0 }, 0));
  g_assert_true (sl_diff_exceeds ((SlDiffTotals){ 0, 1 }, 1e9));
}

static void
test_folders_ignore_pids (void)
{
  g_autoptr (SlTrace) folder = sl_test_load ("traces/cargo-build");
  g_autoptr (SlTable) by_pid = diff_of (folder, folder, "process=ledger", "pid", NULL);
  g_autoptr (SlTable) by_file = diff_of (folder, folder, "process=ledger", "file", NULL);

  assert_rows (by_pid, "process change_ns", "ledger|0\n");
  assert_rows (by_file, "file change_ns", "ledger.mm_profdata.gz|0\n");
}

static void
test_units_must_agree (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlTrace) time = sl_test_trace (before_json);
  g_autoptr (SlTrace) snapshots = sl_test_load ("cases/swift-counters.txt");
  g_autoptr (SlScope) first = sl_test_scope (time, NULL, SL_ALL_TIME);
  g_autoptr (SlScope) second = sl_test_scope (snapshots, NULL, SL_ALL_TIME);
  g_autoptr (SlView) view = sl_view_new ();

  g_assert_null (sl_diff_table_new (first, second, view, NULL, NULL, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_INPUT);
  g_clear_error (&error);
  g_assert_null (sl_counter_diff_table_new (first, second, NULL, &error));
  g_assert_nonnull (strstr (error->message, "swift-counters.txt"));
}

static const char pool_json[] = "[{'ph':'C','name':'pool','pid':7,'ts':0,'args':{'used':4}},"
                                "{'ph':'C','name':'pool','pid':7,'ts':10,'args':{'used':12}},"
                                "{'ph':'C','name':'pool','pid':7,'ts':20,'args':{'used':9,'waste':1.5}}]";

static void
test_counters_over_ranges (void)
{
  static const struct
  {
    SlRange range;
    const char *rows;
  } cases[] = {
    { { 0, INT64_MAX }, "used|3|4|9|4|12|5\nwaste|1|1.5|1.5|1.5|1.5|0\n" },
    { { 5000, 15000 }, "used|1|4|12|4|12|8\n" },
    { { 10000, 19999 }, "used|1|12|12|12|12|0\n" },
    { { 11000, 12000 }, "used|0|12|12|12|12|0\n" },
    { { 15000, 20000 }, "used|1|12|9|9|12|-3\nwaste|1|1.5|1.5|1.5|1.5|0\n" },
  };
  g_autoptr (SlTrace) trace = sl_test_trace (pool_json);

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (SlTable) table = sl_counter_table_new (trace, cases[i].range, NULL, NULL);

      assert_rows (table, "series samples first last min max change", cases[i].rows);
      g_assert_cmpstr (sl_trace_track (trace, trace->counters.items[sl_table_source_row (table, 0)].track)->labels, ==,
                       "used");
      g_assert_cmpint (sl_table_target (table, 0).range.from, ==, MAX (10000, cases[i].range.from));
    }
  g_assert_true (isfinite (sl_counter_change (-1e308, 1e308)));
}

static SlTable *
counter_diff_of (const char *before, const char *after)
{
  g_autoptr (SlTrace) first_trace = sl_test_trace (before);
  g_autoptr (SlTrace) second_trace = sl_test_trace (after);
  g_autoptr (SlScope) first = sl_test_scope (first_trace, NULL, SL_ALL_TIME);
  g_autoptr (SlScope) second = sl_test_scope (second_trace, NULL, SL_ALL_TIME);

  return sl_counter_diff_table_new (first, second, NULL, NULL);
}

static void
test_counter_diff (void)
{
  g_autoptr (SlTable) table
      = counter_diff_of (pool_json, "[{'ph':'C','name':'pool','pid':8,'ts':0,'args':{'used':2,'held':30}}]");

  assert_rows (table, "series before after change status", "held|0|30|30|new\nused|9|2|-7|\nwaste|1.5|0|-1.5|gone\n");
}

#define HEAP(pid, name, value)                                                                                         \
  "{'ph':'M','name':'process_name','pid':" #pid ",'args':{'name':'" name "'}},"                                        \
  "{'ph':'C','name':'heap','pid':" #pid ",'ts':0,'args':{'size':" #value "}},"

static void
test_counters_match_by_process_name (void)
{
  g_autoptr (SlTable) table = counter_diff_of ("[" HEAP (1, "gpu", 10) HEAP (2, "tab", 20) HEAP (3, "tab", 30) "]",
                                               "[" HEAP (1, "tab", 21) HEAP (2, "tab", 32) HEAP (3, "gpu", 13) "]");

  assert_rows (table, "process before after", "gpu|10|13\ntab|30|32\ntab|20|21\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/diff/rows", test_rows);
  g_test_add_func ("/diff/filter", test_filter);
  g_test_add_func ("/diff/gate", test_gate);
  g_test_add_func ("/diff/folders-ignore-pids", test_folders_ignore_pids);
  g_test_add_func ("/diff/units-must-agree", test_units_must_agree);
  g_test_add_func ("/counters/over-ranges", test_counters_over_ranges);
  g_test_add_func ("/counters/diff", test_counter_diff);
  g_test_add_func ("/counters/match-by-process-name", test_counters_match_by_process_name);
  return g_test_run ();
}
