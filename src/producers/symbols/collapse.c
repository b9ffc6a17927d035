/* Replaces the template arguments in a C++ name, as clang prints it, with "$".
 *
 * The work is to tell which angles are brackets. Those in literals, paths and expressions show in the text around
 * them. Those after the word "operator" do not: "P<&Z::operator>>" and "operator<<int>" each end an operator one angle
 * early. So such a name is read in each way, until its brackets match. */
#include <stdint.h>
#include <string.h>

#include "producers/symbols/symbols.h"

/* Further operators are taken at their longest, which bounds the number of readings. */
#define MAX_CHOICES 6

typedef struct
{
  const char *name, *at;
  GString *out;
  uint32_t shortened; /* a bit for each choice, set if that operator's last angle is a bracket */
  uint32_t n_choices;
  size_t angles;
  size_t inner_groups, outer_groups; /* open brackets of other kinds, within template arguments and outside them */
  gboolean after_value;              /* the last token cannot take template arguments */
  gboolean out_of_places;            /* no ":line:column" is left to find */
  gboolean mismatched;
} Reading;

static size_t
word_length (const char *at)
{
  size_t length = 0;

  while (g_ascii_isalnum (at[length]) || at[length] == '_' || at[length] == '$' || (at[length] & 0x80))
    length++;
  return length;
}

/* Of the first that fits, or 0. The list ends with NULL. */
static size_t
prefix_length (const char *at, const char *const *prefixes)
{
  for (; *prefixes; prefixes++)
    if (**prefixes == *at && strncmp (at, *prefixes, strlen (*prefixes)) == 0)
      return strlen (*prefixes);
  return 0;
}

/* 0 for a lone apostrophe, as in "`anonymous namespace'". */
static size_t
character_length (const char *at)
{
  size_t length = at[1] == '\\' ? 2 : 1;

  if (at[length] == '\0')
    return 0;
  length += 1 + word_length (at + length + 1);
  return at[length] == '\'' ? length + 1 : 0;
}

static size_t
string_length (const char *at)
{
  size_t length = 1;

  while (at[length] != '\0' && at[length] != '"')
    length += at[length] == '\\' && at[length + 1] != '\0' ? 2 : 1;
  return length + (at[length] == '"');
}

/* Of ":12", or 0. */
static size_t
coordinate_length (const char *at)
{
  return *at == ':' && g_ascii_isdigit (at[1]) ? 1 + strspn (at + 1, G_CSET_DIGITS) : 0;
}

/* Of "(lambda at a.cpp:3:1)" or the like, whose path may hold any character, or 0. In Microsoft's style it stands
 * between a backtick and an apostrophe. */
static size_t
nameless_type_length (Reading *reading)
{
  static const char *const openings[] = {
    "lambda at ",           "unnamed struct at ",  "unnamed class at ",   "unnamed union at ",  "unnamed enum at ",
    "anonymous struct at ", "anonymous class at ", "anonymous union at ", "anonymous enum at ", NULL,
  };
  const char *at = reading->at;

  if (reading->out_of_places || prefix_length (at + 1, openings) == 0)
    return 0;
  for (const char *colon = strchr (at, ':'); colon; colon = strchr (colon + 1, ':'))
    {
      size_t line = coordinate_length (colon), column = coordinate_length (colon + line);

      if (column > 0 && colon[line + column] == (*at == '(' ? ')' : '\''))
        return (size_t) (colon - at) + line + column + 1;
    }
  reading->out_of_places = TRUE;
  return 0;
}

/* Of the sign after the word "operator", if it could be mistaken for brackets, or 0. */
static size_t
operator_sign_length (Reading *reading, const char *at)
{
  static const char *const signs[]
      = { "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "--", "()", "<", ">", "-", ",", NULL };
  size_t length = prefix_length (at, signs);

  if (length < 2 || !strchr ("<>", at[length - 1]) || reading->inner_groups > 0 || reading->n_choices == MAX_CHOICES)
    return length;
  if (reading->shortened >> reading->n_choices++ & 1)
    return length - 1;
  /* An operand cannot follow a function's name. */
  reading->mismatched |= at[length] != '\0' && !strchr ("<>(),[: ", at[length]);
  return length;
}

/* Of an expression's operator that has an angle in it, or 0. clang puts a space on both sides of a binary one. */
static size_t
expression_sign_length (const Reading *reading)
{
  static const char *const signs[] = { "<=>", "<<=", ">>=", "<<", ">>", "<=", ">=", "->", "<", ">", NULL };
  const char *at = reading->at;
  size_t length = prefix_length (at, signs);

  if (length == 0)
    return 0;

  gboolean spaced = at - reading->name >= 2 && at[-1] == ' ' && at[length] == ' ';
  if (*at == '-' || (reading->angles > 0 && at[1] == '='))
    return length;
  if (*at == '<')
    return spaced || (reading->angles > 0 && reading->after_value) ? length : 0;
  /* Before C++11, brackets too close with spaces: "A<B<C<int> > >". */
  return spaced && at[-2] != '>' && at[length + 1] != '>' ? length : 0;
}

/* Of a token in which nothing is a bracket, or 0. */
static size_t
token_length (Reading *reading)
{
  const char *at = reading->at;
  size_t word = word_length (at);

  if (word == strlen ("operator") && memcmp (at, "operator", word) == 0)
    return word + operator_sign_length (reading, at + word);
  if (word > 0)
    return word;
  if (*at == '\'')
    return character_length (at);
  if (*at == '"')
    return string_length (at);
  return *at == '(' || *at == '`' ? nameless_type_length (reading) : expression_sign_length (reading);
}

static void
count_bracket (Reading *reading, char c)
{
  size_t *groups = reading->angles > 0 ? &reading->inner_groups : &reading->outer_groups;

  if (c == '(' || c == '[' || c == '{')
    (*groups)++;
  else if (c == ')' || c == ']' || c == '}')
    *groups -= *groups > 0;
  else if (reading->inner_groups > 0)
    return;
  else if (c == '<' && reading->angles++ == 0)
    g_string_append (reading->out, "$>");
  else if (c == '>' && reading->angles > 0)
    reading->angles--;
  else if (c == '>' || (c == ',' && reading->angles == 0 && *groups == 0))
    reading->mismatched = TRUE;
}

static Reading
read_name (const char *name, uint32_t shortened, GString *out)
{
  Reading reading = { name, name, g_string_truncate (out, 0), shortened };

  while (*reading.at != '\0')
    {
      const char first = *reading.at;
      size_t token = token_length (&reading), length = MAX (token, 1);

      if (reading.angles == 0)
        g_string_append_len (out, reading.at, (gssize) length);
      if (token == 0)
        count_bracket (&reading, first);
      reading.after_value = g_ascii_isdigit (first) || first == ')' || first == '\'';
      reading.at += length;
    }
  reading.mismatched |= reading.angles > 0;
  return reading;
}

/* Microsoft's symbols have angles of their own, as in "??R<lambda_1>@?0??main@@YAHXZ@QEBA@XZ". Itanium's have none. */
static gboolean
is_mangled (const char *name)
{
  return name[strcspn (name, "?<( ")] == '?';
}

void
sl_cxx_collapse (const char *name, GString *out)
{
  if (is_mangled (name))
    {
      g_string_assign (out, name);
      return;
    }

  const Reading plain = read_name (name, 0, out);
  if (!plain.mismatched || plain.n_choices == 0)
    return;
  for (uint32_t shortened = 1; shortened < UINT32_C (1) << plain.n_choices; shortened++)
    if (!read_name (name, shortened, out).mismatched)
      return;
  read_name (name, 0, out);
}
