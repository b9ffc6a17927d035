/* A table of changes whose rows expand into further tables of changes. */
#pragma once

#include "query/compare/changes.h"
#include "query/table/tree-table.h"

typedef struct
{
  SlTable *table;   /* as the command gives it */
  GArray *branches; /* of SlBranch */
  GPtrArray *paths; /* for each branch, that of the row that it expands */
} SlComparison;

void sl_comparison_clear (SlComparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlComparison, sl_comparison_clear)

typedef struct
{
  SlChangeRules rules;
  const char *kind; /* of the outermost rows to show, or NULL */
  uint32_t n_levels;
  /* Gives the parts of one run's row at `depth`, in a table with as many columns. */
  SlTable *(*expand) (gpointer data, SlRun run, const SlTable *table, uint64_t row, uint32_t depth, SlJob *job,
                      GError **error);
  gpointer data;
} SlExpander;

/* `expanded` has the paths of rows. */
gboolean sl_comparison_init (SlComparison *comparison, const SlTable *before, const SlTable *after,
                             const SlExpander *expander, const GPtrArray *expanded, SlJob *job, GError **error);

/* Names a row by its texts and those of the rows above it, so that it holds under another filter. */
char *sl_comparison_row_path (const GPtrArray *paths, const SlTreeTableRow *row);
