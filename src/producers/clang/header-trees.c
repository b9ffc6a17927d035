/* The two trees of a header: who includes it, up to the source files, and what it brings in. */
#include <glib/gi18n-lib.h>

#include "base/error.h"

#include "producers/clang/inclusions.h"
#include "producers/clang/tables.h"

enum
{
  MOST_LEVELS = 200,
};

/* Going up, the header's own inclusion counts, and `at` is how far its includers have been followed. Going down, the
 * one that has been reached counts. */
typedef struct
{
  uint32_t file, counted, at; /* `at` is SL_NONE at the source file */
} Way;

/* A node of a tree: the ways that pass the same files. */
typedef struct
{
  GArray *ways;
  const SlInclusion *longest;
  int64_t total, self;
  gboolean is_leaf;
} Node;

typedef struct
{
  const SlInclusions *inclusions;
  gboolean goes_up;
} Tree;

static void
clear_node (gpointer data)
{
  g_array_unref (((Node *) data)->ways);
}

static uint32_t
file_of (const Node *node)
{
  return g_array_index (node->ways, Way, 0).file;
}

static gboolean
has_children (const SlInclusions *inclusions, uint32_t index)
{
  return index + 1 < inclusions->all.len && inclusions->all.items[index + 1].parent == index;
}

static void
add_way (const Tree *tree, Node *node, Way way)
{
  const SlInclusion *counted = &tree->inclusions->all.items[way.counted];

  g_array_append_val (node->ways, way);
  node->longest = node->longest && node->longest->total >= counted->total ? node->longest : counted;
  node->total = sl_time_add (node->total, counted->total);
  node->self = sl_time_add (node->self, counted->self);
  node->is_leaf &= tree->goes_up ? way.at == SL_NONE : !has_children (tree->inclusions, way.at);
}

static Node
node_new (void)
{
  return (Node){ g_array_new (FALSE, FALSE, sizeof (Way)), .is_leaf = TRUE };
}

static Node
root_of (const Tree *tree, uint32_t header)
{
  Node root = node_new ();

  for (uint32_t i = 0; i < tree->inclusions->all.len; i++)
    if (tree->inclusions->all.items[i].header == header && tree->inclusions->all.items[i].passes)
      add_way (tree, &root, (Way){ header, i, i });
  return root;
}

static void
follow (const Tree *tree, Way way, GArray *next)
{
  const SlInclusion *all = tree->inclusions->all.items;

  if (tree->goes_up && way.at != SL_NONE)
    g_array_append_val (next,
                        ((Way){ sl_includer_of (tree->inclusions, &all[way.at]), way.counted, all[way.at].parent }));
  for (uint32_t i = way.at + 1;
       !tree->goes_up && i < tree->inclusions->all.len && all[i].parent != SL_NONE && all[i].parent >= way.at; i++)
    if (all[i].parent == way.at)
      g_array_append_val (next, ((Way){ all[i].header, i, i }));
}

static gint
compare_ways (gconstpointer a, gconstpointer b)
{
  return (((const Way *) a)->file > ((const Way *) b)->file) - (((const Way *) a)->file < ((const Way *) b)->file);
}

static gint
compare_nodes (gconstpointer a, gconstpointer b)
{
  return (((const Node *) a)->total < ((const Node *) b)->total)
         - (((const Node *) a)->total > ((const Node *) b)->total);
}

/* An array of Node, the heaviest first. */
static GArray *
children_of (const Tree *tree, const Node *node)
{
  g_autoptr (GArray) ways = g_array_new (FALSE, FALSE, sizeof (Way));
  GArray *children = g_array_new (FALSE, FALSE, sizeof (Node));

  g_array_set_clear_func (children, clear_node);
  for (guint i = 0; i < node->ways->len; i++)
    follow (tree, g_array_index (node->ways, Way, i), ways);
  g_array_sort (ways, compare_ways);
  for (guint i = 0; i < ways->len; i++)
    {
      Way way = g_array_index (ways, Way, i);

      if (i == 0 || way.file != g_array_index (ways, Way, i - 1).file)
        g_array_append_vals (children, (Node[]){ node_new () }, 1);
      add_way (tree, &g_array_index (children, Node, children->len - 1), way);
    }
  g_array_sort (children, compare_nodes);
  return children;
}

/* By its path, or by the end of the path with the most time. 0 if there is none. */
static uint32_t
find_header (const SlInclusions *inclusions, const char *text)
{
  g_autoptr (GString) plain = g_string_new (NULL);
  const SlInclusion *best = NULL;
  uint32_t exact;

  sl_plain_path (text, plain);
  if (sl_interner_find (inclusions->files, sl_text (plain->str), &exact))
    return exact;
  g_string_prepend_c (plain, '/');
  for (const SlInclusion *inclusion = inclusions->all.items; inclusion && inclusion <= sl_array_last (&inclusions->all);
       inclusion++)
    if ((!best || inclusion->total > best->total)
        && g_str_has_suffix (sl_interner_get (inclusions->files, inclusion->header).bytes, plain->str))
      best = inclusion;
  return best ? best->header : 0;
}

static SlTarget
target_of (const Node *node)
{
  return (SlTarget){ node->longest ? node->longest->ref : SL_NO_SPAN, SL_ALL_TIME, SL_NONE, .is_leaf = node->is_leaf };
}

/* ---- In the window, as rows beneath the header's ---- */

