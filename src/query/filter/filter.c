/* Parses a filter into postfix steps by the shunting-yard method, so that no nesting is too deep. */
#include "query/filter/filter.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "query/filter/filter-term.h"
#include "query/keys/quoting.h"

enum
{
  MAX_TERMS = 4096
};

/* An operator that waits for its right side, or an open bracket. */
typedef struct
{
  gboolean is_bracket;
  SlFilterStep step;
  const char *at;
} Pending;

typedef struct
{
  const char *text, *at;
  SlFilter *filter;
  SL_ARRAY (Pending) pending;
  gboolean after_operand;
  SlFilterPlace place;
  GError **error;
} Parser;

typedef struct
{
  const char *text;
  SlTest test;
  gboolean negated;
} Operator;

/* Longer ones first. */
static const Operator operators[] = {
  { "!=", SL_TEST_EQUAL, TRUE }, { "!~", SL_TEST_REGEX, TRUE }, { "<=", SL_TEST_AT_MOST },
  { ">=", SL_TEST_AT_LEAST },    { "=", SL_TEST_EQUAL },        { ":", SL_TEST_CONTAINS },
  { "~", SL_TEST_REGEX },        { "<", SL_TEST_LESS },         { ">", SL_TEST_GREATER },
};

static const struct
{
  const char *word;
  SlSubject subject;
} subjects[] = { { "dur", SL_SUBJECT_DURATION }, { "self", SL_SUBJECT_SELF }, { "under", SL_SUBJECT_ANCESTOR } };

