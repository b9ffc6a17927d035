/* Draws a counter as a step chart with its scale. */
#include <math.h>

#include "model/format.h"
#include "timeline/draw/drawing.h"

enum
{
  SCALE_HEIGHT = 14,
  SCALE_WIDTH = 200,
};

/* The scale has 0 on it, unless the values stay so far from 0 that they would look flat. */
static SlBounds
scale_of (SlBounds values)
{
  if (values.min > 0 && (values.min < values.max * 0.8 || values.min == values.max))
    values.min = 0;
  if (values.max < 0)
    values.max = 0;
  return values;
}

/* Halving first keeps the difference of two huge values finite. */
static float
depth_of (SlBounds scale, double value, float height)
{
  double range = scale.max / 2 - scale.min / 2;

  return range > 0 ? roundf ((float) ((scale.max / 2 - value / 2) / range) * (height - 1)) : height - 1;
}

/* A column covers the value that holds at its left edge and every sample within it. */
static void
fill_columns (const SlDrawing *drawing, const SlSeries *series, SlBounds scale, SlChartColumn *columns, SlRect rect)
{
  const SlScene *scene = drawing->scene;
  double half_unit = rect.width / scene->viewport.length / 2;
  uint64_t first
      = sl_counter_count_until (series->counter, scene->viewport.origin - (scene->viewport.fraction == 0), 0);
  uint32_t n_columns = (uint32_t) ceilf (rect.width);

  for (uint32_t i = 0; i < n_columns; i++)
    {
      int64_t time = sl_scene_time (scene, rect.x + (float) i + 1.25 - half_unit); /* rounded down */
      uint64_t end = sl_counter_count_until (series->counter, time, first);

      if (end == 0 || (sl_scene_is_partial (scene) && time >= scene->layout->trace->duration))
        columns[i] = (SlChartColumn){ 1, 0 };
      else if (end == first && i > 0 && columns[i - 1].top == columns[i - 1].bottom)
        columns[i] = columns[i - 1];
      else
        {
          SlBounds bounds = sl_series_bounds (series, first - (first > 0), end);
          columns[i]
              = (SlChartColumn){ depth_of (scale, bounds.max, rect.height), depth_of (scale, bounds.min, rect.height) };
        }
      first = end;
    }
}

static void
draw_scale_end (SlDrawing *drawing, const SlSeries *series, double value, float top)
{
  const SlTextStyle style = { SL_FONT_SMALL, SL_ALIGN_START, drawing->theme->faint_text, TRUE, drawing->theme->plot };
  g_autofree char *number = sl_format_number (value);
  g_autofree char *text = g_strconcat (number, series->rate_per > 1 ? "/s" : "", NULL);

  sl_draw_text (drawing->list, (SlRect){ drawing->left + 4, top, SCALE_WIDTH, SCALE_HEIGHT }, &style, sl_text (text),
                SL_TEXT (""));
}

void
sl_drawing_counter (SlDrawing *drawing, const SlSlot *slot, float top)
{
  const SlZoomIndex *zoom_index = drawing->scene->layout->zoom_index;
  const SlEntry *entry = sl_layout_entry (drawing->scene->layout, slot->entry);
  const SlSeries *series = &(slot->rate ? zoom_index->rates : zoom_index->values)[entry->counter];
  SlRect rect = { drawing->left, top + SL_TRACK_PADDING, drawing->right - drawing->left,
                  (float) slot->height - SL_TRACK_PADDING - 1 };
  SlColor fill = sl_palette_fill (sl_label_shade (sl_text (entry->folded)), drawing->theme->dark);
  SlBounds scale = scale_of (series->bounds);
  SlChartColumn *columns
      = sl_draw_chart (drawing->list, rect, sl_color_mix (fill, drawing->theme->text, 0.25), drawing->theme->plot);

  fill_columns (drawing, series, scale, columns, rect);
  if (slot->collapsed)
    return;
  draw_scale_end (drawing, series, scale.max, rect.y - 1);
  if (scale.min != 0)
    draw_scale_end (drawing, series, scale.min, rect.y + rect.height - SCALE_HEIGHT);
}
