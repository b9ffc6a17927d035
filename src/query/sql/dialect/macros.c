/* A call is replaced by the macro's body, which is then searched for calls like the rest. */
#include "query/sql/dialect/macros.h"

#include <glib/gi18n-lib.h>

#include "query/sql/dialect/statement.h"

enum
{
  MOST_CALLS = 1000,
};

static const char built_in[]
    = "cast_int(value) RETURNS Expr AS CAST($value AS INTEGER);"
      "cast_double(value) RETURNS Expr AS CAST($value AS REAL);"
      "cast_string(value) RETURNS Expr AS CAST($value AS TEXT);"
      "intervals_overlap_count(spans, start, length) RETURNS TableOrSubquery AS ("
      "  SELECT ts + dur * column1 AS ts, sum(sum(1 - 2 * column1)) OVER (ORDER BY ts + dur * column1) AS value"
      "  FROM (SELECT $start AS ts, coalesce($length, -1) AS dur FROM $spans), (VALUES (0), (1))"
      "  WHERE dur != -1 OR column1 = 0 GROUP BY 1)";

typedef struct
{
  SlText name, body;
  GStrv parameters;
  gboolean is_built_in;
} Macro;

typedef struct
{
  GString *text;
  GArray *origins; /* for each of its bytes, an offset in the source */
} Traced;

struct SlExpansion
{
  const char *source;
  Traced all;
  SL_ARRAY (Macro) macros;
  uint32_t n_calls;
};

typedef SL_ARRAY (SlText) Arguments;

static Traced
traced_new (void)
{
  return (Traced){ g_string_new (NULL), g_array_new (FALSE, FALSE, sizeof (uint32_t)) };
}

static void
traced_clear (Traced *traced)
{
  g_string_free (traced->text, TRUE);
  g_array_unref (traced->origins);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Traced, traced_clear)

static uint32_t *
origin_of (const SlExpansion *expansion, const char *at)
{
  return &g_array_index (expansion->all.origins, uint32_t, at - expansion->all.text->str);
}

/* Text of the source, or with a `call` a built-in macro's, for which that is blamed. */
static void
add_written (const SlExpansion *expansion, Traced *traced, const char *from, const char *to, const char *call)
{
  g_string_append_len (traced->text, from, to - from);
  for (; from < to; from++)
    g_array_append_vals (traced->origins,
                         call ? origin_of (expansion, call) : &(uint32_t){ (uint32_t) (from - expansion->source) }, 1);
}

/* Two words would run together, and two minus signs would start a comment. */
static void
add_space (const SlExpansion *expansion, Traced *traced, const char *call)
{
  g_string_append_c (traced->text, ' ');
  g_array_append_vals (traced->origins, origin_of (expansion, call), 1);
}

/* `token` is its name. */
static gboolean
define (SlExpansion *expansion, const SlStatement *statement, SlText token, gboolean is_built_in)
{
  Macro *macro = sl_array_add (&expansion->macros);

  *macro = (Macro){ token, .is_built_in = is_built_in };
  token = sl_sql_token_after (token);
  if (macro->name.bytes >= statement->end)
    return sl_statement_refuse_token (statement, macro->name);
  if (!sl_statement_read_parameters (statement, &token, &macro->parameters))
    return FALSE;
  token = sl_sql_token_after (token);
  if (!sl_sql_accept (&token, "as") || token.bytes >= statement->end)
    return sl_statement_refuse_token (statement, token);
  macro->body = (SlText){ token.bytes, (size_t) (statement->end - token.bytes) };
  return TRUE;
}

static const Macro *
find (const SlExpansion *expansion, SlText name)
{
  for (uint64_t i = expansion->macros.len; i-- > 0;)
    if (sl_text_equal (expansion->macros.items[i].name, name))
      return &expansion->macros.items[i];
  return NULL;
}

/* From an opening bracket. It gives the end of the closing one, or NULL. */
static const char *
read_arguments (SlText token, Arguments *arguments)
{
  gboolean is_new = TRUE;

  for (uint32_t depth = 1; (token = sl_sql_token_after (token)).length > 0;)
    {
      depth += (*token.bytes == '(') - (*token.bytes == ')');
      if (depth == 0)
        return token.bytes + 1;
      if (is_new)
        *sl_array_add (arguments) = (SlText){ token.bytes, 0 };
      is_new = depth == 1 && *token.bytes == ',';
      if (!is_new)
        sl_array_last (arguments)->length = (size_t) (token.bytes + token.length - sl_array_last (arguments)->bytes);
    }
  return NULL;
}