static void
add_branch_row (SlTable *table, const char *title, const Node *node, gboolean has_figures)
{
  const SlCell cells[] = { SL_CELL_TEXT (title),
                           has_figures ? SL_CELL_INTEGER (node->total) : SL_CELL_UNKNOWN,
                           has_figures ? SL_CELL_INTEGER (node->self) : SL_CELL_UNKNOWN,
                           has_figures ? SL_CELL_INTEGER (node->ways->len) : SL_CELL_UNKNOWN,
                           has_figures ? SL_CELL_INTEGER (node->total / MAX (node->ways->len, 1)) : SL_CELL_UNKNOWN,
                           SL_CELL_TEXT ("") };

  sl_table_add_row (table, cells, target_of (node));
}

static void
add_children_at (SlTable *table, const Tree *tree, const Node *root, const char *const *path)
{
  g_autoptr (GArray) children = children_of (tree, root);

  for (; *path; path++)
    {
      g_autoptr (GArray) above = g_steal_pointer (&children);

      for (guint i = 0; i < above->len && !children; i++)
        if (g_str_equal (sl_interner_get (tree->inclusions->files, file_of (&g_array_index (above, Node, i))).bytes,
                         *path))
          children = children_of (tree, &g_array_index (above, Node, i));
      if (!children)
        return;
    }
  for (guint i = 0; i < children->len; i++)
    add_branch_row (table,
                    sl_interner_get (tree->inclusions->files, file_of (&g_array_index (children, Node, i))).bytes,
                    &g_array_index (children, Node, i), TRUE);
}

SlTable *
sl_clang_expand_header (const SlScope *scope, gconstpointer inclusions, const char *const *path)
{
  static const SlColumn columns[] = {
    { "detail", N_ ("Header"), SL_COLUMN_TEXT }, { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "self_ns", N_ ("Self"), SL_COLUMN_TIME },  { "count", N_ ("Count"), SL_COLUMN_COUNT },
    { "mean_ns", N_ ("Mean"), SL_COLUMN_TIME },  { "chain", N_ ("Include chain"), SL_COLUMN_TEXT },
  };
  SlTable *table = sl_table_new (scope->trace, columns, G_N_ELEMENTS (columns));

  for (int32_t goes_up = TRUE; goes_up >= FALSE; goes_up--)
    {
      const char *title = goes_up ? _ ("Included By") : _ ("Brings In");
      const Tree tree = { inclusions, goes_up };
      Node root = root_of (&tree, find_header (inclusions, path[0]));

      if (!path[1] && !root.is_leaf)
        add_branch_row (table, title, &root, FALSE);
      else if (path[1] && g_str_equal (path[1], title))
        add_children_at (table, &tree, &root, path + 2);
      clear_node (&root);
    }
  return table;
}

/* ---- For the command, as a table with a row for each node ---- */

static void
add_flat_row (SlTable *table, const Tree *tree, const Node *node, uint32_t depth)
{
  SlText file = sl_interner_get (tree->inclusions->files, file_of (node));
  g_autofree char *name = g_path_get_basename (file.bytes),
                  *line = g_strdup_printf ("%*s%s", (int) (2 * depth), "", name);

  sl_table_add_row (table,
                    (SlCell[]){ SL_CELL_TEXT (line),
                                SL_CELL_INTEGER (node->ways->len),
                                SL_CELL_INTEGER (node->total),
                                SL_CELL_INTEGER (depth),
                                { file } },
                    target_of (node));
}

static void
add_descendants (SlTable *table, const Tree *tree, const Node *root, const SlJob *job)
{
  g_autoptr (GPtrArray) levels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  guint n_done[MOST_LEVELS + 1] = { 0 };

  for (g_ptr_array_add (levels, children_of (tree, root)); levels->len > 0 && !sl_job_cancelled (job);)
    {
      const GArray *nodes = levels->pdata[levels->len - 1];

      if (n_done[levels->len - 1] == nodes->len || levels->len == MOST_LEVELS)
        {
          g_ptr_array_set_size (levels, (gint) levels->len - 1);
          continue;
        }

      const Node *node = &g_array_index (nodes, Node, n_done[levels->len - 1]++);
      add_flat_row (table, tree, node, levels->len);
      n_done[levels->len] = 0;
      g_ptr_array_add (levels, children_of (tree, node));
    }
}

static SlTable *
list_tree (SlReporting *reporting, gboolean goes_up, GError **error)
{
  static const SlColumn columns[] = {
    { "tree", N_ ("File"), SL_COLUMN_TEXT },
    { "count", N_ ("Count"), SL_COLUMN_COUNT },
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "depth", N_ ("Depth"), SL_COLUMN_COUNT, .minor = TRUE },
    { "path", N_ ("Path"), SL_COLUMN_TEXT, .minor = TRUE },
  };
  const Tree tree = { sl_reporting_inclusions (reporting, error), goes_up };

  if (!tree.inclusions)
    return NULL;

  Node root = root_of (&tree, find_header (tree.inclusions, reporting->options.header));
  SlTable *table = root.longest ? sl_table_new (tree.inclusions->trace, columns, G_N_ELEMENTS (columns)) : NULL;
  if (table)
    {
      add_flat_row (table, &tree, &root, 0);
      add_descendants (table, &tree, &root, reporting->job);
    }
  else
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("No header is called “%s”"), reporting->options.header);
  clear_node (&root);
  return table;
}

SlTable *
sl_clang_includers (SlReporting *reporting, GError **error)
{
  return list_tree (reporting, TRUE, error);
}

SlTable *
sl_clang_included (SlReporting *reporting, GError **error)
{
  return list_tree (reporting, FALSE, error);
}
