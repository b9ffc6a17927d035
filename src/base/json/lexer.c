#include "base/json/lexer.h"

#include "base/bounds.h"
#include "base/json/text.h"

static gboolean
is_known_escape (const char *at)
{
  if (at[1] == 'u')
    return g_ascii_isxdigit (at[2]) && g_ascii_isxdigit (at[3]) && g_ascii_isxdigit (at[4]) && g_ascii_isxdigit (at[5]);
  return at[1] != '\0' && strchr ("\"\\/bfnrt", at[1]);
}

const char *
sl_lex_odd_string (SlLexer *lexer, const char *special, SlValue *value)
{
  const char *at = special;

  for (; *at != '"'; at = sl_lex_find_special (at))
    {
      const char *start = at++;
      gboolean flawed = TRUE;

      if (start >= lexer->end)
        return sl_lex_fail (lexer, start);
      if (*start == '\\')
        {
          value->escaped = TRUE;
          flawed = !is_known_escape (start);
          at += !flawed;
        }
      else if ((uint8_t) *start >= 0x80)
        {
          while ((uint8_t) *at >= 0x80)
            at++;
          flawed = !g_utf8_validate_len (start, at - start, NULL);
        }
      value->escaped |= flawed;
      lexer->flaws |= flawed ? SL_FLAW_TEXT : 0;
    }
  value->raw.length = at - value->raw.bytes;
  return at + 1;
}

static gboolean
is_word_byte (char c)
{
  return g_ascii_isalnum (c) || c == '-' || c == '+' || c == '.' || c == '_' || c == '#' || c == '(' || c == ')';
}

static const char *
skip_digits (const char *at, const char *end)
{
  while (at < end && sl_is_digit (*at))
    at++;
  return at;
}

static gboolean
is_number (const char *at, const char *end)
{
  const char *digits = at + (*at == '-');

  at = skip_digits (digits, end);
  if (at == digits || (*digits == '0' && at > digits + 1))
    return FALSE;
  if (end - at >= 2 && *at == '.' && sl_is_digit (at[1]))
    at = skip_digits (at + 1, end);
  if (at == end || (*at != 'e' && *at != 'E'))
    return at == end;
  digits = at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-'));
  return digits < end && skip_digits (digits, end) == end;
}

/* A word that JSON does not have, such as nan, is a string. */
static SlValueType
type_of_word (SlText word)
{
  if (is_number (word.bytes, word.bytes + word.length))
    return SL_VALUE_NUMBER;
  return sl_text_equal (word, SL_TEXT ("null")) || sl_text_equal (word, SL_TEXT ("true"))
                 || sl_text_equal (word, SL_TEXT ("false"))
             ? SL_VALUE_LITERAL
             : SL_VALUE_STRING;
}

static const char *
lex_word (SlLexer *lexer, const char *at, SlValue *value)
{
  const char *end = at;

  while (is_word_byte (*end))
    end++;
  if (end == at || end >= lexer->end)
    return sl_lex_fail (lexer, end);
  *value = (SlValue){ type_of_word ((SlText){ at, end - at }), FALSE, { at, end - at } };
  lexer->flaws |= value->type == SL_VALUE_STRING ? SL_FLAW_TEXT : 0;
  return end;
}

static inline const char *
lex_scalar (SlLexer *lexer, const char *at, SlValue *value)
{
  if (*at == '"')
    return sl_lex_string (lexer, at, value);

  const char *end = sl_lex_plain_number (at, value);
  return end ? end : lex_word (lexer, at, value);
}

/* From after an opening bracket or a value, to the next item or to `closer`. */
static inline const char *
next_item (SlLexer *lexer, const char *at, char closer, gboolean after_value)
{
  uint32_t commas = 0;

  for (at = sl_lex_space (at); *at == ','; at = sl_lex_space (at + 1))
    commas++;

  uint32_t wanted = after_value && *at != closer;
  if (G_UNLIKELY (commas < wanted))
    return sl_lex_fail (lexer, at);
  lexer->flaws |= commas > wanted ? SL_FLAW_COMMA : 0;
  return at;
}

