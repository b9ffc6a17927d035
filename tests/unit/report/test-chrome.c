#include <inttypes.h>
#include <json-glib/json-glib.h>

#include "export/chrome/chrome.h"
#include "import/load.h"
#include "query/aggregate/counters.h"
#include "query/aggregate/span-table.h"
#include "query/aggregate/summary.h"
#include "query/report/report.h"
#include "round-trip.h"

/* Past this size, json-glib would take longer than all the rest. */
#define LARGEST_VALIDATED 400000

static SlTrace *
convert (const SlScope *scope)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) json = g_string_new (NULL);
  g_autoptr (SlOutput) output = sl_output_to_string (json);
  g_autoptr (JsonParser) parser = json_parser_new ();

  g_assert_true (sl_chrome_write (scope, output, NULL, NULL));
  g_assert_true (sl_output_commit (output, NULL));
  if (json->len <= LARGEST_VALIDATED)
    json_parser_load_from_data (parser, json->str, (gssize) json->len, &error);
  g_assert_no_error (error);

  g_autoptr (GBytes) bytes = g_bytes_new_static (json->str, json->len);
  /* A report may name a trace after its file. */
  SlTrace *trace = sl_load_bytes (bytes, scope->trace->files.items[0].name, NULL, &error);
  g_assert_no_error (error);
  return trace;
}

static char *
summary_rows (const SlScope *scope)
{
  g_autoptr (SlSummary) summary = sl_summary_new (scope, (const char *[]){ "name", NULL }, NULL, NULL);
  g_autoptr (SlTable) table = sl_summary_table (summary);

  return sl_test_rows (table, NULL);
}

static char *
span_rows (const SlScope *scope)
{
  g_autoptr (SlTable) table = sl_span_table_new (scope, NULL, NULL);

  return sl_test_rows (table,
                       "kind name cat tid process thread depth start_ns duration_ns self_ns cpu_ns unfinished args");
}

static char *
total_rows (const SlScope *scope)
{
  g_autoptr (SlScope) totals = sl_test_scope (scope->trace, "kind=total", SL_ALL_TIME);

  return span_rows (totals);
}

static char *
counter_rows (const SlScope *scope)
{
  g_autoptr (SlTable) table = sl_counter_table_new (scope->trace, scope->range, NULL, NULL);

  return sl_test_rows (table, NULL);
}

/* Processes that share a pid get different ones. */
static char *
columns_before_pid (const SlTable *table)
{
  GString *ids = g_string_new (NULL);

  for (uint32_t i = 0; i < MIN (sl_table_n_columns (table), sl_table_find_column (table, "pid")); i++)
    g_string_append_printf (ids, i > 0 ? " %s" : "%s", sl_table_column (table, i)->id);
  return g_string_free (ids, FALSE);
}

static char *
report_rows (const SlScope *scope)
{
  g_autoptr (SlReport) report = sl_report_new (scope, (SlReportOptions){ 0 }, NULL, NULL);
  GString *out = g_string_new (NULL);

  for (uint32_t i = 0; i < report->n_parts; i++)
    {
      g_autofree char *columns = columns_before_pid (report->parts[i].table);
      g_autofree char *rows = sl_test_rows (report->parts[i].table, columns);
      g_string_append_printf (out, "%s\n%s", report->parts[i].id, rows);
    }
  return g_string_free (out, FALSE);
}

static char *
outline (const SlScope *scope)
{
  const SlTrace *trace = scope->trace;
  GString *out = g_string_new (NULL);
  uint32_t n_listed = 0;

  g_string_append_printf (out, "%s %s %" PRId64 " %" PRId64 "\n", trace->producer->name, trace->unit, trace->origin,
                          trace->duration);
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    {
      const SlTrack *track = &trace->tracks.items[i];

      /* A thread that only wrote counters or unsupported events is not kept. */
      if (track->n_rows > 0 || track->counter != SL_NONE || track->after > i + 1)
        g_string_append_printf (out, "track %u: %d %s of %s, %" PRIu64 " spans\n", n_listed++, track->type, track->name,
                                sl_trace_track (trace, track->parent)->name, track->n_spans);
    }
  for (uint64_t i = 0; i < trace->edges.len; i++)
    {
      SlSpan from = sl_trace_span (trace, trace->edges.items[i].from);
      SlSpan to = sl_trace_span (trace, trace->edges.items[i].to);
      g_string_append_printf (out, "flow from %s at %" PRId64 " to %s at %" PRId64 "\n",
                              sl_trace_name (trace, from)->name, from.start, sl_trace_name (trace, to)->name, to.start);
    }
  return g_string_free (out, FALSE);
}

static void
assert_round_trip (const SlTrace *trace)
{
  static char *(*const views[]) (const SlScope *)
      = { summary_rows, span_rows, total_rows, counter_rows, report_rows, outline };
  g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, SL_ALL_TIME);
  g_autoptr (SlTrace) converted = convert (scope);
  g_autoptr (SlScope) again = sl_test_scope (converted, NULL, SL_ALL_TIME);

  for (size_t i = 0; i < G_N_ELEMENTS (views); i++)
    sl_test_assert_same_lines (views[i](scope), views[i](again));
}

static void
test_clashing_pids (void)
{
  g_autofree char *one = g_test_build_filename (G_TEST_DIST, "data", "cases", "recursion.json", NULL);
  g_autofree char *two = g_test_build_filename (G_TEST_DIST, "data", "cases", "flow-binding-point.json", NULL);
  g_autoptr (SlTrace) trace = sl_load ((const char *[]){ one, two, NULL }, NULL, NULL);

  g_assert_cmpstr (trace->tracks.items[0].id, ==, trace->tracks.items[trace->tracks.items[0].after].id);
  assert_round_trip (trace);
}

