/* A call tree as tables whose rows expand: from the outermost calls down, or from the innermost up. */
#pragma once

#include "query/calltree/call-tree.h"
#include "query/table/tree-table.h"

/* A row is known by a hash of its labels and those above it, so that it stays expanded under another filter. */
typedef struct
{
  gboolean inverted;
  GHashTable *expanded;  /* a set of gint64 paths, or NULL */
  const uint64_t *heavy; /* NULL, or a path below which the heaviest rows are added to `expanded`; 0 is the root's */
  uint32_t most_heavy;   /* levels to add below it */
  uint32_t depth;        /* down to which all rows are expanded */
} SlCallTableQuery;

/* An array of SlBranch. The columns are `name total_ns total_percent self_ns self_percent`. */
GArray *sl_call_branches_new (const SlCallTree *tree, SlCallTableQuery query, SlJob *job, GError **error);

uint64_t sl_call_table_path (const SlTable *table, uint64_t row);

/* All their rows in one table, each before those that it expands into, with the column `depth` too. */
SlTable *sl_call_branches_flatten (const GArray *branches);

/* The direct callers, or callees, of a label at any depth, itself included. The columns are as above. */
SlTable *sl_call_neighbours_new (const SlCallTree *tree, const char *label, gboolean callers);
