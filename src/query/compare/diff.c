#include "query/compare/diff.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "query/aggregate/pivot.h"
#include "query/keys/key.h"

gboolean
sl_diff_check_units (const SlTrace *before, const SlTrace *after, GError **error)
{
  gboolean are_profiles = before->metric.name && after->metric.name;
  const char *first = are_profiles ? before->metric.unit : before->unit,
             *second = are_profiles ? after->metric.unit : after->unit;

  if (g_str_equal (first, second))
    return TRUE;
  g_set_error (error, SL_ERROR, SL_ERROR_INPUT,
               _ ("These traces are in different units and cannot be compared: %s is in %s, and %s in %s"),
               before->files.items[0].name, first, after->files.items[0].name, second);
  return FALSE;
}

gboolean
sl_diff_exceeds (SlDiffTotals totals, double percent)
{
  return sl_diff_growth (totals) > percent;
}

GStrv
sl_diff_keys (const SlTrace *before, const SlTrace *after, const char *const *keys)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean folders = before->files.len > 1 || after->files.len > 1;

  for (const char *const *key = keys; *key; key++)
    if (!folders || !g_str_equal (*key, "pid"))
      g_strv_builder_add (builder, *key);
    else if (!g_strv_contains (keys, "process"))
      g_strv_builder_add (builder, "process");
  return g_strv_builder_end (builder);
}

static SlTable *
summarise (const SlScope *scope, const char *const *keys, int64_t *main_self, SlJob *job, GError **error)
{
  g_autoptr (SlSummary) summary = sl_summary_new (scope, keys, job, error);

  if (!summary)
    return NULL;
  *main_self = sl_summary_self_time (summary, sl_scope_main_kind (scope));
  return sl_summary_table (summary);
}

static gboolean
summarise_both (const SlScope *before, const SlScope *after, const char *const *keys, SlTable **of_before,
                SlTable **of_after, SlDiffTotals *totals, SlJob *job, GError **error)
{
  return sl_diff_check_units (before->trace, after->trace, error)
         && (*of_before = summarise (before, keys, &totals->before, job, error))
         && (*of_after = summarise (after, keys, &totals->after, job, error));
}

SlTable *
sl_diff_table_new (const SlScope *before, const SlScope *after, const SlView *view, SlDiffTotals *totals, SlJob *job,
                   GError **error)
{
  g_auto (GStrv) keys = sl_diff_keys (before->trace, after->trace, (const char *const *) view->by);
  g_autoptr (SlTable) of_before = NULL, of_after = NULL;
  SlChangeRules rules = sl_change_rules (view, before, after, FALSE);

  if (!summarise_both (before, after, (const char *const *) keys, &of_before, &of_after,
                       totals ? totals : &(SlDiffTotals){ 0 }, job, error))
    return NULL;
  return sl_changes_between (of_before, of_after, &rules, job, error);
}

static SlTable *
expand_group (gpointer data, SlRun run, const SlTable *table, uint64_t row, uint32_t depth, SlJob *job, GError **error)
{
  const char *const *levels = data;
  g_autoptr (SlSummary) parts = sl_summary_new_within (sl_summary_of_table (table), sl_table_source_row (table, row),
                                                       (const char *const[]){ levels[depth + 1], NULL }, job, error);

  return parts ? sl_summary_table (parts) : NULL;
}

gboolean
sl_diff_comparison_init (SlComparison *comparison, const SlScope *before, const SlScope *after, const SlView *view,
                         const GPtrArray *expanded, SlDiffTotals *totals, SlJob *job, GError **error)
{
  g_auto (GStrv) keys = sl_diff_keys (before->trace, after->trace, (const char *const *) view->by);
  g_auto (GStrv) plain = sl_pivot_levels (after->trace, (const char *const *) keys);
  g_auto (GStrv) half = sl_keys_in_full (before->trace, (const char *const *) plain, TRUE);
  g_auto (GStrv) levels = sl_keys_in_full (after->trace, (const char *const *) half, TRUE);
  const char *const first[] = { levels[0], NULL };
  g_autoptr (SlTable) of_before = NULL, of_after = NULL;
  const SlExpander expander
      = { sl_change_rules (view, before, after, FALSE),
          sl_kind_name (sl_choose_kind (sl_scope_kinds (before) | sl_scope_kinds (after), view->kind)),
          g_strv_length (levels), expand_group, levels };

  if (!summarise_both (before, after, first, &of_before, &of_after, totals, job, error)
      || !sl_comparison_init (comparison, of_before, of_after, &expander, expanded, job, error))
    return FALSE;
  if (g_strv_equal (first, (const char *const *) keys))
    return TRUE;
  sl_table_unref (comparison->table);
  comparison->table = sl_diff_table_new (before, after, view, NULL, job, error);
  return comparison->table != NULL;
}
