#include "base/error.h"
#include "base/parallel.h"
#include "query/aggregate/groups.h"
#include "query/aggregate/summary.h"
#include "query/report/report.h"
#include "rows.h"

#define X(name, ts, dur, rest) "{'ph':'X','pid':1,'tid':1,'name':'" name "','ts':" #ts ",'dur':" #dur rest "},"
#define DETAIL(text) ",'args':{'detail':'" text "'}"
#define QUERY(kind, item) ",'cat':'" kind "','args':{'arg0':'" item "'}"
#define SOURCE(begin, end, path)                                                                                       \
  "{'ph':'b','pid':1,'tid':1,'name':'Source','cat':'Source','id':0,'ts':" #begin DETAIL (                              \
      path) "},"                                                                                                       \
            "{'ph':'e','pid':1,'tid':1,'name':'Source','cat':'Source','id':0,'ts':" #end "},"
#define TRACE(producer, tallies, events)                                                                               \
  "{'spanlane':{'version':1,'producer':'" producer "','unit':'ns','scales':[['ns',1]],'origin':0,'duration':0,"        \
  "'tallies':[" tallies "]},'traceEvents':[" events "{'ph':'M','pid':1,'name':'process_name','args':{'name':'app'}}]}"

/* clang-format off */
static const char rustc[] = TRACE ("rustc",
  "[1,'QueryCacheHitCount','type_of',7],[1,'QueryCacheHitCount','only_hit',2],[1,'ArtifactSize','object_file',900]",
  X ("analysis", 0, 100, QUERY ("Query", "()"))
  X ("typeck", 10, 60, QUERY ("Query", "app::main"))
  X ("type_of", 15, 10, QUERY ("Query", "core::Option"))
  X ("typeck", 30, 20, QUERY ("Query", "app::{{impl}}::new"))
  X ("typeck", 55, 4, QUERY ("IncrementalResultHashing", "DefId(0:3 ~ app[1f]::main)"))
  X ("type_of", 72, 5, QUERY ("QueryBlocked", "core::Vec"))
  X ("type_of", 80, 8, QUERY ("IncrementalLoadResult", "core::Vec"))
  X ("codegen_crate", 100, 30, "")
  X ("link", 130, 50, "")
  X ("finish_ongoing_codegen", 131, 9, "")
  "{'ph':'X','pid':1,'tid':2,'name':'LLVM_module_codegen','ts':110,'dur':26},"
  "{'ph':'i','pid':1,'tid':1,'name':'typeck','cat':'QueryCacheHit','ts':90},"
  "{'ph':'i','pid':1,'tid':1,'name':'type_of','cat':'QueryCacheHit','ts':91},");

#define CLANG_THREAD \
  X ("ExecuteCompiler", 0, 200, "") \
  X ("Frontend", 1, 120, "") \
  X ("ParseClass", 12, 6, DETAIL ("Row")) \
  X ("InstantiateFunction", 70, 40, DETAIL ("Fib<3>::get")) \
  X ("InstantiateFunction", 75, 25, DETAIL ("Fib<2>::get")) \
  X ("InstantiateClass", 80, 5, DETAIL ("Box<int>")) \
  X ("Backend", 125, 70, "") \
  X ("PassManager<Function>", 126, 10, DETAIL ("_Z3topIiEvv")) \
  X ("OptFunction", 140, 30, DETAIL ("_Z3topIiEvv")) \
  X ("RunPass", 141, 20, DETAIL ("Greedy")) \
  X ("OptFunction", 170, 15, DETAIL ("_Z3topIlEvv"))

static const char clang14[] = TRACE ("clang", "", CLANG_THREAD
  X ("Source", 5, 45, DETAIL ("./table.h"))
  X ("Source", 10, 20, DETAIL ("/usr/include/vector"))
  X ("Source", 55, 2, DETAIL ("/usr/include/vector")));

static const char clang19[] = TRACE ("clang", "", CLANG_THREAD
  SOURCE (10, 30, "/usr/include/vector")
  SOURCE (5, 50, "./table.h")
  SOURCE (55, 57, "/usr/include/vector"));
/* clang-format on */

static SlTable *
table_in (const SlTrace *trace, const char *id, const char *filter, SlRange range)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlScope) scope = sl_test_scope (trace, filter, range);
  g_autoptr (SlReport) report = sl_report_new (scope, (SlReportOptions){ id }, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (report->n_parts, ==, 1);
  return sl_table_ref (report->parts[0].table);
}

static SlTable *
table_of (const char *json, const char *id)
{
  g_autoptr (SlTrace) trace = sl_test_trace (json);

  return table_in (trace, id, NULL, SL_ALL_TIME);
}

