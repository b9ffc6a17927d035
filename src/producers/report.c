#include "producers/report.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "producers/parts.h"
#include "query/aggregate/counters.h"
#include "query/aggregate/gaps.h"
#include "query/aggregate/summary.h"

static SlTable *
summary_by (const SlReporting *reporting, const char *const *keys, GError **error)
{
  g_autoptr (SlSummary) summary = sl_summary_new (reporting->scope, keys, reporting->job, error);

  return summary ? sl_summary_table (summary) : NULL;
}

static SlTable *
details_of_kind (SlReporting *reporting, SlKind kind, GError **error)
{
  if (!reporting->summary_by_detail)
    reporting->summary_by_detail = summary_by (reporting, (const char *[]){ "name", "detail", NULL }, error);
  return reporting->summary_by_detail ? sl_table_where (reporting->summary_by_detail, "kind", sl_kind_name (kind))
                                      : NULL;
}

static SlTable *
thread_spans_by_name (SlReporting *reporting, GError **error)
{
  g_autoptr (SlTable) summary = summary_by (reporting, (const char *[]){ "name", NULL }, error);

  return summary ? sl_table_where (summary, "kind", sl_kind_name (SL_KIND_THREAD)) : NULL;
}

static SlTable *
miri_functions (SlReporting *reporting, GError **error)
{
  return details_of_kind (reporting, SL_KIND_THREAD, error);
}

