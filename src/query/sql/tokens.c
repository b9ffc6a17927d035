#include "query/sql/tokens.h"

#include <sqlite3.h>

static const char *
past (const char *at, const char *ending)
{
  const char *found = strstr (at, ending);

  return found ? found + strlen (ending) : at + strlen (at);
}

static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (uint8_t) c >= 0x80;
}

static gboolean
is_quote (char c)
{
  return c == '\'' || c == '"' || c == '`' || c == '[';
}

SlText
sl_sql_token (const char *at)
{
  while (g_ascii_isspace (*at) || (at[0] == '-' && at[1] == '-') || (at[0] == '/' && at[1] == '*'))
    at = *at == '-' ? past (at, "\n") : *at == '/' ? past (at + 2, "*/") : at + 1;

  const char *end = at;
  if (is_quote (*at))
    do
      end = past (end + 1, (const char[]){ (char) (*at == '[' ? ']' : *at), '\0' });
    while (*end == *at && *at != '[');
  else
    while (is_in_word (*end))
      end++;
  return (SlText){ at, end == at ? *at != '\0' : (size_t) (end - at) };
}

gboolean
sl_sql_token_is (SlText token, const char *word)
{
  size_t n_quotes = token.length > 1 && is_quote (token.bytes[0]);

  return token.length == strlen (word) + 2 * n_quotes
         && g_ascii_strncasecmp (token.bytes + n_quotes, word, strlen (word)) == 0;
}

SlText
sl_sql_find_word (const char *at, const char *word)
{
  SlText token = sl_sql_token (at);

  while (token.length > 0 && !sl_sql_token_is (token, word))
    token = sl_sql_token_after (token);
  return token;
}

char *
sl_sql_token_name (SlText token)
{
  size_t n_quotes = token.length > 1 && is_quote (token.bytes[0]);

  return g_strndup (token.bytes + n_quotes, token.length - 2 * n_quotes);
}

gboolean
sl_sql_accept (SlText *token, const char *word)
{
  if (is_quote (token->bytes[0]) || !sl_sql_token_is (*token, word))
    return FALSE;
  *token = sl_sql_token_after (*token);
  return TRUE;
}

static char *
quote (const char *text, const char *mark, const char *doubled)
{
  GString *quoted = g_string_new (text);

  g_string_replace (quoted, mark, doubled, 0);
  return g_string_free (g_string_append (g_string_prepend (quoted, mark), mark), FALSE);
}

char *
sl_sql_quote_name (const char *name)
{
  gboolean is_plain = g_ascii_isalpha (*name) && !name[strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];

  return is_plain && !sqlite3_keyword_check (name, (int) strlen (name)) ? g_strdup (name) : quote (name, "\"", "\"\"");
}

char *
sl_sql_quote_text (const char *text)
{
  return quote (text, "'", "''");
}
