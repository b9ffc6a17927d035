#include "query/sql/equivalents.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>

#include "model/format.h"
#include "query/keys/key.h"
#include "query/sql/tokens.h"

/* The tables follow the view, so a query has nothing of the filter and the range but this reminder. */
static GString *
begin (const SlView *view)
{
  GString *sql = g_string_new (NULL);

  if (view->filter)
    {
      g_autofree char *filter = sl_format_line (sl_text (view->filter), SIZE_MAX);

      g_string_append_printf (g_string_append (sql, "-- "), _ ("For the view with the filter: %s"), filter);
      g_string_append_c (sql, '\n');
    }
  if (view->range.from > 0)
    g_string_append_printf (sql, "-- %s %" PRId64 "ns\n", _ ("For the range from"), view->range.from);
  if (view->range.to < SL_ALL_TIME.to)
    g_string_append_printf (sql, "-- %s %" PRId64 "ns\n", _ ("For the range up to"), view->range.to);
  if (view->selected->len > 0)
    g_string_append_printf (sql, "-- %s\n", _ ("For the selected tracks"));
  return sql;
}

static void
append_key (GString *sql, const char *slice, const char *key)
{
  g_autofree char *text = sl_sql_quote_text (key);

  if (g_str_equal (key, "name") || g_str_equal (key, "kind"))
    g_string_append_printf (sql, "%s.%s", slice, key);
  else
    g_string_append_printf (sql, "slice_key(%s.id, %s)", slice, text);
}

static void
append_alias (GString *sql, const char *name)
{
  g_autofree char *quoted = sl_sql_quote_name (name);

  g_string_append_printf (sql, " AS %s,\n", quoted);
}

static void
append_group_by (GString *sql, uint32_t n_columns)
{
  for (uint32_t i = 1; i <= n_columns; i++)
    g_string_append_printf (sql, "%s%" PRIu32, i == 1 ? "GROUP BY " : ", ", i);
}

char *
sl_sql_for_summary (const SlView *view, const char *const *keys, const char *kind)
{
  GString *sql = g_string_append (begin (view), "SELECT\n  s.kind,\n");
  g_autoptr (GString) same_group = g_string_new (NULL);
  uint32_t n_columns = 1;

  for (; *keys; keys++)
    if (!g_str_equal (*keys, "kind"))
      {
        append_key (g_string_append (sql, "  "), "s", *keys);
        append_alias (sql, *keys);
        append_key (g_string_append (same_group, n_columns++ == 1 ? " WHERE " : " AND "), "a", *keys);
        append_key (g_string_append (same_group, " IS "), "s", *keys);
      }
  g_string_append_printf (sql,
                          "  count(*) AS count,\n"
                          "  sum(s.view_self_dur) AS self_ns,\n"
                          "  -- %s\n"
                          "  sum(iif(EXISTS (SELECT 1 FROM ancestor_slice(s.id) a%s), 0, s.view_dur)) AS total_ns,\n"
                          "  sum(s.view_dur) AS sum_ns,\n"
                          "  min(s.view_dur) AS min_ns,\n"
                          "  CAST(round(avg(s.view_dur)) AS INT) AS mean_ns,\n"
                          "  max(s.view_dur) AS max_ns\n"
                          "FROM slice s\n",
                          _ ("A span inside another of its group counts once"), same_group->str);
  if (kind)
    g_string_append_printf (sql, "WHERE s.kind = '%s'\n", kind);
  append_group_by (sql, n_columns);
  return g_string_free (g_string_append (sql, "\nORDER BY self_ns DESC, count DESC\n"), FALSE);
}

char *
sl_sql_for_spans (const SlView *view)
{
  GString *sql = g_string_append (begin (view), "SELECT\n"
                                                "  kind, name, cat, detail,\n"
                                                "  slice_key(id, 'process') AS process,\n"
                                                "  slice_key(id, 'thread') AS thread,\n");

  if (view->range.from > 0)
    g_string_append_printf (sql, "  max(ts - trace_start(), %" PRId64 ") AS start_ns,\n", view->range.from);
  else
    g_string_append (sql, "  ts - trace_start() AS start_ns,\n");
  return g_string_free (g_string_append (sql, "  view_dur AS duration_ns,\n"
                                              "  view_self_dur AS self_ns,\n"
                                              "  id, ts, dur\n"
                                              "FROM slice\n"
                                              "ORDER BY id\n"),
                        FALSE);
}

static void
append_gap_part (GString *sql, const char *part)
{
  g_autoptr (SlKey) key = sl_key_parse (part, NULL);
  g_autofree char *host = key && key->type == SL_KEY_DURING ? sl_sql_quote_text (key->path[0]) : NULL;

  g_string_append (sql, "  ");
  if (host)
    g_string_append_printf (sql, "coalesce(during(gap.track_id, gap.ts, %s), '')", host);
  else
    append_key (sql, g_str_equal (part, "after") ? "later" : "earlier", key ? part : "name");
  append_alias (sql, part);
}

char *
sl_sql_for_gaps (const SlView *view, const char *const *parts)
{
  GString *sql = g_string_append (
      begin (view), "WITH reaching AS (\n"
                    "  SELECT id, track_id, ts, ts + dur AS end_ts, max(ts + dur) OVER (\n"
                    "    PARTITION BY track_id ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach\n"
                    "  FROM slice WHERE kind = 'thread'),\n"
                    "gap AS (\n"
                    "  SELECT track_id, reach AS ts, ts - reach AS dur, id AS later_id,\n"
                    "    lag(id) OVER (PARTITION BY track_id ORDER BY id) AS earlier_id\n"
                    "  FROM reaching WHERE reach IS NULL OR end_ts > reach)\n"
                    "SELECT\n");

  for (const char *const *part = parts; part && *part; part++)
    append_gap_part (sql, *part);
  g_string_append (sql, parts ? "  count(*) AS count,\n"
                                "  sum(gap.dur) AS total_ns,\n"
                                "  CAST(round(avg(gap.dur)) AS INT) AS mean_ns,\n"
                                "  max(gap.dur) AS max_ns\n"
                              : "  slice_key(later.id, 'process') AS process,\n"
                                "  slice_key(later.id, 'thread') AS thread,\n"
                                "  gap.ts - trace_start() AS start_ns,\n"
                                "  gap.dur AS duration_ns,\n"
                                "  earlier.name AS \"before\",\n"
                                "  later.name AS \"after\",\n"
                                "  gap.ts, gap.dur\n");
  g_string_append (sql,
                   "FROM gap JOIN slice earlier ON earlier.id = earlier_id JOIN slice later ON later.id = later_id\n"
                   "WHERE gap.dur > 0\n");
  append_group_by (sql, parts ? g_strv_length ((GStrv) parts) : 0);
  return g_string_free (g_string_append (sql, parts ? "\nORDER BY total_ns DESC\n" : "ORDER BY duration_ns DESC\n"),
                        FALSE);
}
