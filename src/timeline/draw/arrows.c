/* Finds where the flows of a span are drawn. */
#include "timeline/draw/scene.h"

enum
{
  MAX_ARROWS = 48,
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

      if (direction == SL_LEAVING || edge->from != span)
        g_array_append_val (arrows, arrow);
    }
}

void
sl_find_arrows (GArray *arrows, const SlLayout *layout, SlSpanRef span, SlPlace place)
{
  add_arrows (arrows, layout, span, place, SL_ARRIVING);
  add_arrows (arrows, layout, span, place, SL_LEAVING);
}
