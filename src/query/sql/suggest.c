#include "query/sql/suggest.h"

#include <glib/gi18n-lib.h>

#include "query/sql/functions.h"
#include "query/sql/tokens.h"

typedef struct
{
  const char *text;
  SlText typed;
  GArray *found;
} Search;

static const char *
text_at (const SlTable *table, uint64_t row, uint32_t column)
{
  return sl_table_cell (table, row, column, NULL).text.bytes;
}

static void
offer (const Search *search, SlSuggestion suggestion)
{
  if (g_ascii_strncasecmp (suggestion.word, search->typed.bytes, search->typed.length) != 0)
    return;
  for (guint i = 0; i < search->found->len; i++)
    if (g_str_equal (g_array_index (search->found, SlSuggestion, i).word, suggestion.word))
      return;
  g_array_append_val (search->found, suggestion);
}

static gboolean
precedes_table (SlText token)
{
  return sl_sql_token_is (token, "from") || sl_sql_token_is (token, "join") || sl_sql_token_is (token, "schema");
}

/* Whether the query reads the table, and unless `alias` is empty calls it that. */
static gboolean
reads (const Search *search, const char *table, SlText alias)
{
  g_autofree char *name = g_strndup (alias.bytes, alias.length);

  for (SlText before = SL_TEXT (""), token = sl_sql_token (search->text); token.length > 0;
       before = token, token = sl_sql_token_after (token))
    if (sl_sql_token_is (token, table) && (precedes_table (before) || *before.bytes == ','))
      {
        SlText after = sl_sql_token_after (token);

        if (*after.bytes == '(' && strchr (after.bytes, ')'))
          after = sl_sql_token (strchr (after.bytes, ')') + 1);
        sl_sql_accept (&after, "as");
        if (alias.length == 0 || sl_sql_token_is (after, name) || sl_sql_token_is (token, name))
          return TRUE;
      }
  return FALSE;
}

/* Those of the tables that the query reads, or before it names any, those of `slice`. */
static void
offer_columns (const Search *search, const SlTable *columns, SlText alias)
{
  gboolean is_read = FALSE, reads_any = FALSE;

  for (gboolean guesses = FALSE; guesses <= TRUE && !reads_any; guesses++)
    for (uint64_t row = 0; row < sl_table_n_rows (columns); row++)
      {
        const char *table = text_at (columns, row, 0);

        if (row == 0 || table != text_at (columns, row - 1, 0))
          is_read = guesses ? g_str_equal (table, "slice") : reads (search, table, alias);
        reads_any |= is_read;
        if (is_read)
          offer (search, (SlSuggestion){ text_at (columns, row, 1), table, text_at (columns, row, 3) });
      }
}

GArray *
sl_sql_suggest (const char *text, size_t cursor, const SlTable *tables, const SlTable *columns)
{
  Search search = { text, { text + cursor, 0 }, g_array_new (FALSE, FALSE, sizeof (SlSuggestion)) };
  SlText last = SL_TEXT (""), before_last = last;

  for (SlText token = sl_sql_token (text); token.length > 0 && token.bytes < text + cursor;
       token = sl_sql_token_after (token))
    if (token.bytes + token.length >= text + cursor && !strchr (".,()=<>+-*/|", *token.bytes))
      search.typed = (SlText){ token.bytes, (size_t) (text + cursor - token.bytes) };
    else
      {
        before_last = last;
        last = token;
      }
  /* Only a comment ends in a word that is no token. */
  if (search.typed.length == 0 && cursor > 0 && (g_ascii_isalnum (text[cursor - 1]) || text[cursor - 1] == '_'))
    return search.found;
  if (*last.bytes == '.' && before_last.length == 0)
    {
      offer (&search, (SlSuggestion){ "tables", "", _ ("Lists the tables") });
      offer (&search, (SlSuggestion){ "schema", "", _ ("Lists the columns of all tables, or of one") });
    }
  else if (precedes_table (last))
    for (uint64_t row = 0; row < sl_table_n_rows (tables); row++)
      offer (&search, (SlSuggestion){ text_at (tables, row, 0), "", text_at (tables, row, 1) });
  else if (*last.bytes != '.' || !g_ascii_isdigit (*before_last.bytes))
    {
      offer_columns (&search, columns, *last.bytes == '.' ? before_last : SL_TEXT (""));
      for (const SlSqlFunction *function = sl_sql_functions; function->name && *last.bytes != '.'; function++)
        offer (&search, (SlSuggestion){ function->name, function->call, "" });
    }
  return search.found;
}
