#include "query/sql/dialect/create.h"

#include <glib/gi18n-lib.h>

#include "query/sql/dialect/defined-function.h"
#include "query/sql/dialect/span-join.h"

enum
{
  MOST_PARAMETERS = 100,
};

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

static gboolean
create_function (SlStatement *statement, SlText name)
{
  g_autofree char *text = g_strndup (name.bytes, name.length);
  SlText token = sl_sql_token_after (name);
  g_auto (GStrv) parameters = sl_statement_read_names (statement, &token, "$");

  if (g_strv_length (parameters) > MOST_PARAMETERS || !sl_sql_accept (&token, "returns")
      || token.bytes >= statement->end)
    return sl_statement_refuse_token (statement, token);

  const SlText type = token;
  token = sl_sql_token_after (type);
  g_auto (GStrv) columns = sl_statement_read_names (statement, &token, "");
  gboolean is_table = sl_sql_token_is (type, "table");

  if (!prepare_body (statement, token, (const char *const *) parameters))
    return FALSE;
  if (is_table && (int) g_strv_length (columns) != sqlite3_column_count (statement->prepared))
    return sl_statement_refuse (statement, type, _ ("the function’s query has more or fewer columns than this table"));

  const SlDefinition definition
      = { text, (const char *const *) parameters, is_table ? (const char *const *) columns : NULL,
          sqlite3_sql (statement->prepared) };
  statement->prepared = statement->written = NULL;
  return sl_sql_define_function (statement->database, &definition) || sl_statement_fail (statement, name.bytes, 0);
}

/* An index only saves time, so one that cannot be made is no mistake. The trace's tables make their own. */
static void
try_index (const SlStatement *statement, const char *name, SlText table, SlText columns)
{
  g_autofree char *quoted = sl_sql_quote_name (name);
  g_autofree char *sql = g_strdup_printf ("CREATE INDEX temp.%s ON %.*s %.*s", quoted, (int) table.length, table.bytes,
                                          (int) columns.length, columns.bytes);

  sqlite3_exec (statement->database->connection, sql, NULL, NULL, NULL);
}

static gboolean
create_index (const SlStatement *statement, SlText name)
{
  SlText table = sl_sql_token_after (name);

  if (!sl_sql_accept (&table, "on") || table.bytes >= statement->end)
    return sl_statement_refuse_token (statement, table);

  const char *columns = table.bytes + table.length;
  g_autofree char *text = g_strdup_printf ("index %.*s", (int) (statement->end - table.bytes), table.bytes);
  try_index (statement, text, table, (SlText){ columns, (size_t) (statement->end - columns) });
  return TRUE;
}

/* Tables and views are made temporary, so that they can take the name of one that is built in. Perfetto searches its
 * own tables by time. */
static gboolean
create_relation (SlStatement *statement, SlText type, gboolean replaces, gboolean is_perfettos)
{
  SlText name = sl_sql_token_after (type), token = sl_sql_token_after (name);
  g_autofree char *drop
      = g_strdup_printf ("DROP %.*s IF EXISTS temp.%.*s", (int) type.length, type.bytes, (int) name.length, name.bytes);
  g_autofree char *head
      = g_strdup_printf ("CREATE TEMP %.*s %.*s ", (int) type.length, type.bytes, (int) name.length, name.bytes);

  if (name.bytes >= statement->end)
    return sl_statement_refuse_token (statement, name);
  if (is_perfettos)
    g_strfreev (sl_statement_read_names (statement, &token, ""));
  if ((replaces && !(sl_statement_prepare (statement, drop, statement->end) && sl_statement_run (statement)))
      || !sl_statement_prepare (statement, head, MIN (token.bytes, statement->end))
      || !sl_statement_check_parameters (statement, (const char *const[]){ NULL }) || !sl_statement_run (statement))
    return FALSE;
  if (is_perfettos)
    try_index (statement, head, name, SL_TEXT ("(ts)"));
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
