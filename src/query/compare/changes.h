/* Matches the rows of one table in two runs, and gives each one's figure before, after, and its change.
 *
 * A row is known by its texts: the columns before its first number, and those of keys. Rows with the same texts are
 * added up. The result is sorted by size of change, and ends with the column `status`: "new", "gone" or empty. */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"

typedef enum
{
  SL_BEFORE,
  SL_AFTER,
  SL_N_RUNS,
} SlRun;

typedef struct
{
  int64_t before, after;
} SlDiffTotals;

typedef struct
{
  const SlTrace *trace; /* the later one */
  gboolean by_total;    /* where the table has a total time */
  gboolean by_share;    /* of `wholes`, where the figure is a time */
  SlDiffTotals wholes;
  const char *status;    /* of the rows to keep, or NULL for all */
  gboolean merges_lanes; /* async spans count as thread spans, since only one run writes its headers on a lane */
} SlChangeRules;

/* As the view asks. `by_total` holds if it does not say. */
SlChangeRules sl_change_rules (const SlView *view, const SlScope *before, const SlScope *after, gboolean by_total);

/* The time of the outermost spans of the main kind in the scope's range and tracks, whatever its filter. */
int64_t sl_whole_time (const SlScope *scope);

/* What a time of the earlier run would have been, had that run been as long as the later. */
int64_t sl_scale_to_after (int64_t time, SlDiffTotals wholes);

/* Each run has a list of SlTable with the same columns, and at least one has a table. A row leads where it does in the
 * later run, or if it is gone, in the earlier. */
SlTable *sl_changes_new (GPtrArray *const tables[SL_N_RUNS], const SlChangeRules *rules, SlJob *job, GError **error);

/* The same for one table of each. */
SlTable *sl_changes_between (const SlTable *before, const SlTable *after, const SlChangeRules *rules, SlJob *job,
                             GError **error);

gboolean sl_column_names_rows (const SlTable *table, uint32_t column);

/* The column whose change is given. */
uint32_t sl_changes_find_figure (const SlTable *table, gboolean by_total);

/* Overwrites `out` with the row's texts as they are matched, each ended by a NUL. A row of the result has the same. */
void sl_changes_identify (const SlTable *table, uint64_t row, const SlChangeRules *rules, GString *out);

/* Appends a key's value as it is matched: `file` loses the pid in the name of a measureme profile. */
void sl_diff_append_value (GString *out, const char *key, const char *value);

/* The cell of the column `status`. */
SlCell sl_diff_status (gboolean in_before, gboolean in_after);

/* In percent, negative if it shrank, and infinite if it grew from nothing. */
double sl_diff_growth (SlDiffTotals totals);
