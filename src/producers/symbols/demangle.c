/* Reads the name out of an Itanium C++ ABI symbol, and steps over template arguments without expanding them.
 *
 * A full demangler's output can grow exponentially with its input, and is too long for a table anyway. */
#include <stdint.h>
#include <string.h>

#include "producers/symbols/symbols.h"

#define MAX_BRACKETS 256

typedef struct
{
  const char *code, *text;
} Code;

static const Code abbreviations[] = {
  { "St", "std" },          { "Sa", "std::allocator" }, { "Sb", "std::basic_string" }, { "Ss", "std::string" },
  { "Si", "std::istream" }, { "So", "std::ostream" },   { "Sd", "std::iostream" },     { NULL },
};

static const Code operators[] = {
  { "nw", " new" }, { "na", " new[]" }, { "dl", " delete" }, { "da", " delete[]" }, { "ps", "+" },   { "ng", "-" },
  { "ad", "&" },    { "de", "*" },      { "co", "~" },       { "pl", "+" },         { "mi", "-" },   { "ml", "*" },
  { "dv", "/" },    { "rm", "%" },      { "an", "&" },       { "or", "|" },         { "eo", "^" },   { "aS", "=" },
  { "pL", "+=" },   { "mI", "-=" },     { "mL", "*=" },      { "dV", "/=" },        { "rM", "%=" },  { "aN", "&=" },
  { "oR", "|=" },   { "eO", "^=" },     { "ls", "<<" },      { "rs", ">>" },        { "lS", "<<=" }, { "rS", ">>=" },
  { "eq", "==" },   { "ne", "!=" },     { "lt", "<" },       { "gt", ">" },         { "le", "<=" },  { "ge", ">=" },
  { "ss", "<=>" },  { "nt", "!" },      { "aa", "&&" },      { "oo", "||" },        { "pp", "++" },  { "mm", "--" },
  { "cm", "," },    { "pm", "->*" },    { "pt", "->" },      { "cl", "()" },        { "ix", "[]" },  { NULL },
};

typedef struct
{
  const char *at, *end;
  GString *out;
  const char *last; /* the latest identifier, which a constructor repeats */
  size_t last_length;
} Reader;

static gboolean
accept (Reader *reader, const char *text)
{
  gboolean found = g_str_has_prefix (reader->at, text);

  reader->at += found ? strlen (text) : 0;
  return found;
}

static const char *
accept_code (Reader *reader, const Code *codes)
{
  while (codes->code && !accept (reader, codes->code))
    codes++;
  return codes->text;
}

static void
skip_any (Reader *reader, const char *bytes)
{
  reader->at += strspn (reader->at, bytes);
}

/* A length and that many bytes. Gives where they start, or NULL. */
static const char *
read_identifier (Reader *reader)
{
  char *start;
  uint64_t length = g_ascii_strtoull (reader->at, &start, 10);

  if (!g_ascii_isdigit (*reader->at) || length > (uint64_t) (reader->end - start) || (start[length] & 0xC0) == 0x80)
    return NULL;
  reader->at = start + length;
  return start;
}

/* Steps over one token of a type. Gives the letter of the bracket that it opens, "E" if it closes one, a space for
 * any other, and NUL at a mistake. `inside` is the innermost open bracket. */
static char
skip_token (Reader *reader, char inside)
{
  char first = *reader->at;
  size_t digits = strspn (reader->at, G_CSET_DIGITS);

  if (first == '\0')
    return '\0';
  if (digits > 0 && inside == 'L' && reader->at[digits] == 'E')
    reader->at += digits;
  else if (digits > 0)
    return read_identifier (reader) ? ' ' : '\0';
  else if (accept (reader, "Ul") || accept (reader, "DT") || accept (reader, "Dt") || accept (reader, "L_Z"))
    return first;
  else if (accept (reader, "Ut") || accept (reader, "Dv") || accept (reader, "fp"))
    skip_any (reader, G_CSET_DIGITS);
  else if (strchr ("SD", first) && g_ascii_islower (reader->at[1]))
    reader->at += 2;
  else if (strchr ("INJLXFZE", *reader->at++))
    return first;
  else if (strchr ("STA", first))
    skip_any (reader, G_CSET_DIGITS G_CSET_A_2_Z);
  return ' ';
}

