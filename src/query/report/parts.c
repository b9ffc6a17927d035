#include "query/report/parts.h"

#include "query/aggregate/counters.h"
#include "query/aggregate/gaps.h"
#include "query/aggregate/summary.h"

static void
clear_shared (SlShared *shared)
{
  if (shared->data)
    shared->free (g_steal_pointer (&shared->data));
}

void
sl_reporting_clear (SlReporting *reporting)
{
  g_clear_pointer (&reporting->summary_by_detail, sl_table_unref);
  g_clear_pointer (&reporting->templates, sl_table_unref);
  clear_shared (&reporting->steps);
  clear_shared (&reporting->own);
}

static uint64_t
code_of (const SlGroup *group)
{
  return (uint64_t) group->code;
}

SlGroups *
sl_reporting_groups (const SlReporting *reporting, uint32_t kinds, SlClassifyFunc classify, gconstpointer data,
                     GError **error)
{
  g_autoptr (SlGroups) groups
      = sl_groups_new (&(SlGroupQuery){ reporting->scope, kinds, classify, data }, reporting->job, error);

  if (!groups || !sl_groups_sort (groups, (const SlGroupRank[]){ code_of, NULL }, reporting->job, error))
    return NULL;
  return g_steal_pointer (&groups);
}

SlTable *
sl_reporting_finish (const SlReporting *reporting, SlTable *table, const char *column, GError **error)
{
  g_autoptr (SlTable) unsorted = table;

  return sl_table_sorted (unsorted, sl_table_find_column (unsorted, column), TRUE, reporting->job, error);
}

SlTable *
sl_reporting_finish_by_name (const SlReporting *reporting, SlTable *table, const char *column, GError **error)
{
  g_autoptr (SlTable) unsorted = table;
  SlTable *by_name = sl_table_sorted (unsorted, 0, FALSE, reporting->job, error);

  return by_name ? sl_reporting_finish (reporting, by_name, column, error) : NULL;
}

uint8_t *
sl_name_roles (const SlTrace *trace, const SlNameRule *rules)
{
  uint8_t *roles = sl_new0 (uint8_t, trace->names.len + 1);
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func ((GDestroyNotify) g_pattern_spec_free);

  for (const SlNameRule *rule = rules; rule->pattern; rule++)
    g_ptr_array_add (patterns, g_pattern_spec_new (rule->pattern));
  for (uint64_t i = 0; i < trace->names.len; i++)
    {
      uint32_t rule = 0;

      while (rule < patterns->len && !g_pattern_spec_match_string (patterns->pdata[rule], trace->names.items[i].name))
        rule++;
      roles[i] = rules[rule].role;
    }
  return roles;
}

static SlTable *
summary_by (const SlReporting *reporting, const char *const *keys, GError **error)
{
  g_autoptr (SlSummary) summary = sl_summary_new (reporting->scope, keys, reporting->job, error);

  return summary ? sl_summary_table (summary) : NULL;
}

SlTable *
sl_report_details (SlReporting *reporting, SlKind kind, GError **error)
{
  if (!reporting->summary_by_detail)
    reporting->summary_by_detail = summary_by (reporting, (const char *[]){ "name", "detail", NULL }, error);
  return reporting->summary_by_detail ? sl_table_where (reporting->summary_by_detail, "kind", sl_kind_name (kind))
                                      : NULL;
}

SlTable *
sl_report_thread_spans (SlReporting *reporting, GError **error)
{
  g_autoptr (SlTable) summary = summary_by (reporting, (const char *[]){ "name", NULL }, error);

  return summary ? sl_table_where (summary, "kind", sl_kind_name (SL_KIND_THREAD)) : NULL;
}

SlTable *
sl_report_summary (SlReporting *reporting, GError **error)
{
  return summary_by (reporting, reporting->options.keys ? reporting->options.keys : (const char *[]){ "name", NULL },
                     error);
}

SlTable *
sl_report_gaps (SlReporting *reporting, GError **error)
{
  return sl_gap_table_new (reporting->scope, reporting->job, error);
}

SlTable *
sl_report_counters (SlReporting *reporting, GError **error)
{
  return sl_counter_table_new (reporting->scope->trace, reporting->scope->range, reporting->job, error);
}
