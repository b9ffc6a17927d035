#include "flame/flame-graph.h"

#include "flame/flame-grower.h"
#include "query/calltree/call-search.h"
#include "query/scope/walk.h"

/* The labels on the way to the zoomed frame, as ids of `tree`. One that the tree lacks is SL_NONE. */
static GArray *
zoom_labels (const SlCallTree *tree, const SlFlameZoom *zoom)
{
  GArray *labels = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  if (!zoom->graph)
    return labels;

  const SlFlameFrame *frames = zoom->graph->frames.items;
  g_array_set_size (labels, (guint) ABS (frames[zoom->frame].level));
  for (const SlFlameFrame *frame = &frames[zoom->frame]; frame->level != 0; frame = &frames[frame->parent])
    {
      uint32_t *label = &g_array_index (labels, uint32_t, ABS (frame->level) - 1);
      if (!sl_interner_find (tree->labels, sl_interner_get (zoom->graph->tree->labels, frame->label), label))
        *label = SL_NONE;
    }
  return labels;
}

static GArray *
nodes_of_root (const SlCallTree *tree, const SlFlameQuery *query)
{
  GArray *nodes = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  sl_autofree uint8_t *found = query->focus ? sl_call_tree_find_label (tree, query->focus) : NULL;
  uint32_t node = SL_CALL_ROOT;

  if (!query->focus && !query->inverted)
    return g_array_append_val (nodes, node);
  for (node = 1; node < tree->n_nodes; node++)
    if (!found || sl_found_is_outermost (found[node]))
      g_array_append_val (nodes, node);
  return nodes;
}

static void
weigh_whole (SlFlameFrame *root, const SlCallTree *tree)
{
  root->total = tree->nodes[SL_CALL_ROOT].total;
  root->base = tree->base_total ? tree->base_total[SL_CALL_ROOT] : 0;
  for (uint32_t node = 1; node < tree->n_nodes; node++)
    root->count += tree->nodes[node].count;
}

static void
weigh_focus (SlFlameFrame *root, const SlCallTree *tree, const SlFlameSide *side)
{
  SlCallNode longest = { .span = SL_NO_SPAN };

  root->self = 0;
  for (uint64_t i = 0; i < side->n_nodes; i++)
    {
      uint32_t index = side->nodes[i];
      const SlCallNode *node = &tree->nodes[index];

      root->label = node->label;
      root->total = sl_time_add (root->total, node->total);
      root->self = sl_time_add (root->self, tree->self[index]);
      root->base = sl_time_add (root->base, tree->base_total ? tree->base_total[index] : 0);
      root->count += node->count;
      root->matches = side->found && side->found[index] & SL_FOUND_HERE;
      longest = sl_call_node_is_longer (node, &longest) ? *node : longest;
    }
  root->span = longest.span;
}

static gboolean
grow_sides (SlFlameGraph *graph, const SlFlameQuery *query, SlFlameSide side, SlJob *job, GError **error)
{
  g_autoptr (GArray) zoom = zoom_labels (graph->tree, &query->zoom);

  side.growth = graph->inverted ? SL_GROW_INVERTED : SL_GROW_CALLEES;
  side.zoom = graph->zoom.callers ? NULL : zoom;
  if (!sl_flame_grow (graph, query, &side, job, error))
    return FALSE;
  side.growth = SL_GROW_CALLERS;
  side.zoom = graph->zoom.callers ? zoom : NULL;
  return !graph->focused || sl_flame_grow (graph, query, &side, job, error);
}

static void
index_rows (SlFlameGraph *graph)
{
  int32_t top = 0, bottom = 0;

  for (uint64_t i = 0; i < graph->frames.len; i++)
    {
      top = MIN (top, graph->frames.items[i].level);
      bottom = MAX (bottom, graph->frames.items[i].level);
    }
  graph->root_row = (uint32_t) -top;
  for (int32_t level = top; level <= bottom; level++)
    *sl_array_add (&graph->rows) = (SlFlameRow){ 0 };
  for (uint32_t i = 0; i < graph->frames.len; i++)
    {
      SlFlameRow *row = &graph->rows.items[graph->frames.items[i].level - top];
      *row = (SlFlameRow){ row->end == 0 ? i : row->first, i + 1 };
    }
}

/* Names have the colours that they have in the timeline. */
static SlShades *
make_shades (const SlCallTree *tree, const GPtrArray *colors)
{
  SlShades *shades = sl_shades_new (tree->scope->trace, colors);
  const char *key = tree->keys[0] && !tree->keys[1] ? tree->keys[0] : "";

  if (g_str_equal (key, "name") || g_str_equal (key, "full_name"))
    {
      sl_shades_rank_spans (shades, NULL);
      return shades;
    }

  sl_autofree int64_t *sums = sl_new0 (int64_t, sl_interner_count (tree->labels));
  for (uint32_t node = 1; node < tree->n_nodes; node++)
    sums[tree->nodes[node].label] = sl_time_add (sums[tree->nodes[node].label], tree->nodes[node].total);
  sl_shades_rank_texts (shades, tree->labels, sums);
  return shades;
}

SlFlameGraph *
sl_flame_graph_new (const SlCallTree *tree, const SlFlameQuery *query, SlJob *job, GError **error)
{
  g_autoptr (SlFlameGraph) graph = g_atomic_rc_box_new0 (SlFlameGraph);
  sl_autofree uint8_t *found = NULL;

  graph->tree = sl_call_tree_ref (tree);
  graph->shades = make_shades (tree, query->colors);
  graph->focused = query->focus != NULL;
  graph->inverted = query->inverted && !graph->focused;
  graph->searched = query->search && *query->search;
  graph->zoom = (SlFlameZoom){ graph, 0, SL_NONE, graph->focused && query->zoom.callers };
  if (!sl_job_reserve (job, (uint64_t) tree->n_nodes * 2 * sizeof (uint32_t), error)
      || (graph->searched && !(found = sl_call_tree_search (tree, query->search, &graph->matched, job, error))))
    return NULL;

  g_autoptr (GArray) nodes = nodes_of_root (tree, query);
  SlFlameSide side = { .nodes = (const uint32_t *) nodes->data, .n_nodes = nodes->len, .found = found };
  SlFlameFrame *root = sl_array_add (&graph->frames);
  *root = (SlFlameFrame){ .width = 1, .self = -1, .span = SL_NO_SPAN, .parent = SL_NONE, .label = SL_NONE };
  if (graph->focused)
    weigh_focus (root, tree, &side);
  else
    weigh_whole (root, tree);

  if (root->total > 0 && !grow_sides (graph, query, side, job, error))
    return NULL;
  index_rows (graph);
  return g_steal_pointer (&graph);
}

SlFlameGraph *
sl_flame_graph_ref (const SlFlameGraph *graph)
{
  return g_atomic_rc_box_acquire ((SlFlameGraph *) graph);
}

static void
clear_graph (gpointer data)
{
  SlFlameGraph *graph = data;

  sl_shades_free (graph->shades);
  sl_call_tree_unref (graph->tree);
  sl_free (graph->frames.items);
  sl_free (graph->rows.items);
}

void
sl_flame_graph_unref (SlFlameGraph *graph)
{
  if (graph)
    g_atomic_rc_box_release_full (graph, clear_graph);
}
