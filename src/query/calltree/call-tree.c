#include "query/calltree/call-tree.h"

#include "query/calltree/call-collect.h"
#include "query/compare/diff.h"
#include "query/scope/walk.h"

/* Turns what was collected for each node, in `total`, into its total and its self weight. Children come after their
 * parents, so going backwards `self` holds the sum of a node's children by the time it is reached. */
static inline void
settle (SlWeight weight, gboolean is_signed, int64_t *total, int64_t *self, uint32_t node, uint32_t parent)
{
  int64_t of_children = self[node];

  if (weight == SL_WEIGHT_COUNT)
    *total += of_children;
  *total = is_signed ? *total : MAX (*total, of_children);
  self[node] = *total - of_children;
  if (node != SL_CALL_ROOT)
    self[parent] = sl_time_add (self[parent], *total);
}

static void
link_and_weigh (SlCallTree *tree, SlWeight weight, SlWeight base_weight, gboolean is_signed)
{
  tree->self = sl_new0 (int64_t, tree->n_nodes);
  tree->base_self = tree->base_total ? sl_new0 (int64_t, tree->n_nodes) : NULL;
  tree->first_child = sl_new0 (uint32_t, tree->n_nodes);
  tree->next_sibling = sl_new0 (uint32_t, tree->n_nodes);
  for (uint32_t node = tree->n_nodes; node-- > 0;)
    {
      uint32_t parent = tree->nodes[node].parent;

      if (node == SL_CALL_ROOT && is_signed)
        tree->nodes[node].total = tree->self[node];
      settle (weight, is_signed, &tree->nodes[node].total, tree->self, node, parent);
      tree->whole = sl_time_add (tree->whole, ABS (tree->self[node]));
      if (tree->base_total)
        settle (base_weight, is_signed, &tree->base_total[node], tree->base_self, node, parent);
      if (node != SL_CALL_ROOT)
        {
          tree->next_sibling[node] = tree->first_child[parent];
          tree->first_child[parent] = node;
        }
    }
}

static gboolean
collect_nodes (SlCallTree *tree, const SlScope *base, SlJob *job, GError **error)
{
  const char *const *keys = (const char *const *) tree->keys;
  g_autoptr (SlCallBuilder) builder = sl_call_collect (tree->scope, keys, tree->weight, base != NULL, job, error);

  if (!builder)
    return FALSE;
  if (base)
    {
      SlCallBuilder *of_base = sl_call_collect (base, keys, tree->weight, TRUE, job, error);
      if (!of_base)
        return FALSE;
      tree->base_total = sl_call_builder_merge_base (builder, of_base);
      if (!sl_call_builder_finish (builder, error))
        return FALSE;
    }
  sl_call_builder_hand_over (builder, tree);
  return TRUE;
}

static SlCallTree *
build (const SlScope *scope, const SlScope *base, const char *const *keys, SlWeight weight, gboolean is_signed,
       SlJob *job, GError **error)
{
  if (base && !sl_diff_check_units (base->trace, scope->trace, error))
    return NULL;

  g_autoptr (SlCallTree) tree = g_atomic_rc_box_new0 (SlCallTree);
  tree->scope = sl_scope_ref (scope);
  tree->keys = base ? sl_diff_keys (base->trace, scope->trace, keys) : g_strdupv ((GStrv) keys);
  tree->weight = weight;
  tree->kind = sl_scope_main_kind (scope);
  if (!collect_nodes (tree, base, job, error)
      || !sl_job_reserve (job, (uint64_t) tree->n_nodes * 2 * (sizeof (int64_t) + sizeof (uint32_t)), error))
    return NULL;
  link_and_weigh (tree, sl_collected_weight (scope, weight), base ? sl_collected_weight (base, weight) : weight,
                  is_signed);
  return g_steal_pointer (&tree);
}

SlCallTree *
sl_call_tree_new (const SlScope *scope, const SlScope *base, const char *const *keys, SlWeight weight, SlJob *job,
                  GError **error)
{
  return build (scope, base, keys, weight, FALSE, job, error);
}

SlCallTree *
sl_call_tree_new_signed (const SlScope *scope, const char *const *keys, const char *kind, SlJob *job, GError **error)
{
  g_autoptr (SlScope) of_kind = sl_scope_of_kind (scope, kind);

  return build (of_kind, NULL, keys, SL_WEIGHT_TIME, sl_scope_main_kind (of_kind) == SL_KIND_SAMPLE, job, error);
}

static void
scale_base (SlCallTree *tree, SlDiffTotals wholes)
{
  tree->is_scaled = TRUE;
  for (uint32_t node = 0; node < tree->n_nodes; node++)
    {
      tree->base_total[node] = sl_scale_to_after (tree->base_total[node], wholes);
      tree->base_self[node] = sl_scale_to_after (tree->base_self[node], wholes);
    }
}

static void
reverse (SlCallTree *tree)
{
  int64_t *self = tree->self;

  tree->is_reversed = TRUE;
  tree->self = tree->base_self;
  tree->base_self = self;
  for (uint32_t node = 0; node < tree->n_nodes; node++)
    {
      int64_t total = tree->nodes[node].total;

      tree->nodes[node].total = tree->base_total[node];
      tree->base_total[node] = total;
    }
}

SlCallTree *
sl_call_tree_new_for_view (const SlScope *scope, const SlScope *base, const char *const *keys, const SlView *view,
                           SlJob *job, GError **error)
{
  g_autoptr (SlScope) after = sl_scope_of_kind (scope, view->kind),
                      before = base ? sl_scope_of_kind (base, view->kind) : NULL;
  SlCallTree *tree = sl_call_tree_new (after, before, keys, view->weight, job, error);

  if (tree && base && view->shares)
    scale_base (tree, view->weight == SL_WEIGHT_TIME
                          ? (SlDiffTotals){ sl_whole_time (base), sl_whole_time (scope) }
                          : (SlDiffTotals){ tree->base_total[SL_CALL_ROOT], tree->nodes[SL_CALL_ROOT].total });
  if (tree && base && view->widths_before)
    reverse (tree);
  return tree;
}

SlCallTree *
sl_call_tree_ref (const SlCallTree *tree)
{
  return g_atomic_rc_box_acquire ((SlCallTree *) tree);
}

static void
clear_tree (gpointer data)
{
  SlCallTree *tree = data;

  sl_scope_unref (tree->scope);
  g_strfreev (tree->keys);
  sl_interner_free (tree->labels);
  sl_free (tree->nodes);
  sl_free (tree->self);
  sl_free (tree->base_total);
  sl_free (tree->base_self);
  sl_free (tree->first_child);
  sl_free (tree->next_sibling);
}

void
sl_call_tree_unref (SlCallTree *tree)
{
  if (tree)
    g_atomic_rc_box_release_full (tree, clear_tree);
}
