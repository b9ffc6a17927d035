#include "producers/parts.h"

const SlKeyValues *
sl_reporting_details (SlReporting *reporting, GError **error)
{
  if (!reporting->details)
    reporting->details = sl_key_values_new (reporting->scope->trace, "detail", reporting->job, error);
  return reporting->details;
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
