#include "query/sql/dialect/create.h"

#include <glib/gi18n-lib.h>

#include "query/sql/defined-function.h"
#include "query/sql/dialect/span-join.h"

static gboolean
prepare_body (SlStatement *statement, SlText token, const char *const *parameters)
{
  if (!sl_sql_accept (&token, "as") || token.bytes >= statement->end)
    return sl_statement_refuse_token (statement, token);
  if (!sl_statement_prepare (statement, "", token.bytes) || !sl_statement_check_parameters (statement, parameters))
    return FALSE;
  return (sqlite3_stmt_readonly (statement->prepared) && sqlite3_column_count (statement->prepared) > 0)
         || sl_statement_refuse_token (statement, token);
}

/* `columns` is NULL for a single value. */
static gboolean
has_columns (sqlite3_stmt *body, GStrv columns)
{
  if (sqlite3_column_count (body) != (columns ? (int) g_strv_length (columns) : 1))
    return FALSE;
  for (int32_t i = 0; columns && columns[i]; i++)
    if (!sqlite3_column_name (body, i) || !sl_sql_token_is (sl_text (columns[i]), sqlite3_column_name (body, i)))
      return FALSE;
  return TRUE;
}

static gboolean
create_function (SlStatement *statement, SlText name)
{
  g_autofree char *text = sl_sql_token_name (name);
  SlText token = sl_sql_token_after (name);
  g_auto (GStrv) parameters = NULL;

  if (!sl_statement_read_parameters (statement, &token, &parameters))
    return FALSE;

  const SlText type = token;
  token = sl_sql_token_after (type);
  g_auto (GStrv) listed = sl_statement_read_names (statement, &token, "");
  GStrv columns = sl_sql_token_is (type, "table") ? listed : NULL;
  SlDefinition definition = { text, (const char *const *) parameters, (const char *const *) columns, "" };

  /* The first definition lets the body name the function itself. */
  if (!sl_sql_define_function (statement->database, &definition))
    return sl_statement_fail (statement, name.bytes, 0);
  if (!prepare_body (statement, token, (const char *const *) parameters))
    return FALSE;
  if (!has_columns (statement->written, columns))
    return sl_statement_refuse (statement, type,
                                _ ("the function’s query does not have the columns that it is to return"));
  definition.body = sqlite3_sql (statement->prepared);
  if (!sl_sql_define_function (statement->database, &definition))
    return sl_statement_fail (statement, name.bytes, 0);
  sl_statement_drop (statement);
  return TRUE;
}

/* An index only saves time, so one that cannot be made is no mistake; the trace's tables make their own. It is partial,
 * so that it is used only for a search, and a scan keeps the order of the rows. */
static void
try_index (const SlStatement *statement, SlText table, const char *columns, const char *first)
{
  g_autofree char *sql
      = g_strdup_printf ("CREATE INDEX temp.[index %u] ON %.*s %s WHERE %s NOTNULL", statement->database->n_indexes++,
                         (int) table.length, table.bytes, columns, first);

  sqlite3_exec (statement->database->connection, sql, NULL, NULL, NULL);
}

static gboolean
create_index (const SlStatement *statement, SlText name)
{
  SlText table = sl_sql_token_after (name);

  if (!sl_sql_accept (&table, "on") || table.bytes >= statement->end)
    return sl_statement_refuse_token (statement, table);

  SlText bracket = sl_sql_token_after (table), token = bracket;
  g_auto (GStrv) names = sl_statement_read_names (statement, &token, "");
  if (!*names || token.bytes < statement->end)
    return sl_statement_refuse_token (statement, token);

  g_autofree char *columns = g_strndup (bracket.bytes, (size_t) (statement->end - bracket.bytes));
  try_index (statement, table, columns, names[0]);
  return TRUE;
}

