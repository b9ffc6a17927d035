#include "model/steps.h"

uint32_t
sl_trace_build_process (const SlTrace *trace)
{
  for (uint32_t i = 0; i < trace->tracks.len && sl_trace_has_steps (trace); i++)
    if (trace->tracks.items[i].type == SL_TRACK_SLOT)
      return trace->tracks.items[i].process;
  return SL_NONE;
}

SlRange
sl_trace_build_range (const SlTrace *trace)
{
  SlRange range = { INT64_MAX, 0 };

  for (uint32_t i = 0; i < trace->tracks.len; i++)
    if (trace->tracks.items[i].type == SL_TRACK_SLOT && trace->tracks.items[i].n_rows > 0)
      range = (SlRange){ MIN (range.from, trace->tracks.items[i].start), MAX (range.to, trace->tracks.items[i].end) };
  return range;
}

uint32_t
sl_trace_busiest_thread (const SlTrace *trace, uint32_t first, uint32_t end)
{
  uint32_t busiest = SL_NONE;

  for (uint32_t i = first; i < end; i++)
    if (trace->tracks.items[i].type == SL_TRACK_THREAD
        && trace->tracks.items[i].n_spans > sl_trace_track (trace, busiest)->n_spans)
      busiest = i;
  return busiest;
}

SlSpanRef
sl_trace_step_of (const SlTrace *trace, uint32_t process)
{
  uint32_t thread = sl_trace_busiest_thread (trace, process, trace->tracks.items[process].after);

  if (thread == SL_NONE)
    return SL_NO_SPAN;

  SlEdgeList list = sl_edges_at (&trace->edges, sl_span_ref (trace->tracks.items[thread].first_row, 0), SL_ARRIVING);
  for (uint64_t i = 0; i < list.n; i++)
    {
      const SlEdge *edge = &trace->edges.items[list.indexes[i]];

      if (sl_trace_row (trace, edge->from)->kind == SL_KIND_STEP)
        return edge->from;
    }
  return SL_NO_SPAN;
}

gboolean
sl_edge_is (const SlTrace *trace, const SlEdge *edge, const char *name)
{
  return g_str_equal (trace->names.items[edge->name].name, name);
}
