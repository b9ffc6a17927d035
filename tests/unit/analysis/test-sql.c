/* SQL agrees with the tables of the panes on random traces, stops when it is cancelled, and completes names. */
#include "query/aggregate/gap-groups.h"
#include "query/aggregate/span-table.h"
#include "query/aggregate/summary.h"
#include "query/sql/equivalents.h"
#include "query/sql/query-tracks.h"
#include "query/sql/sql.h"
#include "query/sql/suggest.h"
#include "query/view/addresses.h"

#include <inttypes.h>

#include "model/invariants.h"
#include "random-trace.h"
#include "support.h"

static SlTable *
run (const SlScope *scope, const char *query)
{
  g_autoptr (GError) error = NULL;
  SlTable *table = sl_sql_run (scope, query, &(SlText){ NULL }, NULL, &error);

  g_assert_no_error (error);
  return table;
}

static gint
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* The table's rows in any order, with the columns that the other has too. */
static char *
describe (const SlTable *table, const SlTable *other, const SlTable *of_sql)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (uint64_t row = 0; row < sl_table_n_rows (table); row++)
    {
      GString *line = g_string_new (NULL);

      for (uint32_t i = 0; i < sl_table_n_columns (of_sql); i++)
        {
          const char *id = sl_table_column (of_sql, i)->id;
          uint32_t column = sl_table_find_column (table, id);

          if (column == SL_NONE || sl_table_find_column (other, id) == SL_NONE)
            continue;

          SlCell cell = sl_table_cell (table, row, column, scratch);
          if (sl_column_is_text (sl_table_column (table, column)) || cell.unknown)
            g_string_append_printf (line, "%s=%.*s ", id, (int) cell.text.length, cell.text.bytes);
          else
            g_string_append_printf (line, "%s=%" PRId64 " ", id, cell.integer);
        }
      g_ptr_array_add (lines, g_string_free (line, FALSE));
    }
  g_ptr_array_sort (lines, compare_lines);
  return g_strjoinv ("\n", (GStrv) lines->pdata);
}

/* Takes the table and the query. */
static void
assert_same (const SlScope *scope, SlTable *table, char *query)
{
  g_autoptr (SlTable) wanted = table, found = run (scope, query);
  g_autofree char *wanted_text = describe (wanted, found, found), *found_text = describe (found, wanted, found);

  g_free (query);
  g_assert_cmpstr (found_text, ==, wanted_text);
  g_assert_true (sl_table_n_rows (wanted) == 0 || strstr (wanted_text, "_ns="));
}

static void
assert_panes_agree (const SlTrace *trace, const SlView *view)
{
  static const char *const keys[][3] = { { "name" }, { "cat", "detail" }, { "arg.b", "thread" }, { "during.a" } };
  static const char *const parts[][3] = { { "before", "after" }, { "during.b", "arg.n" } };
  g_autoptr (SlScope) scope = sl_scope_new_for_view (trace, view, NULL, NULL);

  g_assert_cmpuint (sl_scope_count (scope), >, 0);
  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (SlSummary) summary = sl_summary_new (scope, keys[i], NULL, NULL);

      assert_same (scope, sl_summary_table (summary), sl_sql_for_summary (view, keys[i], NULL));
    }
  assert_same (scope, sl_span_table_new (scope, NULL, NULL), sl_sql_for_spans (view));
  assert_same (scope, sl_gap_table_new (scope, NULL, NULL), sl_sql_for_gaps (view, NULL));
  for (size_t i = 0; i < G_N_ELEMENTS (parts); i++)
    assert_same (scope, sl_gap_groups_new (scope, parts[i], NULL, NULL), sl_sql_for_gaps (view, parts[i]));
}

