/* The dominators are found by the iteration of Cooper, Harvey and Kennedy. */
#include "producers/clang/dominators.h"

#define NONE UINT32_MAX

typedef struct
{
  SlGraph before;
  uint32_t *order, n_reached; /* each node after all that the search reached from it, so node 0 is last */
  uint32_t *places;           /* in that order */
  uint32_t *dominators;       /* the nearest node that every way to it passes */
} Tree;

static void
search (Tree *tree, const SlGraph *graph)
{
  sl_autofree uint32_t *open = sl_new0 (uint32_t, graph->n_nodes), *n_seen = sl_new0 (uint32_t, graph->n_nodes);
  sl_autofree uint8_t *is_met = sl_new0 (uint8_t, graph->n_nodes);

  is_met[0] = TRUE;
  for (uint32_t n_open = 1; n_open > 0;)
    {
      uint32_t node = open[n_open - 1], arc = graph->starts[node] + n_seen[node]++;

      if (arc == graph->starts[node + 1])
        {
          tree->places[node] = tree->n_reached;
          tree->order[tree->n_reached++] = open[--n_open];
        }
      else if (!is_met[graph->neighbours[arc]])
        {
          is_met[graph->neighbours[arc]] = TRUE;
          open[n_open++] = graph->neighbours[arc];
        }
    }
}

static uint32_t
common_dominator (const Tree *tree, uint32_t a, uint32_t b)
{
  while (a != b)
    if (tree->places[a] < tree->places[b])
      a = tree->dominators[a];
    else
      b = tree->dominators[b];
  return a;
}

static gboolean
improve (const Tree *tree)
{
  gboolean has_changed = FALSE;

  for (uint32_t place = tree->n_reached - 1; place-- > 0;)
    {
      uint32_t node = tree->order[place], best = NONE;

      for (uint32_t i = tree->before.starts[node]; i < tree->before.starts[node + 1]; i++)
        if (tree->dominators[tree->before.neighbours[i]] != NONE)
          best = best == NONE ? tree->before.neighbours[i] : common_dominator (tree, best, tree->before.neighbours[i]);
      has_changed |= best != tree->dominators[node];
      tree->dominators[node] = best;
    }
  return has_changed;
}

/* An arc from what hangs on the node itself is no way to it. */
static uint32_t
find_only_way (const Tree *tree, uint32_t node)
{
  for (uint32_t i = tree->before.starts[node]; i < tree->before.starts[node + 1]; i++)
    {
      uint32_t from = tree->before.neighbours[i];

      if (from != tree->dominators[node] && tree->dominators[from] != NONE
          && common_dominator (tree, from, node) != node)
        return NONE;
    }
  return tree->dominators[node];
}

void
sl_find_dependents (uint32_t n_nodes, const SlArcs *arcs, int64_t *weights, uint32_t *only_way)
{
  g_auto (SlGraph) graph = sl_graph_new (n_nodes, arcs, FALSE), before = sl_graph_new (n_nodes, arcs, TRUE);
  sl_autofree uint32_t *order = sl_new (uint32_t, n_nodes), *places = sl_new (uint32_t, n_nodes),
                       *dominators = sl_new (uint32_t, n_nodes);
  Tree tree = { before, order, 0, places, dominators };

  for (uint32_t node = 0; node < n_nodes; node++)
    only_way[node] = dominators[node] = NONE;
  dominators[0] = 0;
  search (&tree, &graph);
  while (improve (&tree))
    continue;
  for (uint32_t place = 0; place + 1 < tree.n_reached; place++)
    {
      only_way[order[place]] = find_only_way (&tree, order[place]);
      weights[dominators[order[place]]] += weights[order[place]];
    }
}