static const char *
lex_container (SlLexer *lexer, const char *at)
{
  char closers[SL_MAX_JSON_DEPTH];
  uint32_t depth = 0;
  SlValue ignored;

  for (;;)
    {
      gboolean opens = *at == '{' || *at == '[';
      if (opens && G_UNLIKELY (depth == SL_MAX_JSON_DEPTH))
        {
          lexer->failure = SL_LEX_TOO_DEEP;
          return NULL;
        }
      if (opens)
        closers[depth++] = *at++ == '{' ? '}' : ']';
      else if (depth == 0 || !(at = lex_scalar (lexer, at, &ignored)))
        return NULL;

      for (at = next_item (lexer, at, closers[depth - 1], !opens); at && *at == closers[depth - 1];)
        {
          if (--depth == 0)
            return at + 1;
          at = next_item (lexer, at + 1, closers[depth - 1], TRUE);
        }
      if (!at || (closers[depth - 1] == '}' && !(at = sl_lex_key (lexer, at, &ignored))))
        return NULL;
    }
}

/* Most arguments are an object of plain strings and numbers, with no white space. NULL for any other. */
static inline const char *
skip_flat_object (const char *at)
{
  SlValue ignored;

  do
    {
      if (at[1] != '"' || memcmp (at = sl_lex_find_special (at + 2), "\":", 2) != 0)
        return NULL;
      if (at[2] != '"')
        at = sl_lex_plain_number (at + 2, &ignored);
      else
        {
          const char *quote = sl_lex_find_special (at + 3);
          at = *quote == '"' ? quote + 1 : NULL;
        }
    }
  while (at && *at == ',');
  return at && *at == '}' ? at + 1 : NULL;
}

const char *
sl_lex_other (SlLexer *lexer, const char *at, SlValue *value)
{
  const char *end = *at == '{' ? skip_flat_object (at) : NULL;

  if (!end && *(at = sl_lex_space (at)) != '{' && *at != '[')
    return lex_scalar (lexer, at, value);
  end = end ? end : lex_container (lexer, at);
  *value = (SlValue){ *at == '{' ? SL_VALUE_OBJECT : SL_VALUE_ARRAY, FALSE, { at, end ? end - at : 0 } };
  return end;
}

SlText
sl_lex_text (const SlValue *value, GString *scratch)
{
  if (!value->escaped)
    return value->raw;

  sl_json_append_unescaped (g_string_truncate (scratch, 0), value->raw);
  if (!g_utf8_validate_len (scratch->str, scratch->len, NULL))
    {
      g_autofree char *valid = g_utf8_make_valid (scratch->str, (gssize) scratch->len);
      g_string_assign (scratch, valid);
    }
  return (SlText){ scratch->str, scratch->len };
}

static const char *
append_string (GString *out, const char *at, GString *scratch)
{
  const char *quote = at + 1;

  while (*quote != '"')
    quote += 1 + (*quote == '\\');
  sl_json_append_string (out, sl_lex_text (&(SlValue){ SL_VALUE_STRING, TRUE, { at + 1, quote - at - 1 } }, scratch));
  return quote + 1;
}

static const char *
append_word (GString *out, const char *at, const char *end)
{
  SlText word = { at, 0 };

  while (at + word.length < end && is_word_byte (at[word.length]))
    word.length++;
  if (type_of_word (word) == SL_VALUE_STRING)
    sl_json_append_string (out, word);
  else
    g_string_append_len (out, word.bytes, (gssize) word.length);
  return at + word.length;
}

void
sl_lex_append_repaired (GString *out, SlText json)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  const char *at = json.bytes, *end = json.bytes + json.length;
  gboolean after_value = FALSE;

  while (at < end)
    {
      gboolean closes = *at == '}' || *at == ']', opens = *at == '{' || *at == '[';
      if (*at == ',' || (uint8_t) *at <= ' ')
        {
          at++;
          continue;
        }
      if (after_value && !closes && *at != ':')
        g_string_append_c (out, ',');
      after_value = !opens && *at != ':';
      if (*at == '"')
        at = append_string (out, at, scratch);
      else if (is_word_byte (*at))
        at = append_word (out, at, end);
      else
        g_string_append_c (out, *at++);
    }
}
