/* Draws one display row: boxes with their labels, or the markers of instants. */
#include "model/format.h"
#include "timeline/draw/drawing.h"

enum
{
  LABEL_PADDING = 4,
  LEAST_LABEL_WIDTH = 26,
  MARKER_SPACING = 4,
  MARKER_REACH = 8,
  LEAST_MARKER_LABEL_WIDTH = 60,
};

#define LETTER_WIDTH 6.5f /* on average */
#define DIMMING 0.77
#define WIDEST_CELL 2.0

static SlColor
fill_of (const SlDrawing *drawing, SlTint tint)
{
  SlColor fill = sl_palette_fill (sl_tint_shade (tint), drawing->theme->dark);

  return tint & SL_TINT_MATCH ? fill : sl_color_mix (fill, drawing->theme->plot, DIMMING);
}

/* A pixel or two of a calm colour is easily missed. */
static SlColor
strong_fill_of (const SlDrawing *drawing, SlTint tint)
{
  return sl_color_mix (fill_of (drawing, tint), drawing->theme->text, tint & SL_TINT_MATCH ? 0.28 : 0.05);
}

static int64_t
cell_time (const SlSketch *sketch, uint64_t cell)
{
  return (sketch->first_bucket + (int64_t) cell) << sketch->shift;
}

static SlBox
box_of (const SlDrawing *drawing, SlSpan span, SlTint tint)
{
  float left = sl_scene_x (drawing->scene, span.start), right = sl_scene_x (drawing->scene, span.end);

  return (SlBox){ MAX (left, drawing->left - 4), MIN (right, drawing->right + 4), fill_of (drawing, tint),
                  span.unfinished ? SL_BOX_UNFINISHED : SL_BOX_SPAN };
}

/* Matches stay whole, so that they are found. */
static uint32_t
idle_steps (const SlDrawing *drawing, const SlColoring *coloring, uint64_t cell)
{
  int32_t busy = (int32_t) (drawing->sketch.busy.items[cell + SL_SKETCH_MARGIN] * SL_BOX_STEPS + 0.5f);

  return coloring->matches && drawing->sketch.cells.items[cell] & SL_TINT_MATCH
             ? 0
             : (uint32_t) (SL_BOX_STEPS - CLAMP (busy, 1, SL_BOX_STEPS));
}

/* Neighbours that look alike become one box. */
static void
draw_cells (SlDrawing *drawing, const SlColoring *coloring, gboolean shows_busy)
{
  const SlTint *cells = drawing->sketch.cells.items, look = SL_TINT_MATCH | UINT8_MAX;
  const uint64_t n_cells = drawing->sketch.cells.len;
  const double width = drawing->bucket_width, origin = sl_scene_x (drawing->scene, cell_time (&drawing->sketch, 0));

  for (uint64_t first = 0, end = 1; first < n_cells; first = end++)
    {
      SlTint tint = cells[first];
      if (tint == 0)
        continue;

      uint32_t idle = shows_busy ? idle_steps (drawing, coloring, first) : 0;
      gboolean is_strong = coloring->matches ? (tint & SL_TINT_MATCH) != 0 : idle > SL_BOX_STEPS / 2;
      while (end < n_cells && cells[end] != 0 && ((cells[end] ^ tint) & look) == 0 && width <= WIDEST_CELL
             && (!shows_busy || idle_steps (drawing, coloring, end) == idle))
        end++;
      sl_draw_box (drawing->list,
                   (SlBox){ (float) (origin + (double) first * width),
                            (float) (origin + (double) (end - 1) * width + MIN (width, WIDEST_CELL)),
                            is_strong ? strong_fill_of (drawing, tint) : fill_of (drawing, tint), SL_BOX_PLAIN, idle });
    }
}

/* A path that does not fit shows its last part. */
static SlText
fit_path (SlText text, float room)
{
  if ((float) text.length * LETTER_WIDTH <= room || text.length > PATH_MAX || !sl_text_is_path (text))
    return text;

  const char *slash = memrchr (text.bytes, '/', text.length - 1);
  return (SlText){ slash + 1, text.length - (size_t) (slash + 1 - text.bytes) };
}

static void
draw_label (SlDrawing *drawing, const SlColoring *coloring, SlSpanRef ref, SlRect rect, SlColor ink)
{
  gboolean dimmed = coloring->matches && !sl_scope_matches (coloring->matches, ref);
  SlTextStyle style = { .color = dimmed ? sl_color_mix (ink, drawing->theme->plot, 0.55) : ink };
  SlText label, detail;

  sl_coloring_label (coloring, drawing->scene->layout->trace, ref, drawing->scratch, &label, &detail);
  sl_draw_text (drawing->list, rect, &style, fit_path (label, rect.width),
                fit_path (detail, rect.width - (float) (label.length + 1) * LETTER_WIDTH));
}