/* It stops once the text is too long. */
static void
fill_in (const SlExpansion *expansion, const Macro *macro, const char *call, const SlText *arguments, Traced *filled)
{
  const char *copied = macro->body.bytes, *end = copied + macro->body.length,
             *blamed = macro->is_built_in ? call : NULL;

  for (SlText token = sl_sql_token (copied); token.bytes < end && filled->text->len <= SL_SQL_MOST_BYTES;
       token = sl_sql_token_after (token))
    for (uint32_t i = 0; *token.bytes == '$' && token.bytes >= copied && macro->parameters[i]; i++)
      if (sl_sql_token_is (token, macro->parameters[i]))
        {
          add_written (expansion, filled, copied, token.bytes, blamed);
          if (*arguments[i].bytes == '-')
            add_space (expansion, filled, call);
          g_string_append_len (filled->text, arguments[i].bytes, (gssize) arguments[i].length);
          g_array_append_vals (filled->origins, origin_of (expansion, arguments[i].bytes), (guint) arguments[i].length);
          copied = token.bytes + token.length;
        }
  add_written (expansion, filled, copied, end, blamed);
}

/* Gives NULL, or why not. */
static const char *
replace_call (SlExpansion *expansion, SlText name, SlText bracket)
{
  Traced *all = &expansion->all;
  const Macro *macro = find (expansion, name);
  Arguments arguments = { NULL };
  const char *end = read_arguments (bracket, &arguments);
  sl_autofree SlText *texts = arguments.items;
  g_auto (Traced) filled = traced_new ();
  guint from = (guint) (name.bytes - all->text->str);

  if (!macro)
    return _ ("Perfetto’s macro “%s” is missing");
  if (!end || arguments.len != g_strv_length (macro->parameters))
    return _ ("this call does not have the arguments that the macro “%s” takes");
  add_space (expansion, &filled, name.bytes);
  fill_in (expansion, macro, name.bytes, texts, &filled);
  add_space (expansion, &filled, name.bytes);
  if (++expansion->n_calls > MOST_CALLS || all->text->len + filled.text->len > SL_SQL_MOST_BYTES)
    return _ ("the macro “%s” is called too often, or makes the query too long");
  g_array_remove_range (all->origins, from, (guint) (end - name.bytes));
  g_array_insert_vals (all->origins, from, filled.origins->data, filled.origins->len);
  g_string_insert (g_string_erase (all->text, from, end - name.bytes), from, filled.text->str);
  return NULL;
}

static gboolean
expand_from (SlExpansion *expansion, const SlStatement *statement, size_t from)
{
  const GString *text = expansion->all.text;

  for (SlText token; (token = sl_sql_token (text->str + from)).length > 0;)
    {
      SlText next = sl_sql_token_after (token);
      gboolean is_call = sl_sql_accept (&next, "!") && *next.bytes == '(';
      const char *refusal;

      from = (size_t) (token.bytes - text->str) + (is_call ? 0 : token.length);
      if (is_call && (refusal = replace_call (expansion, token, next)))
        return sl_statement_refuse (statement, sl_expansion_trace_back (expansion, token), refusal);
    }
  return TRUE;
}

static gboolean
starts_definition (SlText *token)
{
  return sl_sql_accept (token, "create") && (!sl_sql_accept (token, "or") || sl_sql_accept (token, "replace"))
         && sl_sql_accept (token, "perfetto") && sl_sql_accept (token, "macro");
}

SlExpansion *
sl_expansion_new (const char *source, SlText *mistake, GError **error)
{
  g_autoptr (SlExpansion) expansion = g_new (SlExpansion, 1);
  SlStatement statement = { .end = built_in, .mistake = mistake, error };
  const char *copied = source;

  *expansion = (SlExpansion){ source, traced_new () };
  while (sl_statement_next (&statement))
    define (expansion, &statement, sl_sql_token (statement.start), TRUE);
  for (statement.end = source; sl_statement_next (&statement); copied = statement.end)
    {
      SlText token = sl_sql_token (statement.start);
      gboolean defines = starts_definition (&token);
      size_t from = expansion->all.text->len;

      add_written (expansion, &expansion->all, copied, defines ? token.bytes : statement.end, NULL);
      if (defines ? !define (expansion, &statement, token, FALSE) : !expand_from (expansion, &statement, from))
        return NULL;
    }
  /* The end is a place too. */
  g_array_append_vals (expansion->all.origins, &(uint32_t){ (uint32_t) (copied - source) }, 1);
  return g_steal_pointer (&expansion);
}

void
sl_expansion_free (SlExpansion *expansion)
{
  for (uint64_t i = 0; i < expansion->macros.len; i++)
    g_strfreev (expansion->macros.items[i].parameters);
  sl_array_clear (&expansion->macros);
  traced_clear (&expansion->all);
  g_free (expansion);
}

const char *
sl_expansion_text (const SlExpansion *expansion)
{
  return expansion->all.text->str;
}

SlText
sl_expansion_trace_back (const SlExpansion *expansion, SlText part)
{
  const char *at = part.bytes ? expansion->source + *origin_of (expansion, part.bytes) : NULL;

  return !at || strncmp (at, part.bytes, part.length) == 0 ? (SlText){ at, part.length } : sl_sql_token (at);
}
