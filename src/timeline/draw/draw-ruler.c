/* Draws the top of a scene: the overview strip and the ruler. */
#include <math.h>

#include "model/format.h"
#include "timeline/draw/drawing.h"

enum
{
  OVERVIEW_PADDING = 4,
  MATCH_HEIGHT = 6,
  LEAST_FRAME_WIDTH = 6,
  PILL_ROOM = 240,
  NOTE_CHARS = 32,
  FLAG_WIDTH = 10,
  PILL_REACH = 26,
  FIGURE_WIDTH = 6,
};

/* The greatest of the bins under one of `n_columns` columns. */
static float
column_level (const SlOverview *overview, uint32_t column, uint32_t n_columns)
{
  uint32_t first = column * SL_OVERVIEW_BINS / n_columns, end = (column + 1) * SL_OVERVIEW_BINS / n_columns;
  float level = overview->bins[first];

  for (uint32_t bin = first + 1; bin < end; bin++)
    level = MAX (level, overview->bins[bin]);
  return level;
}

static void
draw_activity (SlDrawing *drawing, const SlOverview *overview, SlRect rect)
{
  SlColor color = sl_color_mix (drawing->theme->header, drawing->theme->faint_text, 0.42);
  SlChartColumn *columns = sl_draw_chart (drawing->list, rect, color, drawing->theme->header);
  uint32_t n_columns = (uint32_t) ceilf (rect.width);

  for (uint32_t i = 0; i < n_columns; i++)
    {
      float level = column_level (overview, i, n_columns), top = roundf ((1 - level) * (rect.height - 1));
      columns[i] = (SlChartColumn){ top, level > 0 ? rect.height - 1 : -1 };
    }
}

static void
draw_matches (SlDrawing *drawing, const SlOverview *overview, SlRect rect)
{
  float bin_width = rect.width / SL_OVERVIEW_BINS;

  sl_draw_band (drawing->list, rect, drawing->theme->header);
  for (uint32_t bin = 0; bin < SL_OVERVIEW_BINS; bin++)
    if (overview->bins[bin] > 0)
      {
        float left = MIN (rect.x + (float) bin * bin_width, rect.x + rect.width - 2);
        sl_draw_box (drawing->list, (SlBox){ left, left + MAX (bin_width, 2), drawing->theme->match });
      }
}

static SlRect
overview_stretch (const SlScene *scene, SlRange range, float least_width)
{
  float left = sl_scene_overview_x (scene, range.from), right = sl_scene_overview_x (scene, range.to);
  float width = MAX (right - left, least_width);

  return (SlRect){ roundf ((left + right - width) / 2), 2, roundf (width), scene->overview_height - 3 };
}

static void
draw_frame (SlDrawing *drawing)
{
  SlRect frame = overview_stretch (drawing->scene, sl_viewport_range (&drawing->scene->viewport), LEAST_FRAME_WIDTH);
  SlColor accent = drawing->theme->accent;

  sl_draw_rect (drawing->list, frame, accent, 0.1f);
  sl_draw_outline (drawing->list, frame, 1, sl_color_mix (accent, drawing->theme->header, 0.35));
  sl_draw_rect (drawing->list, (SlRect){ frame.x - 1, frame.y + 9, 3, frame.height - 18 }, accent, 1);
  sl_draw_rect (drawing->list, (SlRect){ frame.x + frame.width - 2, frame.y + 9, 3, frame.height - 18 }, accent, 1);
}

void
sl_drawing_overview (SlDrawing *drawing)
{
  const SlScene *scene = drawing->scene;
  const SlLayout *layout = scene->layout;
  gboolean whole = sl_scene_overview_is_whole (scene);
  SlRect rect = { drawing->left, OVERVIEW_PADDING + 1, drawing->right - drawing->left,
                  scene->overview_height - OVERVIEW_PADDING - 3 };

  if (sl_scene_is_partial (scene))
    rect.width = MAX (sl_scene_overview_x (scene, layout->trace->duration) - rect.x, 2);
  draw_activity (drawing, whole ? &layout->zoom_index->whole : &layout->zoom_index->first, rect);
  if (layout->matches)
    draw_matches (drawing, whole ? &layout->whole : &layout->first,
                  (SlRect){ rect.x, rect.y + rect.height - MATCH_HEIGHT, rect.width, MATCH_HEIGHT });
  if (sl_scene_is_partial (scene))
    sl_drawing_unread (drawing, overview_stretch (scene, scene->unread, 1));
  if (scene->has_range)
    sl_draw_rect (drawing->list, overview_stretch (scene, scene->range, 1), drawing->theme->accent, 0.25f);
  for (uint32_t i = 0; i < sl_bookmarks_count_current (scene->marks); i++)
    {
      SlRect mark = overview_stretch (scene, sl_bookmark_at (scene->marks, i)->range, 3);
      sl_draw_rect (drawing->list, (SlRect){ mark.x, mark.y, mark.width, 5 }, drawing->theme->mark, 1);
    }
  draw_frame (drawing);
}

