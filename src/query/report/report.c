#include "query/report/report.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "query/report/parts.h"

static const SlReportPlan *
plan_for (const SlTrace *trace)
{
  static const SlReportTable tables[] = {
    { SL_SUMMARY_TABLE },
    { SL_GAPS_TABLE },
    { NULL },
  };
  static const SlReportPlan general = { tables };

  return trace->producer->report ? trace->producer->report : &general;
}

char *
sl_report_list_tables (const SlTrace *trace)
{
  GString *list = g_string_new (NULL);

  for (const SlReportTable *part = plan_for (trace)->tables; part->id; part++)
    if (!part->unlisted)
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", part->id);
  return g_string_free (list, FALSE);
}

static gboolean
add_parts (SlReport *report, SlReporting *reporting, const char *only, GError **error)
{
  for (const SlReportTable *part = plan_for (reporting->scope->trace)->tables; part->id; part++)
    {
      if (only ? !g_str_equal (only, part->id) : part->unlisted)
        continue;

      SlTable *table = part->make (reporting, error);
      if (!table)
        return FALSE;
      report->parts = g_renew (SlReportPart, report->parts, report->n_parts + 1);
      report->parts[report->n_parts++]
          = (SlReportPart){ part->id, _ (part->title), _ (part->description), table, part };
    }
  if (report->n_parts == 0)
    {
      g_autofree char *list = sl_report_list_tables (reporting->scope->trace);
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("This trace’s report has no table “%s”. It has: %s"), only,
                   list);
    }
  return report->n_parts > 0;
}

SlReport *
sl_report_new (const SlScope *scope, const char *only, const char *const *keys, SlJob *job, GError **error)
{
  g_autoptr (SlReport) report = g_atomic_rc_box_new0 (SlReport);
  SlReporting reporting = { scope, keys, job };

  report->scope = sl_scope_ref (scope);
  sl_key_cache_hold (scope->trace);
  gboolean ok = add_parts (report, &reporting, only, error);
  sl_key_cache_release (scope->trace);
  g_clear_pointer (&reporting.summary_by_detail, sl_table_unref);
  if (ok && plan_for (scope->trace)->hint)
    report->hint = plan_for (scope->trace)->hint (scope);
  return ok ? g_steal_pointer (&report) : NULL;
}

SlReport *
sl_report_ref (const SlReport *report)
{
  return g_atomic_rc_box_acquire ((SlReport *) report);
}

static void
clear_report (gpointer data)
{
  SlReport *report = data;

  for (uint32_t i = 0; i < report->n_parts; i++)
    sl_table_unref (report->parts[i].table);
  g_free (report->parts);
  g_free (report->hint);
  sl_scope_unref (report->scope);
}

void
sl_report_unref (SlReport *report)
{
  if (report)
    g_atomic_rc_box_release_full (report, clear_report);
}

/* The list of files or crates says little about a trace of one. */
uint32_t
sl_report_choose_part (const SlReport *report, const char *id)
{
  uint32_t first = 0;

  for (uint32_t i = 0; i < report->n_parts; i++)
    if (g_strcmp0 (report->parts[i].id, id) == 0)
      return i;

  for (uint32_t i = report->n_parts; i-- > 0;)
    if (report->parts[i].about->comes_first && sl_table_n_rows (report->parts[i].table) > 0)
      return i;
    else if (sl_table_n_rows (report->parts[i].table) > 1)
      first = i;
  return first;
}