static gboolean
fail_at (Parser *parser, const char *start, const char *end, const char *message)
{
  parser->place = (SlFilterPlace){ start - parser->text, end - start };
  if (message)
    g_set_error_literal (parser->error, SL_ERROR, SL_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
ends_word (char c)
{
  return c == '\0' || c == ')' || g_ascii_isspace (c);
}

/* Brackets that open inside a word belong to it, as in `operator()`. */
static const char *
skip_bare_word (const char *at)
{
  for (uint64_t open = 0; !ends_word (*at) || (*at == ')' && open > 0); at++)
    if (*at == '(')
      open++;
    else if (*at == ')')
      open--;
  return at;
}

static gboolean
read_value (Parser *parser, GString *value)
{
  const char *start = parser->at;
  const char *end = *start == '"' ? sl_quoted_scan (start, value) : skip_bare_word (start);

  if (!end)
    return fail_at (parser, start, start + strlen (start), _ ("This quote is never closed"));
  if (end == start)
    return fail_at (parser, start, end, _ ("A value must follow the operator"));
  if (*start != '"')
    g_string_append_len (value, start, end - start);
  parser->at = end;
  return TRUE;
}

static void
add_step (Parser *parser, SlFilterStep step)
{
  *sl_array_add (&parser->filter->steps) = step;
}

static gboolean
add_term (Parser *parser, SlSubject subject, SlKey *key, SlTest test, const char *value)
{
  SlTerm *term = sl_term_new (subject, key, test, value, parser->error);

  if (!term)
    return FALSE;
  g_ptr_array_add (parser->filter->terms, term);
  add_step (parser, SL_STEP_TERM);
  return TRUE;
}

static gboolean
read_plain_word (Parser *parser)
{
  g_autoptr (GString) word = g_string_new (NULL);

  if (!read_value (parser, word))
    return FALSE;
  add_term (parser, SL_SUBJECT_KEY, sl_key_parse ("name", NULL), SL_TEST_CONTAINS, word->str);
  add_term (parser, SL_SUBJECT_KEY, sl_key_parse ("cat", NULL), SL_TEST_CONTAINS, word->str);
  add_step (parser, SL_STEP_OR);
  add_term (parser, SL_SUBJECT_ARGUMENTS, NULL, SL_TEST_CONTAINS, word->str);
  add_step (parser, SL_STEP_OR);
  return TRUE;
}

static gboolean
read_presence (Parser *parser, const char *start)
{
  g_autoptr (SlKey) key = sl_key_scan (start, &parser->at);

  if (!key || !ends_word (*parser->at))
    return fail_at (parser, start, skip_bare_word (start), _ ("A key must follow “has:”, as in has:arg.size"));
  return add_term (parser, SL_SUBJECT_KEY, g_steal_pointer (&key), SL_TEST_PRESENT, "");
}

static const Operator *
operator_at (const char *at)
{
  for (size_t i = 0; i < G_N_ELEMENTS (operators) && !g_str_has_prefix (at, "::"); i++)
    if (g_str_has_prefix (at, operators[i].text))
      return &operators[i];
  return NULL;
}

/* `key` is taken. */
static gboolean
read_comparison (Parser *parser, SlSubject subject, SlKey *key, const char *operator_start)
{
  g_autoptr (SlKey) owned = key;
  g_autoptr (GString) value = g_string_new (NULL);
  const Operator *sign = operator_at (operator_start);
  const char *start = parser->at = operator_start + strlen (sign->text);

  if (!read_value (parser, value))
    return FALSE;
  for (SlKind kind = 0;
       kind < SL_N_KINDS && key && key->type == SL_KEY_KIND && sign->test == SL_TEST_EQUAL && !sign->negated; kind++)
    parser->filter->wanted_kinds |= (uint32_t) g_str_equal (value->str, sl_kind_name (kind)) << kind;
  if (!add_term (parser, subject, g_steal_pointer (&owned), sign->test, value->str))
    return fail_at (parser, start, parser->at, NULL);
  if (sign->negated)
    add_step (parser, SL_STEP_NOT);
  return TRUE;
}

static gboolean
read_term (Parser *parser)
{
  const char *start = parser->at, *end;

  if (parser->filter->terms->len >= MAX_TERMS)
    return fail_at (parser, start, skip_bare_word (start), _ ("The filter has too many terms"));
  if (g_str_has_prefix (start, "has:") && !g_str_has_prefix (start, "has::"))
    return read_presence (parser, start + strlen ("has:"));
  for (size_t i = 0; i < G_N_ELEMENTS (subjects); i++)
    if (g_str_has_prefix (start, subjects[i].word) && operator_at (end = start + strlen (subjects[i].word)))
      return read_comparison (parser, subjects[i].subject,
                              subjects[i].subject == SL_SUBJECT_ANCESTOR ? sl_key_parse ("name", NULL) : NULL, end);

  g_autoptr (SlKey) key = sl_key_scan (start, &end);
  if (key && operator_at (end))
    return read_comparison (parser, SL_SUBJECT_KEY, g_steal_pointer (&key), end);
  if (!key && g_str_has_prefix (start, "arg.") && strcspn (start, "\"=") < (size_t) (skip_bare_word (start) - start))
    return fail_at (parser, start, skip_bare_word (start), _ ("Put an odd part of a path in quotes: arg.\".line\""));
  return read_plain_word (parser);
}

/* Ends the operators that bind at least as tightly as `step`. */
static void
reduce (Parser *parser, SlFilterStep step)
{
  while (parser->pending.len > 0 && !sl_array_last (&parser->pending)->is_bracket
         && sl_array_last (&parser->pending)->step >= step)
    add_step (parser, parser->pending.items[--parser->pending.len].step);
}

static void
open_operator (Parser *parser, SlFilterStep step)
{
  if (step != SL_STEP_NOT)
    reduce (parser, step);
  *sl_array_add (&parser->pending) = (Pending){ FALSE, step, parser->at };
  parser->after_operand = FALSE;
}

static gboolean
take_keyword (Parser *parser, const char *word)
{
  size_t length = strlen (word);

  if (strncmp (parser->at, word, length) != 0 || !(ends_word (parser->at[length]) || parser->at[length] == '('))
    return FALSE;
  parser->at += length;
  return TRUE;
}

static gboolean
close_bracket (Parser *parser)
{
  const char *start = parser->at++;

  if (!parser->after_operand && parser->pending.len > 0)
    return fail_at (parser, start, parser->at, _ ("A term is missing before this bracket"));
  reduce (parser, SL_STEP_OR);
  if (parser->pending.len == 0)
    return fail_at (parser, start, parser->at, _ ("This bracket was never opened"));
  parser->pending.len--;
  return TRUE;
}

static gboolean
read_token (Parser *parser)
{
  const char *start = parser->at;

  if (*start == ')')
    return close_bracket (parser);
  if (take_keyword (parser, "or"))
    {
      if (!parser->after_operand)
        return fail_at (parser, start, parser->at, _ ("A term is missing before “or”"));
      open_operator (parser, SL_STEP_OR);
      return TRUE;
    }
  if (parser->after_operand)
    open_operator (parser, SL_STEP_AND);
  if (take_keyword (parser, "not"))
    open_operator (parser, SL_STEP_NOT);
  else if (*start == '(')
    *sl_array_add (&parser->pending) = (Pending){ .is_bracket = TRUE, .at = parser->at++ };
  else
    return parser->after_operand = read_term (parser);
  return TRUE;
}

static gboolean
read_filter (Parser *parser)
{
  const char *bad;

  if (!g_utf8_validate (parser->text, -1, &bad))
    return fail_at (parser, bad, bad + 1, _ ("The filter is not UTF-8 text"));
  while (*(parser->at += strspn (parser->at, " \t\n\v\f\r")))
    if (!read_token (parser))
      return FALSE;
  if (!parser->after_operand && parser->pending.len > 0)
    return fail_at (parser, parser->at, parser->at, _ ("A term is missing at the end"));
  reduce (parser, SL_STEP_OR);
  if (parser->pending.len == 0)
    return TRUE;
  bad = sl_array_last (&parser->pending)->at;
  return fail_at (parser, bad, bad + 1, _ ("This bracket is never closed"));
}

SlFilter *
sl_filter_parse (const char *text, SlFilterPlace *place, GError **error)
{
  g_autoptr (SlFilter) filter = g_new0 (SlFilter, 1);
  Parser parser = { .text = text ? text : "", .filter = filter, .error = error };

  filter->terms = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_term_free);
  parser.at = parser.text;
  gboolean parsed = read_filter (&parser);
  sl_array_clear (&parser.pending);
  if (place)
    *place = parser.place;
  return parsed ? g_steal_pointer (&filter) : NULL;
}

void
sl_filter_free (SlFilter *filter)
{
  if (!filter)
    return;
  g_ptr_array_unref (filter->terms);
  sl_array_clear (&filter->steps);
  g_free (filter);
}

gboolean
sl_filter_is_empty (const SlFilter *filter)
{
  return filter->steps.len == 0;
}