static void
test_agrees_with_the_panes (void)
{
  static const char *const filters[] = { NULL, "name=a or name=c", "dur>2 name!=b", "depth>1" };

  for (uint32_t seed = 1; seed <= 24; seed++)
    {
      g_autoptr (SlTrace) trace = sl_random_trace (seed, 200 + 30 * seed);
      g_autoptr (SlView) view = sl_view_new ();

      sl_view_set (&view->filter, filters[seed % G_N_ELEMENTS (filters)]);
      if (seed % 3 == 0)
        view->range = (SlRange){ trace->duration / 5, trace->duration / 3 * 2 };
      assert_panes_agree (trace, view);
    }
}

/* Each of these counts what must not be. */
static void
test_relatives_agree (void)
{
  static const char *const queries[] = {
    "SELECT count(*) FROM slice s WHERE depth != (SELECT count(*) FROM ancestor_slice(s.id))",
    "SELECT count(*) FROM slice s JOIN slice p ON p.id = s.parent_id WHERE p.id >= s.id OR p.ts > s.ts "
    "OR p.ts + p.dur < s.ts + s.dur OR p.depth + 1 != s.depth OR p.stack_id != s.parent_stack_id",
    "SELECT count(*) FROM slice s WHERE self_dur != dur - (SELECT total(dur) FROM slice WHERE parent_id = s.id)",
    "SELECT count(*) FROM (SELECT s.id, d.id FROM slice s JOIN descendant_slice(s.id) d "
    "EXCEPT SELECT a.id, s.id FROM slice s JOIN ancestor_slice(s.id) a)",
    "SELECT sum(depth) - (SELECT count(*) FROM slice s JOIN descendant_slice(s.id) d "
    "WHERE slice_is_ancestor(s.id, d.id) AND NOT slice_is_ancestor(d.id, s.id)) FROM slice",
    "SELECT count(DISTINCT stack_id) - count(DISTINCT parent_stack_id || ' ' || coalesce(cat, '') || ' ' || name) FROM "
    "slice",
  };

  for (uint32_t seed = 1; seed <= 8; seed++)
    {
      g_autoptr (SlTrace) trace = sl_random_trace (seed, 1500);
      g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, NULL, NULL);

      for (size_t i = 0; i < G_N_ELEMENTS (queries); i++)
        {
          g_autoptr (SlTable) table = run (scope, queries[i]);

          g_test_message ("%s", queries[i]);
          g_assert_cmpint (sl_table_cell (table, 0, 0, NULL).integer, ==, 0);
        }
    }
}

