#include "query/sql/dialect/statement.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "model/format.h"
#include "query/sql/dialect/end-hints.h"

enum
{
  LONGEST_NAME = 80,
};

gboolean
sl_statement_next (SlStatement *statement)
{
  SlText token = sl_sql_token (statement->end);

  while (*token.bytes == ';')
    token = sl_sql_token_after (token);
  for (statement->start = statement->end = token.bytes; token.length > 0 && *token.bytes != ';';
       token = sl_sql_token_after (token))
    statement->end = token.bytes + token.length;
  return statement->start < statement->end;
}

GStrv
sl_statement_read_names (const SlStatement *statement, SlText *token, const char *prefix)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (uint32_t depth = 0; token->bytes < statement->end && (depth > 0 || *token->bytes == '(');)
    {
      char mark = *token->bytes;

      depth += (mark == '(') - (mark == ')');
      *token = sl_sql_token_after (*token);
      if (depth == 1 && (mark == '(' || mark == ',') && *token->bytes != ')')
        {
          g_autofree char *name = g_strdup_printf ("%s%.*s", prefix, (int) token->length, token->bytes);

          g_strv_builder_add (names, name);
        }
    }
  return g_strv_builder_end (names);
}

gboolean
sl_statement_read_parameters (const SlStatement *statement, SlText *token, GStrv *parameters)
{
  const SlText bracket = *token;

  *parameters = sl_statement_read_names (statement, token, "$");
  if (g_strv_length (*parameters) > SL_SQL_MOST_PARAMETERS)
    return sl_statement_refuse (statement, bracket, _ ("a function or a macro may have at most 16 parameters"));
  return (sl_sql_accept (token, "returns") && token->bytes < statement->end)
         || sl_statement_refuse_token (statement, *token);
}

gboolean
sl_statement_refuse (const SlStatement *statement, SlText text, const char *format)
{
  g_autofree char *shown = sl_format_line (text, LONGEST_NAME);

  *statement->mistake = text;
  g_clear_error (statement->error);
  g_set_error (statement->error, SL_ERROR, SL_ERROR_USAGE, format, shown);
  return FALSE;
}

gboolean
sl_statement_refuse_token (const SlStatement *statement, SlText token)
{
  return sl_statement_refuse (statement, token,
                              token.bytes < statement->end ? _ ("“%s” is not expected here")
                                                           : _ ("the statement is not complete"));
}

/* A name such as `s.dur`, from `at` on. */
static SlText
find_path (const char *at, const char *path)
{
  g_autofree char *first = g_strndup (path, strcspn (path, "."));
  SlText token = sl_sql_find_word (at, first);

  while (token.length > 0 && strchr (path, '.') && g_ascii_strncasecmp (token.bytes, path, strlen (path)) != 0)
    token = sl_sql_find_word (token.bytes + token.length, first);
  return token.length > 0 && strchr (path, '.') ? (SlText){ token.bytes, strlen (path) } : token;
}

/* SQLite gives a place only for a name in an expression of this statement, and not of a view that it uses. */
static SlText
find_name (const SlStatement *statement, const char *from, const char *path)
{
  SlText place = find_path (from, path);

  if (place.bytes >= statement->end)
    place = find_path (statement->start, path);
  if (place.bytes >= statement->end)
    place = find_path (statement->script, path);
  return place.bytes < statement->end ? place : sl_sql_token (from);
}

static void
name_what_is_missing (const SlStatement *statement)
{
  static const char *const causes[][2] = {
    { "no such table: ", N_ ("the table “%s” is missing; .tables lists those that there are") },
    { "no such function: ", N_ ("the function “%s” is missing") },
    { "no such column: ", N_ ("the column “%s” is missing; .schema lists those that there are") },
  };
  g_autofree char *message = g_strdup (sqlite3_errmsg (statement->database->connection));

  if (g_str_equal (message, "no query solution"))
    sl_statement_refuse (statement, sl_sql_token (statement->start),
                         _ ("a table that is called, such as ancestor_slice(id), lacks an argument"));
  for (size_t i = 0; i < G_N_ELEMENTS (causes); i++)
    if (g_str_has_prefix (message, causes[i][0]))
      {
        const char *name = message + strlen (causes[i][0]);
        SlText place = find_name (statement, statement->mistake->bytes, name);

        sl_statement_refuse (statement, sl_text (name), _ (causes[i][1]));
        *statement->mistake = place;
      }
}

/* An offset from inside a view may be anything. */
gboolean
sl_statement_fail (const SlStatement *statement, const char *from, int64_t offset)
{
  gboolean has_place = offset >= 0 && offset < statement->end - from && g_utf8_validate (from, offset, NULL);
  const char *message = sqlite3_errmsg (statement->database->connection);

  *statement->mistake = has_place                                   ? sl_sql_token (from + offset)
                        : g_str_equal (message, "incomplete input") ? (SlText){ statement->end, 0 }
                                                                    : sl_sql_token (statement->start);
  sl_database_fail (statement->database, statement->error);
  name_what_is_missing (statement);
  return FALSE;
}

gboolean
sl_statement_prepare (SlStatement *statement, const char *head, const char *rest)
{
  sqlite3 *connection = statement->database->connection;
  g_autofree char *text = g_strdup_printf ("%s%.*s", head, (int) (statement->end - rest), rest);

  if (sqlite3_prepare_v2 (connection, text, -1, &statement->written, NULL) != SQLITE_OK)
    return sl_statement_fail (statement, rest, sqlite3_error_offset (connection) - (int64_t) strlen (head));

  /* Hints can take it past one of SQLite's limits. */
  g_autofree char *hinted = sl_sql_add_end_hints (statement->database, text);
  if (!hinted || sqlite3_prepare_v2 (connection, hinted, -1, &statement->prepared, NULL) != SQLITE_OK)
    statement->prepared = statement->written;
  return TRUE;
}

gboolean
sl_statement_check_parameters (const SlStatement *statement, const char *const *known)
{
  for (int32_t i = 1; i <= sqlite3_bind_parameter_count (statement->prepared); i++)
    {
      const char *name = sqlite3_bind_parameter_name (statement->prepared, i);

      if (!name || !g_strv_contains (known, name))
        return sl_statement_refuse (statement, find_name (statement, statement->start, name ? name : "?"),
                                    _ ("the parameter “%s” has no value"));
    }
  return TRUE;
}

gboolean
sl_statement_run (SlStatement *statement)
{
  int result = statement->prepared ? SQLITE_ROW : SQLITE_DONE;

  while (result == SQLITE_ROW)
    result = sqlite3_step (statement->prepared);
  if (result != SQLITE_DONE)
    return sl_statement_fail (statement, statement->start, -1);
  sl_statement_drop (statement);
  return TRUE;
}

void
sl_statement_drop (SlStatement *statement)
{
  if (statement->written != statement->prepared)
    sqlite3_finalize (statement->written);
  sqlite3_finalize (statement->prepared);
  statement->prepared = statement->written = NULL;
}
