/* The `sql` command. */
#include "query/sql/sql.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "cli/command.h"
#include "query/sql/tokens.h"
#include "query/view/stored.h"

enum
{
  PAGE_ROWS = 1 << 13,
  MOST_ROWS_TO_COUNT = 100000,
};

/* Of a query in a file. The path stays in the request, so that no output replaces that file. */
static char *file_text;

static gboolean
read_file (const char *path, GError **error)
{
  size_t length;

  if (!(file_text = sl_stored_read (path, _ ("it is too large to be a query"), &length, error)))
    return FALSE;
  if (g_utf8_validate_len (file_text, length, NULL))
    return TRUE;
  sl_usage_error (error, _ ("the query is not UTF-8 text"));
  sl_stored_name_in_error (error, path);
  return FALSE;
}

/* The text of the query, from wherever the operand says. */
static const char *
get_query (const SlRequest *request)
{
  const char *named = sl_view_get_query (request->view, request->query);
  const char *query = file_text ? file_text : named ? named : request->query;

  return query + (g_str_has_prefix (query, "\uFEFF") ? strlen ("\uFEFF") : 0);
}

/* One word is no statement, but a name or a path. */
static gboolean
check_is_sql (const SlRequest *request, GError **error)
{
  const char *word = request->query;
  const GPtrArray *kept = request->view->queries;
  g_autoptr (GString) names = g_string_new (NULL);

  if (!*word || strpbrk (word, " \t\n(;") || (*word == '.' && !strchr (word, '/')))
    return TRUE;
  for (guint i = 0; i < kept->len; i += 2)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", (const char *) kept->pdata[i]);
  if (g_file_test (word, G_FILE_TEST_EXISTS))
    return sl_usage_error (error, _ ("the query comes first, and one in a file is written @FILE"));
  return kept->len == 0 || sl_usage_error (error, _ ("the view keeps no such query. It has: %s"), names->str);
}

static gboolean
prepare (SlRequest *request, GError **error)
{
  request->base_path = request->query[0] == '@' ? request->query + 1 : NULL;
  if (request->base_path && !read_file (request->base_path, error))
    return FALSE;
  if (!file_text && !sl_view_get_query (request->view, request->query) && !check_is_sql (request, error))
    return FALSE;
  request->wants_all_rows = *sl_sql_token (get_query (request)).bytes == '.';
  return TRUE;
}

static gboolean
write_first_rows (SlRequest *request, SlSql *sql, GError **error)
{
  gboolean needs_all = request->sort || request->reverse;
  g_autoptr (SlTable) table = sl_sql_fetch (sql, needs_all ? SL_ALL_ROWS : request->style.limit, error);

  if (!table || !sl_sql_skip (sql, MOST_ROWS_TO_COUNT, &request->style.n_later_rows, error))
    return FALSE;
  if (sl_sql_has_more (sql))
    request->style.n_later_rows = SL_ALL_ROWS;
  return sl_table_n_columns (table) == 0 || sl_request_write_table (request, table, error);
}

static gboolean
write_pages (SlRequest *request, SlSql *sql, GError **error)
{
  SlTableStyle *style = &request->style;

  do
    {
      g_autoptr (SlTable) page = sl_sql_fetch (sql, MIN (style->limit, PAGE_ROWS), error);

      style->n_later_rows = sl_sql_has_more (sql) && style->limit > PAGE_ROWS ? SL_ALL_ROWS : 0;
      if (!sl_request_write_table (request, page, error))
        return FALSE;
      style->limit -= sl_table_n_rows (page);
      style->is_continued = TRUE;
    }
  while (style->n_later_rows > 0 && !sl_output_failed (request->output));
  return TRUE;
}

static gboolean
run (SlRequest *request, GError **error)
{
  const char *query = get_query (request);
  gboolean streams = request->style.format == SL_TABLE_JSON || request->style.format == SL_TABLE_CSV;
  g_autoptr (SlScope) scope = sl_request_scope (request, error);
  g_autoptr (SlJob) job = sl_job_ref (request->job);
  SlText mistake = { NULL };
  g_autoptr (SlSql) sql = scope ? sl_sql_start (scope, query, &mistake, job, error) : NULL;

  if (sql && !sl_sql_has_columns (sql))
    sl_request_say (request, "%s", _ ("note: the last statement gives the result, and this one has none"));
  if (sql)
    return streams && !request->sort && !request->reverse ? write_pages (request, sql, error)
                                                          : write_first_rows (request, sql, error);
  if (mistake.bytes && g_error_matches (*error, SL_ERROR, SL_ERROR_USAGE))
    {
      SlSqlPlace place = sl_sql_place (query, mistake);

      g_prefix_error (error, _ ("wrong query at line %u, column %u: "), place.line, place.column);
      if (request->base_path)
        sl_stored_name_in_error (error, request->base_path);
      sl_request_point_at (request, query, mistake);
    }
  return FALSE;
}

const SlCommand sl_command_sql = {
  .name = "sql",
  .summary = N_ ("Run SQL over Perfetto’s tables; .tables and .schema describe them"),
  .operands = SL_TAKES_QUERY,
  .prepare = prepare,
  .run = run,
  .wants_steps = TRUE,
};