/* Perfetto searches its own tables by id and by time. A join by time names the table of its `ts`. */
static void
index_for_what_follows (const SlStatement *statement, SlText table)
{
  static const struct
  {
    const char *first, *columns;
  } indexes[] = { { "id", "(id)" },         { "parent_id", "(parent_id)" }, { "ts", "(ts)" },
                  { "utid", "(utid, ts)" }, { "upid", "(upid, ts)" },       { "track_id", "(track_id, ts)" } };
  gboolean joins_by_time = strcasestr (statement->end, ".ts") != NULL;

  for (size_t i = 0; i < G_N_ELEMENTS (indexes); i++)
    if (sl_sql_find_word (statement->end, indexes[i].first).length > 0
        && (joins_by_time || !g_str_has_suffix (indexes[i].columns, "ts)")))
      try_index (statement, table, indexes[i].columns, indexes[i].first);
}

/* SQLite would find the trace's table of that name too, and refuse. */
gboolean
sl_sql_drop_own (SlStatement *statement, SlText type, SlText name)
{
  g_autofree char *plain = sl_sql_token_name (name), *text = sl_sql_quote_text (plain);
  g_autofree char *search = g_strdup_printf ("SELECT 1 FROM temp.sqlite_master WHERE name = %s COLLATE NOCASE", text);
  g_autofree char *drop
      = g_strdup_printf ("DROP %.*s temp.%.*s", (int) type.length, type.bytes, (int) name.length, name.bytes);
  gboolean is_there
      = sl_statement_prepare (statement, search, statement->end) && sqlite3_step (statement->prepared) == SQLITE_ROW;

  if (!statement->prepared)
    return FALSE;
  sl_statement_drop (statement);
  return !is_there || (sl_statement_prepare (statement, drop, statement->end) && sl_statement_run (statement));
}

/* Tables and views are made temporary, so that they can take the name of one that is built in. */
static gboolean
create_relation (SlStatement *statement, SlText type, gboolean replaces, gboolean is_perfettos)
{
  SlText name = sl_sql_token_after (type), token = sl_sql_token_after (name);
  g_autofree char *head
      = g_strdup_printf ("CREATE TEMP %.*s %.*s ", (int) type.length, type.bytes, (int) name.length, name.bytes);

  if (name.bytes >= statement->end)
    return sl_statement_refuse_token (statement, name);
  if (is_perfettos)
    g_strfreev (sl_statement_read_names (statement, &token, ""));
  if ((replaces && !sl_sql_drop_own (statement, type, name))
      || !sl_statement_prepare (statement, head, MIN (token.bytes, statement->end))
      || !sl_statement_check_parameters (statement, (const char *const[]){ NULL }) || !sl_statement_run (statement))
    return FALSE;
  if (is_perfettos)
    index_for_what_follows (statement, name);
  return TRUE;
}

gboolean
sl_sql_create (SlStatement *statement, SlText token)
{
  gboolean replaces = sl_sql_accept (&token, "or") && sl_sql_accept (&token, "replace");
  gboolean is_perfettos = sl_sql_accept (&token, "perfetto");

  if (sl_sql_token_is (token, "table") || sl_sql_token_is (token, "view"))
    return create_relation (statement, token, replaces, is_perfettos);
  if (is_perfettos && sl_sql_accept (&token, "function"))
    return create_function (statement, token);
  if (is_perfettos && sl_sql_accept (&token, "index"))
    return create_index (statement, token);
  /* Macros have been expanded. */
  if (is_perfettos)
    return sl_sql_token_is (token, "macro") || sl_statement_refuse_token (statement, token);
  if (sl_sql_token_is (token, "trigger"))
    return sl_statement_refuse (statement, token,
                                _ ("a query may only read the trace, and make temporary tables and views"));
  if (sl_sql_accept (&token, "virtual"))
    return sl_sql_accept (&token, "table") ? sl_sql_create_span_join (statement, token)
                                           : sl_statement_refuse_token (statement, token);
  return sl_statement_prepare (statement, "", statement->start);
}
