#include "base/json/writer.h"

#include <math.h>

#include "base/json/text.h"

enum
{
  SHORT_KEY = 16,
  INDENT = 2,
  /* Deeper levels are indented no further, so that the text stays in proportion to the JSON. */
  DEEPEST_INDENT = 64,
};

/* g_string_append_len() is a call and several checks, which is half the time of a large export. */
static inline void
append (GString *out, const char *bytes, size_t length)
{
  if (G_UNLIKELY (out->len + length >= out->allocated_len))
    {
      g_string_append_len (out, bytes, (gssize) length);
      return;
    }
  memcpy (out->str + out->len, bytes, length);
  out->len += length;
  out->str[out->len] = '\0';
}

static inline void
separate (GString *out)
{
  static const uint8_t needs_no_comma[256]
      = { ['{'] = TRUE, ['['] = TRUE, [':'] = TRUE, [','] = TRUE, ['\n'] = TRUE, [(uint8_t) SL_ARGS_JSON] = TRUE };

  if (out->len > 0 && !needs_no_comma[(uint8_t) out->str[out->len - 1]])
    g_string_append_c (out, ',');
}

/* Whether one of eight bytes is a control character, beyond ASCII, a quote or a backslash. */
static inline gboolean
needs_care (const char *bytes)
{
  const uint64_t ones = UINT64_MAX / 0xFF;
  uint64_t word;

  memcpy (&word, bytes, sizeof word);
  return ((word | (word + ones) | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones))
          & ones << 7)
         != 0;
}

static inline gboolean
is_plain (SlText text)
{
  gboolean plain = TRUE;

  if (text.length < 8)
    {
      for (size_t i = 0; i < text.length; i++)
        plain &= (uint8_t) (text.bytes[i] - ' ') < 0x7F - ' ' && text.bytes[i] != '"' && text.bytes[i] != '\\';
      return plain;
    }
  for (size_t i = 0; i + 8 < text.length; i += 8)
    plain &= !needs_care (text.bytes + i);
  return plain && !needs_care (text.bytes + text.length - 8);
}

static inline void
append_quoted (GString *out, SlText text)
{
  if (!is_plain (text) || text.length == 0 || out->len + text.length + 2 >= out->allocated_len)
    {
      sl_json_append_string (out, text);
      return;
    }

  char *at = out->str + out->len;
  out->len += text.length + 2;
  *at = '"';
  memcpy (mempcpy (at + 1, text.bytes, text.length), "\"", 2);
}

void
sl_json_add_key (GString *out, SlText key)
{
  separate (out);
  append_quoted (out, key);
  g_string_append_c (out, ':');
}

/* Most keys are a few small letters, which are copied as they are checked. */
G_ALWAYS_INLINE static inline void
start_value (GString *out, const char *key)
{
  separate (out);
  if (!key)
    return;

  char *at = out->str + out->len + 1;
  size_t n = 0, most = out->len + SHORT_KEY + sizeof "\"\":" <= out->allocated_len ? SHORT_KEY : 0;
  for (; n < most && key[n] >= 'a' && key[n] <= 'z'; n++)
    at[n] = key[n];
  if (n == 0 || key[n] != '\0')
    {
      sl_json_add_key (out, sl_text (key));
      return;
    }
  at[-1] = '"';
  memcpy (at + n, "\":", sizeof "\":");
  out->len += n + 3;
}

void
sl_json_open (GString *out, const char *key, char bracket)
{
  start_value (out, key);
  g_string_append_c (out, bracket);
}

void
sl_json_close (GString *out, char bracket)
{
  g_string_append_c (out, bracket);
}

void
sl_json_new_line (GString *out)
{
  separate (out);
  g_string_append_c (out, '\n');
}

void
sl_json_add_text (GString *out, const char *key, SlText text)
{
  start_value (out, key);
  append_quoted (out, text);
}

void
sl_json_add_string (GString *out, const char *key, const char *string)
{
  if (string)
    sl_json_add_text (out, key, sl_text (string));
  else
    sl_json_add_raw (out, key, SL_TEXT ("null"));
}

/* Writes backwards from `end`, and gives the first digit. */
static inline char *
put_digits (char *end, uint64_t value)
{
  /* Two at a time, which halves the chain of divisions. */
  for (; value >= 100; value /= 100)
    {
      uint32_t pair = (uint32_t) (value % 100);

      *--end = (char) ('0' + pair % 10);
      *--end = (char) ('0' + pair / 10);
    }
  *--end = (char) ('0' + value % 10);
  end[-1] = (char) ('0' + value / 10);
  return end - (value >= 10);
}