/* Steps past the "E" that closes the bracket which has just been opened, and past the number after a lambda's. */
static gboolean
skip_bracket (Reader *reader, char opened)
{
  char open[MAX_BRACKETS] = { opened };
  size_t depth = 1;

  while (depth > 0)
    {
      char token = skip_token (reader, open[depth - 1]);

      if (token == '\0' || depth == MAX_BRACKETS)
        return FALSE;
      if (token == 'E' && open[--depth] == 'U')
        skip_any (reader, G_CSET_DIGITS);
      else if (token != 'E' && token != ' ')
        open[depth++] = token;
    }
  return TRUE;
}

static gboolean
append_identifier (Reader *reader)
{
  reader->last = read_identifier (reader);
  if (!reader->last)
    return FALSE;

  reader->last_length = (size_t) (reader->at - reader->last);
  if (g_str_has_prefix (reader->last, "_GLOBAL__N"))
    g_string_append (reader->out, "(anonymous namespace)");
  else
    g_string_append_len (reader->out, reader->last, (gssize) reader->last_length);
  return TRUE;
}

static gboolean
append_structor (Reader *reader)
{
  if (!reader->last)
    return FALSE;

  g_string_append (reader->out, *reader->at == 'D' ? "~" : "");
  g_string_append_len (reader->out, reader->last, (gssize) reader->last_length);
  reader->last = NULL;
  reader->at += 2;
  return TRUE;
}

static gboolean
append_lambda (Reader *reader)
{
  g_string_append (reader->out, "{lambda}");
  return skip_bracket (reader, 'U') && accept (reader, "_");
}

/* What stands between two "::". */
static gboolean
append_part (Reader *reader)
{
  const char *text;

  accept (reader, "L");
  if (g_ascii_isdigit (*reader->at))
    return append_identifier (reader);
  if ((reader->at[0] == 'C' || reader->at[0] == 'D') && g_ascii_isdigit (reader->at[1]))
    return append_structor (reader);
  if (accept (reader, "Ul"))
    return append_lambda (reader);

  if ((text = accept_code (reader, operators)))
    g_string_append (reader->out, "operator");
  else if ((text = accept_code (reader, abbreviations)) && strchr (text, ':'))
    {
      reader->last = text + strlen ("std::");
      reader->last_length = strlen (reader->last);
    }
  g_string_append (reader->out, text ? text : "");
  return text != NULL;
}

/* A name, with its namespaces if it is nested. `is_last` allows template arguments at its end to go unread. */
static gboolean
append_name (Reader *reader, gboolean is_last)
{
  gboolean nested = accept (reader, "N");

  if (nested)
    skip_any (reader, "rVKRO");
  else if (accept (reader, "St"))
    g_string_append (reader->out, "std::");
  while (append_part (reader))
    {
      while (accept (reader, "B"))
        read_identifier (reader);
      if (accept (reader, "I"))
        {
          g_string_append (reader->out, "<$>");
          if (!(is_last && !nested) && !skip_bracket (reader, 'I'))
            return FALSE;
        }
      if (!nested || accept (reader, "E"))
        return TRUE;
      g_string_append (reader->out, "::");
    }
  return FALSE;
}

/* "Z", a function, its parameters and "E" come before the name of something that is local to that function. */
static gboolean
append_symbol (Reader *reader)
{
  size_t n_enclosing = strspn (reader->at, "Z");

  for (reader->at += n_enclosing; n_enclosing > 0; n_enclosing--)
    {
      if (!append_name (reader, FALSE) || !skip_bracket (reader, 'Z'))
        return FALSE;
      g_string_append (reader->out, "::");
    }
  return append_name (reader, TRUE);
}

void
sl_cxx_function_name (const char *symbol, GString *out)
{
  Reader reader = { symbol, symbol + strlen (symbol), g_string_truncate (out, 0) };

  if (!accept (&reader, "_Z") || !append_symbol (&reader))
    sl_cxx_collapse (symbol, out);
}
