#include "base/json/value.h"

#include <math.h>

#include "base/json/text.h"

static inline gboolean
is_space (char c)
{
  return (uint8_t) c <= ' ' && c != '\0';
}

static inline const char *
skip_separators (const char *at)
{
  while (is_space (*at) || *at == ',' || *at == ':')
    at++;
  return at;
}

/* From just inside a string to its closing quote. */
static inline const char *
string_end (const char *at, gboolean *escaped)
{
  for (;;)
    {
      const char *quote = rawmemchr (at, '"');
      const char *backslash = memchr (at, '\\', quote - at);

      if (!backslash)
        return quote;
      *escaped = TRUE;
      for (at = backslash; at < quote; at++)
        at += *at == '\\';
      if (at == quote)
        return quote;
    }
}

static const char *
container_end (const char *at)
{
  uint32_t depth = 0;
  gboolean escaped;

  do
    {
      if (*at == '"')
        at = string_end (at + 1, &escaped);
      else if (*at == '{' || *at == '[')
        depth++;
      else if (*at == '}' || *at == ']')
        depth--;
      at++;
    }
  while (depth > 0);
  return at;
}

static inline const char *
read_value (const char *at, SlValue *value)
{
  const char *end = at;

  value->escaped = FALSE;
  if (*at == '"')
    {
      end = string_end (at + 1, &value->escaped);
      value->type = SL_VALUE_STRING;
      value->raw = (SlText){ at + 1, end - at - 1 };
      return end + 1;
    }
  if (*at == '{' || *at == '[')
    {
      end = container_end (at);
      value->type = *at == '{' ? SL_VALUE_OBJECT : SL_VALUE_ARRAY;
    }
  else
    {
      while (g_ascii_isalnum (*end) || *end == '-' || *end == '+' || *end == '.')
        end++;
      value->type = g_ascii_isalpha (*at) ? SL_VALUE_LITERAL : SL_VALUE_NUMBER;
    }
  value->raw = (SlText){ at, end - at };
  return end;
}

SlValue
sl_value_from_json (const char *json)
{
  SlValue value;

  read_value (skip_separators (json), &value);
  return value;
}

/* 12.0, 12.50 and 1.2e1 read as 12, 12.5 and 12, so that the way a number is written does not split a group. */
static SlText
plain_number (SlText number, char digits[G_ASCII_DTOSTR_BUF_SIZE])
{
  if (memchr (number.bytes, 'e', number.length) || memchr (number.bytes, 'E', number.length))
    {
      double value = g_ascii_strtod (number.bytes, NULL);
      g_ascii_formatd (digits, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", value);
      return isfinite (value) && g_ascii_strtod (digits, NULL) == value ? sl_text (digits) : number;
    }
  if (!memchr (number.bytes, '.', number.length))
    return number;
  while (number.bytes[number.length - 1] == '0')
    number.length--;
  number.length -= number.bytes[number.length - 1] == '.';
  return number;
}

void
sl_value_append_json (const SlValue *value, GString *out)
{
  const char *at = value->raw.bytes, *end = at + value->raw.length;
  gboolean escaped;

  if (value->type == SL_VALUE_STRING && value->escaped)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      sl_json_append_unescaped (text, value->raw);
      sl_json_append_string (out, (SlText){ text->str, text->len });
    }
  else if (value->type == SL_VALUE_STRING)
    sl_json_append_string (out, value->raw);
  else if (value->type == SL_VALUE_NUMBER)
    {
      char digits[G_ASCII_DTOSTR_BUF_SIZE];
      SlText number = plain_number (value->raw, digits);
      g_string_append_len (out, number.bytes, (gssize) number.length);
    }
  else
    while (at < end)
      {
        const char *next = *at == '"' ? string_end (at + 1, &escaped) + 1 : at + 1;
        if (!is_space (*at))
          sl_json_append_value (out, (SlText){ at, next - at });
        at = next;
      }
}

static inline gboolean
is_its_own_text (const SlValue *value)
{
  return !value->escaped && (value->type == SL_VALUE_STRING || value->type == SL_VALUE_LITERAL);
}

uint64_t
sl_value_text_room (const SlValue *value)
{
  return is_its_own_text (value) ? 0 : sl_json_room_for (value->raw);
}

SlText
sl_value_text (const SlValue *value, GString *scratch)
{
  if (is_its_own_text (value))
    return value->raw;

  g_string_truncate (scratch, 0);
  if (value->escaped)
    sl_json_append_unescaped (scratch, value->raw);
  else
    sl_value_append_json (value, scratch);
  return (SlText){ scratch->str, scratch->len };
}

void
sl_args_iter_init_stored (SlArgsIter *iter, const char *stored)
{
  iter->shape = *stored == SL_ARGS_JSON ? SL_ITER_MEMBERS : SL_ITER_TEXTS;
  iter->at = stored + (iter->shape == SL_ITER_MEMBERS);
  iter->position = 0;
}

void
sl_args_iter_init_value (SlArgsIter *iter, const SlValue *value)
{
  iter->shape = value->type == SL_VALUE_OBJECT  ? SL_ITER_MEMBERS
                : value->type == SL_VALUE_ARRAY ? SL_ITER_ITEMS
                                                : SL_ITER_DONE;
  iter->at = iter->shape == SL_ITER_DONE ? NULL : value->raw.bytes + 1;
  iter->position = 0;
}

static SlValue
numbered_key (SlArgsIter *iter, SlText prefix)
{
  char *end = iter->key + sizeof iter->key, *start = end;
  uint32_t number = iter->position++;

  do
    *--start = (char) ('0' + number % 10);
  while ((number /= 10) > 0);
  start = memcpy (start - prefix.length, prefix.bytes, prefix.length);
  return (SlValue){ SL_VALUE_STRING, FALSE, { start, end - start } };
}

static void
next_text (SlArgsIter *iter, SlValue *key, SlValue *value)
{
  const char *end = rawmemchr (iter->at, (uint8_t) SL_ARGS_END);
  const char *separator = memchr (iter->at, SL_ARGS_SEPARATOR, end - iter->at);

  *key = numbered_key (iter, SL_TEXT ("arg"));
  *value = (SlValue){ SL_VALUE_STRING, FALSE, { iter->at, (separator ? separator : end) - iter->at } };
  if (separator)
    iter->at = separator + 1;
  else
    iter->shape = SL_ITER_DONE;
}

gboolean
sl_args_iter_next (SlArgsIter *iter, SlValue *key, SlValue *value)
{
  if (iter->shape == SL_ITER_DONE)
    return FALSE;
  if (iter->shape == SL_ITER_TEXTS)
    {
      next_text (iter, key, value);
      return TRUE;
    }

  const char *at = skip_separators (iter->at);
  if (*at == SL_ARGS_END || *at == '}' || *at == ']')
    return FALSE;
  if (iter->shape == SL_ITER_ITEMS)
    *key = numbered_key (iter, SL_TEXT (""));
  else
    at = skip_separators (read_value (at, key));
  iter->at = read_value (at, value);
  return TRUE;
}

gboolean
sl_args_iter_find (SlArgsIter *iter, SlText key, SlValue *value)
{
  SlValue candidate;

  while (sl_args_iter_next (iter, &candidate, value))
    if (sl_value_is (&candidate, key))
      return TRUE;
  return FALSE;
}

gboolean
sl_value_member (const SlValue *container, const char *key, SlValue *value)
{
  SlArgsIter iter;

  sl_args_iter_init_value (&iter, container);
  return sl_args_iter_find (&iter, sl_text (key), value);
}