static SlTable *
miri_interpreted (SlReporting *reporting, GError **error)
{
  return details_of_kind (reporting, SL_KIND_ASYNC, error);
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

static SlTable *
summary_table (SlReporting *reporting, GError **error)
{
  return summary_by (reporting, reporting->keys ? reporting->keys : (const char *[]){ "name", NULL }, error);
}

static SlTable *
gap_table (SlReporting *reporting, GError **error)
{
  return sl_gap_table_new (reporting->scope, reporting->job, error);
}

static SlTable *
counter_table (SlReporting *reporting, GError **error)
{
  return sl_counter_table_new (reporting->scope->trace, reporting->scope->range, reporting->job, error);
}

typedef struct
{
  SlProducer producer; /* SL_PRODUCER_OTHER stands for all that have no rows here */
  const char *id;
  SlTable *(*make) (SlReporting *reporting, GError **error);
  const char *title, *description;
  gboolean unlisted; /* given only when it is asked for by its id */
} Part;

#define GAPS_DESCRIPTION N_ ("The longest stretches in which a thread has no span.")
#define RUSTC_ONLY_DESCRIPTION N_ ("Only rustc’s profiles have these.")

static const Part parts[] = {
  { SL_PRODUCER_RUSTC, "crates", sl_rustc_crates, N_ ("Crates"),
    N_ ("Each run of the compiler. The phases add up all its threads, and leave out the wait for LLVM.") },
  { SL_PRODUCER_RUSTC, "queries", sl_rustc_queries, N_ ("Queries"),
    N_ ("The compiler’s work by name, as measureme’s summarize counts it.") },
  { SL_PRODUCER_RUSTC, "items", sl_rustc_items, N_ ("Items"),
    N_ ("Each crate’s own items, with all the work that their queries set off. Self leaves out other such items.") },
  { SL_PRODUCER_RUSTC, "artifacts", sl_rustc_artifacts, N_ ("Artifacts"),
    N_ ("What the compiler produced: bytes for files, and instructions for codegen units.") },

  { SL_PRODUCER_CLANG, "files", sl_clang_files, N_ ("Files"),
    N_ ("Each run of the compiler. Instantiating templates is part of the frontend.") },
  { SL_PRODUCER_CLANG, "headers", sl_clang_headers, N_ ("Headers"),
    N_ ("Self leaves out the headers that it includes. The chain is that of its slowest inclusion.") },
  { SL_PRODUCER_CLANG, "templates", sl_clang_templates, N_ ("Templates"),
    N_ ("Each instantiation. Self leaves out the instantiations that it sets off.") },
  { SL_PRODUCER_CLANG, "template_sets", sl_clang_template_sets, N_ ("Template Sets"),
    N_ ("All instantiations of a template together, whatever their arguments.") },
  { SL_PRODUCER_CLANG, "functions", sl_clang_functions, N_ ("Functions"),
    N_ ("Optimising each function and generating its machine code.") },
  { SL_PRODUCER_CLANG, "function_sets", sl_clang_function_sets, N_ ("Function Sets"),
    N_ ("The same, with all overloads and instantiations of a function together.") },

  { SL_PRODUCER_MIRI, "components", thread_spans_by_name, N_ ("Components"),
    N_ ("Where Miri itself spends its time.") },
  { SL_PRODUCER_MIRI, "functions", miri_functions, N_ ("Functions"), N_ ("The functions of each component.") },
  { SL_PRODUCER_MIRI, "interpreted", miri_interpreted, N_ ("Interpreted"),
    N_ ("The frames and steps of the program that Miri runs.") },
  { SL_PRODUCER_MIRI, "coverage", coverage_table, N_ ("Coverage"), N_ ("How much of the time is within a span.") },
  { SL_PRODUCER_MIRI, "gaps", gap_table, N_ ("Gaps"), GAPS_DESCRIPTION },

  { SL_PRODUCER_MIRI_MEASUREME, "interpreted", thread_spans_by_name, N_ ("Interpreted"),
    N_ ("The functions of the program that Miri runs. Total counts recursion once.") },
  { SL_PRODUCER_MIRI_MEASUREME, "crates", sl_miri_crates, N_ ("Crates"), N_ ("Each run of Miri.") },
  { SL_PRODUCER_MIRI_MEASUREME, "queries", sl_rustc_queries, N_ ("Calls"),
    N_ ("The interpreted functions as measureme’s summarize counts them, with recursion twice.") },
  /* Miri records neither, but a script may ask any measureme profile for them. */
  { SL_PRODUCER_MIRI_MEASUREME, "items", sl_rustc_items, N_ ("Items"), RUSTC_ONLY_DESCRIPTION, .unlisted = TRUE },
  { SL_PRODUCER_MIRI_MEASUREME, "artifacts", sl_rustc_artifacts, N_ ("Artifacts"), RUSTC_ONLY_DESCRIPTION,
    .unlisted = TRUE },

  { SL_PRODUCER_SWIFT, "counters", counter_table, N_ ("Counters"), N_ ("Calls of each runtime function.") },
  { SL_PRODUCER_OTHER, "summary", summary_table, N_ ("Summary"), N_ ("Groups of spans, by self time.") },
  { SL_PRODUCER_OTHER, "gaps", gap_table, N_ ("Gaps"), GAPS_DESCRIPTION },
};

static gboolean
applies (const Part *part, const SlTrace *trace)
{
  gboolean has_own = trace->producer == SL_PRODUCER_RUSTC || trace->producer == SL_PRODUCER_CLANG
                     || trace->producer == SL_PRODUCER_MIRI || trace->producer == SL_PRODUCER_MIRI_MEASUREME;

  return part->producer == trace->producer || (part->producer == SL_PRODUCER_OTHER && !has_own);
}

char *
sl_report_list_tables (const SlTrace *trace)
{
  GString *list = g_string_new (NULL);

  for (const Part *part = parts; part < parts + G_N_ELEMENTS (parts); part++)
    if (applies (part, trace) && !part->unlisted)
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", part->id);
  return g_string_free (list, FALSE);
}

static gboolean
add_parts (SlReport *report, SlReporting *reporting, const char *only, GError **error)
{
  for (const Part *part = parts; part < parts + G_N_ELEMENTS (parts); part++)
    {
      if (!applies (part, reporting->scope->trace) || (only ? !g_str_equal (only, part->id) : part->unlisted))
        continue;

      SlTable *table = part->make (reporting, error);
      if (!table)
        return FALSE;
      report->parts[report->n_parts++] = (SlReportPart){ part->id, _ (part->title), _ (part->description), table };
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
  g_autoptr (SlReport) report = g_new0 (SlReport, 1);
  SlReporting reporting = { scope, keys, job };

  report->parts = g_new (SlReportPart, G_N_ELEMENTS (parts));
  gboolean ok = add_parts (report, &reporting, only, error);
  g_clear_pointer (&reporting.details, sl_key_values_unref);
  g_clear_pointer (&reporting.summary_by_detail, sl_table_unref);
  if (ok && scope->trace->producer == SL_PRODUCER_RUSTC)
    report->hint = sl_rustc_hint (scope);
  return ok ? g_steal_pointer (&report) : NULL;
}

void
sl_report_free (SlReport *report)
{
  if (!report)
    return;
  for (uint32_t i = 0; i < report->n_parts; i++)
    sl_table_unref (report->parts[i].table);
  g_free (report->parts);
  g_free (report->hint);
  g_free (report);
}
