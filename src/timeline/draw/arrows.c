/* Finds where the flows of a span are drawn. */
#include "timeline/draw/scene.h"

#include "model/steps.h"

enum
{
  MAX_ARROWS = 48,
  MAX_CRITICAL_ARROWS = 200,
};

static void
add_arrows (GArray *arrows, const SlLayout *layout, SlSpanRef span, SlPlace place, SlDirection direction)
{
  const SlEdges *edges = &layout->trace->edges;
  SlEdgeList list = sl_edges_at (edges, span, direction);

  for (uint64_t i = 0; i < list.n && arrows->len < MAX_ARROWS; i++)
    {
      const SlEdge *edge = &edges->items[list.indexes[i]];
      SlArrow arrow
          = { edge->from == span ? place : sl_layout_locate (layout, edge->from),
              edge->to == span ? place : sl_layout_locate (layout, edge->to), edge->from_time, edge->to_time };

      if ((direction == SL_LEAVING || edge->from != span) && !sl_edge_is (layout->trace, edge, SL_EDGE_TRACED))
        g_array_append_val (arrows, arrow);
    }
}

/* A build's entries come first. */
static SlPlace
locate_step (const SlLayout *layout, SlSpanRef step)
{
  SlPlace place = SL_NOWHERE;

  for (uint32_t entry = 0; entry < layout->outline->entries.len && place.entry == SL_NONE; entry++)
    place = sl_layout_entry (layout, entry)->coloring == 0 ? sl_layout_locate_in (layout, entry, step) : SL_NOWHERE;
  return place;
}

static void
add_critical_path (GArray *arrows, const SlLayout *layout)
{
  const SlTrace *trace = layout->trace;

  for (uint64_t i = 0; i < trace->edges.len && arrows->len < MAX_CRITICAL_ARROWS; i++)
    {
      const SlEdge *edge = &trace->edges.items[i];

      if (!sl_edge_is (trace, edge, SL_EDGE_CRITICAL))
        continue;

      SlArrow arrow
          = { locate_step (layout, edge->from), locate_step (layout, edge->to), edge->from_time, edge->to_time };
      /* Neighbours in one slot need none. */
      if (arrow.from.entry != SL_NONE && arrow.to.entry != SL_NONE && edge->to != edge->from + 1)
        g_array_append_val (arrows, arrow);
    }
}

void
sl_find_arrows (GArray *arrows, const SlLayout *layout, SlSpanRef span, SlPlace place)
{
  if (span != SL_NO_SPAN)
    {
      add_arrows (arrows, layout, span, place, SL_ARRIVING);
      add_arrows (arrows, layout, span, place, SL_LEAVING);
    }
  if (arrows->len == 0 && sl_trace_has_steps (layout->trace))
    add_critical_path (arrows, layout);
}
