#include "query/report/report.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

#include "base/error.h"
#include "query/report/steps/step-tables.h"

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

static const SlReportTable FINDINGS
    = { SL_FINDINGS, NULL, N_ ("Findings"), N_ ("The largest of what the other tables show.") };

static gboolean
applies (const SlReportTable *table, const SlTrace *trace)
{
  return !table->applies || table->applies (trace);
}

/* The SlReportTables of a trace: the findings if there can be any, those of its build, and its producer's. */
static GPtrArray *
list_tables (const SlTrace *trace)
{
  const SlReportTable *const lists[] = { sl_step_tables, plan_for (trace)->tables };
  GPtrArray *tables = g_ptr_array_new ();
  gboolean has_findings = FALSE;

  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const SlReportTable *table = lists[i]; table->id; table++)
      if (applies (table, trace))
        {
          g_ptr_array_add (tables, (gpointer) table);
          has_findings |= table->find != NULL;
        }
  if (has_findings)
    g_ptr_array_insert (tables, 0, (gpointer) &FINDINGS);
  return tables;
}

char *
sl_report_list_tables (const SlTrace *trace)
{
  g_autoptr (GPtrArray) tables = list_tables (trace);
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < tables->len; i++)
    {
      const SlReportTable *table = tables->pdata[i];

      if (!table->unlisted && !table->is_of_header)
        g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", table->id);
    }
  return g_string_free (list, FALSE);
}

static gboolean
is_wanted (const SlReportTable *table, SlReportOptions options)
{
  if (options.other && (table == &FINDINGS || table->has_no_changes || !applies (table, options.other)))
    return FALSE;
  return table->is_of_header == (options.header != NULL)
         && (options.only ? g_str_equal (options.only, table->id) : !table->unlisted);
}

static void
add_finding (SlTable *findings, const SlReportTable *about, const SlTable *table, gboolean is_for_programs)
{
  locale_t users = uselocale (is_for_programs ? newlocale (LC_ALL_MASK, "C", (locale_t) 0) : (locale_t) 0);
  uint64_t row = 0;
  g_autofree char *sentence = about->find && sl_table_n_rows (table) > 0 ? about->find (table, &row) : NULL;

  if (is_for_programs)
    freelocale (uselocale (users));
  if (sentence)
    sl_table_add_row (findings,
                      (SlCell[]){ SL_CELL_TEXT (sentence), SL_CELL_TEXT (about->id), SL_CELL_INTEGER (row + 1) },
                      sl_table_target (table, row));
}

static void
add_part (SlReport *report, const SlReportTable *about, const SlTable *table)
{
  report->parts = g_renew (SlReportPart, report->parts, report->n_parts + 1);
  report->parts[report->n_parts++]
      = (SlReportPart){ about->id, _ (about->title), _ (about->description), sl_table_ref (table), about };
}

static gboolean
add_parts (SlReport *report, SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = { { "finding", N_ ("Finding"), SL_COLUMN_TEXT },
                                      { "table", N_ ("Table"), SL_COLUMN_TEXT },
                                      { "row", N_ ("Row"), SL_COLUMN_COUNT } };
  g_autoptr (GPtrArray) tables = list_tables (reporting->scope->trace);
  g_autoptr (SlTable) findings = sl_table_new (reporting->scope->trace, columns, G_N_ELEMENTS (columns));
  gboolean wants_findings
      = g_ptr_array_remove (tables, (gpointer) &FINDINGS) && is_wanted (&FINDINGS, reporting->options);

  if (wants_findings)
    add_part (report, &FINDINGS, findings);
  for (guint i = 0; i < tables->len; i++)
    {
      const SlReportTable *about = tables->pdata[i];

      if (!is_wanted (about, reporting->options) && !(wants_findings && about->find))
        continue;

      g_autoptr (SlTable) table = about->make (reporting, error);
      if (!table)
        return FALSE;
      add_finding (findings, about, table, reporting->options.is_for_programs);
      if (is_wanted (about, reporting->options))
        add_part (report, about, table);
    }
  return TRUE;
}

static void
refuse_options (const SlTrace *trace, SlReportOptions options, GError **error)
{
  g_autofree char *list = sl_report_list_tables (trace);

  if (options.header)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE,
                         _ ("A header has the tables includers and included, in the traces of a C or C++ compiler"));
  else
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE,
                 options.other ? _ ("These runs have no table “%s” to compare. The later has: %s")
                               : _ ("This trace’s report has no table “%s”. It has: %s"),
                 options.only ? options.only : "", list);
}

SlReport *
sl_report_new (const SlScope *scope, SlReportOptions options, SlJob *job, GError **error)
{
  g_autoptr (SlReport) report = g_atomic_rc_box_new0 (SlReport);
  g_auto (SlReporting) reporting = { scope, options, job };

  report->scope = sl_scope_ref (scope);
  sl_key_cache_hold (scope->trace);
  gboolean ok = add_parts (report, &reporting, error);
  sl_key_cache_release (scope->trace);
  if (ok && report->n_parts == 0)
    refuse_options (scope->trace, options, error);
  if (!ok || report->n_parts == 0)
    return NULL;
  report->own = (SlShared){ g_steal_pointer (&reporting.own.data), reporting.own.free };
  report->hint = plan_for (scope->trace)->hint ? plan_for (scope->trace)->hint (scope) : NULL;
  return g_steal_pointer (&report);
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
  if (report->own.data)
    report->own.free (report->own.data);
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
    if ((report->parts[i].about->comes_first || report->parts[i].about == &FINDINGS)
        && sl_table_n_rows (report->parts[i].table) > 0)
      return i;
    else if (sl_table_n_rows (report->parts[i].table) > 1)
      first = i;
  return first;
}
