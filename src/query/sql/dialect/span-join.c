/* It is done in plain SQL. Both sides are copied to tables with an index on time, and a side that need not match gets a
 * row of NULLs for each of its gaps. Of two spans that meet, one starts inside the other, so two searches find all
 * pairs, also where the spans of one side overlap. */
#include "query/sql/dialect/span-join.h"

#include <glib/gi18n-lib.h>

#define BEGINNING "-4611686018427387904"
#define END "4611686018427387903"

typedef struct
{
  SlText table, partition; /* the second may be empty */
  gboolean has_gaps;
  GString *copied; /* its other columns, each after a comma */
} Side;

typedef struct
{
  SlStatement *statement;
  Side sides[2];
  GString *columns;  /* of the result, after its times and partition */
  GHashTable *names; /* of those, in lower case */
  GString *script;
  char *partition; /* quoted, or NULL */
} Join;

static void
join_clear (Join *join)
{
  g_string_free (join->sides[0].copied, TRUE);
  g_string_free (join->sides[1].copied, TRUE);
  g_string_free (join->columns, TRUE);
  g_hash_table_unref (join->names);
  g_string_free (join->script, TRUE);
  g_free (join->partition);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Join, join_clear)

/* `opening` is the bracket or the comma before it. */
static gboolean
read_side (const SlStatement *statement, SlText *token, const char *opening, Side *side)
{
  if (!sl_sql_accept (token, opening) || token->bytes >= statement->end)
    return FALSE;
  side->table = *token;
  *token = sl_sql_token_after (*token);
  if (sl_sql_accept (token, "partitioned") && token->bytes < statement->end)
    {
      side->partition = *token;
      *token = sl_sql_token_after (*token);
    }
  return TRUE;
}

static gboolean
read_columns (Join *join, uint32_t index)
{
  SlStatement *statement = join->statement;
  Side *side = &join->sides[index];
  g_autofree char *query = g_strdup_printf ("SELECT * FROM %.*s", (int) side->table.length, side->table.bytes);
  uint32_t n_times = 0;
  gboolean has_partition = side->partition.length == 0;

  if (!sl_statement_prepare (statement, query, statement->end))
    return FALSE;
  for (int32_t i = 0; i < sqlite3_column_count (statement->written); i++)
    {
      const char *name = sqlite3_column_name (statement->written, i);
      g_autofree char *quoted = sl_sql_quote_name (name ? name : "");

      if (g_ascii_strcasecmp (quoted, "ts") == 0 || g_ascii_strcasecmp (quoted, "dur") == 0)
        n_times++;
      else if (name && side->partition.length > 0 && sl_sql_token_is (side->partition, name))
        has_partition = TRUE;
      else if (g_hash_table_add (join->names, g_ascii_strdown (quoted, -1)))
        {
          g_string_append_printf (side->copied, ", %s AS c%d", quoted, i);
          g_string_append_printf (join->columns, ", s%u.c%d AS %s", index, i, quoted);
        }
      else
        {
          sl_statement_refuse (statement, sl_text (quoted), _ ("both tables of the join have a column “%s”"));
          *statement->mistake = side->table;
          return FALSE;
        }
    }
  if (n_times != 2)
    return sl_statement_refuse (statement, side->table, _ ("“%s” needs the columns ts and dur"));
  if (!has_partition)
    return sl_statement_refuse (statement, side->partition,
                                _ ("the column “%s” is missing; .schema lists those that there are"));
  sl_statement_drop (statement);
  return TRUE;
}

/* `last` is a span's last nanosecond; one of no length has its first. A gap has `taken`, the latest `last` before it.
 */
static void
add_copy (Join *join, uint32_t index)
{
  const Side *side = &join->sides[index];
  const char *partition = side->partition.length > 0 ? join->partition : "0";

  g_string_append_printf (join->script,
                          "CREATE TEMP TABLE [side %u] AS SELECT +%s AS part, CAST(ts AS INT) AS ts, "
                          "CAST(ts AS INT) + coalesce(CAST(dur AS INT), 0) AS stop, "
                          "CAST(ts AS INT) + max(coalesce(CAST(dur AS INT), 0) - 1, 0) AS last, NULL AS taken%s "
                          "FROM %.*s WHERE ts NOTNULL AND %s NOTNULL;",
                          index, partition, side->copied->str, (int) side->table.length, side->table.bytes, partition);
}

static void
add_gaps (Join *join, uint32_t index)
{
  const char *partitions = join->sides[index].partition.length == 0 ? "SELECT 0 AS part"
                           : join->sides[1 - index].partition.length > 0
                               ? "SELECT part FROM [side 0] UNION SELECT part FROM [side 1]"
                           : index == 0 ? "SELECT DISTINCT part FROM [side 0]"
                                        : "SELECT DISTINCT part FROM [side 1]";

  g_string_append_printf (
      join->script,
      "INSERT INTO [side %u] (part, ts, stop, last, taken) SELECT part, since, ts, ts - 1, taken FROM ("
      "  SELECT part, ts, coalesce(max(max(ts, stop)) OVER earlier, " BEGINNING ") AS since,"
      "    coalesce(max(last) OVER earlier, " BEGINNING ") AS taken"
      "  FROM (SELECT part, ts, stop, last FROM [side %u] UNION ALL SELECT part, " END ", 0, 0 FROM (%s))"
      "  WINDOW earlier AS (PARTITION BY part ORDER BY ts ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) "
      "WHERE since < ts;",
      index, index, partitions);
}

