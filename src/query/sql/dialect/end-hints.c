#include "query/sql/dialect/end-hints.h"

#include "query/sql/plan.h"
#include "query/sql/tokens.h"

/* Where a token is, within one pair of brackets. */
typedef struct
{
  gboolean is_condition;
  gboolean is_outer, keeps_right; /* of the last join */
  SlText joined;                  /* the name of that join's table */
} Clause;

static gboolean
is_keyword (SlText token)
{
  return sqlite3_keyword_check (token.bytes, (int) token.length);
}

static gboolean
is_name_or_number (SlText token)
{
  return (g_ascii_isalnum (*token.bytes) || *token.bytes == '_' || *token.bytes == '$' || *token.bytes == '"')
         && !is_keyword (token);
}

/* Moves past arithmetic on names and numbers, which costs little to work out twice. */
static gboolean
read_arithmetic (SlText *token, SlText *text)
{
  gboolean wants_value = TRUE;
  uint32_t depth = 0;

  for (*text = *token; token->length > 0; *token = sl_sql_token_after (*token))
    {
      if (wants_value && *token->bytes == '(')
        depth++;
      else if (wants_value && is_name_or_number (*token))
        wants_value = FALSE;
      else if (!wants_value && *token->bytes == ')' && depth > 0)
        depth--;
      else if (!wants_value && strchr (".+-*/", *token->bytes))
        wants_value = TRUE;
      else
        break;
      text->length = (size_t) (token->bytes + token->length - text->bytes);
    }
  return !wants_value && depth == 0;
}

/* `table` has its dot, or is empty. */
static gboolean
read_column (SlText *token, const char *name, SlText *table)
{
  SlText dot = sl_sql_token_after (*token);

  *table = (SlText){ token->bytes, *dot.bytes == '.' ? (size_t) (dot.bytes + 1 - token->bytes) : 0 };
  *token = table->length > 0 ? sl_sql_token_after (dot) : *token;
  return sl_sql_accept (token, name);
}

/* Whether the arithmetic is just `ts + dur` of one table. */
static gboolean
is_an_end (SlText text, SlText *table)
{
  SlText token = sl_sql_token (text.bytes), other;
  gboolean has_bracket = sl_sql_accept (&token, "(");

  return read_column (&token, "ts", table) && sl_sql_accept (&token, "+") && read_column (&token, "dur", &other)
         && sl_text_equal (*table, other) && (!has_bracket || sl_sql_accept (&token, ")"))
         && token.bytes >= text.bytes + text.length;
}

/* What follows it must bind less tightly. */
static gboolean
read_comparison (SlText token, SlText sides[2], gboolean *is_less)
{
  if (!read_arithmetic (&token, &sides[0]))
    return FALSE;
  *is_less = sl_sql_accept (&token, "<");
  if (!*is_less && !sl_sql_accept (&token, ">"))
    return FALSE;
  sl_sql_accept (&token, "=");
  return read_arithmetic (&token, &sides[1])
         && (token.length == 0 || *token.bytes == ')' || *token.bytes == ','
             || (is_keyword (token) && !sl_sql_token_is (token, "collate") && !sl_sql_token_is (token, "escape")));
}

static gboolean
is_one_of (SlText token, const char *const *words)
{
  while (*words && !sl_sql_accept (&token, *words))
    words++;
  return *words != NULL;
}

#define IS_ONE_OF(token, ...) is_one_of ((token), (const char *const[]){ __VA_ARGS__, NULL })

/* `before` are the two tokens before this one. */
static void
follow_clause (Clause *clause, const SlText before[2], SlText token)
{
  SlText side = IS_ONE_OF (before[0], "outer") ? before[1] : before[0];

  if (IS_ONE_OF (token, "join"))
    *clause = (Clause){ FALSE, IS_ONE_OF (side, "left", "right", "full"), IS_ONE_OF (side, "right", "full") };
  else if (IS_ONE_OF (token, "on"))
    *clause = (Clause){ !clause->keeps_right, clause->is_outer, clause->keeps_right, before[0] };
  else if (IS_ONE_OF (token, "where", "select", "group", "order", "limit"))
    *clause = (Clause){ IS_ONE_OF (token, "where") };
}

/* From the ON of an outer join, SQLite would hand a hint also to a table whose rows are to be kept. */
static gboolean
may_hint (const Clause *clause, SlText side, SlText *table)
{
  return is_an_end (side, table)
         && (!clause->is_outer || (table->length > 0 && sl_text_equal (sl_sql_token (table->bytes), clause->joined)));
}

/* Adds the text up to the end of a comparison that starts with `token`, if that gets a hint, and gives the rest. */
static const char *
add_comparison (SlDatabase *database, const Clause *clause, const char *text, SlText token, GString *out)
{
  g_autoptr (GString) hints = g_string_new (NULL);
  SlText sides[2], table;
  gboolean is_less;

  if (!read_comparison (token, sides, &is_less))
    return text;
  for (uint32_t i = 0; i < 2; i++)
    if (may_hint (clause, sides[i], &table))
      {
        g_autofree char *hint = sl_sql_new_hint (database, is_less == (i == 0));

        for (uint32_t k = 0; k < 2; k++)
          g_string_append_printf (hints, " AND %s(%.*s%s, %.*s)", hint, (int) table.length, table.bytes,
                                  k == 0 ? "ts" : "dur", (int) sides[1 - i].length, sides[1 - i].bytes);
      }
  if (hints->len == 0)
    return text;

  const char *end = sides[1].bytes + sides[1].length;
  g_string_append_printf (out, "%.*s(%.*s%s)", (int) (token.bytes - text), text, (int) (end - token.bytes), token.bytes,
                          hints->str);
  return end;
}

char *
sl_sql_add_end_hints (SlDatabase *database, const char *text)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GArray) around = g_array_new (FALSE, FALSE, sizeof (Clause));
  SlText before[2] = { SL_TEXT (""), SL_TEXT ("") };
  Clause clause = { FALSE };

  for (SlText token = sl_sql_token (text); token.length > 0; token = sl_sql_token_after (token))
    {
      if (clause.is_condition && token.bytes >= text && IS_ONE_OF (before[0], "on", "where", "and", "("))
        text = add_comparison (database, &clause, text, token, out);
      follow_clause (&clause, before, token);
      if (*token.bytes == '(')
        g_array_append_val (around, clause);
      else if (*token.bytes == ')' && around->len > 0)
        {
          clause = g_array_index (around, Clause, around->len - 1);
          g_array_set_size (around, around->len - 1);
        }
      before[1] = before[0];
      before[0] = token;
    }
  return out->len > 0 ? g_strconcat (out->str, text, NULL) : NULL;
}
