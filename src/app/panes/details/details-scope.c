/* The details of the selected range, or of the whole trace. */
#include <glib/gi18n-lib.h>

#include "app/panes/details/details.h"
#include "model/format.h"
#include "model/full-names.h"
#include "query/aggregate/gaps.h"
#include "query/aggregate/summary.h"

enum
{
  TOP_NAMES = 7,
  /* Each Esc and each click beside a span ends up here, and must not keep every core busy on a huge trace. */
  MAX_SUMMARISED = 5000000,
};

static void
add_facts (GArray *column, const SlScope *scope, gboolean is_range)
{
  const SlTrace *trace = scope->trace;
  SlRange range = scope->range;

  sl_details_add (column, SL_DETAIL_HEADING, is_range ? _ ("Selected Range") : _ ("Whole Trace"), NULL);
  if (is_range)
    {
      sl_details_add (column, SL_DETAIL_VALUE, _ ("Start"), sl_details_format_exact (trace, range.from));
      sl_details_add (column, SL_DETAIL_VALUE, _ ("End"), sl_details_format_exact (trace, range.to));
    }
  if (!trace->profile.lacks_times)
    sl_details_add (column, SL_DETAIL_VALUE, _ ("Duration"), sl_details_format_exact (trace, range.to - range.from));
  sl_details_add (column, SL_DETAIL_VALUE, scope->filter ? _ ("Matches") : _ ("Spans"),
                  sl_format_count ((int64_t) sl_scope_count (scope)));
  if (!is_range)
    {
      sl_details_add (column, SL_DETAIL_VALUE, _ ("Processes"),
                      sl_format_count (sl_trace_count_tracks (trace, SL_TRACK_PROCESS)));
      sl_details_add (column, SL_DETAIL_VALUE, _ ("Threads"),
                      sl_format_count (sl_trace_count_tracks (trace, SL_TRACK_THREAD)));
    }
}

static gboolean
add_coverage (GArray *column, const SlScope *scope, SlJob *job, GError **error)
{
  SlCoverage coverage;

  if (!sl_coverage (scope, &coverage, job, error))
    return FALSE;
  if (coverage.length > 0)
    sl_details_add (column, SL_DETAIL_VALUE, _ ("Covered"),
                    sl_format_percent (100.0 * (double) coverage.covered / (double) coverage.length));
  return TRUE;
}

static gboolean
add_top_names (GArray *column, const SlScope *scope, SlJob *job, GError **error)
{
  g_autoptr (SlSummary) summary = sl_summary_new (scope, (const char *const[]){ "name", NULL }, job, error);
  SlKind kind = sl_scope_main_kind (scope);
  guint n_before = column->len;

  if (!summary)
    return FALSE;
  for (uint64_t group = 0; group < sl_summary_n_groups (summary) && column->len < n_before + TOP_NAMES; group++)
    {
      SlGroupTotals totals = sl_summary_totals (summary, group);

      if (totals.kind != kind)
        continue;

      g_autofree char *time = sl_format_time (sl_trace_units (scope->trace, kind), totals.self);
      sl_details_add (column, SL_DETAIL_LINK, time, sl_format_line (sl_summary_value (summary, group, 0), 200))->span
          = totals.longest;
    }
  if (column->len == n_before)
    sl_details_add (column, SL_DETAIL_NOTE, _ ("No spans"), NULL);
  return TRUE;
}

static void
add_share (GArray *column, const char *title, const SlTrace *trace, int64_t weight, int64_t whole)
{
  g_autofree char *amount = sl_format_time (sl_trace_units (trace, SL_KIND_SAMPLE), weight);
  g_autofree char *share = sl_format_percent (100 * (double) weight / (double) MAX (whole, 1));

  sl_details_add (column, SL_DETAIL_VALUE, title, g_strdup_printf ("%s  (%s)", amount, share));
}

gboolean
sl_details_add_function (GArray *column, const SlTrace *trace, SlSpanRef ref, SlJob *job, GError **error)
{
  if (sl_trace_row (trace, ref)->kind != SL_KIND_SAMPLE || sl_trace_n_spans (trace) > MAX_SUMMARISED)
    return TRUE;

  g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (SlSummary) summary = sl_summary_new (scope, (const char *const[]){ "full_name", NULL }, job, error);
  SlText name = sl_full_name (trace, sl_trace_name (trace, sl_trace_span (trace, ref)), scratch);

  for (uint64_t group = 0; summary && group < sl_summary_n_groups (summary); group++)
    if (sl_summary_totals (summary, group).kind == SL_KIND_SAMPLE
        && sl_text_equal (sl_summary_value (summary, group, 0), name))
      {
        SlGroupTotals totals = sl_summary_totals (summary, group);
        int64_t whole = sl_summary_self_time (summary, SL_KIND_SAMPLE);

        sl_details_add (column, SL_DETAIL_HEADING, _ ("The Function in All Stacks"), NULL);
        add_share (column, _ ("Total"), trace, totals.total, whole);
        add_share (column, _ ("Self"), trace, totals.self, whole);
      }
  return summary != NULL;
}

gboolean
sl_details_add_samples (GArray *column, const SlTrace *trace, SlSpanRef ref, SlJob *job, GError **error)
{
  SlSpan span = sl_trace_span (trace, ref);
  g_autoptr (GArray) tracks = sl_sample_tracks_beside (trace, ref);

  if (tracks->len == 0 || span.start == span.end || sl_trace_row (trace, ref)->kind == SL_KIND_SAMPLE)
    return TRUE;

  g_autoptr (SlScope) all = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (SlScope) inside
      = sl_scope_narrow (all, (SlRange){ span.start, span.end }, &g_array_index (tracks, uint32_t, 0), tracks->len);
  if (sl_scope_kinds (inside) == 0)
    return TRUE;
  sl_details_add (column, SL_DETAIL_HEADING, _ ("Samples Inside"), NULL);
  return add_top_names (column, inside, job, error);
}

static void
add_hints (GArray *column)
{
  sl_details_add (column, SL_DETAIL_HEADING, _ ("Getting Around"), NULL);
  sl_details_add (column, SL_DETAIL_NOTE, _ ("Click a span to see its times, arguments and parents."), NULL);
  sl_details_add (column, SL_DETAIL_NOTE, _ ("Drag across tracks to select a range. Every pane follows it."), NULL);
  sl_details_add (column, SL_DETAIL_NOTE, _ ("W and S zoom, A and D pan, and 0 shows the whole trace."), NULL);
}

gboolean
sl_details_describe_scope (SlDetails *details, const SlScope *scope, gboolean is_range, SlJob *job, GError **error)
{
  add_facts (details->columns[0], scope, is_range);
  sl_details_add_counters (details->columns[2], scope->trace, scope->range);
  if (details->columns[2]->len == 0 && !scope->trace->profile.lacks_times)
    add_hints (details->columns[2]);

  sl_details_add (details->columns[1], SL_DETAIL_HEADING,
                  sl_scope_main_kind (scope) == SL_KIND_SAMPLE ? _ ("Heaviest Functions") : _ ("Most Self Time"), NULL);
  if (sl_scope_count (scope) <= MAX_SUMMARISED)
    return add_coverage (details->columns[0], scope, job, error)
           && add_top_names (details->columns[1], scope, job, error);
  sl_details_add (details->columns[1], SL_DETAIL_NOTE, _ ("Open the Summary pane, or select a shorter range."), NULL);
  return TRUE;
}