static void
test_queries (void)
{
  g_autoptr (SlTable) queries = table_of (rustc, "queries");
  g_autoptr (SlTable) artifacts = table_of (rustc, "artifacts");

  assert_rows (queries, "name self_ns time_ns count cache_hits blocked_ns incremental_load_ns incremental_hashing_ns",
               "typeck|50000|80000|2|1|0|0|4000\n"
               "link|41000|50000|1|0|0|0|0\n"
               "codegen_crate|30000|30000|1|0|0|0|0\n"
               "analysis|27000|100000|1|0|0|0|0\n"
               "LLVM_module_codegen|26000|26000|1|0|0|0|0\n"
               "type_of|23000|23000|1|7|5000|8000|0\n"
               "finish_ongoing_codegen|9000|9000|1|0|0|0|0\n"
               "only_hit|0|0|0|2|0|0|0\n");
  assert_rows (artifacts, NULL, "object_file|900\n");
  g_assert_cmpint (sl_trace_span (sl_table_trace (queries), sl_table_target (queries, 0).span).start, ==, 10000);
}

static void
test_share_leaves_out_idle_time (void)
{
  g_autoptr (SlTable) queries = table_of (TRACE ("rustc", "", X ("a", 0, 30, "") X ("b", 90, 10, "")), "queries");

  assert_rows (queries, "name self_percent", "a|75\nb|25\n");
}

static void
test_queries_in_a_scope (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace (rustc);
  g_autoptr (SlTable) queries = table_in (trace, "queries", "name:type", (SlRange){ 20000, 40000 });
  g_autoptr (SlTable) artifacts = table_in (trace, "artifacts", "name=nothing", SL_ALL_TIME);

  assert_rows (queries, "name self_ns time_ns count cache_hits", "typeck|15000|30000|2|0\ntype_of|5000|5000|1|7\n");
  assert_rows (artifacts, NULL, "");
}

static void
test_crates_and_items (void)
{
  g_autoptr (SlTable) crates = table_of (rustc, "crates");
  g_autoptr (SlTable) items = table_of (rustc, "items");

  assert_rows (crates, NULL, "app|180000|206000|95000|0|26000|41000|0|1|162000|44000\n");
  assert_rows (items, NULL, "app::main|40000|60000|2|typeck\napp::{impl#0}::new|20000|20000|1|typeck\n");
}

static void
test_real_items (void)
{
  g_autoptr (SlTrace) trace = sl_test_load ("traces/rustc.mm_profdata");
  g_autoptr (SlTable) items = table_in (trace, "items", NULL, SL_ALL_TIME);
  g_autofree char *names = sl_test_rows (items, "item slowest_query");
  g_auto (GStrv) lines = g_strsplit (g_strchomp (names), "\n", -1);

  g_assert_nonnull (strstr (names, "calc::{impl#0}::eval|"));
  for (GStrv line = lines; *line; line++)
    g_assert_true (g_str_has_prefix (*line, "calc::") || g_str_has_suffix (*line, "|eval_to_const_value_raw"));
}

static void
test_hint (void)
{
  static const char *const paths[] = { "traces/rustc.mm_profdata", "traces/rustc-incremental.mm_profdata.gz" };

  for (size_t lacks_arguments = 0; lacks_arguments < G_N_ELEMENTS (paths); lacks_arguments++)
    {
      g_autoptr (SlTrace) trace = sl_test_load (paths[lacks_arguments]);
      g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, SL_ALL_TIME);
      g_autoptr (SlReport) report = sl_report_new (scope, (SlReportOptions){ 0 }, NULL, NULL);

      g_assert_cmpint (report->hint && strstr (report->hint, "-Zself-profile-events=default,args"), ==,
                       lacks_arguments);
    }
}

static void
test_clang (gconstpointer json)
{
  static const char *const expected[][2] = {
    { "files", "app|200000|120000|70000|40000\n" },
    { "headers", "./table.h|45000|25000|1|45000|app > table.h\n"
                 "/usr/include/vector|22000|22000|2|11000|app > table.h > vector\n" },
    { "templates", "Fib<3>::get|40000|15000|1|40000\nFib<2>::get|25000|20000|1|25000\nBox<int>|5000|5000|1|5000\n" },
    { "template_sets", "Fib<$>::get|40000|35000|2|20000\nBox<$>|5000|5000|1|5000\n" },
    { "functions", "top<$>|40000|40000|2|20000|_Z3topIiEvv|1\ntop<$>|15000|15000|1|15000|_Z3topIlEvv|1\n" },
    { "function_sets", "top<$>|55000|55000|3|18333|2\n" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      g_autoptr (SlTable) table = table_of (json, expected[i][0]);
      assert_rows (table, NULL, expected[i][1]);
    }
}

static void
test_filter_keeps_self_time (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace (clang14);
  g_autoptr (SlTable) headers = table_in (trace, "headers", "detail:table", SL_ALL_TIME);

  assert_rows (headers, "detail total_ns self_ns", "./table.h|45000|25000\n");
}

static void
test_miri (void)
{
  static const char miri[]
      = TRACE ("miri", "",
               X ("layouting", 0, 10, ",'args':{'layouting':'size_of'}")
                   X ("layouting", 60, 40, ",'args':{'layouting':'align_of'}") SOURCE (0, 99, "f"));
  static const char *const expected[][3] = {
    { "components", "name self_ns", "layouting|50000\n" },
    { "functions", "detail self_ns", "align_of|40000\nsize_of|10000\n" },
    { "interpreted", "detail self_ns", "f|99000\n" },
    { "coverage", NULL, "100000|50000|50000|50\n" },
    { "gaps", "start_ns duration_ns", "10000|50000\n" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      g_autoptr (SlTable) table = table_of (miri, expected[i][0]);
      assert_rows (table, expected[i][1], expected[i][2]);
    }
}

static void
test_unknown_table (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlTrace) trace = sl_test_load ("cases/gaps.json");
  g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, SL_ALL_TIME);

  g_assert_null (sl_report_new (scope, (SlReportOptions){ "headers" }, NULL, &error));
  g_assert_error (error, SL_ERROR, SL_ERROR_USAGE);
  g_assert_true (g_str_has_suffix (error->message, "It has: summary, gaps"));
}