/* Half the width of the label that has a mark's note, or else its length. */
static float
pill_reach (const SlBookmark *mark)
{
  return mark->note ? (float) MIN (g_utf8_strlen (mark->note, -1), NOTE_CHARS) * FIGURE_WIDTH / 2 + 6 : PILL_REACH;
}

/* Its middle, or far away if it has none in view. */
static float
pill_x (const SlDrawing *drawing, const SlBookmark *mark)
{
  float left = sl_scene_x (drawing->scene, mark->range.from), right = sl_scene_x (drawing->scene, mark->range.to);
  float reach = pill_reach (mark), middle = (MAX (left, drawing->left) + MIN (right, drawing->right)) / 2;
  gboolean is_moment = mark->range.from == mark->range.to;

  if ((is_moment && !mark->note) || right < drawing->left || left > drawing->right)
    return -PILL_ROOM;
  return MAX (MIN (middle + (is_moment ? FLAG_WIDTH + reach : 0), drawing->right - reach), drawing->left + reach);
}

static gboolean
is_clear_of (const SlDrawing *drawing, const SlBookmark *mark, float left, float half)
{
  return fabsf (pill_x (drawing, mark) - left - half) > pill_reach (mark) + half;
}

const SlBookmark *
sl_scene_mark_at (const SlScene *scene, const GArray *marks, double x)
{
  const SlDrawing drawing = { scene, .left = sl_scene_plot_left (scene),
                              .right = sl_scene_plot_left (scene) + sl_scene_plot_width (scene) };
  const SlBookmark *found = NULL;

  for (guint i = sl_bookmarks_count_current (marks); i-- > 0;)
    {
      const SlBookmark *mark = sl_bookmark_at (marks, i);

      if (!is_clear_of (&drawing, mark, (float) x, 0))
        return mark;
      if (!found && x >= sl_scene_x (scene, mark->range.from) - 2
          && x <= sl_scene_x (scene, mark->range.to) + FLAG_WIDTH)
        found = mark;
    }
  return found;
}

/* A tick's label is whole or absent. */
static gboolean
has_room (const SlDrawing *drawing, float left, const char *label)
{
  const SlScene *scene = drawing->scene;
  float half = (float) strlen (label) * FIGURE_WIDTH / 2;
  gboolean clear = !scene->has_range || is_clear_of (drawing, &(SlBookmark){ scene->range }, left, half);

  for (uint32_t i = 0; i < sl_bookmarks_count_current (scene->marks) && clear; i++)
    clear = is_clear_of (drawing, sl_bookmark_at (scene->marks, i), left, half);
  return clear && left + 2 * half <= scene->width;
}

static void
draw_ticks (SlDrawing *drawing, float top)
{
  const SlTicks *ticks = &drawing->ticks;
  const SlTextStyle style = { SL_FONT_SMALL, SL_ALIGN_START, drawing->theme->faint_text };
  SlColor color = sl_color_mix (drawing->theme->line, drawing->theme->faint_text, 0.3);

  for (uint32_t i = 0; i < ticks->count; i++)
    {
      g_autofree char *label = sl_ticks_label (ticks, drawing->scene->layout->trace, i);
      float x = sl_scene_x (drawing->scene, sl_ticks_time (ticks, i));

      if (x < drawing->left - 0.5f)
        continue;
      sl_draw_rect (drawing->list, (SlRect){ x, top + 7, 1, SL_RULER_HEIGHT - 7 }, color, 1);
      if (has_room (drawing, x + 5, label))
        sl_draw_text (drawing->list, (SlRect){ x + 5, top + 1, drawing->scene->width - x - 5, SL_RULER_HEIGHT }, &style,
                      sl_text (label), SL_TEXT (""));
    }
}

