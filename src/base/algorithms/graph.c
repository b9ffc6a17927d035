#include "base/algorithms/graph.h"

SlGraph
sl_graph_new (uint32_t n_nodes, const SlArcs *arcs, gboolean backwards)
{
  SlGraph graph = { n_nodes, sl_new0 (uint32_t, n_nodes + 1), sl_new (uint32_t, arcs->len + 1) };

  for (uint64_t i = 0; i < arcs->len; i++)
    graph.starts[backwards ? arcs->items[i].to : arcs->items[i].from]++;
  for (uint32_t node = 0; node < n_nodes; node++)
    graph.starts[node + 1] += graph.starts[node];
  for (uint64_t i = arcs->len; i-- > 0;)
    {
      SlArc arc = arcs->items[i];
      graph.neighbours[--graph.starts[backwards ? arc.to : arc.from]] = backwards ? arc.from : arc.to;
    }
  return graph;
}

void
sl_graph_clear (SlGraph *graph)
{
  g_clear_pointer (&graph->starts, sl_free);
  g_clear_pointer (&graph->neighbours, sl_free);
}

uint32_t *
sl_graph_count_arrivals (const SlGraph *graph)
{
  uint32_t *counts = sl_new0 (uint32_t, graph->n_nodes + 1);

  for (uint32_t i = 0; i < graph->starts[graph->n_nodes]; i++)
    counts[graph->neighbours[i]]++;
  return counts;
}

uint32_t
sl_graph_sort (const SlGraph *graph, uint32_t *order)
{
  sl_autofree uint32_t *n_before = sl_graph_count_arrivals (graph);
  uint32_t n_sorted = 0;

  for (uint32_t node = 0; node < graph->n_nodes; node++)
    if (n_before[node] == 0)
      order[n_sorted++] = node;
  for (uint32_t next = 0; next < n_sorted; next++)
    for (uint32_t i = graph->starts[order[next]]; i < graph->starts[order[next] + 1]; i++)
      if (--n_before[graph->neighbours[i]] == 0)
        order[n_sorted++] = graph->neighbours[i];
  return n_sorted;
}
