#include "model/edges.h"

#include "base/sort.h"

static uint64_t
source_of (uint32_t edge, gconstpointer items)
{
  return ((const SlEdge *) items)[edge].from;
}

static uint64_t
target_of (uint32_t edge, gconstpointer items)
{
  return ((const SlEdge *) items)[edge].to;
}

static const SlSortKey NEAR_END[] = { [SL_LEAVING] = source_of, [SL_ARRIVING] = target_of };

gboolean
sl_edges_index (SlEdges *edges, SlJob *job, GError **error)
{
  for (SlDirection direction = SL_LEAVING; direction <= SL_ARRIVING && edges->len > 0; direction++)
    if (!(edges->by_end[direction] = sl_order_new (edges->len, job, error))
        || !sl_sort (edges->by_end[direction], edges->len, NEAR_END[direction], edges->items, job, error))
      return FALSE;
  return TRUE;
}

void
sl_edges_clear (SlEdges *edges)
{
  g_clear_pointer (&edges->by_end[SL_LEAVING], sl_free);
  g_clear_pointer (&edges->by_end[SL_ARRIVING], sl_free);
  sl_array_clear (edges);
}

static uint64_t
count_before (const SlEdges *edges, SlSpanRef span, SlDirection direction)
{
  uint64_t low = 0, high = edges->len;

  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (NEAR_END[direction](edges->by_end[direction][middle], edges->items) < span)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

SlEdgeList
sl_edges_at (const SlEdges *edges, SlSpanRef span, SlDirection direction)
{
  if (edges->len == 0 || span == SL_NO_SPAN)
    return (SlEdgeList){ NULL, 0 };

  uint64_t first = count_before (edges, span, direction);
  return (SlEdgeList){ edges->by_end[direction] + first, count_before (edges, span + 1, direction) - first };
}