static void
test_cancelling_stops_it (void)
{
  g_autoptr (SlTrace) trace = sl_random_trace (1, 100);
  g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (SlJob) job = sl_job_new (cancellable);
  g_autoptr (GError) error = NULL;
  g_autoptr (SlSql) sql = sl_sql_start (
      scope, "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i < 1",
      &(SlText){ NULL }, job, NULL);

  g_cancellable_cancel (cancellable);
  g_assert_null (sl_sql_fetch (sql, 2, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_rows_lead_somewhere (void)
{
  g_autoptr (SlTrace) trace
      = sl_test_trace ("[{'ph':'X','name':'a','ts':100,'dur':9},{'ph':'X','name':'b','ts':101,'dur':2}]");
  g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (SlTable) own = run (scope, "SELECT parent_id, id, ts, dur FROM slice WHERE name = 'b'");
  g_autoptr (SlTable) after = run (scope, "SELECT ts + dur AS ts, 500 AS dur, id AS x FROM slice WHERE name = 'b'");
  g_autoptr (SlTable) track = run (scope, "SELECT t.id FROM slice JOIN track t ON t.id = track_id");

  g_assert_cmpuint (sl_table_target (own, 0).span, ==, sl_span_ref (1, 0));
  g_assert_true (sl_range_is_all (sl_table_target (own, 0).range));
  g_assert_cmpuint (sl_table_target (after, 0).span, ==, sl_span_ref (1, 0));
  g_assert_cmpint (sl_table_target (after, 0).range.from, ==, 3000);
  g_assert_cmpint (sl_table_target (after, 0).range.to, ==, 3500);
  g_assert_cmpuint (sl_table_target (track, 0).span, ==, SL_NO_SPAN);
}

static void
test_tracks_count_for_nothing (void)
{
  g_autoptr (SlTrace) plain = sl_random_trace (3, 2000);
  g_autoptr (SlView) view = sl_view_new ();
  const SlAddedTrack tracks[] = {
    { (char *) "by name", (char *) "depth=1", .query = (char *) "SELECT ts, dur + 3 AS dur, name, id FROM slice",
      .split_column = (char *) "name" },
    { (char *) "depth", .query = (char *) "SELECT ts, depth AS value FROM slice UNION ALL SELECT NULL, 1" },
    { (char *) "instants", .query = (char *) "SELECT ts FROM slice" },
    { (char *) "wrong", .query = (char *) "SELECT nothing_like_it" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (tracks); i++)
    sl_view_add_any_track (view, &tracks[i]);

  g_autoptr (SlTrace) trace = sl_trace_with_query_tracks (plain, view, NULL, NULL);
  g_autoptr (SlScope) all = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (SlTable) second = run (all, "SELECT * FROM slice WHERE depth = 1 AND kind = 'thread'");
  const SlTrack *split = sl_trace_track (trace, sl_trace_find_query_track (trace, &tracks[0]));
  uint64_t n_spans = 0;

  sl_trace_assert_invariants (trace);
  g_assert_true (sl_trace_has_query_tracks (trace, view) && !sl_trace_has_query_tracks (plain, view));
  for (const SlTrack *track = split + 1; track < trace->tracks.items + split->after; track++)
    n_spans += track->n_spans;
  g_assert_cmpuint (n_spans, ==, sl_table_n_rows (second));
  g_assert_cmpuint (sl_array_last (&trace->counters)->n_samples, ==, sl_trace_n_spans (plain));
  g_assert_true (
      g_str_has_prefix (sl_trace_track (trace, sl_trace_find_query_track (trace, &tracks[1]))->labels, "1 row"));
  g_assert_nonnull (
      strstr (sl_trace_track (trace, sl_trace_find_query_track (trace, &tracks[3]))->labels, "nothing_like_it"));
  g_assert_cmpuint (sl_scope_count (all), ==, sl_trace_n_spans (plain));
  g_assert_cmpuint (sl_trace_witness (trace), ==, sl_trace_witness (plain));
  assert_panes_agree (trace, view);
}

static void
test_suggestions (void)
{
  static const char *const cases[][2] = {
    { "select * from thread_s|", "thread_slice" },
    { "select a.str| from slice s join args as a", "string_value" },
    { "select TI| from thread", "tid" },
    { "select self|", "self_dur" },
    { "select up.par| from slice s, ancestor_slice(s.id) up", "parent_id parent_stack_id" },
    { "select perc|", "percentile" },
    { ".t|", "tables" },
    { "select 'na|", "" },
    { "-- na|", "" },
  };
  g_autoptr (SlTrace) trace = sl_random_trace (1, 10);
  g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (SlTable) tables = run (scope, ".tables"), columns = run (scope, ".schema");

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      size_t cursor = strcspn (cases[i][0], "|");
      g_autoptr (GString) text = g_string_erase (g_string_new (cases[i][0]), (gssize) cursor, 1),
                          words = g_string_new (NULL);
      g_autoptr (GArray) found = sl_sql_suggest (text->str, cursor, tables, columns);

      for (guint k = 0; k < found->len; k++)
        g_string_append_printf (words, "%s%s", k > 0 ? " " : "", g_array_index (found, SlSuggestion, k).word);
      g_assert_cmpstr (words->str, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sql/agrees-with-the-panes", test_agrees_with_the_panes);
  g_test_add_func ("/sql/relatives-agree", test_relatives_agree);
  g_test_add_func ("/sql/cancelling-stops-it", test_cancelling_stops_it);
  g_test_add_func ("/sql/rows-lead-somewhere", test_rows_lead_somewhere);
  g_test_add_func ("/sql/tracks-count-for-nothing", test_tracks_count_for_nothing);
  g_test_add_func ("/sql/suggestions", test_suggestions);
  return g_test_run ();
}
