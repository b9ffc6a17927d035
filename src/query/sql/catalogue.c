#include "query/sql/catalogue.h"

#include <glib/gi18n-lib.h>

#include "query/sql/tables/flow-searches.h"
#include "query/sql/tables/tables.h"
#include "query/sql/tokens.h"

const SlSqlTable *const sl_sql_tables[] = {
  &sl_sql_slice,
  &sl_sql_ancestor_slice,
  &sl_sql_descendant_slice,
  &sl_sql_args,
  &sl_sql_flow,
  &sl_sql_counter,
  &sl_sql_process,
  &sl_sql_thread,
  &sl_sql_track,
  &sl_sql_thread_track,
  &sl_sql_process_track,
  &sl_sql_counter_track,
  &sl_sql_thread_counter_track,
  &sl_sql_process_counter_track,
  &sl_sql_trace_bounds,
  &sl_sql_sample,
  &sl_sql_sample_weight,
  &sl_sql_stack,
  &sl_sql_frame,
  &sl_sql_summary_tree,
  &sl_sql_step,
  &sl_sql_step_dependency,
  NULL,
};

#define SLICES_ON(tracks) " FROM slice JOIN " tracks " track ON track.id = slice.track_id "
#define OF_THREAD "thread.utid, thread.tid, thread.name AS thread_name, thread.is_main_thread, "
#define OF_PROCESS "process.upid, process.pid, process.name AS process_name, track.name AS track_name"

static const struct
{
  const char *name, *about, *query;
} views[] = {
  { "slices", N_ ("Another name for slice"), "SELECT * FROM slice" },
  { "thread_slice", N_ ("The slices of threads, with their thread and process"),
    "SELECT slice.*, " OF_THREAD OF_PROCESS SLICES_ON (
        "thread_track") "JOIN thread ON thread.utid = track.utid LEFT JOIN process ON process.upid = thread.upid" },
  { "process_slice", N_ ("The slices of processes’ own tracks, with their process"),
    "SELECT slice.*, " OF_PROCESS SLICES_ON ("process_track") "JOIN process ON process.upid = track.upid" },
  { "thread_or_process_slice", N_ ("The slices of both"),
    "SELECT slice.*, " OF_THREAD OF_PROCESS SLICES_ON (
        "track") "LEFT JOIN thread_track ON thread_track.id = track.id LEFT JOIN process_track ON process_track.id = "
                 "track.id "
                 "LEFT JOIN thread ON thread.utid = thread_track.utid "
                 "JOIN process ON process.upid = coalesce(thread.upid, process_track.upid)" },
  { "counters", N_ ("The values of counters, with their name and unit"),
    "SELECT counter.*, track.name, track.unit FROM counter JOIN counter_track track ON track.id = counter.track_id" },
  { "slice_self_dur", N_ ("Each slice’s self time"), "SELECT id, self_dur FROM slice" },
  { "perf_sample", N_ ("Perfetto’s name for sample"), "SELECT * FROM sample" },
  { "cpu_profile_stack_sample", N_ ("Perfetto’s name for sample"), "SELECT * FROM sample" },
  { "cpu_profiling_samples", N_ ("The samples, with their thread"),
    "SELECT sample.id, ts, utid, tid, name AS thread_name, callsite_id FROM sample LEFT JOIN thread USING (utid)" },
  { "stack_profile_callsite", N_ ("Perfetto’s name for stack"), "SELECT * FROM stack" },
  { "stack_profile_frame", N_ ("Perfetto’s name for frame"), "SELECT *, coalesce(module, '') AS mapping FROM frame" },
  { "stack_profile_mapping", N_ ("The frames’ modules"),
    "SELECT DISTINCT coalesce(module, '') AS id, module AS name FROM frame" },
};

gboolean
sl_sql_add_views (sqlite3 *connection)
{
  g_autoptr (GString) script = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (views); i++)
    g_string_append_printf (script, "CREATE VIEW %s AS %s;", views[i].name, views[i].query);
  return sqlite3_exec (connection, script->str, NULL, NULL, NULL) == SQLITE_OK;
}

/* `texts` ends with NULL. */
static void
add_row (GString *rows, const char *const *texts)
{
  g_string_append (rows, rows->len > 0 ? ",(" : "(");
  for (; *texts; texts++)
    {
      g_autofree char *text = sl_sql_quote_text (*texts);

      g_string_append_c (g_string_append (rows, text), texts[1] ? ',' : ')');
    }
}

char *
sl_sql_describe_tables (void)
{
  g_autoptr (GString) rows = g_string_new (NULL);

  for (const SlSqlTable *const *table = sl_sql_tables; *table; table++)
    add_row (rows, (const char *const[]){ (*table)->name, _ ((*table)->about), NULL });
  for (size_t i = 0; i < G_N_ELEMENTS (views); i++)
    add_row (rows, (const char *const[]){ views[i].name, _ (views[i].about), NULL });
  for (const SlFlowSearch *search = sl_sql_flow_searches; search->name; search++)
    add_row (rows, (const char *const[]){ search->name, _ (search->about), NULL });
  return g_strdup_printf ("SELECT column1 AS name, column2 AS description FROM (VALUES %s)", rows->str);
}

/* It may also be a query's own table or view. */
static void
add_columns_by_asking (SlDatabase *database, const char *name, GString *rows)
{
  sqlite3_stmt *statement = NULL;

  sqlite3_prepare_v2 (database->connection, "SELECT name, type FROM pragma_table_info(?)", -1, &statement, NULL);
  sqlite3_bind_text (statement, 1, name, -1, SQLITE_STATIC);
  while (sqlite3_step (statement) == SQLITE_ROW)
    {
      const char *type = (const char *) sqlite3_column_text (statement, 1);

      add_row (rows, (const char *const[]){ name, (const char *) sqlite3_column_text (statement, 0),
                                            !type                  ? ""
                                            : strstr (type, "INT") ? "INTEGER"
                                                                   : type,
                                            "", NULL });
    }
  sqlite3_finalize (statement);
}

char *
sl_sql_describe_columns (SlDatabase *database, const char *name)
{
  g_autoptr (GString) rows = g_string_new (NULL);

  for (const SlSqlTable *const *table = sl_sql_tables; *table; table++)
    for (const SlSqlColumn *column = (*table)->columns; sl_sql_table_has (*table, column); column++)
      if (!name || g_ascii_strcasecmp (name, (*table)->name) == 0)
        add_row (rows, (const char *const[]){ (*table)->name, column->name, sl_sql_type_name (column->type),
                                              column->about ? _ (column->about) : "", NULL });
  for (size_t i = 0; i < G_N_ELEMENTS (views) && !name; i++)
    add_columns_by_asking (database, views[i].name, rows);
  for (const SlFlowSearch *search = sl_sql_flow_searches; search->name && !name; search++)
    add_columns_by_asking (database, search->name, rows);
  if (name && rows->len == 0)
    add_columns_by_asking (database, name, rows);
  return rows->len == 0 ? NULL
                        : g_strdup_printf ("SELECT column1 AS table_name, column2 AS name, column3 AS type, "
                                           "column4 AS description FROM (VALUES %s)",
                                           rows->str);
}
