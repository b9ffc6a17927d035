#include "query/sql/script.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "model/format.h"
#include "query/sql/catalogue.h"
#include "query/sql/defined-function.h"
#include "query/sql/tokens.h"

enum
{
  LONGEST_NAME = 80,
  MOST_PARAMETERS = 100,
};

/* Their tables and functions are always there. */
static const char *const modules[] = {
  "slices.with_context", "slices.hierarchy", "slices.self_dur", "slices.slices", "slices.*", "time.conversion", NULL,
};

typedef struct
{
  SlDatabase *database;
  const char *start, *end; /* of the statement */
  sqlite3_stmt *prepared;  /* what it comes to, if it has still to be run */
  SlText *mistake;
  GError **error;
} Statement;

/* `format` may have a %s for the text. */
static gboolean
refuse (const Statement *statement, SlText text, const char *format)
{
  g_autofree char *shown = sl_format_line (text, LONGEST_NAME);

  *statement->mistake = text;
  g_clear_error (statement->error);
  g_set_error (statement->error, SL_ERROR, SL_ERROR_USAGE, format, shown);
  return FALSE;
}

static gboolean
refuse_token (const Statement *statement, SlText token)
{
  return refuse (statement, token,
                 token.bytes < statement->end ? _ ("“%s” is not expected here") : _ ("the statement is not complete"));
}

/* SQLite gives no place for a name that it finds missing, unless that is in an expression. */
static SlText
find_name (const Statement *statement, const char *path)
{
  const char *name = strrchr (path, '.') ? strrchr (path, '.') + 1 : path;

  for (SlText token = sl_sql_token (statement->start); token.bytes < statement->end; token = sl_sql_token_after (token))
    if (sl_sql_token_is (token, name))
      return token;
  return sl_sql_token (statement->start);
}

static void
name_what_is_missing (const Statement *statement, gboolean has_place)
{
  static const char *const causes[][2] = {
    { "no such table: ", N_ ("the table “%s” is missing; .tables lists those that there are") },
    { "no such function: ", N_ ("the function “%s” is missing") },
    { "no such column: ", N_ ("the column “%s” is missing; .schema lists those that there are") },
  };
  g_autofree char *message = g_strdup (sqlite3_errmsg (statement->database->connection));

  if (g_str_equal (message, "no query solution"))
    refuse (statement, find_name (statement, "ancestor_slice"),
            _ ("ancestor_slice() and descendant_slice() need an id"));
  for (size_t i = 0; i < G_N_ELEMENTS (causes); i++)
    if (g_str_has_prefix (message, causes[i][0]))
      {
        const char *name = message + strlen (causes[i][0]);
        SlText place = has_place ? *statement->mistake : find_name (statement, name);

        refuse (statement, sl_text (name), _ (causes[i][1]));
        *statement->mistake = place;
      }
}

/* `offset` is SQLite's, counted from `from`. One from inside a view may be anything. */
static gboolean
fail (const Statement *statement, const char *from, int64_t offset)
{
  gboolean has_place = offset >= 0 && offset < statement->end - from && g_utf8_validate (from, offset, NULL);
  const char *message = sqlite3_errmsg (statement->database->connection);

  *statement->mistake = has_place                                   ? sl_sql_token (from + offset)
                        : g_str_equal (message, "incomplete input") ? (SlText){ statement->end, 0 }
                                                                    : sl_sql_token (statement->start);
  sl_database_fail (statement->database, statement->error);
  name_what_is_missing (statement, has_place);
  return FALSE;
}

/* Prepares `head`, followed by the statement from `rest` on. */
static gboolean
prepare (Statement *statement, const char *head, const char *rest)
{
  sqlite3 *connection = statement->database->connection;
  g_autofree char *text = g_strdup_printf ("%s%.*s", head, (int) (statement->end - rest), rest);

  return sqlite3_prepare_v2 (connection, text, -1, &statement->prepared, NULL) == SQLITE_OK
         || fail (statement, rest, sqlite3_error_offset (connection) - (int64_t) strlen (head));
}

/* SQLite would take it for NULL. `known` ends with NULL. */
static gboolean
check_parameters (const Statement *statement, const char *const *known)
{
  for (int32_t i = 1; i <= sqlite3_bind_parameter_count (statement->prepared); i++)
    {
      const char *name = sqlite3_bind_parameter_name (statement->prepared, i);

      if (!name || !g_strv_contains (known, name))
        return refuse (statement, find_name (statement, name ? name : "?"), _ ("the parameter “%s” has no value"));
    }
  return TRUE;
}

