/* The `diff` command. */
#include "query/compare/diff.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "cli/command.h"
#include "model/format.h"

static char *fail_above;
static gboolean counters;
static double allowed_percent;

static const GOptionEntry options[] = {
  { "fail-above", 0, 0, SL_OPTION_TEXT, &fail_above, N_ ("Exit with 3 if the time grew by more than this"),
    N_ ("PERCENT") },
  { "counters", 0, 0, G_OPTION_ARG_NONE, &counters, N_ ("Compare the counters instead of the spans") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
prepare (SlRequest *request, GError **error)
{
  char *end;

  if (!fail_above)
    return TRUE;
  if (counters)
    return sl_usage_error (error, _ ("--fail-above judges the time of spans, and does not go with --counters"));
  allowed_percent = g_ascii_strtod (fail_above, &end);
  return (end > fail_above && (*end == '\0' || g_str_equal (end, "%")) && isfinite (allowed_percent))
         || sl_usage_error (error, _ ("--fail-above takes a percentage such as 2.5, not “%s”"), fail_above);
}

static void
judge (SlRequest *request, const SlTrace *trace, SlDiffTotals totals)
{
  g_autofree char *before = sl_format_time (trace, totals.before);
  g_autofree char *after = sl_format_time (trace, totals.after);
  double growth = sl_diff_growth (totals);

  request->exceeded = fail_above && sl_diff_exceeds (totals, allowed_percent);
  gboolean is_for_people = request->style.format == SL_TABLE_TEXT || request->style.format == SL_TABLE_MARKDOWN;
  if (request->style.format == SL_TABLE_MARKDOWN)
    sl_output_print (request->output, "\n");
  if (request->exceeded)
    sl_request_say (request, _ ("the self time went from %s to %s (%+.2f%%), which is above the limit of %g%%"), before,
                    after, growth, allowed_percent);
  else if (is_for_people && request->view->shares)
    sl_output_printf (request->output, _ ("Self time in all: %s before, scaled to the later run; %s after (%+.1f%%)\n"),
                      before, after, growth);
  else if (is_for_people)
    sl_output_printf (request->output, _ ("Self time in all: %s before, %s after (%+.1f%%)\n"), before, after, growth);
}

static SlTable *
compare_counters (SlRequest *request, const SlScope *before, const SlScope *after, GError **error)
{
  g_autoptr (SlTable) all = sl_counter_diff_table_new (before, after, request->job, error);

  return all && request->view->status ? sl_table_where (all, "status", request->view->status) : g_steal_pointer (&all);
}

static gboolean
run (SlRequest *request, GError **error)
{

  g_autoptr (SlScope) before = sl_request_scope_of (request, request->paths[0], error);
  g_autoptr (SlScope) after = before ? sl_request_scope_of (request, request->paths[1], error) : NULL;
  SlDiffTotals totals = { 0 };

  if (!after)
    return FALSE;

  g_autoptr (SlTable) table = counters
                                  ? compare_counters (request, before, after, error)
                                  : sl_request_keep_kind (request, sl_diff_table_new (before, after, request->view,
                                                                                      &totals, request->job, error));
  gboolean is_empty = table && sl_scope_kinds (before) == 0 && sl_scope_kinds (after) == 0;
  if (request->view->shares)
    totals.before = sl_scale_to_after (totals.before, (SlDiffTotals){ sl_whole_time (before), sl_whole_time (after) });
  if (fail_above && request->view->shares && !request->view->filter)
    return sl_usage_error (
        error, _ ("all spans together always have the whole share, so --shares with --fail-above needs a filter"));
  if (is_empty && fail_above)
    return sl_usage_error (error, _ ("--fail-above has nothing to judge: neither run has a span in this view"));
  if (!sl_request_write_table (request, table, error))
    return FALSE;
  if (is_empty && !counters && after->trace->counters.len > 0)
    sl_request_say (request, _ ("there are no spans to compare; --counters compares the counters"));
  else if (!counters)
    judge (request, sl_trace_units (after->trace, sl_scope_main_kind (after)), totals);
  return TRUE;
}

const SlCommand sl_command_diff = {
  .name = "diff",
  .summary = N_ ("Compare two runs, largest change first"),
  .operands = SL_TAKES_TWO_TRACES,
  .options = options,
  .prepare = prepare,
  .run = run,
  .compares = TRUE,
};