static void
test_a_range_has_the_same_summary (void)
{
  g_autoptr (SlTrace) trace = sl_test_load ("traces/clang19.json");
  g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, (SlRange){ 200000123, 900000456 });
  g_autoptr (SlTrace) converted = convert (scope);
  g_autoptr (SlScope) again = sl_test_scope (converted, NULL, SL_ALL_TIME);

  sl_test_assert_same_lines (summary_rows (scope), summary_rows (again));
  g_assert_cmpint (converted->origin, ==, trace->origin + 200000123);
  g_assert_cmpuint (converted->span_counts[SL_KIND_TOTAL], ==, 0);
}

/* Cut to a range, or without what they crossed, spans would fit inside each other. */
static void
test_parts_of_crossing_spans (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int round = 0; round < 500; round++)
    {
      g_autoptr (GString) json = g_string_new ("[{'ph':'i','name':'i','ts':0},{'ph':'i','name':'i','ts':12},");

      for (int i = 0; i < 8; i++)
        {
          int start = g_rand_int_range (random, 0, 8), end = start + g_rand_int_range (random, 1, 6);

          g_string_append_printf (json,
                                  "{'ph':'X','name':'%d','ts':%d,'dur':%d},{'ph':'b','name':'a','id':%d,'ts':%d},{'ph':"
                                  "'e','name':'a','id':%d,'ts':%d},",
                                  i, start, end - start, i, start, i, end);
        }

      g_autoptr (SlTrace) trace = sl_test_trace (json->str);
      g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, (SlRange){ 3000, 7000 });
      g_autoptr (SlTrace) converted = convert (scope);
      g_autoptr (SlScope) again = sl_test_scope (converted, NULL, SL_ALL_TIME);

      g_test_message ("%s", json->str);
      sl_test_assert_same_lines (summary_rows (scope), summary_rows (again));
    }
}

/* By times alone, `first` would be inside `next`, `last` outside `outer`, and the instant would take a span's name. */
static void
test_order_on_a_declared_track (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace (
      "{'spanlane':{'version':1,'tracks':[{'type':'track','above':0,'name':'t','rank':0}]},'traceEvents':["
      "{'ph':'b','name':'outer','id':1,'ts':0,'sl':8},"
      "{'ph':'b','name':'first','id':1,'ts':1,'sl':8},{'ph':'e','name':'first','id':1,'ts':1,'sl':8},"
      "{'ph':'b','name':'next','id':1,'ts':1,'sl':8},{'ph':'e','name':'next','id':1,'ts':2,'sl':8},"
      "{'ph':'b','name':'last','id':1,'ts':4,'sl':8},{'ph':'e','name':'last','id':1,'ts':4,'sl':8},"
      "{'ph':'e','name':'outer','id':1,'ts':4,'sl':8},{'ph':'n','name':'','id':1,'ts':3,'sl':8}]}");
  g_autoptr (SlScope) scope = sl_test_scope (trace, NULL, SL_ALL_TIME);
  g_autoptr (SlTable) spans = sl_span_table_new (scope, NULL, NULL);

  assert_rows (spans, "name depth", "outer|0\nfirst|1\nnext|1\n|0\nlast|1\n");
  assert_round_trip (trace);
}

static void
test_filter_and_range (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'X','name':'keep','ts':0,'dur':30,'tdur':20},"
                                             "{'ph':'X','name':'drop','ts':11,'dur':10},"
                                             "{'ph':'X','name':'keep','ts':12,'dur':2.001,'tdur':1.5},"
                                             "{'ph':'s','name':'f','id':1,'ts':13},"
                                             "{'ph':'f','name':'f','id':1,'ts':20,'bp':'e'},"
                                             "{'ph':'C','name':'c','ts':1,'args':{'v':0.1}},"
                                             "{'ph':'C','name':'c','ts':15,'args':{'v':0.30000000000000004}},"
                                             "{'ph':'C','name':'c','ts':29,'args':{'v':7}}]");
  g_autoptr (SlScope) scope = sl_test_scope (trace, "name=keep", (SlRange){ 10000, 25000 });
  g_autoptr (SlTrace) converted = convert (scope);
  g_autoptr (SlScope) again = sl_test_scope (converted, NULL, SL_ALL_TIME);
  g_autoptr (SlTable) spans = sl_span_table_new (again, NULL, NULL);
  const SlCounter *counter = &converted->counters.items[0];

  assert_rows (spans, "depth start_ns duration_ns cpu_ns", "0|0|15000|null\n1|2000|2001|1500\n");
  g_assert_cmpmem (counter->times, counter->n_samples * 8, ((int64_t[]){ 0, 5000 }), 16);
  g_assert_cmpmem (counter->values, counter->n_samples * 8, ((double[]){ 0.1, 0.1 + 0.2 }), 16);
  g_assert_cmpuint (converted->edges.len + converted->notes.len, ==, 0);
}

int
main (int argc, char **argv)
{
  static const SlRoundTrips suite = { "chrome", sl_chrome_write, assert_round_trip };

  g_test_init (&argc, &argv, NULL);
  sl_test_add_round_trips (&suite);
  g_test_add_func ("/chrome/clashing-pids", test_clashing_pids);
  g_test_add_func ("/chrome/a-range-has-the-same-summary", test_a_range_has_the_same_summary);
  g_test_add_func ("/chrome/parts-of-crossing-spans", test_parts_of_crossing_spans);
  g_test_add_func ("/chrome/order-on-a-declared-track", test_order_on_a_declared_track);
  g_test_add_func ("/chrome/filter-and-range", test_filter_and_range);
  return g_test_run ();
}