/* A label starts at the left of the part of its box that is in view. */
static void
draw_labels (SlDrawing *drawing, const SlDisplayRow *display_row, const SlColoring *coloring, float top, float height)
{
  for (uint64_t i = 0; i < drawing->sketch.wide.len; i++)
    {
      uint64_t index = drawing->sketch.wide.items[i];
      SlSpan span = sl_display_row_span (display_row, index);
      float left = sl_scene_x (drawing->scene, span.start), right = sl_scene_x (drawing->scene, span.end);

      left = MAX (left, drawing->left);
      right = MIN (right, drawing->right);
      if (right - left >= LEAST_LABEL_WIDTH)
        draw_label (drawing, coloring, sl_display_row_ref (display_row, index),
                    (SlRect){ left + LABEL_PADDING, top, right - left - LABEL_PADDING - 2, height },
                    sl_palette_ink (drawing->theme->dark));
    }
}

static void
draw_boxes (SlDrawing *drawing, const SlDisplayRow *display_row, const SlColoring *coloring, float top, float height)
{
  sl_drawing_grid (drawing, top, height);
  for (uint64_t i = 0; i < drawing->sketch.wide.len; i++)
    {
      uint64_t index = drawing->sketch.wide.items[i];
      SlSpan span = sl_display_row_span (display_row, index);
      sl_draw_box (drawing->list,
                   box_of (drawing, span, sl_coloring_tint (coloring, sl_display_row_ref (display_row, index), span)));
    }
  draw_cells (drawing, coloring, height >= SL_DISPLAY_ROW_HEIGHT - 1 && drawing->shift > 0);
}

/* The next cell from `*from` on that gets a marker: the greatest of a few that are aligned to the clock. */
static uint64_t
next_marker (const SlDrawing *drawing, uint64_t *from)
{
  const SlSketch *sketch = &drawing->sketch;
  uint64_t together = drawing->bucket_width >= MARKER_SPACING ? 1 : drawing->bucket_width >= 2 ? 2 : 4;

  while (*from < sketch->cells.len && sketch->cells.items[*from] == 0)
    ++*from;
  if (*from == sketch->cells.len)
    return SL_NO_INDEX;

  uint64_t best = (*from)++;
  for (; *from < sketch->cells.len && ((uint64_t) sketch->first_bucket + *from) % together != 0; ++*from)
    if (sketch->cells.items[*from] > sketch->cells.items[best])
      best = *from;
  return best;
}

static void
label_marker (SlDrawing *drawing, const SlDisplayRow *display_row, const SlColoring *coloring, uint64_t cell,
              SlRect room)
{
  int64_t time = cell_time (&drawing->sketch, cell);
  uint64_t index = sl_display_row_best (display_row, coloring, time, time + ((INT64_C (1) << drawing->shift) - 1));

  if (index != SL_NO_INDEX)
    draw_label (drawing, coloring, sl_display_row_ref (display_row, index), room, drawing->theme->faint_text);
}

static void
draw_markers (SlDrawing *drawing, const SlDisplayRow *display_row, const SlColoring *coloring, float top, float height)
{
  uint64_t from = 0;

  for (uint64_t cell = next_marker (drawing, &from), next; cell != SL_NO_INDEX; cell = next)
    {
      float x = sl_scene_x (drawing->scene, cell_time (&drawing->sketch, cell)) + (drawing->shift > 0 ? 0.5f : 0);

      next = next_marker (drawing, &from);
      sl_draw_icon (drawing->list, SL_ICON_INSTANT, x, top + height / 2,
                    strong_fill_of (drawing, drawing->sketch.cells.items[cell]));

      float next_x
          = next == SL_NO_INDEX ? drawing->right : sl_scene_x (drawing->scene, cell_time (&drawing->sketch, next));
      if (next_x - x >= LEAST_MARKER_LABEL_WIDTH)
        label_marker (drawing, display_row, coloring, cell,
                      (SlRect){ x + MARKER_REACH, top, next_x - x - 2 * MARKER_REACH, height });
    }
}

void
sl_drawing_display_row (SlDrawing *drawing, const SlDisplayRow *display_row, const SlColoring *coloring, float top,
                        float height)
{
  gboolean full = height >= SL_DISPLAY_ROW_HEIGHT - 1;

  sl_display_row_sketch (display_row, coloring, sl_viewport_range (&drawing->scene->viewport), drawing->shift,
                         &drawing->sketch);
  if (display_row->instants && full)
    draw_markers (drawing, display_row, coloring, top, height);
  else
    draw_boxes (drawing, display_row, coloring, top, height);
  if (full)
    draw_labels (drawing, display_row, coloring, top, height);
}