static gboolean
run_prepared (Statement *statement)
{
  int result = statement->prepared ? SQLITE_ROW : SQLITE_DONE;

  while (result == SQLITE_ROW)
    result = sqlite3_step (statement->prepared);
  if (result != SQLITE_DONE)
    return fail (statement, statement->start, -1);
  sqlite3_finalize (g_steal_pointer (&statement->prepared));
  return TRUE;
}

static gboolean
include (const Statement *statement, SlText token)
{
  SlText path = token;

  for (; token.bytes < statement->end; token = sl_sql_token_after (token))
    path.length = (size_t) (token.bytes + token.length - path.bytes);
  for (const char *const *module = modules; *module; module++)
    if (sl_sql_token_is (path, *module))
      return TRUE;
  return path.bytes < statement->end ? refuse (statement, path, _ ("Perfetto’s module “%s” is missing"))
                                     : refuse_token (statement, path);
}

/* Moves past a list such as `(a LONG, b JOINID(slice.id))`, if there is one, and adds `$a` and `$b` to `names`. */
static void
read_names (const Statement *statement, SlText *token, GPtrArray *names)
{
  for (uint32_t depth = 0; token->bytes < statement->end && (depth > 0 || *token->bytes == '(');)
    {
      char mark = *token->bytes;

      depth += (mark == '(') - (mark == ')');
      *token = sl_sql_token_after (*token);
      if (names && depth == 1 && (mark == '(' || mark == ',') && *token->bytes != ')')
        g_ptr_array_add (names, g_strdup_printf ("$%.*s", (int) token->length, token->bytes));
    }
}

static gboolean
create_function (Statement *statement, SlText name)
{
  g_autoptr (GPtrArray) parameters = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *text = g_strndup (name.bytes, name.length);
  SlText token = sl_sql_token_after (name);

  read_names (statement, &token, parameters);
  if (parameters->len > MOST_PARAMETERS || !sl_sql_accept (&token, "returns") || token.bytes >= statement->end)
    return refuse_token (statement, token);
  if (sl_sql_token_is (token, "table"))
    return refuse (statement, token, _ ("Perfetto’s functions that return a %s are missing"));
  token = sl_sql_token_after (token);
  read_names (statement, &token, NULL);
  if (!sl_sql_accept (&token, "as") || token.bytes >= statement->end)
    return refuse_token (statement, token);
  if (!prepare (statement, "", token.bytes) || !check_parameters (statement, (const char *const *) parameters->pdata))
    return FALSE;
  if (!sqlite3_stmt_readonly (statement->prepared) || sqlite3_column_count (statement->prepared) == 0)
    return refuse_token (statement, token);
  return sl_sql_define_function (statement->database, text, (const char *const *) parameters->pdata,
                                 g_steal_pointer (&statement->prepared))
         || fail (statement, name.bytes, 0);
}

/* Tables and views are made temporary, so that they can take the name of one that is built in. */
static gboolean
create_relation (Statement *statement, SlText type, gboolean replaces, gboolean has_types)
{
  SlText name = sl_sql_token_after (type), token = sl_sql_token_after (name);
  g_autofree char *drop
      = g_strdup_printf ("DROP %.*s IF EXISTS temp.%.*s", (int) type.length, type.bytes, (int) name.length, name.bytes);
  g_autofree char *head
      = g_strdup_printf ("CREATE TEMP %.*s %.*s ", (int) type.length, type.bytes, (int) name.length, name.bytes);

  if (name.bytes >= statement->end)
    return refuse_token (statement, name);
  if (has_types)
    read_names (statement, &token, NULL);
  return (!replaces || (prepare (statement, drop, statement->end) && run_prepared (statement)))
         && prepare (statement, head, MIN (token.bytes, statement->end));
}

static gboolean
create (Statement *statement, SlText token)
{
  gboolean replaces = sl_sql_accept (&token, "or") && sl_sql_accept (&token, "replace");
  gboolean is_perfettos = sl_sql_accept (&token, "perfetto");

  if (sl_sql_token_is (token, "table") || sl_sql_token_is (token, "view"))
    return create_relation (statement, token, replaces, is_perfettos);
  if (is_perfettos && sl_sql_accept (&token, "function"))
    return create_function (statement, token);
  if (is_perfettos && sl_sql_token_is (token, "macro"))
    return refuse (statement, token, _ ("Perfetto’s statement “%s” is missing"));
  if (is_perfettos)
    return sl_sql_token_is (token, "index") || refuse_token (statement, token);
  if (sl_sql_token_is (token, "trigger"))
    return refuse (statement, token, _ ("a query may only read the trace, and make temporary tables and views"));
  if (sl_sql_accept (&token, "virtual"))
    for (; token.bytes < statement->end; token = sl_sql_token_after (token))
      if (sl_sql_token_is (token, "using"))
        return refuse (statement, sl_sql_token_after (token), _ ("the table operator “%s” is missing"));
  return prepare (statement, "", statement->start);
}

