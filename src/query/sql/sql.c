#include "query/sql/sql.h"

#include "query/sql/connection.h"
#include "query/sql/dialect/script.h"
#include "query/sql/result.h"
#include "query/sql/tokens.h"

struct SlSql
{
  SlDatabase *database;
  sqlite3_stmt *statement, *names; /* or NULL; see script.h */
  gboolean has_row;
};

static gboolean
step (SlSql *sql, GError **error)
{
  int result = sql->statement ? sqlite3_step (sql->statement) : SQLITE_DONE;

  sql->has_row = result == SQLITE_ROW;
  return sql->has_row || result == SQLITE_DONE || sl_database_fail (sql->database, error);
}

/* As with a filter, totals and steps count only for a query that looks for them: `kind = 'step'`, `name LIKE 'Total%'`.
 */
static uint32_t
find_wanted_kinds (const char *text)
{
  uint32_t kinds = 0;
  gboolean compares = FALSE, lists = FALSE;

  for (SlText token = sl_sql_token (text); token.length > 0; token = sl_sql_token_after (token))
    {
      if ((compares || lists) && (*token.bytes == '\'' || *token.bytes == '"'))
        kinds |= sl_sql_token_is (token, "step")                                         ? 1U << SL_KIND_STEP
                 : g_ascii_strncasecmp (token.bytes + 1, "total", strlen ("total")) == 0 ? 1U << SL_KIND_TOTAL
                                                                                         : 0;
      compares = *token.bytes == '=' || sl_sql_token_is (token, "like") || sl_sql_token_is (token, "glob");
      lists = sl_sql_token_is (token, "in") || (lists && strchr ("(,'\"", *token.bytes));
    }
  return kinds;
}

SlSql *
sl_sql_start (const SlScope *scope, const char *text, SlText *mistake, SlJob *job, GError **error)
{
  g_autoptr (SlSql) sql = g_new0 (SlSql, 1);
  g_autoptr (SlExpansion) script = sl_script_read (text, mistake, error);
  g_autoptr (SlScope) widened
      = script ? sl_scope_with_kinds (scope, find_wanted_kinds (sl_expansion_text (script))) : NULL;

  if (!widened || !(sql->database = sl_database_open (widened, job, error)))
    return NULL;
  sql->database->tells_kinds = sl_sql_find_word (sl_expansion_text (script), "kind").length > 0;
  if (!sl_script_run (sql->database, script, &sql->statement, &sql->names, mistake, error) || !step (sql, error))
    return NULL;
  return g_steal_pointer (&sql);
}

void
sl_sql_free (SlSql *sql)
{
  if (sql)
    sl_database_free (sql->database);
  g_free (sql);
}

SlTable *
sl_sql_fetch (SlSql *sql, uint64_t most_rows, GError **error)
{
  g_autoptr (SlResult) result = sl_result_new (sql->names);

  for (uint64_t i = 0; i < most_rows && sql->has_row; i++)
    if (!sl_result_add_row (result, sql->statement, sql->database->job, error) || !step (sql, error))
      return NULL;
  return sl_result_free_to_table (g_steal_pointer (&result), sql->database);
}

gboolean
sl_sql_skip (SlSql *sql, uint64_t most_rows, uint64_t *n_rows, GError **error)
{
  for (*n_rows = 0; *n_rows < most_rows && sql->has_row; ++*n_rows)
    if (!step (sql, error))
      return FALSE;
  return TRUE;
}

gboolean
sl_sql_has_columns (const SlSql *sql)
{
  return sql->statement != NULL;
}

gboolean
sl_sql_has_more (const SlSql *sql)
{
  return sql->has_row;
}

SlTable *
sl_sql_run (const SlScope *scope, const char *text, SlText *mistake, SlJob *job, GError **error)
{
  g_autoptr (SlSql) sql = sl_sql_start (scope, text, mistake, job, error);

  return sql ? sl_sql_fetch (sql, UINT64_MAX, error) : NULL;
}

SlSqlPlace
sl_sql_place (const char *text, SlText mistake)
{
  SlSqlPlace place = { 1, 1 };

  for (; text < mistake.bytes; text = g_utf8_next_char (text))
    place = *text == '\n' ? (SlSqlPlace){ place.line + 1, 1 } : (SlSqlPlace){ place.line, place.column + 1 };
  return place;
}
