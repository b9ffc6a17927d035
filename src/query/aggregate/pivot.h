/* The Summary pane's tree: a summary by the first key, and one by the next key for each expanded row.
 *
 * Past the view's own keys a row expands by name and then by detail, so there is nearly always more to see. The tree
 * has one kind, and the keys in full. */
#pragma once

#include "query/aggregate/gaps.h"
#include "query/aggregate/summary.h"
#include "query/table/tree-table.h"

typedef struct
{
  SlScope *scope;
  GStrv keys;
  gboolean flat;        /* one table by all keys */
  const char *kind;     /* as in a view; it is interned, and may be set before the run */
  GHashTable *expanded; /* each expanded row's group filter, to its summary, or to NULL until that is known */

  /* Results. */
  SlSummary *top, *whole; /* `whole` is by all keys, as the command gives it */
  SlCoverage coverage;
  uint32_t kinds;       /* a bit for each that there is to choose from */
  GArray *branches;     /* of SlBranch */
  GPtrArray *summaries; /* one for each branch */
} SlPivot;

/* The key of each depth of the tree. */
GStrv sl_pivot_levels (const SlTrace *trace, const char *const *keys);

/* It expands the rows that `previous`, which may be NULL, does, and reuses what it can of its results. */
SlPivot *sl_pivot_new (const SlScope *scope, const char *const *keys, gboolean flat, const SlPivot *previous);
void sl_pivot_free (SlPivot *pivot);

/* Before the run. A row is named by its sl_summary_group_filter(), which holds across scopes. */
void sl_pivot_toggle (SlPivot *pivot, const char *group_filter);

gboolean sl_pivot_run (SlPivot *pivot, SlJob *job, GError **error);
