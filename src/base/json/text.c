#include "base/json/text.h"

enum
{
  LONGEST_ESCAPE = 6,
  /* A shorter text is taken to be all escapes, which saves reading it. */
  COUNTED_FROM = 1 << 14,
};

static const char ESCAPE_LETTERS[] = "\"\\bfnrt/";
static const char ESCAPED_BYTES[] = "\"\\\b\f\n\r\t/";

void
sl_json_append_string (GString *out, SlText text)
{
  const uint8_t *bytes = (const uint8_t *) text.bytes;
  size_t plain_from = 0;

  g_string_append_c (out, '"');
  for (size_t i = 0; i < text.length; i++)
    {
      gboolean is_c1 = bytes[i] == 0xC2 && i + 1 < text.length && bytes[i + 1] < 0xA0;
      if (bytes[i] >= 0x20 && bytes[i] != '"' && bytes[i] != '\\' && bytes[i] != 0x7F && !is_c1)
        continue;

      g_string_append_len (out, text.bytes + plain_from, (gssize) (i - plain_from));
      i += is_c1;
      plain_from = i + 1;
      const char *known = bytes[i] ? strchr (ESCAPED_BYTES, bytes[i]) : NULL;
      if (known)
        g_string_append_c (g_string_append_c (out, '\\'), ESCAPE_LETTERS[known - ESCAPED_BYTES]);
      else
        g_string_append_printf (out, "\\u%04x", bytes[i]);
    }
  if (plain_from < text.length)
    g_string_append_len (out, text.bytes + plain_from, (gssize) (text.length - plain_from));
  g_string_append_c (out, '"');
}

/* Reads \uXXXX, or gives −1. */
static int32_t
code_unit_at (const char *at, const char *end)
{
  int32_t unit = 0;

  if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
    return -1;
  for (int32_t i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (at[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (at[i]);
    }
  return unit;
}

/* Gives the number of bytes read, or 0 for an unknown escape. */
static size_t
append_escape (GString *out, const char *at, const char *end)
{
  const char *known = end - at >= 2 && at[1] ? strchr (ESCAPE_LETTERS, at[1]) : NULL;
  int32_t unit = code_unit_at (at, end);

  if (known)
    {
      g_string_append_c (out, ESCAPED_BYTES[known - ESCAPE_LETTERS]);
      return 2;
    }
  if (unit < 0)
    return 0;

  int32_t low = unit >= 0xD800 && unit < 0xDC00 ? code_unit_at (at + 6, end) : -1;
  if (low >= 0xDC00 && low < 0xE000)
    {
      g_string_append_unichar (out, 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
      return 12;
    }
  g_string_append_unichar (out, unit == 0 || (unit >= 0xD800 && unit < 0xE000) ? 0xFFFD : unit);
  return 6;
}

gboolean
sl_json_append_unescaped (GString *out, SlText escaped)
{
  const char *at = escaped.bytes, *end = escaped.bytes + escaped.length;
  gboolean all_known = TRUE;

  while (at < end)
    {
      const char *backslash = memchr (at, '\\', end - at);
      g_string_append_len (out, at, (backslash ? backslash : end) - at);
      if (!backslash)
        break;

      size_t used = append_escape (out, backslash, end);
      if (used == 0)
        g_string_append_c (out, '\\');
      all_known = all_known && used > 0;
      at = backslash + MAX (used, 1);
    }
  return all_known;
}

void
sl_json_append_value (GString *out, SlText json)
{
  const uint8_t *bytes = (const uint8_t *) json.bytes;
  size_t done = 0;

  for (size_t i = 0; i < json.length; i++)
    if (bytes[i] == 0x7f || (bytes[i] == 0xc2 && bytes[i + 1] < 0xa0))
      {
        g_string_append_len (out, json.bytes + done, (gssize) (i - done));
        i += bytes[i] == 0xc2;
        g_string_append_printf (out, "\\u%04x", bytes[i]);
        done = i + 1;
      }
  g_string_append_len (out, json.bytes + done, (gssize) (json.length - done));
}

static uint64_t
count_escapes (SlText text)
{
  uint64_t count = 0;

  for (size_t i = 0; i < text.length; i++)
    {
      uint8_t byte = (uint8_t) text.bytes[i];
      count += byte < 0x20 || byte == '"' || byte == '\\' || byte == 0x7F || byte == 0xC2;
    }
  return count;
}

uint64_t
sl_json_room_for (SlText text)
{
  uint64_t n_escapes = text.length < COUNTED_FROM ? text.length : count_escapes (text);

  /* A GString grows by doubling. */
  return 2 * (text.length + n_escapes * (LONGEST_ESCAPE - 1));
}
