/* A tree table: a table, or a tree of tables, sorted and measured for showing. It is made on a thread and never
 * changes. */
#pragma once

#include "model/format.h"
#include "query/table/table.h"

/* A table that expands one row of an earlier branch. All branches have columns of the same types. */
typedef struct
{
  SlTable *table;
  uint32_t parent;     /* SL_NONE for the first branch */
  uint64_t parent_row; /* an sl_table_source_row() of the parent */
  gboolean expandable; /* whether its own rows can be expanded */
} SlBranch;

/* An array of SlBranch that owns their tables. */
GArray *sl_branches_new (void);

typedef struct
{
  const char *column; /* an interned id, or NULL for the table's own order */
  gboolean descending;
} SlSort;

typedef struct
{
  const SlTable *table; /* sorted */
  uint64_t row;
  uint32_t branch, depth;
  gboolean expandable, expanded;
} SlTreeTableRow;

/* From the first rows and a sample of the rest. */
typedef struct
{
  uint32_t chars;  /* of the widest cell; 0 if all are blank */
  double min, max; /* of the sizes of the numbers */
  gboolean varies;
  SlTimeStyle style; /* for a column of times */
  double log_sum;    /* of the sizes, to find a typical one */
  uint32_t n_logs;
} SlTreeTableColumn;

typedef struct SlTreeTable SlTreeTable;

SlTreeTable *sl_tree_table_new (const GArray *branches, SlSort sort, SlJob *job, GError **error);
void sl_tree_table_free (SlTreeTable *tree_table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlTreeTable, sl_tree_table_free)

/* The first branch's table, sorted. */
const SlTable *sl_tree_table_table (const SlTreeTable *tree_table);

uint64_t sl_tree_table_n_rows (const SlTreeTable *tree_table);
SlTreeTableRow sl_tree_table_row (const SlTreeTable *tree_table, uint64_t position);
const SlTreeTableColumn *sl_tree_table_column (const SlTreeTable *tree_table, uint32_t column);

/* The position of the row that this one, which is not at depth 0, expands. */
uint64_t sl_tree_table_parent (const SlTreeTable *tree_table, uint64_t position);

/* As sl_table_append_cell(), but all the times of a column have one unit. */
void sl_tree_table_append_cell (const SlTreeTable *tree_table, const SlTreeTableRow *row, uint32_t column,
                                size_t max_chars, GString *out);

/* Whether it is named after spans that are idle or waiting. A tree table has such groups last. */
gboolean sl_table_row_is_waiting (const SlTable *table, uint64_t row);

/* A cell as a number; 0 for text. */
double sl_tree_table_number (const SlTreeTableRow *row, uint32_t column);

/* A new reference to the table itself if the sort names none of its columns. */
SlTable *sl_sort_apply (SlSort sort, const SlTable *table, SlJob *job, GError **error);
