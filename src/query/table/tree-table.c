#include "query/table/tree-table.h"

#include <math.h>

#include "model/full-names.h"

enum
{
  FIRST_ROWS = 500,
  SAMPLED_ROWS = 1500,
  /* A longer table makes its rows as they are read, thousands at a time. */
  DENSELY_SAMPLED_UP_TO = 1 << 22,
  FEW_SAMPLED_ROWS = 4,
  MAX_CHARS = 80,
};

/* Rows that follow each other both in the tree table and in one branch. */
typedef struct
{
  uint64_t position, first;
  uint32_t branch, depth;
} Run;

struct SlTreeTable
{
  GArray *branches; /* with sorted tables */
  SL_ARRAY (Run) runs;
  uint64_t n_rows;
  SlTreeTableColumn *columns;
};

static void
branch_clear (gpointer data)
{
  sl_table_unref (((SlBranch *) data)->table);
}

GArray *
sl_branches_new (void)
{
  GArray *branches = g_array_new (FALSE, FALSE, sizeof (SlBranch));

  g_array_set_clear_func (branches, branch_clear);
  return branches;
}

static const SlBranch *
branch_at (const GArray *branches, uint32_t index)
{
  return &g_array_index (branches, SlBranch, index);
}

static SlTable *
sort_table (const SlTable *table, uint32_t column, gboolean descending, SlJob *job, GError **error)
{
  return column == SL_NONE ? sl_table_ref (table) : sl_table_sorted (table, column, descending, job, error);
}

static uint32_t
find_name (const SlTable *table)
{
  uint32_t column = sl_table_find_column (table, "full_name");

  column = column != SL_NONE ? column : sl_table_find_column (table, "name");
  return column != SL_NONE && sl_table_column (table, column)->is_verbatim ? SL_NONE : column;
}

gboolean
sl_table_row_is_waiting (const SlTable *table, uint64_t row)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  return sl_table_trace (table) && find_name (table) != SL_NONE
         && sl_is_waiting (sl_table_trace (table), sl_table_cell (table, row, find_name (table), scratch).text);
}

/* Takes the table. Only its first rows are looked at, since no others head it. A list of spans keeps its order. */
static SlTable *
put_waits_last (SlTable *table)
{
  uint64_t n_rows = sl_table_n_rows (table), n_kept = 0;
  uint32_t waits[FIRST_ROWS], n_waits = 0;

  for (uint32_t row = 0; row < MIN (n_rows, FIRST_ROWS) && sl_table_find_column (table, "start_ns") == SL_NONE; row++)
    if (sl_table_row_is_waiting (table, row))
      waits[n_waits++] = row;
  if (n_waits == 0)
    return table;

  g_autoptr (SlTable) taken = table;
  uint32_t *rows = sl_new (uint32_t, n_rows);
  for (uint32_t row = 0, next = 0; row < n_rows; row++)
    if (next < n_waits && waits[next] == row)
      rows[n_rows - n_waits + next++] = row;
    else
      rows[n_kept++] = row;
  return sl_table_select (taken, rows, n_rows);
}

static uint32_t
sort_column (SlSort sort, const SlTable *table)
{
  return sort.column ? sl_table_find_column (table, sort.column) : SL_NONE;
}

SlTable *
sl_sort_apply (SlSort sort, const SlTable *table, SlJob *job, GError **error)
{
  return sort_table (table, sort_column (sort, table), sort.descending, job, error);
}

/* Moves `*row` to the next expanded row of a branch, and gives that row's branch. SL_NONE at the end. */
static uint32_t
next_expanded (const GArray *branches, uint32_t index, uint64_t *row)
{
  const SlTable *table = branch_at (branches, index)->table;
  g_autoptr (GHashTable) children = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (uint32_t i = index + 1; i < branches->len; i++)
    if (branch_at (branches, i)->parent == index)
      g_hash_table_insert (children, (gpointer) &branch_at (branches, i)->parent_row, GUINT_TO_POINTER (i));

  for (; g_hash_table_size (children) > 0 && *row < sl_table_n_rows (table); ++*row)
    {
      uint64_t source = sl_table_source_row (table, *row);
      uint32_t child = GPOINTER_TO_UINT (g_hash_table_lookup (children, &source));

      if (child)
        return child;
    }
  return SL_NONE;
}