/* A flag for a moment or a bar along the ruler's foot, and the label. */
static void
draw_measure (SlDrawing *drawing, const SlBookmark *mark, SlColor color, float top)
{
  SlRange range = mark->range;
  float left = sl_scene_x (drawing->scene, range.from), right = sl_scene_x (drawing->scene, range.to);
  SlTextStyle style = { SL_FONT_SMALL, SL_ALIGN_CENTER, drawing->theme->accent_text, TRUE, color };

  if (right < drawing->left || left > drawing->right)
    return;
  if (range.from == range.to)
    {
      sl_draw_rect (drawing->list, (SlRect){ left, top + 3, 1, SL_RULER_HEIGHT - 3 }, color, 1);
      sl_draw_icon (drawing->list, SL_ICON_FLAG, left + 1, top + 8, color);
    }
  else
    sl_draw_rect (drawing->list, (SlRect){ left, top + SL_RULER_HEIGHT - 3, MAX (right - left, 1), 3 }, color, 1);

  g_autofree char *label = mark->note ? sl_format_line (sl_text (mark->note), NOTE_CHARS)
                                      : sl_format_time (drawing->scene->layout->trace, range.to - range.from);
  if (mark->note || range.from < range.to)
    sl_draw_text (drawing->list,
                  (SlRect){ pill_x (drawing, mark) - PILL_ROOM / 2.0f, top + 5, PILL_ROOM, SL_RULER_HEIGHT - 6 },
                  &style, sl_text (label), SL_TEXT (""));
}

/* The time that ticks count from, or else the process whose heading has scrolled away. */
static void
draw_corner (SlDrawing *drawing, float top)
{
  const SlScene *scene = drawing->scene;
  const SlShelf *shelf = &scene->arrangement->shelves[SL_SHELF_MAIN];
  uint32_t slot = sl_shelf_slot_at (shelf, scene->ports[SL_SHELF_MAIN].scroll);
  SlRect rect = { 10, top + 1, scene->header_width - 16, SL_RULER_HEIGHT };
  SlTextStyle style = { SL_FONT_SMALL, SL_ALIGN_END, drawing->theme->text };

  if (scene->caption)
    sl_draw_text (drawing->list, rect, &(SlTextStyle){ SL_FONT_BOLD, SL_ALIGN_START, drawing->theme->text },
                  sl_text (scene->caption), SL_TEXT (""));
  if (drawing->ticks.base > 0)
    {
      g_autofree char *base = sl_format_moment (scene->layout->trace, drawing->ticks.base, drawing->ticks.step * 200);
      sl_draw_text (drawing->list, rect, &style, sl_text (base), SL_TEXT (""));
    }
  else if (slot < shelf->slots.len && shelf->slots.items[slot].level > 0 && scene->ports[SL_SHELF_PINNED].height == 0
           && !scene->caption)
    {
      const SlSlot *above = &shelf->slots.items[shelf->slots.items[slot].parent];
      style = (SlTextStyle){ SL_FONT_BOLD, SL_ALIGN_START, drawing->theme->faint_text, .keeps_end = TRUE };
      sl_draw_text (drawing->list, rect, &style, sl_text (sl_layout_entry (scene->layout, above->entry)->title),
                    sl_text (sl_layout_entry (scene->layout, above->entry)->tag));
    }
}

void
sl_drawing_ruler (SlDrawing *drawing)
{
  const SlScene *scene = drawing->scene;
  float top = scene->overview_height;

  sl_draw_rect (drawing->list, (SlRect){ 0, top + SL_RULER_HEIGHT - 1, scene->width, 1 }, drawing->theme->line, 1);
  draw_corner (drawing, top);
  sl_draw_clip (drawing->list, (SlRect){ scene->header_width, top, scene->width, SL_RULER_HEIGHT });
  draw_ticks (drawing, top);

  if (scene->revealed.from < scene->revealed.to)
    draw_measure (drawing, &(SlBookmark){ scene->revealed }, sl_color_mix (drawing->theme->accent, 0x606060, 0.8), top);
  if (scene->has_range)
    draw_measure (drawing, &(SlBookmark){ scene->range }, drawing->theme->accent, top);
  for (uint32_t i = 0; i < sl_bookmarks_count_current (scene->marks); i++)
    draw_measure (drawing, sl_bookmark_at (scene->marks, i), drawing->theme->mark, top);
}
