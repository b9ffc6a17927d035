#include "model/format.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>
#include <langinfo.h>
#include <math.h>

#include "base/error.h"

#define MINUS "−"

__extension__ typedef unsigned __int128 Wide;

static const SlScale clock_scales[] = { { "ns", 1 }, { "µs", 1000 }, { "ms", 1000000 }, { "s", 1000000000 } };
static const SlScale typed_scales[] = { { "ns", 1 }, { "us", 1000 }, { "ms", 1000000 }, { "s", 1000000000 } };
static const SlScale count_scales[]
    = { { "", 1 }, { "k", 1000 }, { "M", 1000000 }, { "G", 1000000000 }, { "T", 1000000000000 } };

typedef struct
{
  const SlScale *items;
  size_t length;
} Scales;

#define SCALES(array) ((Scales){ (array), G_N_ELEMENTS (array) })

static Scales
scales_of (const SlTrace *trace)
{
  return trace && trace->scales.len > 0 ? (Scales){ trace->scales.items, trace->scales.len } : SCALES (clock_scales);
}

/* The largest scale that is at most `value`. */
static const SlScale *
scale_for (Scales scales, double value)
{
  size_t i = scales.length - 1;

  while (i > 0 && value < (double) scales.items[i].factor)
    i--;
  return &scales.items[i];
}

static uint64_t
magnitude (int64_t value)
{
  return value < 0 ? -(uint64_t) value : (uint64_t) value;
}

static void
append_grouped (GString *out, uint64_t value)
{
  const char *separator = *nl_langinfo (THOUSEP) ? nl_langinfo (THOUSEP) : ",";
  char digits[24];
  int length = g_snprintf (digits, sizeof digits, "%" PRIu64, value);

  /* In a locale that is not UTF-8, the separator may be a lone high byte. */
  if (!g_utf8_validate (separator, -1, NULL) || g_str_equal (separator, nl_langinfo (RADIXCHAR)))
    separator = " ";
  for (int i = 0; i < length; i++)
    {
      if (i > 0 && (length - i) % 3 == 0)
        g_string_append (out, separator);
      g_string_append_c (out, digits[i]);
    }
}

/* Only the usual units have a singular, since the others are a file's own words. */
static char *
finish_with_unit (GString *text, const SlScale *scale, uint64_t value)
{
  gboolean is_one
      = value == 1 && g_strv_contains ((const char *const[]){ "samples", "bytes", "objects", NULL }, scale->name);

  if (*scale->name)
    g_string_append_printf (text, " %.*s", (int) strlen (scale->name) - is_one, scale->name);
  return g_string_free (text, FALSE);
}

static char *
three_figures (Scales scales, const char *sign, uint64_t value)
{
  const SlScale *scale = scale_for (scales, (double) value / 0.9995);
  double scaled = (double) value / (double) scale->factor;
  GString *text = g_string_new (sign);

  if (scale->factor == 1 || scaled >= 99.95)
    append_grouped (text, scale->factor == 1 ? value : (uint64_t) (scaled + 0.5));
  else
    g_string_append_printf (text, "%.*f", scaled >= 9.995 ? 1 : 2, scaled);
  return finish_with_unit (text, scale, value);
}

char *
sl_format_time (const SlTrace *trace, int64_t time)
{
  return three_figures (scales_of (trace), time < 0 ? MINUS : "", magnitude (time));
}

char *
sl_format_change (const SlTrace *trace, int64_t change)
{
  return three_figures (scales_of (trace), change < 0 ? MINUS : change > 0 ? "+" : "", magnitude (change));
}

char *
sl_format_short_count (uint64_t count)
{
  return three_figures (SCALES (count_scales), "", count);
}

char *
sl_format_moment (const SlTrace *trace, int64_t time, int64_t step)
{
  const SlScale *scale = scale_for (scales_of (trace), (double) MAX (magnitude (time), magnitude (step)));
  GString *text = g_string_new (time < 0 ? MINUS : "");
  uint64_t last_place = scale->factor, per_whole = 1;
  int decimals = 0;

  for (; last_place > magnitude (step) && last_place >= 10; last_place /= 10, per_whole *= 10)
    decimals++;

  uint64_t rounded = (magnitude (time) + last_place / 2) / last_place;
  append_grouped (text, rounded / per_whole);
  if (decimals > 0)
    g_string_append_printf (text, "%s%0*" PRIu64, nl_langinfo (RADIXCHAR), decimals, rounded % per_whole);
  return finish_with_unit (text, scale, magnitude (time));
}

SlTimeStyle
sl_time_style (const SlTrace *trace, double largest, double typical)
{
  /* With its prefix, a count of a few hundred thousand is no shorter, and less exact. */
  gboolean counts = trace && !g_str_equal (trace->unit, "ns") && !g_str_equal (trace->unit, "bytes");
  const SlScale *scale = scale_for (scales_of (trace), counts && largest < 1e7 ? 0 : largest / 10);
  SlTimeStyle style = { *scale };

  for (int64_t place = scale->factor; place >= 10 && (double) place * (place == scale->factor ? 100 : 30) > typical;
       place /= 10)
    style.decimals++;
  return style;
}

