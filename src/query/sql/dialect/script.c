#include "query/sql/dialect/script.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "query/sql/catalogue.h"
#include "query/sql/dialect/create.h"

/* What there is of them is always there. */
static const char *const modules[] = {
  "slices.with_context",
  "slices.hierarchy",
  "slices.self_dur",
  "slices.slices",
  "slices.*",
  "time.conversion",
  "intervals.overlap",
  "stacks.cpu_profiling",
  "*",
  NULL,
};

static gboolean
include (const SlStatement *statement, SlText token)
{
  SlText path = token;

  for (; token.bytes < statement->end; token = sl_sql_token_after (token))
    path.length = (size_t) (token.bytes + token.length - path.bytes);
  for (const char *const *module = modules; *module; module++)
    if (sl_sql_token_is (path, *module))
      return TRUE;
  return path.bytes < statement->end ? sl_statement_refuse (statement, path, _ ("Perfetto’s module “%s” is missing"))
                                     : sl_statement_refuse_token (statement, path);
}

static gboolean
describe (SlStatement *statement, SlText command)
{
  SlText name = sl_sql_token_after (command);
  g_autofree char *table = name.bytes < statement->end ? g_strndup (name.bytes, name.length) : NULL;
  gboolean wants_columns = sl_sql_token_is (command, "schema");

  if (!wants_columns && !sl_sql_token_is (command, "tables"))
    return sl_statement_refuse (statement, command, _ ("there is no command “.%s”, only .tables and .schema"));

  g_autofree char *query
      = wants_columns ? sl_sql_describe_columns (statement->database, table) : sl_sql_describe_tables ();
  return query ? sl_statement_prepare (statement, query, statement->end)
               : sl_statement_refuse (statement, name,
                                      _ ("the table “%s” is missing; .tables lists those that there are"));
}

/* An index changes no result, so it may stay. IF EXISTS asks after the query's own tables, which may have our names. */
static gboolean
drop (SlStatement *statement, SlText type)
{
  SlText token = sl_sql_token_after (type);

  if (sl_sql_token_is (type, "perfetto") && sl_sql_token_is (token, "index"))
    return TRUE;
  if ((sl_sql_token_is (type, "table") || sl_sql_token_is (type, "view")) && sl_sql_accept (&token, "if")
      && sl_sql_accept (&token, "exists") && token.bytes + token.length == statement->end)
    return sl_sql_drop_own (statement, type, token);
  return sl_statement_prepare (statement, "", statement->start);
}

static gboolean
translate (SlStatement *statement)
{
  const SlText first = sl_sql_token (statement->start);
  SlText token = first;

  for (; token.bytes < statement->end; token = sl_sql_token_after (token))
    if (!strchr ("'\"`[", *token.bytes) && g_strstr_len (token.bytes, (gssize) token.length, "\u00A0"))
      return sl_statement_refuse (statement, token, _ ("there is a no-break space here, in place of a plain one"));
  token = first;
  if (sl_sql_accept (&token, "."))
    return describe (statement, token);
  if (sl_sql_accept (&token, "create"))
    return sl_sql_create (statement, token);
  if (sl_sql_accept (&token, "include"))
    return sl_sql_accept (&token, "perfetto") && sl_sql_accept (&token, "module")
               ? include (statement, token)
               : sl_statement_refuse_token (statement, token);
  return sl_sql_accept (&token, "drop") ? drop (statement, token)
                                        : sl_statement_prepare (statement, "", statement->start);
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

static gboolean
check_text (const char *text, GError **error)
{
  if (is_too_long (text))
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE,
                 _ ("the query is past the limit of %d KiB, and of %d names, keywords and operators"),
                 SL_SQL_MOST_BYTES >> 10, SL_SQL_MOST_WORDS);
  else if (!g_utf8_validate (text, -1, NULL))
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, _ ("the query is not UTF-8 text"));
  else if (!sl_statement_next (&(SlStatement){ .end = text }))
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, _ ("the query is empty"));
  else
    return TRUE;
  return FALSE;
}

static gboolean
run_all (SlStatement *statement)
{
  while (sl_statement_next (statement))
    {
      gboolean is_last = !sl_statement_next (&(SlStatement){ .end = statement->end });

      if (!translate (statement) || !sl_statement_check_parameters (statement, (const char *const[]){ NULL })
          || ((!is_last || sqlite3_column_count (statement->prepared) == 0) && !sl_statement_run (statement)))
        return FALSE;
    }
  return TRUE;
}

SlExpansion *
sl_script_read (const char *text, SlText *mistake, GError **error)
{
  *mistake = (SlText){ NULL };

  g_autoptr (SlExpansion) script = check_text (text, error) ? sl_expansion_new (text, mistake, error) : NULL;
  return script && check_text (sl_expansion_text (script), error) ? g_steal_pointer (&script) : NULL;
}

gboolean
sl_script_run (SlDatabase *database, const SlExpansion *script, sqlite3_stmt **last, sqlite3_stmt **names,
               SlText *mistake, GError **error)
{
  SlText place = { NULL };
  SlStatement statement
      = { database, .end = sl_expansion_text (script), sl_expansion_text (script), .mistake = &place, error };
  gboolean has_run = run_all (&statement);

  *mistake = sl_expansion_trace_back (script, place);
  *last = statement.prepared;
  *names = statement.written;
  return has_run;
}
