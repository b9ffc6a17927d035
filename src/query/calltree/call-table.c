#include "query/calltree/call-table.h"

#include <glib/gi18n-lib.h>

#include "base/sort.h"
#include "model/full-names.h"
#include "query/calltree/call-search.h"

/* A node with the weight that it stands for: its own, or in an inverted tree that of a call beneath it. */
typedef struct
{
  uint32_t label, node;
  int64_t total, self;
} Share;

typedef SL_ARRAY (Share) Shares;

typedef struct
{
  uint64_t first, end; /* its shares */
  uint64_t path;
  int64_t total, self;
  uint32_t longest; /* a node */
  uint32_t branch;  /* that it is expanded into, or 0 */
  gboolean expands, waits;
} Row;

typedef struct
{
  SlCallTree *tree;
  Shares shares; /* only until its rows have been expanded */
  SL_ARRAY (Row) rows;
} Rows;

static const SlColumn COLUMNS[] = {
  { "name", N_ ("Name"), SL_COLUMN_TEXT },
  { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
  /* xgettext:no-c-format */
  { "total_percent", N_ ("Total %"), SL_COLUMN_PERCENT },
  { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
  /* xgettext:no-c-format */
  { "self_percent", N_ ("Self %"), SL_COLUMN_PERCENT },
  { "depth", N_ ("Depth"), SL_COLUMN_COUNT },
};

enum
{
  N_COLUMNS = G_N_ELEMENTS (COLUMNS) - 1,
};

static SlCell
read_cell (gconstpointer data, uint64_t index, uint32_t column, GString *scratch)
{
  const Rows *rows = data;
  const Row *row = &rows->rows.items[index];
  int64_t weight = column <= 2 ? row->total : row->self;

  if (column == 0)
    return (SlCell){ .text = sl_call_tree_label (rows->tree, row->longest) };
  if (COLUMNS[column].type == SL_COLUMN_PERCENT)
    return SL_CELL_NUMBER (100 * (double) weight / (double) MAX (rows->tree->whole, 1));
  return (SlCell){ .integer = weight, .is_weight = rows->tree->kind == SL_KIND_SAMPLE };
}

static SlTarget
read_target (gconstpointer data, uint64_t index)
{
  const Rows *rows = data;
  SlTarget target = SL_SPAN_TARGET (rows->tree->nodes[rows->rows.items[index].longest].span);

  target.is_leaf = !rows->rows.items[index].expands;
  return target;
}

static void
free_rows (gpointer data)
{
  g_autofree Rows *rows = data;

  sl_call_tree_unref (rows->tree);
  sl_array_clear (&rows->shares);
  sl_array_clear (&rows->rows);
}

static gint
compare_labels (gconstpointer a, gconstpointer b, gpointer data)
{
  return (((const Share *) a)->label > ((const Share *) b)->label)
         - (((const Share *) a)->label < ((const Share *) b)->label);
}

typedef struct
{
  const SlCallTree *tree;
  gboolean by_self;
} Order;

static gint
compare_rows (gconstpointer one, gconstpointer other, gpointer data)
{
  const Order *order = data;
  const Row *a = one, *b = other;
  gboolean by_self = order->by_self && ABS (a->self) != ABS (b->self);
  int64_t of_a = ABS (by_self ? a->self : a->total), of_b = ABS (by_self ? b->self : b->total);

  if (a->waits != b->waits)
    return a->waits - b->waits;
  return of_a != of_b ? (of_a < of_b) - (of_a > of_b)
                      : strcmp (sl_call_tree_label (order->tree, a->longest).bytes,
                                sl_call_tree_label (order->tree, b->longest).bytes);
}

/* Takes `shares`, and makes a row of each label. */
static SlTable *
table_of (const SlCallTree *tree, Shares shares, gboolean inverted, uint64_t path)
{
  static const SlTableSource source = { read_cell, read_target, free_rows };
  Rows *rows = g_memdup2 (&(Rows){ sl_call_tree_ref (tree), shares }, sizeof (Rows));

  if (shares.len > 1)
    sl_sort_items (shares.items, shares.len, sizeof (Share), compare_labels, NULL);
  for (uint64_t i = 0; i < shares.len; i++)
    {
      const Share *share = &shares.items[i];

      if (i == 0 || share->label != share[-1].label)
        *sl_array_add (&rows->rows) = (Row){
          i, .path = (path + 1) * UINT64_C (0x9e3779b97f4a7c15) + sl_text_hash (sl_call_tree_label (tree, share->node)),
          .longest = share->node,
          .waits = sl_is_waiting (tree->scope->trace, sl_call_tree_label (tree, share->node)) != FALSE
        };

      Row *row = sl_array_last (&rows->rows);
      row->end = i + 1;
      row->total = sl_time_add (row->total, share->total);
      row->self = sl_time_add (row->self, share->self);
      row->longest
          = sl_call_node_is_longer (&tree->nodes[share->node], &tree->nodes[row->longest]) ? share->node : row->longest;
      row->expands |= inverted ? tree->nodes[share->node].parent != SL_CALL_ROOT && (path != 0 || share->self != 0)
                               : tree->first_child[share->node] != SL_CALL_ROOT;
    }
  if (rows->rows.len > 1)
    sl_sort_items (rows->rows.items, rows->rows.len, sizeof (Row), compare_rows, &(Order){ tree, inverted });
  return sl_table_new_lazy (tree->scope->trace, COLUMNS, N_COLUMNS, rows->rows.len, &source, rows);
}

/* Weights of both signs can add up to nothing. */
static gboolean
weighs (const SlCallTree *tree, uint32_t node)
{
  return tree->nodes[node].total != 0 || tree->whole != tree->nodes[SL_CALL_ROOT].total;
}

static void
add_children (const SlCallTree *tree, uint32_t node, Shares *shares)
{
  for (uint32_t child = tree->first_child[node]; child != SL_CALL_ROOT; child = tree->next_sibling[child])
    if (weighs (tree, child))
      *sl_array_add (shares) = (Share){ tree->nodes[child].label, child, tree->nodes[child].total, tree->self[child] };
}

static void
add_parent (const SlCallTree *tree, uint32_t node, int64_t weight, Shares *shares)
{
  uint32_t parent = tree->nodes[node].parent;

  if (parent != SL_CALL_ROOT && weight != 0)
    *sl_array_add (shares) = (Share){ tree->nodes[parent].label, parent, weight };
}

/* Gives the node that stands for `node` in a list of functions, or the root for none. */
typedef uint32_t (*Pick) (const SlCallTree *tree, uint32_t node, const uint8_t *found);

static uint32_t
pick_any (const SlCallTree *tree, uint32_t node, const uint8_t *found)
{
  return node;
}

static uint32_t
pick_callee (const SlCallTree *tree, uint32_t node, const uint8_t *found)
{
  return found[tree->nodes[node].parent] & SL_FOUND_HERE ? node : SL_CALL_ROOT;
}

static uint32_t
pick_caller (const SlCallTree *tree, uint32_t node, const uint8_t *found)
{
  return found[node] & SL_FOUND_HERE ? tree->nodes[node].parent : SL_CALL_ROOT;
}

/* A stack counts once for each label, so a node's total counts only if none above it has given the same. */
static Shares
list_functions (const SlCallTree *tree, Pick pick, const uint8_t *found)
{
  sl_autofree uint32_t *n_open = sl_new0 (uint32_t, sl_interner_count (tree->labels));
  Shares shares = { 0 };

  for (uint32_t node = tree->first_child[SL_CALL_ROOT]; node != SL_CALL_ROOT;)
    {
      uint32_t picked = pick (tree, node, found), label = tree->nodes[picked].label, next = tree->first_child[node];
      gboolean is_outermost = picked != SL_CALL_ROOT && n_open[label]++ == 0;

      if (picked != SL_CALL_ROOT && weighs (tree, node))
        *sl_array_add (&shares) = (Share){ label, picked, is_outermost ? tree->nodes[node].total : 0,
                                           picked == node ? tree->self[node] : 0 };
      for (; next == SL_CALL_ROOT && node != SL_CALL_ROOT; node = tree->nodes[node].parent)
        {
          picked = pick (tree, node, found);
          if (picked != SL_CALL_ROOT)
            n_open[tree->nodes[picked].label]--;
          next = tree->next_sibling[node];
        }
      node = next;
    }
  return shares;
}

static SlTable *
expand (const Rows *rows, const Row *row, gboolean inverted, gboolean is_top)
{
  Shares shares = { 0 };

  for (const Share *share = rows->shares.items + row->first; share < rows->shares.items + row->end; share++)
    if (inverted)
      add_parent (rows->tree, share->node, is_top ? share->self : share->total, &shares);
    else
      add_children (rows->tree, share->node, &shares);
  return table_of (rows->tree, shares, inverted, row->path);
}

static Rows *
rows_of (const GArray *branches, uint32_t index)
{
  return (Rows *) sl_table_data (g_array_index (branches, SlBranch, index).table);
}

GArray *
sl_call_branches_new (const SlCallTree *tree, SlCallTableQuery query, SlJob *job, GError **error)
{
  g_autoptr (GArray) branches = sl_branches_new ();
  g_autoptr (GArray) depths = g_array_new (FALSE, TRUE, sizeof (uint32_t));
  uint32_t heavy_branch = query.heavy && *query.heavy == 0 ? 0 : SL_NONE, n_heavy = 0;
  Shares shares = { 0 };

  if (query.inverted)
    shares = list_functions (tree, pick_any, NULL);
  else
    add_children (tree, SL_CALL_ROOT, &shares);
  g_array_append_val (branches,
                      ((SlBranch){ table_of (tree, shares, query.inverted, 0), SL_NONE, .expandable = TRUE }));
  g_array_set_size (depths, 1);
  for (uint32_t index = 0; index < branches->len; index++)
    {
      Rows *rows = rows_of (branches, index);
      uint32_t depth = g_array_index (depths, uint32_t, index) + 1;

      if (index % 256 == 0 && !sl_job_reserve_heap (job, 1 << 20, error))
        return NULL;
      for (uint64_t i = 0; i < rows->rows.len; i++)
        {
          Row *row = &rows->rows.items[i];

          if (query.heavy && (row->path == *query.heavy || (index == heavy_branch && i == 0)) && row->expands
              && n_heavy++ < query.most_heavy)
            {
              g_hash_table_add (query.expanded, g_memdup2 (&row->path, sizeof row->path));
              heavy_branch = branches->len;
            }
          if (!row->expands
              || (depth >= query.depth && !(query.expanded && g_hash_table_contains (query.expanded, &row->path))))
            continue;
          row->branch = branches->len;
          g_array_append_val (branches, ((SlBranch){ expand (rows, row, query.inverted, index == 0), index, i, TRUE }));
          g_array_append_val (depths, depth);
        }
      sl_array_clear (&rows->shares);
    }
  return g_steal_pointer (&branches);
}

uint64_t
sl_call_table_path (const SlTable *table, uint64_t row)
{
  return ((const Rows *) sl_table_data (table))->rows.items[sl_table_source_row (table, row)].path;
}

typedef struct
{
  uint32_t branch;
  uint64_t row;
} Place;

SlTable *
sl_call_branches_flatten (const GArray *branches)
{
  SlTable *flat = sl_table_new (rows_of (branches, 0)->tree->scope->trace, COLUMNS, G_N_ELEMENTS (COLUMNS));
  SL_ARRAY (Place) open = { 0 };
  SlCell cells[G_N_ELEMENTS (COLUMNS)];

  for (*sl_array_add (&open) = (Place){ 0 }; open.len > 0;)
    {
      const Rows *rows = rows_of (branches, sl_array_last (&open)->branch);
      uint64_t row = sl_array_last (&open)->row++;

      if (row == rows->rows.len)
        {
          open.len--;
          continue;
        }
      for (uint32_t column = 0; column < N_COLUMNS; column++)
        cells[column] = read_cell (rows, row, column, NULL);
      cells[N_COLUMNS] = SL_CELL_INTEGER (open.len - 1);
      sl_table_add_row (flat, cells, read_target (rows, row));
      if (rows->rows.items[row].branch > 0)
        *sl_array_add (&open) = (Place){ rows->rows.items[row].branch };
    }
  sl_array_clear (&open);
  return flat;
}

SlTable *
sl_call_neighbours_new (const SlCallTree *tree, const char *label, gboolean callers)
{
  sl_autofree uint8_t *found = sl_call_tree_find_label (tree, label);

  return table_of (tree, list_functions (tree, callers ? pick_caller : pick_callee, found), FALSE, 0);
}