/* Two gaps are no pair. Nor is a gap that starts at an instant, with an instant that has met that one. */
static void
add_pairs (Join *join, const char *search, gboolean matches_partitions)
{
  g_string_append (join->script, "SELECT max(s0.ts, s1.ts) AS ts, min(s0.stop, s1.stop) - max(s0.ts, s1.ts) AS dur");
  if (join->partition)
    g_string_append_printf (join->script, ", s%d.part AS %s", join->sides[0].partition.length == 0, join->partition);
  g_string_append_printf (
      join->script,
      "%s FROM %s%s WHERE CASE WHEN s0.taken ISNULL THEN s1.taken ISNULL OR max(s0.ts, s0.stop) > s1.taken "
      "ELSE s1.taken ISNULL AND max(s1.ts, s1.stop) > s0.taken END",
      join->columns->str, search, matches_partitions ? " AND s0.part = s1.part" : "");
}

static gboolean
read_partition (Join *join)
{
  SlText first = join->sides[0].partition, second = join->sides[1].partition;

  if (first.length + second.length == 0)
    return TRUE;

  g_autofree char *name = sl_sql_token_name (first.length > 0 ? first : second);
  join->partition = sl_sql_quote_name (name);
  g_hash_table_add (join->names, g_ascii_strdown (join->partition, -1));
  return second.length == 0 || sl_sql_token_is (second, name)
         || sl_statement_refuse (join->statement, second, _ ("both tables must be partitioned by the same column"));
}

static gboolean
run_join (Join *join, SlText name)
{
  gboolean matches_partitions = join->sides[0].partition.length > 0 && join->sides[1].partition.length > 0;

  add_copy (join, 0);
  add_copy (join, 1);
  for (uint32_t i = 0; i < 2; i++)
    {
      if (join->sides[i].has_gaps)
        add_gaps (join, i);
      g_string_append_printf (join->script, "CREATE INDEX [by time %u] ON [side %u] (%sts);", i, i,
                              matches_partitions ? "part, " : "");
    }
  g_string_append_printf (join->script, "CREATE TEMP TABLE %.*s AS ", (int) name.length, name.bytes);
  add_pairs (join, "[side 0] s0 CROSS JOIN [side 1] s1 INDEXED BY [by time 1] ON s1.ts BETWEEN s0.ts AND s0.last",
             matches_partitions);
  g_string_append (join->script, " UNION ALL ");
  add_pairs (join, "[side 1] s1 CROSS JOIN [side 0] s0 INDEXED BY [by time 0] ON s0.ts > s1.ts AND s0.ts <= s1.last",
             matches_partitions);
  g_string_append_printf (join->script, " ORDER BY %s1, 2; DROP TABLE [side 0]; DROP TABLE [side 1]",
                          join->partition ? "3, " : "");
  return sqlite3_exec (join->statement->database->connection, join->script->str, NULL, NULL, NULL) == SQLITE_OK
         || sl_statement_fail (join->statement, name.bytes, 0);
}

gboolean
sl_sql_create_span_join (SlStatement *statement, SlText token)
{
  g_auto (Join) join = { statement,
                         { { .copied = g_string_new (NULL) }, { .copied = g_string_new (NULL) } },
                         g_string_new (NULL),
                         g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                         g_string_new (NULL) };
  SlText name = token; /* with IF NOT EXISTS */

  for (; token.bytes < statement->end && !sl_sql_token_is (token, "using"); token = sl_sql_token_after (token))
    name.length = (size_t) (token.bytes + token.length - name.bytes);
  if (!sl_sql_accept (&token, "using") || token.bytes >= statement->end)
    return sl_statement_refuse_token (statement, token);
  join.sides[0].has_gaps = sl_sql_accept (&token, "span_outer_join");
  join.sides[1].has_gaps = join.sides[0].has_gaps || sl_sql_accept (&token, "span_left_join");
  if (!join.sides[1].has_gaps && !sl_sql_accept (&token, "span_join"))
    return sl_statement_refuse (statement, token, _ ("the table operator “%s” is missing"));
  if (!read_side (statement, &token, "(", &join.sides[0]) || !read_side (statement, &token, ",", &join.sides[1])
      || !sl_sql_accept (&token, ")") || token.bytes < statement->end)
    return sl_statement_refuse_token (statement, token);
  return read_partition (&join) && read_columns (&join, 0) && read_columns (&join, 1) && run_join (&join, name);
}