char *
sl_format_styled (SlTimeStyle style, int64_t time, const char *plus)
{
  uint64_t per_whole = 1;

  for (int32_t i = 0; i < style.decimals; i++)
    per_whole *= 10;

  uint64_t place = (uint64_t) style.scale.factor / per_whole, rounded = (magnitude (time) + place / 2) / place;
  GString *text = g_string_new (time < 0 ? MINUS : time > 0 ? plus : "");
  if (rounded == 0 && time != 0)
    {
      g_string_assign (text, "< ");
      rounded = 1;
    }
  append_grouped (text, rounded / per_whole);
  if (style.decimals > 0)
    g_string_append_printf (text, "%s%0*" PRIu64, nl_langinfo (RADIXCHAR), style.decimals, rounded % per_whole);
  return finish_with_unit (text, &style.scale, magnitude (time));
}

char *
sl_format_count (int64_t count)
{
  GString *text = g_string_new (count < 0 ? MINUS : "");

  append_grouped (text, magnitude (count));
  return g_string_free (text, FALSE);
}

char *
sl_format_percent (double percent)
{
  return g_strdup_printf ("%s%.1f%%", percent <= -0.05 ? MINUS : "", fabs (percent));
}

char *
sl_format_number (double number)
{
  if (fabs (number) < 1e18 && (number == rint (number) || fabs (number) >= 1e6))
    return sl_format_count (llrint (number));
  return g_strdup_printf ("%s%.6g", number < 0 ? MINUS : "", fabs (number));
}

static uint64_t
typed_factor (const char *unit)
{
  for (size_t i = 0; i < G_N_ELEMENTS (typed_scales); i++)
    if (g_str_equal (unit, typed_scales[i].name) || g_str_equal (unit, clock_scales[i].name))
      return typed_scales[i].factor;
  return *unit == '\0';
}

gboolean
sl_parse_time (const char *text, int64_t *time, GError **error)
{
  const char *at = text;
  Wide digits = 0, divisor = 1;

  for (; g_ascii_isdigit (*at) && digits <= INT64_MAX; at++)
    digits = digits * 10 + (*at - '0');
  if (*at == '.')
    for (at++; g_ascii_isdigit (*at); at++)
      if (divisor <= 1000000000 && digits <= (Wide) INT64_MAX * divisor)
        digits = digits * 10 + (*at - '0'), divisor *= 10;

  uint64_t factor = typed_factor (at + (*at == ' '));
  gboolean has_digits = g_ascii_isdigit (text[text[0] == '.']);
  if (has_digits && factor > 0 && digits / divisor <= INT64_MAX / factor
      && (digits * factor + divisor / 2) / divisor <= INT64_MAX)
    {
      *time = (int64_t) ((digits * factor + divisor / 2) / divisor);
      return TRUE;
    }
  g_autofree char *shown = sl_format_line (sl_text (text), 40);
  g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("“%s” is not a time such as 250ns, 1.5us, 3ms or 2s"), shown);
  return FALSE;
}

gboolean
sl_parse_shift (const char *text, int64_t *shift, GError **error)
{
  *shift = SL_SHIFT_TO_START;
  if (g_str_equal (text, "start"))
    return TRUE;
  if (!sl_parse_time (text + (*text == '-' || *text == '+'), shift, error))
    return FALSE;
  *shift = MIN (*shift, SL_MAX_TIME / 4) * (*text == '-' ? -1 : 1);
  return TRUE;
}

char *
sl_format_time_option (const SlTrace *trace, int64_t time)
{
  if (trace && !g_str_equal (trace->unit, "ns"))
    return g_strdup_printf ("%" PRId64, time);

  const SlScale *scale = scale_for (SCALES (typed_scales), (double) time);
  GString *text = g_string_new (NULL);
  g_string_append_printf (text, "%" PRId64 "%s", time / scale->factor, time % scale->factor ? "." : "");
  for (int64_t rest = time % scale->factor, place = scale->factor / 10; rest > 0; rest %= place, place /= 10)
    g_string_append_c (text, (char) ('0' + rest / place));
  return g_string_free (g_string_append (text, scale->name), FALSE);
}

/* The marks that reorder text count as control characters: they can disguise what follows. */
gunichar
sl_shown_character (gunichar c)
{
  if ((c >= '\t' && c <= '\r') || c == 0x2028 || c == 0x2029)
    return ' ';
  if (c < ' ' || (c >= 0x7f && c < 0xa0) || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0xfffe
      || c == 0xffff || c > 0x10ffff)
    return 0xfffd;
  return c;
}

