#include "query/sql/dialect/end-hints.h"

#include "query/sql/tokens.h"

/* The `op` of its constraints follows. */
#define HINT "spanlane_hint_"

enum
{
  MOST_HINTS = (UINT8_MAX + 1 - SQLITE_INDEX_CONSTRAINT_FUNCTION) / 2,
};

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
      if (wants_value ? *token->bytes == '(' : *token->bytes == ')' && depth > 0)
        depth = wants_value ? depth + 1 : depth - 1;
      else if (wants_value ? is_name_or_number (*token) : strchr (".+-*/", *token->bytes) != NULL)
        wants_value = !wants_value;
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

static void
hold (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  sqlite3_result_int (context, TRUE);
}

static void
add_hint (SlDatabase *database, GString *out, SlText table, SlText bound, gboolean is_latest)
{
  if (database->n_hints == MOST_HINTS)
    return;

  uint8_t op = (uint8_t) (SQLITE_INDEX_CONSTRAINT_FUNCTION + 2 * database->n_hints++);
  g_autofree char *name = g_strdup_printf (HINT "%d", op + (sl_sql_hint_is_latest_end (op) != is_latest));

  sqlite3_create_function (database->connection, name, 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, hold, NULL, NULL);
  g_string_append_printf (out, " AND %s(%.*sts, %.*s) AND %s(%.*sdur, 0)", name, (int) table.length, table.bytes,
                          (int) bound.length, bound.bytes, name, (int) table.length, table.bytes);
}

char *
sl_sql_add_end_hints (SlDatabase *database, const char *text)
{
  g_autoptr (GString) out = g_string_new (NULL);
  gboolean starts_condition = FALSE, is_less;
  SlText sides[2], tables[2];

  for (SlText token = sl_sql_token (text); token.length > 0; token = sl_sql_token_after (token))
    {
      gboolean compares = starts_condition && token.bytes >= text && read_comparison (token, sides, &is_less);
      const gboolean is_end[2]
          = { compares && is_an_end (sides[0], &tables[0]), compares && is_an_end (sides[1], &tables[1]) };

      if (is_end[0] || is_end[1])
        {
          g_string_append_c (g_string_append_len (out, text, token.bytes - text), '(');
          text = sides[1].bytes + sides[1].length;
          g_string_append_len (out, token.bytes, text - token.bytes);
          for (uint32_t i = 0; i < 2; i++)
            if (is_end[i])
              add_hint (database, out, tables[i], sides[1 - i], is_less == (i == 0));
          g_string_append_c (out, ')');
        }
      starts_condition = sl_sql_token_is (token, "on") || sl_sql_token_is (token, "where")
                         || sl_sql_token_is (token, "and") || (starts_condition && *token.bytes == '(');
    }
  return out->len > 0 ? g_strconcat (out->str, text, NULL) : NULL;
}

int
sl_sql_find_end_hint (sqlite3_vtab *table, int n_values, const char *name,
                      void (**function) (sqlite3_context *, int, sqlite3_value **), gpointer *data)
{
  guint64 op;

  if (!g_str_has_prefix (name, HINT)
      || !g_ascii_string_to_unsigned (name + strlen (HINT), 10, SQLITE_INDEX_CONSTRAINT_FUNCTION, UINT8_MAX, &op, NULL))
    return 0;
  *function = hold;
  return (int) op;
}
