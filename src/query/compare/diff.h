/* Compares two runs: their summaries, or their counters. Traces in different units are an SL_ERROR_INPUT. */
#pragma once

#include "query/compare/comparison.h"

gboolean sl_diff_check_units (const SlTrace *before, const SlTrace *after, GError **error);

/* The keys to match two runs by. Process ids differ between runs, so for folders `pid` stands for `process`. */
GStrv sl_diff_keys (const SlTrace *before, const SlTrace *after, const char *const *keys);

/* The changes of the summary by the view's keys. `totals`, which may be NULL, gets the self time of the spans that a
 * flamegraph would use. */
SlTable *sl_diff_table_new (const SlScope *before, const SlScope *after, const SlView *view, SlDiffTotals *totals,
                            SlJob *job, GError **error);

/* The same as the window shows it: one kind by the first key in full, with rows that expand as the summary's do. */
gboolean sl_diff_comparison_init (SlComparison *comparison, const SlScope *before, const SlScope *after,
                                  const SlView *view, const GPtrArray *expanded, SlDiffTotals *totals, SlJob *job,
                                  GError **error);

/* For `--fail-above`: whether the growth is more than `percent`. */
gboolean sl_diff_exceeds (SlDiffTotals totals, double percent);

/* A row for each series, with its last value in each scope's range. Series match by process name, not by pid. It is
 * sorted by size of change, and ends with the column `status`. */
SlTable *sl_counter_diff_table_new (const SlScope *before, const SlScope *after, SlJob *job, GError **error);