void
sl_append_line (GString *out, SlText text, size_t max_chars)
{
  size_t last = out->len;

  for (size_t at = 0, n_chars = 0; at < text.length; n_chars++)
    {
      if (n_chars == max_chars)
        {
          g_string_append (g_string_truncate (out, last), max_chars > 0 ? "…" : "");
          return;
        }
      gunichar c = g_utf8_get_char_validated (text.bytes + at, (gssize) (text.length - at));
      at += c > 0x10ffff ? 1 : g_utf8_skip[(uint8_t) text.bytes[at]];
      last = out->len;
      g_string_append_unichar (out, sl_shown_character (c));
    }
}

char *
sl_format_line (SlText text, size_t max_chars)
{
  GString *line = g_string_new (NULL);

  sl_append_line (line, text, max_chars);
  return g_string_free (line, FALSE);
}

void
sl_append_ends (GString *out, SlText text, size_t max_chars)
{
  const char *end = text.bytes + text.length, *tail = end;

  if (text.length <= max_chars
      || (text.length / 4 <= max_chars && (size_t) g_utf8_strlen (text.bytes, (gssize) text.length) <= max_chars))
    {
      sl_append_line (out, text, max_chars);
      return;
    }
  for (size_t i = 0; i < max_chars / 2 && tail > text.bytes; i++)
    tail = g_utf8_find_prev_char (text.bytes, tail) ? g_utf8_prev_char (tail) : text.bytes;
  sl_append_line (out, text, max_chars - max_chars / 2);
  sl_append_line (out, (SlText){ tail, (size_t) (end - tail) }, max_chars);
}

/* Drops the last folder of `path`, which ends with a slash, if that is one that ".." undoes. */
static gboolean
drop_folder (GString *path)
{
  const char *slash = path->len > 1 ? memrchr (path->str, '/', path->len - 1) : NULL;
  const char *folder = slash ? slash + 1 : path->str;

  if (strlen (folder) < 2 || g_str_equal (folder, "../") || g_str_equal (folder, "./") || strpbrk (folder, " <(="))
    return FALSE;
  g_string_truncate (path, folder - path->str);
  return TRUE;
}

SlText
sl_shorten_path (SlText text, GString *scratch)
{
  if (text.length == 0 || text.length > PATH_MAX || !memmem (text.bytes, text.length, "/../", 4))
    return text;

  g_autoptr (GString) path = g_string_new (NULL);
  for (const char *at = text.bytes, *end = at + text.length; at < end;)
    {
      const char *slash = memchr (at, '/', end - at);
      SlText part = { at, (slash ? slash + 1 : end) - at };

      if (!sl_text_equal (part, SL_TEXT ("../")) || !drop_folder (path))
        g_string_append_len (path, part.bytes, (gssize) part.length);
      at += part.length;
    }
  g_string_assign (scratch, path->str);
  return (SlText){ scratch->str, scratch->len };
}

void
sl_append_value (GString *out, SlText text, size_t max_chars)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  sl_append_line (out, sl_shorten_path (text, scratch), max_chars);
}

gboolean
sl_text_is_path (SlText text)
{
  const char *slash = text.length > 1 ? memchr (text.bytes, '/', text.length - 1) : NULL;

  /* Not "operator/ (int)" or "Vec<a/b>". From the root or a dot it may have spaces. */
  for (size_t i = 0; slash && *text.bytes != '/' && *text.bytes != '.' && i < text.length; i++)
    if (strchr (" <(", text.bytes[i]))
      return FALSE;
  return slash != NULL;
}

uint32_t
sl_character_cells (gunichar c)
{
  return c < 0x80 ? 1 : g_unichar_iszerowidth (c) ? 0 : g_unichar_iswide (c) ? 2 : 1;
}

uint32_t
sl_text_cells (const char *text)
{
  uint32_t cells = 0;

  for (; *text; text = g_utf8_next_char (text))
    cells += sl_character_cells (g_utf8_get_char (text));
  return cells;
}

static gboolean
parse_if_given (const char *text, int64_t *time, GError **error)
{
  return !text || !*text || sl_parse_time (text, time, error);
}

gboolean
sl_parse_excerpt (SlExcerpt *excerpt, const char *from, const char *to, const char *shortest, GError **error)
{
  if (!parse_if_given (from, &excerpt->range.from, error) || !parse_if_given (to, &excerpt->range.to, error)
      || !parse_if_given (shortest, &excerpt->shortest, error))
    return FALSE;
  if (excerpt->range.from > excerpt->range.to)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, _ ("the range starts after its end"));
  return excerpt->range.from <= excerpt->range.to;
}

char *
sl_format_date (int64_t date)
{
  g_autoptr (GDateTime) local = date > 0 ? g_date_time_new_from_unix_local (date / 1000000000) : NULL;

  return local ? g_date_time_format (local, "%F %T") : g_strdup ("");
}
