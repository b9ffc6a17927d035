/* The `diff` command. */
#include "query/compare/diff.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "cli/command.h"
#include "import/samples/sampling.h"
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

/* A run's total in words. With --shares it is a share of `whole`, which both have been scaled to. */
static char *
describe (const SlRequest *request, const SlTrace *units, int64_t total, int64_t whole)
{
  return request->view->shares ? sl_format_percent (100 * (double) total / (double) MAX (whole, 1))
                               : sl_format_time (units, total);
}

static void
judge (SlRequest *request, const SlScope *later, SlDiffTotals totals)
{
  const SlTrace *units = sl_trace_units (later->trace, sl_scope_main_kind (later));
  gboolean shares = request->view->shares, is_time = units == later->trace || g_str_equal (units->unit, "ns");
  int64_t whole = shares ? sl_whole_time (later) : 0;
  g_autofree char *before = describe (request, units, totals.before, whole);
  g_autofree char *after = describe (request, units, totals.after, whole);
  double growth = sl_diff_growth (totals);

  request->exceeded = fail_above && sl_diff_exceeds (totals, allowed_percent);
  gboolean is_for_people = request->style.format == SL_TABLE_TEXT || request->style.format == SL_TABLE_MARKDOWN;
  if (request->style.format == SL_TABLE_MARKDOWN)
    sl_output_print (request->output, "\n");
  if (request->exceeded)
    sl_request_say (request,
                    shares    ? _ ("the share went from %s to %s (%+.2f%%), which is above the limit of %g%%")
                    : is_time ? _ ("the self time went from %s to %s (%+.2f%%), which is above the limit of %g%%")
                              : _ ("the self weight went from %s to %s (%+.2f%%), which is above the limit of %g%%"),
                    before, after, growth, allowed_percent);
  else if (is_for_people)
    sl_output_printf (request->output,
                      shares    ? _ ("Share in all: %s before, %s after (%+.1f%%)\n")
                      : is_time ? _ ("Self time in all: %s before, %s after (%+.1f%%)\n")
                                : _ ("Self weight in all: %s before, %s after (%+.1f%%)\n"),
                      before, after, growth);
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

  if (!after || !sl_transforms_check (request->view->transforms, after->trace, before->trace, error))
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
    judge (request, after, totals);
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
