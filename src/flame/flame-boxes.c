#include "flame/flame-boxes.h"

static void
end_merged (GArray *boxes, SlFlameBox *merged, double min_width)
{
  if (merged->frame.n_merged > 0 && merged->frame.width >= min_width / 2)
    g_array_append_val (boxes, *merged);
  merged->frame.n_merged = 0;
}

/* Siblings go heaviest first, so the narrow ones are together at the end. */
GArray *
sl_flame_boxes_new (const SlFlameGraph *graph, uint32_t row, double min_width)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (SlFlameBox));
  SlFlameBox merged = { .index = SL_NONE };

  for (uint32_t index = graph->rows.items[row].first; index < graph->rows.items[row].end; index++)
    {
      SlFlameBox box = { graph->frames.items[index], index };

      if (box.frame.parent != SL_NONE && graph->frames.items[box.frame.parent].width < min_width)
        continue;
      if (box.frame.parent != merged.frame.parent)
        end_merged (boxes, &merged, min_width);
      if (box.frame.width < min_width || box.frame.n_merged > 0)
        sl_flame_frame_merge (&merged.frame, &box.frame);
      else
        g_array_append_val (boxes, box);
    }
  end_merged (boxes, &merged, min_width);
  return boxes;
}

static gboolean
row_is_empty (const SlFlameGraph *graph, uint32_t row, double min_width)
{
  g_autoptr (GArray) boxes = sl_flame_boxes_new (graph, row, min_width);

  return boxes->len == 0;
}

SlFlameRow
sl_flame_boxes_rows (const SlFlameGraph *graph, double min_width)
{
  SlFlameRow rows = { 0, (uint32_t) graph->rows.len };

  while (rows.first < graph->root_row && row_is_empty (graph, rows.first, min_width))
    rows.first++;
  while (rows.end - 1 > graph->root_row && row_is_empty (graph, rows.end - 1, min_width))
    rows.end--;
  return rows;
}

uint32_t
sl_flame_boxes_nearest (const GArray *boxes, double x)
{
  uint32_t nearest = 0;

  for (uint32_t next = 1; next < boxes->len; next++)
    {
      const SlFlameFrame *left = &g_array_index (boxes, SlFlameBox, next - 1).frame;
      if (x >= (left->x + left->width + g_array_index (boxes, SlFlameBox, next).frame.x) / 2)
        nearest = next;
    }
  return nearest;
}

SlFlameZoom
sl_flame_box_zoom (const SlFlameGraph *graph, const SlFlameBox *box)
{
  gboolean callers = box->frame.level < 0;

  if (box->index == SL_NONE)
    return (SlFlameZoom){ graph, box->frame.parent, box->frame.rank, callers };
  return (SlFlameZoom){ graph, box->index, SL_NONE, callers };
}