static void
lay_out_runs (SlTreeTable *tree_table)
{
  SL_ARRAY (Run) pending = { 0 };

  *sl_array_add (&pending) = (Run){ 0 };
  while (pending.len > 0)
    {
      Run run = pending.items[--pending.len];
      uint64_t row = run.first;
      uint32_t child = next_expanded (tree_table->branches, run.branch, &row);
      uint64_t end = child == SL_NONE ? sl_table_n_rows (branch_at (tree_table->branches, run.branch)->table) : row + 1;

      run.position = tree_table->n_rows;
      tree_table->n_rows += end - run.first;
      if (end > run.first)
        *sl_array_add (&tree_table->runs) = run;
      if (child == SL_NONE)
        continue;
      *sl_array_add (&pending) = (Run){ .first = end, .branch = run.branch, .depth = run.depth };
      *sl_array_add (&pending) = (Run){ .branch = child, .depth = run.depth + 1 };
    }
  sl_array_clear (&pending);
}

static void
measure_row (SlTreeTable *tree_table, uint64_t position, GString *text, guint *hashes)
{
  SlTreeTableRow row = sl_tree_table_row (tree_table, position);

  for (uint32_t i = 0; i < sl_table_n_columns (row.table); i++)
    {
      SlTreeTableColumn *column = &tree_table->columns[i];
      double size = fabs (sl_tree_table_number (&row, i));

      sl_table_append_cell (row.table, row.row, i, MAX_CHARS, g_string_truncate (text, 0));

      uint32_t chars = (uint32_t) g_utf8_strlen (text->str, -1);
      guint hash = g_string_hash (text);
      column->varies |= position > 0 && hash != hashes[i];
      hashes[i] = hash;
      column->chars = MAX (column->chars, chars);
      column->min = position == 0 ? size : MIN (column->min, size);
      column->max = isfinite (size) ? MAX (column->max, size) : column->max;
      column->log_sum += size >= 1 && isfinite (size) ? log (size) : 0;
      column->n_logs += size >= 1 && isfinite (size);
    }
}

static gboolean
has_times (const SlColumn *about)
{
  return about->type == SL_COLUMN_TIME || about->type == SL_COLUMN_SIGNED_TIME || about->type == SL_COLUMN_MOMENT;
}

static void
choose_unit (SlTreeTableColumn *column, const SlTable *table, uint32_t index)
{
  SlColumnType type = sl_table_column (table, index)->type;
  double mean = column->n_logs == 0 ? 1 : exp (column->log_sum / column->n_logs);
  /* Moments need the digits that tell them apart. */
  double typical = type == SL_COLUMN_MOMENT
                       ? (column->max - (column->varies ? column->min : 0)) / (double) sl_table_n_rows (table) / 10
                       : MAX (mean, column->max / 1000);

  if (!has_times (sl_table_column (table, index)) || column->chars == 0)
    return;
  column->style = sl_time_style (sl_table_cell (table, 0, index, NULL).is_weight
                                     ? sl_trace_units (sl_table_trace (table), SL_KIND_SAMPLE)
                                     : sl_table_trace (table),
                                 column->max, typical);

  g_autofree char *widest
      = sl_format_styled (column->style, (int64_t) MIN (column->max, 0x1p62), type == SL_COLUMN_SIGNED_TIME ? "+" : "");
  g_autofree char *least = sl_format_styled (column->style, 1, "");
  column->chars = (uint32_t) MAX (g_utf8_strlen (widest, -1), g_utf8_strlen (least, -1));
}

void
sl_tree_table_append_cell (const SlTreeTable *tree_table, const SlTreeTableRow *row, uint32_t column, size_t max_chars,
                           GString *out)
{
  const SlColumn *about = sl_table_column (row->table, column);
  SlCell cell = has_times (about) && tree_table->columns[column].chars > 0
                    ? sl_table_cell (row->table, row->row, column, NULL)
                    : SL_CELL_UNKNOWN;
  g_autofree char *time = cell.unknown ? NULL
                                       : sl_format_styled (tree_table->columns[column].style, cell.integer,
                                                           about->type == SL_COLUMN_SIGNED_TIME ? "+" : "");

  if (time)
    g_string_append (out, time);
  else
    sl_table_append_cell (row->table, row->row, column, max_chars, out);
}

