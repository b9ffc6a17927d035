/* Miri's trace of its own work. */
#include <glib/gi18n-lib.h>

#include "producers/producers.h"
#include "query/aggregate/gaps.h"
#include "query/report/parts.h"

static SlTable *
miri_functions (SlReporting *reporting, GError **error)
{
  return sl_report_details (reporting, SL_KIND_THREAD, error);
}

static SlTable *
miri_interpreted (SlReporting *reporting, GError **error)
{
  return sl_report_details (reporting, SL_KIND_ASYNC, error);
}

static SlTable *
coverage_table (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "length_ns", N_ ("Length"), SL_COLUMN_TIME },
    { "covered_ns", N_ ("In spans"), SL_COLUMN_TIME },
    { "uncovered_ns", N_ ("Untraced"), SL_COLUMN_TIME },
    { "covered_percent", N_ ("Coverage"), SL_COLUMN_PERCENT },
  };
  SlCoverage coverage;

  if (!sl_coverage (reporting->scope, &coverage, reporting->job, error))
    return NULL;

  SlTable *table = sl_table_new (reporting->scope->trace, columns, G_N_ELEMENTS (columns));
  const SlCell cells[] = {
    SL_CELL_INTEGER (coverage.length),
    SL_CELL_INTEGER (coverage.covered),
    SL_CELL_INTEGER (coverage.length - coverage.covered),
    SL_CELL_NUMBER (100.0 * (double) coverage.covered / (double) MAX (coverage.length, 1)),
  };
  sl_table_add_row (table, cells, (SlTarget){ SL_NO_SPAN, reporting->scope->range, SL_NONE });
  return table;
}

static const SlReportTable TABLES[] = {
  { "components", sl_report_thread_spans, N_ ("Components"), N_ ("Where Miri itself spends its time.") },
  { "functions", miri_functions, N_ ("Functions"), N_ ("The functions of each component.") },
  { "interpreted", miri_interpreted, N_ ("Interpreted"), N_ ("The frames and steps of the program that Miri runs.") },
  { "coverage", coverage_table, N_ ("Coverage"), N_ ("How much of the time is within a span.") },
  { SL_GAPS_TABLE },
  { NULL },
};

static gboolean
wrote (const SlClues *clues)
{
  for (uint64_t i = 0; i < clues->n_names; i++)
    if (g_str_has_prefix (clues->names[i].cat, "miri::")
        || g_str_has_prefix (clues->names[i].cat, "rustc_const_eval::"))
      return TRUE;
  return FALSE;
}

/* Frames cross where the interpreted program has several threads. */
const SlProducer sl_producer_miri
    = { "miri", "Miri", wrote, .report = &(const SlReportPlan){ TABLES }, .has_views = TRUE, .lanes_are_stacks = TRUE };
