#include "query/report/steps/step-graph.h"

#include "base/sort.h"
#include "model/args.h"
#include "model/steps.h"

gboolean
sl_step_fact (const SlTrace *trace, SlSpanRef step, const char *name, int64_t *value)
{
  SlValue found;

  *value = 0;
  if (!sl_args_lookup (trace, sl_trace_span (trace, step).args, (const char *const[]){ name, NULL }, &found))
    return FALSE;
  *value = found.type == SL_VALUE_NUMBER ? g_ascii_strtoll (found.raw.bytes, NULL, 10)
                                         : sl_text_equal (found.raw, SL_TEXT ("true"));
  return TRUE;
}

static void
graph_free (gpointer data)
{
  g_autofree SlStepGraph *graph = data;

  sl_array_clear (&graph->nodes);
  sl_graph_clear (&graph->waiting);
}

static gint
compare_nodes (gconstpointer one, gconstpointer other, gpointer data)
{
  const SlStepNode *a = one, *b = other;

  return (a->start > b->start) - (a->start < b->start);
}

/* `firsts` gets for each row how many nodes the rows before it have, or SL_NONE. */
static void
list_nodes (SlStepGraph *graph, uint32_t *firsts)
{
  const SlTrace *trace = graph->trace;

  for (uint32_t index = 0; index < trace->rows.len; index++)
    {
      const SlRow *row = &trace->rows.items[index];
      gboolean is_of_build = trace->tracks.items[row->track].type == SL_TRACK_SLOT;

      firsts[index] = is_of_build ? (uint32_t) graph->nodes.len : SL_NONE;
      graph->most_jobs += row->kind == SL_KIND_STEP;
      for (uint64_t i = 0; is_of_build && i < row->n_spans; i++)
        *sl_array_add (&graph->nodes) = (SlStepNode){ sl_span_ref (index, i), sl_row_start (row, i),
                                                      sl_row_end (row, i), row->kind != SL_KIND_STEP };
    }
  sl_sort_items (graph->nodes.items, graph->nodes.len, sizeof (SlStepNode), compare_nodes, NULL);
}

static SlGraph
link_nodes (const SlStepGraph *graph, const uint32_t *firsts)
{
  const SlEdges *edges = &graph->trace->edges;
  sl_autofree uint32_t *places = sl_new (uint32_t, graph->nodes.len + 1);
  SlArcs arcs = { 0 };

  for (uint32_t i = 0; i < graph->nodes.len; i++)
    places[firsts[sl_span_ref_row (graph->nodes.items[i].ref)] + sl_span_ref_index (graph->nodes.items[i].ref)] = i;
  for (uint64_t i = 0; i < edges->len; i++)
    {
      const SlEdge *edge = &edges->items[i];
      uint32_t from = firsts[sl_span_ref_row (edge->from)], to = firsts[sl_span_ref_row (edge->to)];

      if (from != SL_NONE && to != SL_NONE)
        *sl_array_add (&arcs)
            = (SlArc){ places[from + sl_span_ref_index (edge->from)], places[to + sl_span_ref_index (edge->to)] };
    }

  SlGraph waiting = sl_graph_new ((uint32_t) graph->nodes.len, &arcs, FALSE);
  sl_array_clear (&arcs);
  return waiting;
}

const SlStepGraph *
sl_reporting_steps (SlReporting *reporting)
{
  if (reporting->steps.data)
    return reporting->steps.data;

  const SlTrace *trace = reporting->scope->trace;
  sl_autofree uint32_t *firsts = sl_new (uint32_t, trace->rows.len);
  SlStepGraph *graph = g_new0 (SlStepGraph, 1);

  *graph = (SlStepGraph){ trace, .range = sl_trace_build_range (trace) };
  list_nodes (graph, firsts);
  graph->waiting = link_nodes (graph, firsts);
  reporting->steps = (SlShared){ graph, graph_free };
  return graph;
}