static void
measure (SlTreeTable *tree_table, const SlJob *job)
{
  g_autoptr (GString) text = g_string_new (NULL);
  uint64_t stride
      = tree_table->n_rows / (tree_table->n_rows > DENSELY_SAMPLED_UP_TO ? FEW_SAMPLED_ROWS : SAMPLED_ROWS) + 1;
  uint32_t n_columns = sl_table_n_columns (sl_tree_table_table (tree_table));
  g_autofree guint *hashes = g_new0 (guint, n_columns);

  tree_table->columns = g_new0 (SlTreeTableColumn, n_columns);
  for (uint64_t run = 0; run < tree_table->runs.len; run++)
    {
      uint64_t first = tree_table->runs.items[run].position;
      uint64_t end = run + 1 < tree_table->runs.len ? tree_table->runs.items[run + 1].position : tree_table->n_rows;

      for (uint64_t i = first; i < end && !sl_job_cancelled (job); i += i - first < FIRST_ROWS ? 1 : stride)
        measure_row (tree_table, i, text, hashes);
    }
  if (tree_table->n_rows > 0)
    measure_row (tree_table, tree_table->n_rows - 1, text, hashes);
  for (uint32_t i = 0; i < n_columns; i++)
    choose_unit (&tree_table->columns[i], sl_tree_table_table (tree_table), i);
}

SlTreeTable *
sl_tree_table_new (const GArray *branches, SlSort sort, SlJob *job, GError **error)
{
  g_autoptr (SlTreeTable) tree_table = g_new0 (SlTreeTable, 1);
  uint32_t column = sort_column (sort, branch_at (branches, 0)->table);

  tree_table->branches = sl_branches_new ();
  for (guint i = 0; i < branches->len; i++)
    {
      SlBranch branch = *branch_at (branches, i);

      g_assert (sl_table_n_columns (branch.table) == sl_table_n_columns (branch_at (branches, 0)->table));
      branch.table = sort_table (branch.table, column, sort.descending, job, error);
      if (!branch.table)
        return NULL;
      if (column == SL_NONE || sort.descending)
        branch.table = put_waits_last (branch.table);
      g_array_append_val (tree_table->branches, branch);
    }
  lay_out_runs (tree_table);
  measure (tree_table, job);
  return sl_job_check (job, error) ? g_steal_pointer (&tree_table) : NULL;
}

void
sl_tree_table_free (SlTreeTable *tree_table)
{
  g_array_unref (tree_table->branches);
  sl_array_clear (&tree_table->runs);
  g_free (tree_table->columns);
  g_free (tree_table);
}

const SlTable *
sl_tree_table_table (const SlTreeTable *tree_table)
{
  return branch_at (tree_table->branches, 0)->table;
}

uint64_t
sl_tree_table_n_rows (const SlTreeTable *tree_table)
{
  return tree_table->n_rows;
}

SlTreeTableRow
sl_tree_table_row (const SlTreeTable *tree_table, uint64_t position)
{
  const Run *run = tree_table->runs.items;
  const Run *last = sl_array_last (&tree_table->runs);

  /* There are two runs for each row that the user has expanded, so few. */
  while (run < last && run[1].position <= position)
    run++;

  const SlBranch *branch = branch_at (tree_table->branches, run->branch);
  return (SlTreeTableRow){
    .table = branch->table,
    .row = run->first + position - run->position,
    .branch = run->branch,
    .depth = run->depth,
    .expandable = branch->expandable && !sl_table_target (branch->table, run->first + position - run->position).is_leaf,
    .expanded = run < last && run[1].position == position + 1 && run[1].depth > run->depth,
  };
}

const SlTreeTableColumn *
sl_tree_table_column (const SlTreeTable *tree_table, uint32_t column)
{
  return &tree_table->columns[column];
}

double
sl_tree_table_number (const SlTreeTableRow *row, uint32_t column)
{
  const SlColumn *about = sl_table_column (row->table, column);

  if (sl_column_is_text (about))
    return 0;

  SlCell cell = sl_table_cell (row->table, row->row, column, NULL);
  if (cell.unknown)
    return 0;
  return about->type == SL_COLUMN_PERCENT || about->type == SL_COLUMN_NUMBER ? cell.number : (double) cell.integer;
}

uint64_t
sl_tree_table_parent (const SlTreeTable *tree_table, uint64_t position)
{
  uint32_t branch = sl_tree_table_row (tree_table, position).branch;
  const Run *run = tree_table->runs.items;

  while (run->branch != branch)
    run++;
  return run->position - 1;
}
