/* Reads decimal text exactly: a double cannot hold 1760000000000000.100. */
#pragma once

#include "base/bounds.h"
#include "base/json/lexer.h"

/* The number times 10^`scale`, to the nearest integer. Fails for other text, and from SL_MAX_TIME up. */
gboolean sl_decimal_parse (SlText text, int32_t scale, int64_t *result);

/* Microseconds, quoted or not, as nanoseconds. */
gboolean sl_json_time (const SlValue *value, int64_t *nanoseconds);

/* The value of one to eight digits: pairs are joined, then fours, then all. Eight bytes are read. */
static inline uint64_t
sl_digits_value (const char *at, size_t n)
{
  uint64_t digits = sl_eight_bytes (at) << (64 - 8 * n) & 0x0F0F0F0F0F0F0F0F;

  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  return (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF;
}

/* sl_json_time() for a value in the lexer's padded input. Nearly every time has three decimals or none. */
static inline gboolean
sl_lexed_time (const SlValue *value, int64_t *nanoseconds)
{
  const char *at = value->raw.bytes, *point = sl_lex_digits (at), *end = at + value->raw.length;
  size_t n = point - at;

  if (n - 1 >= 16 || (point != end && (*point != '.' || end - point != 4 || sl_lex_digits (point + 1) != end)))
    return sl_json_time (value, nanoseconds);

  uint64_t whole
      = n <= 8 ? sl_digits_value (at, n) : sl_digits_value (at, n - 8) * 100000000 + sl_digits_value (point - 8, 8);
  *nanoseconds = (int64_t) (whole * 1000
                            + (point == end ? 0 : (point[1] - '0') * 100 + (point[2] - '0') * 10 + (point[3] - '0')));
  return whole < (uint64_t) SL_MAX_TIME / 1000 || sl_json_time (value, nanoseconds);
}

/* An id as text, so that 7, 7.0 and "7" are the same; null is 0. The result may point into `scratch`. */
SlText sl_json_id (const SlValue *value, GString *scratch);