void
sl_json_add_integer (GString *out, const char *key, int64_t value)
{
  char digits[24], *end = digits + sizeof digits,
                   *at = put_digits (end, value < 0 ? -(uint64_t) value : (uint64_t) value);

  if (value < 0)
    *--at = '-';
  sl_json_add_raw (out, key, (SlText){ at, end - at });
}

void
sl_json_add_unsigned (GString *out, const char *key, uint64_t value)
{
  char digits[24], *end = digits + sizeof digits, *at = put_digits (end, value);

  sl_json_add_raw (out, key, (SlText){ at, end - at });
}

void
sl_json_add_thousandths (GString *out, const char *key, uint64_t thousandths)
{
  char digits[24], *end = digits + sizeof digits, *at = end;

  if (thousandths % 1000 != 0)
    *(at = put_digits (end, 1000 + thousandths % 1000)) = '.';
  at = put_digits (at, thousandths / 1000);
  start_value (out, key);
  append (out, at, end - at);
}

/* With as few digits as read back the same. */
/* What "%.15g" gives for a number below a billion with at most six decimals, as most are, in a tenth of the time. */
static gboolean
add_short_number (GString *out, const char *key, double value)
{
  const uint64_t million = 1000000;
  double size = fabs (value);
  uint64_t millionths = size >= 1e-4 && size < 1e9 ? (uint64_t) llround (size * (double) million) : 0;
  uint64_t decimals = million + millionths % million;
  char digits[24], *end = digits + sizeof digits, *at = end;

  if ((double) millionths / (double) million != size)
    return FALSE;
  while (decimals % 10 == 0)
    decimals /= 10;
  if (decimals > 1)
    *(at = put_digits (end, decimals)) = '.';
  at = put_digits (at, millionths / million);
  if (signbit (value))
    *--at = '-';
  sl_json_add_raw (out, key, (SlText){ at, end - at });
  return TRUE;
}

void
sl_json_add_number (GString *out, const char *key, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE] = "null";

  if (add_short_number (out, key, value))
    return;
  if (isfinite (value) && g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", value), NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);
  sl_json_add_raw (out, key, sl_text (text));
}

void
sl_json_add_boolean (GString *out, const char *key, gboolean value)
{
  sl_json_add_raw (out, key, value ? SL_TEXT ("true") : SL_TEXT ("false"));
}

void
sl_json_add_raw (GString *out, const char *key, SlText json)
{
  start_value (out, key);
  append (out, json.bytes, json.length);
}

void
sl_json_add_value (GString *out, const char *key, const SlValue *value)
{
  start_value (out, key);
  sl_value_append_json (value, out);
}

void
sl_json_add_member (GString *out, const SlValue *key, const SlValue *value)
{
  sl_json_add_value (out, NULL, key);
  g_string_append_c (out, ':');
  sl_value_append_json (value, out);
}

static void
indent_line (GString *out, uint32_t depth)
{
  g_string_append_c (out, '\n');
  for (uint32_t i = 0; i < INDENT * MIN (depth, DEEPEST_INDENT); i++)
    g_string_append_c (out, ' ');
}

/* Copies the string that starts at `quote` with only the escapes that it needs, and gives its last byte. */
static const char *
copy_string (GString *out, const char *quote)
{
  SlValue string = sl_value_from_json (quote);

  sl_value_append_json (&string, out);
  return string.raw.bytes + string.raw.length;
}

char *
sl_json_indent (const char *json)
{
  GString *out = g_string_new (NULL);
  uint32_t depth = 0;
  char last = '\0';

  for (const char *at = json; *at; at++)
    {
      if (g_ascii_isspace (*at))
        continue;

      gboolean has_opened = last == '{' || last == '[', closes = *at == '}' || *at == ']';
      depth = depth + has_opened - closes;
      if (last == ',' || has_opened != closes)
        indent_line (out, depth);
      if (*at == '"')
        at = copy_string (out, at);
      else if (*at == ':')
        g_string_append (out, " : ");
      else
        g_string_append_c (out, *at);
      last = *at;
    }
  return g_string_free (out, FALSE);
}

GString *
sl_json_open_args (GString *out)
{
  out->len = 0;
  return g_string_append_c (out, SL_ARGS_JSON);
}

SlText
sl_json_close_args (GString *out)
{
  if (out->len == 1)
    return SL_TEXT ("");
  g_string_append_c (out, SL_ARGS_END);
  return (SlText){ out->str, out->len };
}