static gboolean
describe (Statement *statement, SlText command)
{
  SlText name = sl_sql_token_after (command);
  g_autofree char *table = name.bytes < statement->end ? g_strndup (name.bytes, name.length) : NULL;
  gboolean wants_columns = sl_sql_token_is (command, "schema");

  if (!wants_columns && !sl_sql_token_is (command, "tables"))
    return refuse (statement, command, _ ("there is no command “.%s”, only .tables and .schema"));

  g_autofree char *query
      = wants_columns ? sl_sql_describe_columns (statement->database, table) : sl_sql_describe_tables ();
  return query ? prepare (statement, query, statement->end)
               : refuse (statement, name, _ ("the table “%s” is missing; .tables lists those that there are"));
}

static gboolean
translate (Statement *statement)
{
  const SlText first = sl_sql_token (statement->start);
  SlText token = first;

  for (; token.bytes < statement->end; token = sl_sql_token_after (token))
    if (g_str_has_prefix (token.bytes + token.length, "!("))
      return refuse (statement, token, _ ("Perfetto’s macro “%s” is missing"));
    else if (!strchr ("'\"`[", *token.bytes) && g_strstr_len (token.bytes, (gssize) token.length, "\u00A0"))
      return refuse (statement, token, _ ("there is a no-break space here, in place of a plain one"));
  token = first;
  if (sl_sql_accept (&token, "."))
    return describe (statement, token);
  if (sl_sql_accept (&token, "create"))
    return create (statement, token);
  if (sl_sql_accept (&token, "include"))
    return sl_sql_accept (&token, "perfetto") && sl_sql_accept (&token, "module") ? include (statement, token)
                                                                                  : refuse_token (statement, token);
  /* Any column gets an index when it needs one. */
  if (sl_sql_accept (&token, "drop") && sl_sql_accept (&token, "perfetto") && sl_sql_accept (&token, "index"))
    return TRUE;
  return prepare (statement, "", statement->start);
}

/* Moves to the next that is not empty. */
static gboolean
next_statement (Statement *statement)
{
  SlText token = sl_sql_token (statement->end);

  while (*token.bytes == ';')
    token = sl_sql_token_after (token);
  for (statement->start = statement->end = token.bytes; token.length > 0 && *token.bytes != ';';
       token = sl_sql_token_after (token))
    statement->end = token.bytes + token.length;
  return statement->start < statement->end;
}

/* Lists of values may be long, since they do not nest. A bracket counts if it goes deeper. */
static gboolean
is_too_long (const char *text)
{
  uint32_t n_words = 0;
  char last_bracket = ')';

  if (strlen (text) > SL_SQL_MOST_BYTES)
    return TRUE;
  for (SlText token = sl_sql_token (text); token.length > 0; token = sl_sql_token_after (token))
    {
      char mark = *token.bytes;

      n_words += mark == '(' ? last_bracket == '(' : !g_ascii_isdigit (mark) && !strchr ("',.);", mark);
      if (mark == '(' || mark == ')')
        last_bracket = mark;
    }
  return n_words > SL_SQL_MOST_WORDS;
}

gboolean
sl_script_run (SlDatabase *database, const char *text, sqlite3_stmt **last, SlText *mistake, GError **error)
{
  Statement statement = { database, text, text, NULL, mistake, error };
  uint32_t n_statements = 0;

  *last = NULL;
  *mistake = (SlText){ NULL };
  for (Statement next = statement; next_statement (&next);)
    n_statements++;
  if (is_too_long (text))
    {
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE,
                   _ ("the query is past the limit of %d KiB, and of %d names, keywords and operators"),
                   SL_SQL_MOST_BYTES >> 10, SL_SQL_MOST_WORDS);
      return FALSE;
    }
  if (n_statements == 0 || !g_utf8_validate (text, -1, NULL))
    {
      g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE,
                           n_statements == 0 ? _ ("the query is empty") : _ ("the query is not UTF-8 text"));
      return FALSE;
    }
  while (next_statement (&statement))
    if (!translate (&statement) || !check_parameters (&statement, (const char *const[]){ NULL })
        || ((--n_statements > 0 || sqlite3_column_count (statement.prepared) == 0) && !run_prepared (&statement)))
      return FALSE;
  *last = statement.prepared;
  return TRUE;
}
