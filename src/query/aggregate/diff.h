/* Compares two runs: their groups of spans, or their counters. Traces in different units are an SL_ERROR_INPUT.
 *
 * Both tables are sorted by size of change, and end with the column `status`: "new", "gone" or empty. */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"

/* The self time of the spans that a flamegraph would use. */
typedef struct
{
  int64_t before, after;
} SlDiffTotals;

gboolean sl_diff_check_units (const SlTrace *before, const SlTrace *after, GError **error);

/* The keys to match two runs by. Process ids differ between runs, so for folders `pid` stands for `process`. */
GStrv sl_diff_keys (const SlTrace *before, const SlTrace *after, const char *const *keys);

/* Appends a key's value as it is matched: `file` loses the pid in the name of a measureme profile. */
void sl_diff_append_value (GString *out, const char *key, const char *value);

/* The cell of the column `status`. */
SlCell sl_diff_status (gboolean in_before, gboolean in_after);

/* A row for each group that either scope has. It leads to the group's longest span in `after`, unless it is gone.
 * `keys` ends with NULL, and `totals` may be NULL. */
SlTable *sl_diff_table_new (const SlScope *before, const SlScope *after, const char *const *keys, SlDiffTotals *totals,
                            SlJob *job, GError **error);

/* In percent, negative if it shrank, and infinite if it grew from nothing. */
double sl_diff_growth (SlDiffTotals totals);

/* For `--fail-above`: whether the growth is more than `percent`. */
gboolean sl_diff_exceeds (SlDiffTotals totals, double percent);

/* A row for each series, with its last value in each scope's range. Series match by process name, not by pid. */
SlTable *sl_counter_diff_table_new (const SlScope *before, const SlScope *after, SlJob *job, GError **error);
