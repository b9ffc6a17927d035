/* Splits SQL just far enough to find its statements and its names. */
#pragma once

#include "base/interner.h"

/* The token at or after `at`, past white space and comments: a word, a quoted text or one character. It is empty at the
 * end. */
SlText sl_sql_token (const char *at);

static inline SlText
sl_sql_token_after (SlText token)
{
  return sl_sql_token (token.bytes + token.length);
}

/* In any case, and quoted or not. */
gboolean sl_sql_token_is (SlText token, const char *word);

/* The first token from `at` on that is this word, or the empty one at the end. */
SlText sl_sql_find_word (const char *at, const char *word);

/* Without its quotes. */
char *sl_sql_token_name (SlText token);

/* Moves past the token if it is that word. */
gboolean sl_sql_accept (SlText *token, const char *word);

/* As SQL writes a name, and a text. */
char *sl_sql_quote_name (const char *name);
char *sl_sql_quote_text (const char *text);
