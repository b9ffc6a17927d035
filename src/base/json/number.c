#include "base/json/number.h"

#include "base/bounds.h"
#include "base/json/lexer.h"

/* `at` is after the e. */
static gboolean
parse_exponent (const char *at, const char *end, int64_t *exponent)
{
  gboolean negative = at < end && *at == '-';

  at += at < end && (*at == '-' || *at == '+');
  if (at == end)
    return FALSE;
  for (*exponent = 0; at < end && sl_is_digit (*at); at++)
    *exponent = MIN (*exponent * 10 + (*at - '0'), INT32_MAX);
  *exponent = negative ? -*exponent : *exponent;
  return at == end;
}

/* Takes `wanted` digits, going on with zeroes where they run out, and rounds by the next. */
static gboolean
take_digits (const char *at, const char *end, int64_t wanted, int64_t *result)
{
  uint64_t value = 0;

  for (; wanted >= 0 && (at < end || value > 0); wanted--)
    {
      at += at < end && *at == '.';

      uint32_t digit = at < end ? (uint32_t) (*at++ - '0') : 0;
      if (wanted > 0 && value > (uint64_t) SL_MAX_TIME / 10)
        return FALSE;
      value = wanted > 0 ? value * 10 + digit : value + (digit >= 5);
    }
  *result = (int64_t) value;
  return value < (uint64_t) SL_MAX_TIME;
}

gboolean
sl_decimal_parse (SlText text, int32_t scale, int64_t *result)
{
  const char *at = text.bytes, *end = text.bytes + text.length, *point = NULL;
  gboolean negative = at < end && *at == '-';
  int64_t exponent = 0;

  at += at < end && (*at == '-' || *at == '+');

  const char *digits = at;
  for (; at < end && (sl_is_digit (*at) || (*at == '.' && !point)); at++)
    point = *at == '.' ? at : point;
  if (at - digits == (point != NULL))
    return FALSE;
  if (at < end && !((*at == 'e' || *at == 'E') && parse_exponent (at + 1, end, &exponent)))
    return FALSE;
  if (!take_digits (digits, at, (point ? point : at) - digits + exponent + scale, result))
    return FALSE;
  *result = negative ? -*result : *result;
  return TRUE;
}

gboolean
sl_json_time (const SlValue *value, int64_t *nanoseconds)
{
  return sl_decimal_parse (value->raw, 3, nanoseconds);
}

SlText
sl_json_id (const SlValue *value, GString *scratch)
{
  size_t digits = 0;

  if (value->type == SL_VALUE_LITERAL && value->raw.bytes[0] == 'n')
    return SL_TEXT ("0");
  if (value->type != SL_VALUE_NUMBER)
    return sl_lex_text (value, scratch);
  while (digits < value->raw.length && sl_is_digit (value->raw.bytes[digits]))
    digits++;
  if (digits == value->raw.length)
    return value->raw;
  return sl_value_text (value, scratch);
}