static void
test_cancelled (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (SlJob) job = sl_job_new (cancellable);
  g_autoptr (SlTrace) trace = sl_test_trace (rustc);
  g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, SL_ALL_TIME);

  g_cancellable_cancel (cancellable);
  g_assert_null (sl_report_new (scope, (SlReportOptions){ 0 }, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* One span around enough recursive pairs for several slices, with enough names for the hash table to grow. */
static SlTrace *
many_spans (void)
{
  g_autoptr (GString) json = g_string_new ("[" X ("0", 0, 2000000, ""));

  for (int i = 0; i < 150000; i++)
    g_string_append_printf (json,
                            "{'ph':'X','pid':1,'tid':1,'name':'%d','ts':%d,'dur':%d},"
                            "{'ph':'X','pid':1,'tid':1,'name':'%d','ts':%d,'dur':2},",
                            i % 3000, i * 10 + 1, 4 + i % 5, i % 1000, i * 10 + 2);
  return sl_test_trace (json->str);
}

static uint64_t
by_name (const SlVisit *visit, uint64_t parent, gconstpointer trace)
{
  return g_ascii_strtoull (sl_trace_name (trace, visit->span)->name, NULL, 10);
}

static void
test_groups_agree_with_the_summary (void)
{
  g_autoptr (SlTrace) trace = many_spans ();
  g_autoptr (SlScope) scope = sl_test_scope (trace, "not dur=5us", (SlRange){ 3500, 1400002500 });
  g_autoptr (SlSummary) summary = sl_summary_new (scope, (const char *[]){ "name", NULL }, NULL, NULL);

  for (uint32_t workers = 1; workers <= 3; workers += 2)
    {
      const SlGroup *of_name[3000] = { 0 };

      sl_parallel_set_workers (workers);
      g_autoptr (SlGroups) groups = sl_groups_new (&(SlGroupQuery){ scope, SL_ALL_KINDS, by_name, trace }, NULL, NULL);
      g_assert_cmpuint (sl_groups_count (groups), ==, sl_summary_n_groups (summary));
      for (uint64_t i = 0; i < sl_groups_count (groups); i++)
        of_name[sl_groups_get (groups, i)->code] = sl_groups_get (groups, i);
      for (uint64_t i = 0; i < sl_groups_count (groups); i++)
        {
          const SlGroup *group = of_name[g_ascii_strtoull (sl_summary_value (summary, i, 0).bytes, NULL, 10)];
          SlGroupTotals totals = sl_summary_totals (summary, i);
          int64_t got[] = { (int64_t) group->durations.count, group->self, group->total, sl_group_sum (group),
                            group->durations.max };
          int64_t wanted[] = { (int64_t) totals.count, totals.self, totals.total, totals.sum, totals.max };

          g_assert_cmpmem (got, sizeof got, wanted, sizeof wanted);
        }
    }
  sl_parallel_set_workers (0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/report/rustc/queries", test_queries);
  g_test_add_func ("/report/rustc/share", test_share_leaves_out_idle_time);
  g_test_add_func ("/report/rustc/queries-in-a-scope", test_queries_in_a_scope);
  g_test_add_func ("/report/rustc/crates-and-items", test_crates_and_items);
  g_test_add_func ("/report/rustc/real-items", test_real_items);
  g_test_add_func ("/report/rustc/hint", test_hint);
  g_test_add_data_func ("/report/clang/14", clang14, test_clang);
  g_test_add_data_func ("/report/clang/19", clang19, test_clang);
  g_test_add_func ("/report/clang/filter-keeps-self-time", test_filter_keeps_self_time);
  g_test_add_func ("/report/miri", test_miri);
  g_test_add_func ("/report/unknown-table", test_unknown_table);
  g_test_add_func ("/report/cancelled", test_cancelled);
  g_test_add_func ("/report/groups-agree-with-the-summary", test_groups_agree_with_the_summary);
  return g_test_run ();
}
