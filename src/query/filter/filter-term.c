#include "query/filter/filter-term.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/error.h"
#include "model/format.h"
#include "model/full-names.h"

/* A long double holds every 64-bit integer, so addresses and ids compare exactly. */
static gboolean
read_number (SlText text, long double *number)
{
  char copy[64], *end;

  if (text.length == 0 || text.length >= sizeof copy)
    return FALSE;
  *(char *) mempcpy (copy, text.bytes, text.length) = '\0';

  const char *digits = copy + (copy[0] == '-');
  guint64 whole = g_ascii_strtoull (digits, &end, g_str_has_prefix (digits, "0x") ? 16 : 10);
  if (g_ascii_isdigit (*digits) && *end == '\0' && whole != G_MAXUINT64)
    *number = digits == copy ? (long double) whole : -(long double) whole;
  else
    *number = g_ascii_strtod (copy, &end);
  return *end == '\0' && !isnan (*number);
}

static gboolean
set_times (SlTerm *term, GError **error)
{
  int64_t time;

  if (term->test == SL_TEST_CONTAINS || term->test == SL_TEST_REGEX)
    {
      g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, _ ("Compare a time with <, <=, =, >= or >"));
      return FALSE;
    }
  if (!sl_parse_time (term->text, &time, error))
    return FALSE;
  term->shortest = term->test == SL_TEST_LESS || term->test == SL_TEST_AT_MOST ? 0 : time;
  term->longest = term->test == SL_TEST_GREATER || term->test == SL_TEST_AT_LEAST ? INT64_MAX : time;
  if (term->test == SL_TEST_LESS || (term->test == SL_TEST_GREATER && time == INT64_MAX))
    term->longest--;
  else if (term->test == SL_TEST_GREATER)
    term->shortest++;
  return TRUE;
}

static gboolean
prepare (SlTerm *term, GError **error)
{
  if (term->subject == SL_SUBJECT_DURATION || term->subject == SL_SUBJECT_SELF)
    return set_times (term, error);
  if (term->test == SL_TEST_REGEX && !(term->pattern = sl_pattern_new (term->text, error)))
    {
      g_prefix_error (error, _ ("The regular expression is wrong: "));
      return FALSE;
    }
  if (term->test >= SL_TEST_LESS && !read_number (sl_text (term->text), &term->number))
    {
      g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, _ ("A number must follow < and >"));
      return FALSE;
    }
  return TRUE;
}

SlTerm *
sl_term_new (SlSubject subject, SlKey *key, SlTest test, const char *value, GError **error)
{
  g_autoptr (SlTerm) term = g_new0 (SlTerm, 1);

  term->subject = subject;
  term->key = key;
  term->test = test;
  term->text = test == SL_TEST_CONTAINS ? g_utf8_casefold (value, -1) : g_strdup (value);
  term->length = strlen (term->text);
  term->ascii = g_str_is_ascii (value);
  return prepare (term, error) ? g_steal_pointer (&term) : NULL;
}

void
sl_term_free (SlTerm *term)
{
  if (!term)
    return;
  sl_key_free (term->key);
  g_free (term->text);
  sl_pattern_free (term->pattern);
  g_free (term);
}

static void
lower_ascii (SlText text, char *lower)
{
  typedef uint8_t Sixteen __attribute__ ((vector_size (16)));
  size_t at = 0;

  for (Sixteen bytes; at + sizeof bytes <= text.length; at += sizeof bytes)
    {
      memcpy (&bytes, text.bytes + at, sizeof bytes);
      bytes |= (Sixteen) (bytes - 'A' < 26) & 0x20;
      memcpy (lower + at, &bytes, sizeof bytes);
    }
  for (; at < text.length; at++)
    lower[at] = (char) (text.bytes[at] | ((uint8_t) (text.bytes[at] - 'A') < 26) << 5);
}

static gboolean
contains (const SlTerm *term, SlText text)
{
  char small[256];
  g_autofree char *large = NULL;

  if (!term->ascii)
    {
      large = g_utf8_casefold (text.bytes, (gssize) text.length);
      return strstr (large, term->text) != NULL;
    }
  if (text.length < term->length)
    return FALSE;

  if (text.length > sizeof small)
    large = g_malloc (text.length);

  char *lower = large ? large : small;
  lower_ascii (text, lower);
  return term->length == 0 || memmem (lower, text.length, term->text, term->length);
}

/* Whether `wanted` is one member of a list such as "x,y". */
static gboolean
is_member (SlText list, SlText wanted)
{
  for (const char *at = list.bytes, *end = at + list.length; at < end;)
    {
      const char *comma = memchr (at, ',', end - at);

      if (sl_text_equal ((SlText){ at, (comma ? comma : end) - at }, wanted))
        return TRUE;
      at = comma ? comma + 1 : end;
    }
  return FALSE;
}

static gboolean
compares (const SlTerm *term, SlText text)
{
  long double number;

  if (!read_number (text, &number))
    return FALSE;
  if (number == term->number)
    return term->test == SL_TEST_AT_MOST || term->test == SL_TEST_AT_LEAST;
  return (number < term->number) == (term->test == SL_TEST_LESS || term->test == SL_TEST_AT_MOST);
}

static gboolean
holds (const SlTermUse *use, const SlTerm *term, SlText text)
{
  SlText wanted = { term->text, term->length };

  if (!text.bytes)
    return term->test == SL_TEST_EQUAL && term->length == 0;
  switch (term->test)
    {
    case SL_TEST_EQUAL:
      return sl_text_equal (text, wanted)
             || (term->key->type == SL_KEY_CAT && wanted.length > 0 && is_member (text, wanted));
    case SL_TEST_CONTAINS:
      return contains (term, text);
    case SL_TEST_REGEX:
      return sl_pattern_matches (term->pattern, text, use->budget);
    case SL_TEST_PRESENT:
      return text.length > 0 || term->key->type == SL_KEY_ARG;
    default:
      return compares (term, text);
    }
}

/* An item that a producer spells in two ways is found by either. */
gboolean
sl_term_holds (SlText text, gconstpointer data)
{
  const SlTermUse *use = data;

  if (holds (use, use->term, text))
    return TRUE;
  if (!use->trace->producer->respell || !strpbrk (use->term->text, "{#") || text.length == 0
      || !memchr (text.bytes, '{', text.length))
    return FALSE;

  g_autoptr (GString) of_text = g_string_new (NULL), of_term = g_string_new (NULL);
  SlTerm term = *use->term;
  SlText wanted = sl_respell (use->trace, (SlText){ term.text, term.length }, of_term);
  term.text = (char *) wanted.bytes;
  term.length = wanted.length;
  return holds (use, &term, sl_respell (use->trace, text, of_text));
}
