/* Draws a scene: the slots in sight, and over them the selection, the range, marks and arrows. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>

#include "model/format.h"
#include "timeline/draw/drawing.h"

enum
{
  FOLDED_DISPLAY_ROWS = 6, /* a collapsed track shows so many, thin */
  FOOT_DISPLAY_ROWS = 4,   /* and a foot so many of those that it hides */
  THIN_HEIGHT = 3,
  LEAST_LABELLED_BAR = 56,
  LEAST_LABELLED_VEIL = 160,
};

void
sl_drawing_grid (SlDrawing *drawing, float top, float height)
{
  sl_draw_band (drawing->list, (SlRect){ drawing->left, top, drawing->right - drawing->left, height },
                drawing->theme->plot);
  for (uint32_t i = 0; i < drawing->ticks.count; i++)
    {
      float x = sl_scene_x (drawing->scene, sl_ticks_time (&drawing->ticks, i));
      if (x >= drawing->left)
        sl_draw_box (drawing->list, (SlBox){ x, x + 1, drawing->theme->grid });
    }
}

static void
draw_thin_display_rows (SlDrawing *drawing, const SlEntry *entry, uint32_t first, uint32_t count, float top,
                        float height)
{
  const SlLayout *layout = drawing->scene->layout;

  for (uint32_t i = 0; i < count; i++)
    sl_drawing_display_row (drawing, &layout->display_rows[entry->first_display_row + first + i],
                            &layout->colorings[entry->coloring], top + (float) i * height, height);
}

/* The display rows of a slot that its port shows, from `*first` up to the result. */
static uint32_t
display_rows_in_sight (const SlPort *port, const SlSlot *slot, uint32_t *first)
{
  int64_t from = port->scroll - slot->top - SL_TRACK_PADDING, to = from + (int64_t) port->height;

  *first = (uint32_t) (MAX (from, 0) / SL_DISPLAY_ROW_HEIGHT);
  return (uint32_t) CLAMP (to / SL_DISPLAY_ROW_HEIGHT + 1, 0, slot->n_display_rows);
}

static void
draw_spans (SlDrawing *drawing, SlShelfType shelf, const SlSlot *slot)
{
  const SlScene *scene = drawing->scene;
  const SlEntry *entry = sl_layout_entry (scene->layout, slot->entry);
  int64_t top = slot->top + SL_TRACK_PADDING;
  uint32_t first, end = display_rows_in_sight (&scene->ports[shelf], slot, &first);
  uint32_t n_thin
      = MIN (entry->n_display_rows - slot->n_display_rows, slot->collapsed ? FOLDED_DISPLAY_ROWS : FOOT_DISPLAY_ROWS);
  uint32_t thin_height = slot->collapsed ? (SL_DISPLAY_ROW_HEIGHT - 1) / n_thin : THIN_HEIGHT;

  for (uint32_t i = first; i < end; i++)
    sl_drawing_display_row (
        drawing, &scene->layout->display_rows[entry->first_display_row + i], &scene->layout->colorings[entry->coloring],
        sl_scene_y (scene, shelf, top + (int64_t) i * SL_DISPLAY_ROW_HEIGHT), SL_DISPLAY_ROW_HEIGHT - 1);
  if (end == slot->n_display_rows)
    draw_thin_display_rows (drawing, entry, end, n_thin,
                            sl_scene_y (scene, shelf, top + (int64_t) end * SL_DISPLAY_ROW_HEIGHT),
                            (float) thin_height);
}

/* A collapsed heading shows when its tracks ran. */
static void
draw_heading (SlDrawing *drawing, const SlSlot *slot, float top)
{
  const SlTheme *theme = drawing->theme;
  SlRange extent = sl_layout_entry (drawing->scene->layout, slot->entry)->extent;
  float left = sl_scene_x (drawing->scene, extent.from), right = sl_scene_x (drawing->scene, extent.to);

  sl_draw_rect (drawing->list, (SlRect){ 0, top, drawing->scene->width, (float) slot->height },
                slot->level == 0 ? theme->heading : theme->header, 1);
  if (!slot->collapsed || extent.from > extent.to || right < drawing->left || left > drawing->right)
    return;
  left = MAX (left, drawing->left);
  right = MIN (right, drawing->right);

  SlRect bar = { left, top + SL_TRACK_PADDING, MAX (right - left, 2), SL_DISPLAY_ROW_HEIGHT - 1 };
  g_autofree char *length = sl_format_time (drawing->scene->layout->trace, extent.to - extent.from);
  sl_draw_rect (drawing->list, bar, sl_color_mix (theme->heading, theme->accent, 0.3), 1);
  if (bar.width >= LEAST_LABELLED_BAR)
    sl_draw_text (drawing->list, bar, &(SlTextStyle){ .align = SL_ALIGN_CENTER, .color = theme->text },
                  sl_text (length), SL_TEXT (""));
}

static void
draw_slot (SlDrawing *drawing, SlShelfType shelf, const SlSlot *slot)
{
  const SlScene *scene = drawing->scene;
  SlEntryType type = sl_layout_entry (scene->layout, slot->entry)->type;

  if (type == SL_ENTRY_HEADING)
    draw_heading (drawing, slot, sl_scene_y (scene, shelf, slot->top));
  else if (type == SL_ENTRY_COUNTER)
    sl_drawing_counter (drawing, slot, sl_scene_y (scene, shelf, slot->top));
  else
    draw_spans (drawing, shelf, slot);
  sl_draw_rect (drawing->list, (SlRect){ 0, sl_scene_y (scene, shelf, slot->top + slot->height - 1), scene->width, 1 },
                drawing->theme->line, 1);
  sl_drawing_header (drawing, shelf, slot);
}

static int
compare_tracks (const void *a, const void *b)
{
  return (*(const uint32_t *) a > *(const uint32_t *) b) - (*(const uint32_t *) a < *(const uint32_t *) b);
}

/* Counters follow the range whatever its tracks. */
static gboolean
range_covers (const SlScene *scene, const SlSlot *slot)
{
  const SlEntry *entry = sl_layout_entry (scene->layout, slot->entry);
  const GArray *tracks = scene->range_tracks;

  if (!tracks || entry->type == SL_ENTRY_COUNTER)
    return TRUE;
  for (uint32_t i = 0; i < entry->n_sources && tracks->len > 0 && (entry->n_display_rows > 0 || slot->collapsed); i++)
    if (bsearch (&scene->layout->outline->sources.items[entry->first_source + i], tracks->data, tracks->len,
                 sizeof (uint32_t), compare_tracks))
      return TRUE;
  return FALSE;
}

static void
draw_selection (SlDrawing *drawing, SlShelfType shelf, const SlSlot *slot)
{
  const SlScene *scene = drawing->scene;
  const SlDisplayRow *display_rows
      = &scene->layout->display_rows[sl_layout_entry (scene->layout, slot->entry)->first_display_row];
  uint32_t first, end = display_rows_in_sight (&scene->ports[shelf], slot, &first);

  for (uint32_t i = first; i < end; i++)
    {
      SlPlace place = { slot->entry, i, sl_display_row_find (&display_rows[i], scene->selection) };
      if (place.index == SL_NO_INDEX)
        continue;

      SlRect box = sl_scene_box (scene, shelf, slot, place);
      if (display_rows[i].instants)
        {
          float x = box.x + box.width / 2, y = box.y + box.height / 2;
          sl_draw_icon (drawing->list, SL_ICON_INSTANT_HALO, x, y, drawing->theme->text);
          sl_draw_icon (drawing->list, SL_ICON_INSTANT, x, y, drawing->theme->accent);
        }
      else
        sl_draw_outline (drawing->list, (SlRect){ box.x - 1, box.y - 1, box.width + 1, box.height + 2 }, 2,
                         drawing->theme->text);
    }
}

static void
draw_over_slot (SlDrawing *drawing, SlShelfType shelf, const SlSlot *slot)
{
  const SlScene *scene = drawing->scene;

  if (scene->has_range && range_covers (scene, slot))
    {
      float left = sl_scene_x (scene, scene->range.from), top = sl_scene_y (scene, shelf, slot->top);
      SlRect rect = { left, top, sl_scene_x (scene, scene->range.to) - left,
                      sl_scene_y (scene, shelf, slot->top + slot->height) - top };
      sl_draw_rect (drawing->list, rect, drawing->theme->accent, 0.16f);
    }
  if (scene->selection != SL_NO_SPAN && slot->n_display_rows > 0)
    draw_selection (drawing, shelf, slot);
}

static void
clip_to_plot (SlDrawing *drawing, float top, float height)
{
  float left = drawing->scene->header_width;

  sl_draw_clip (drawing->list, (SlRect){ left, top, drawing->right + SL_PLOT_INSET - left, height });
}

static void
draw_shelf (SlDrawing *drawing, SlShelfType type)
{
  const SlScene *scene = drawing->scene;
  const SlShelf *shelf = &scene->arrangement->shelves[type];
  const SlPort *port = &scene->ports[type];
  uint32_t first = sl_shelf_slot_at (shelf, port->scroll), end = first;

  while (end < shelf->slots.len && shelf->slots.items[end].top < port->scroll + (int64_t) port->height)
    end++;
  sl_draw_clip (drawing->list, (SlRect){ 0, port->top, scene->width, port->height });
  for (uint32_t i = first; i < end; i++)
    draw_slot (drawing, type, &shelf->slots.items[i]);
  clip_to_plot (drawing, port->top, port->height);
  for (uint32_t i = first; i < end; i++)
    draw_over_slot (drawing, type, &shelf->slots.items[i]);
}

static void
draw_edges (SlDrawing *drawing, SlRange range, SlColor color)
{
  const SlScene *scene = drawing->scene;

  sl_draw_rect (drawing->list, (SlRect){ sl_scene_x (scene, range.from), 0, 1, scene->height }, color, 1);
  sl_draw_rect (drawing->list, (SlRect){ sl_scene_x (scene, range.to), 0, 1, scene->height }, color, 1);
}

typedef struct
{
  SlShelfType shelf;
  float x, y;
} ArrowEnd;

/* An end that is not on show points at the heading that hides it, or else below the last track. */
static ArrowEnd
arrow_end (const SlScene *scene, SlPlace place, int64_t time)
{
  for (uint32_t entry = place.entry; entry != SL_NONE; entry = sl_layout_entry (scene->layout, entry)->parent)
    {
      SlShelfType shelf;
      const SlSlot *slot = sl_arrangement_find (scene->arrangement, entry, &shelf);
      float y = slot ? sl_scene_box (scene, shelf, slot, place).y + SL_DISPLAY_ROW_HEIGHT / 2.0f : 0;
      if (slot)
        return (ArrowEnd){ shelf, sl_scene_x (scene, time), CLAMP (y, -scene->height, 2 * scene->height) };
    }
  return (ArrowEnd){ SL_SHELF_MAIN, sl_scene_x (scene, time), 2 * scene->height };
}

static float
y_on_own_side (const SlScene *scene, ArrowEnd end)
{
  float border = scene->ports[SL_SHELF_MAIN].top;

  return end.shelf == SL_SHELF_PINNED ? MIN (end.y, border) : MAX (end.y, border);
}

/* An end that is scrolled behind the other shelf must not seem to be on a track there. So an arrow within one shelf is
 * cut at that shelf's edge, and one between the two stops at their border. With both ends there, nothing is left. */
static void
draw_arrow (SlDrawing *drawing, const SlArrow *arrow)
{
  const SlScene *scene = drawing->scene;
  ArrowEnd from = arrow_end (scene, arrow->from, arrow->from_time), to = arrow_end (scene, arrow->to, arrow->to_time);

  if (from.shelf == to.shelf)
    clip_to_plot (drawing, scene->ports[to.shelf].top, scene->ports[to.shelf].height);
  else
    {
      clip_to_plot (drawing, sl_scene_tracks_top (scene), scene->height);
      from.y = y_on_own_side (scene, from);
      to.y = y_on_own_side (scene, to);
      if (from.y == to.y)
        return;
    }
  sl_draw_arrow (drawing->list, (SlRect){ from.x, from.y, to.x - from.x, to.y - from.y }, drawing->theme->text);
}

void
sl_drawing_unread (SlDrawing *drawing, SlRect rect)
{
  sl_draw_rect (drawing->list, rect, drawing->theme->line, 0.6f);
  sl_draw_rect (drawing->list, (SlRect){ rect.x, rect.y, 1, rect.height }, drawing->theme->faint_text, 0.6f);
}

/* INT64_MIN and INT64_MAX stand for the edges of the plot. */
static void
draw_veil (SlDrawing *drawing, SlRange range, const char *label)
{
  const SlScene *scene = drawing->scene;
  float top = sl_scene_tracks_top (scene), left = scene->header_width - 1, right = drawing->right + SL_PLOT_INSET;

  left = range.from == INT64_MIN ? left : MAX (roundf (sl_scene_x (scene, range.from)), left);
  right = range.to == INT64_MAX ? right : MIN (roundf (sl_scene_x (scene, range.to)), right);
  if (left > drawing->right || left >= right)
    return;

  SlRect rect = { left, top, right - left, scene->height - top };
  sl_drawing_unread (drawing, rect);
  if (rect.width >= LEAST_LABELLED_VEIL && scene->arrangement->shelves[SL_SHELF_MAIN].slots.len > 0)
    sl_draw_text (
        drawing->list, (SlRect){ left, top + floorf ((rect.height - SL_LINE_HEIGHT) / 2), rect.width, SL_LINE_HEIGHT },
        &(SlTextStyle){ SL_FONT_BOLD, SL_ALIGN_CENTER, drawing->theme->faint_text }, sl_text (label), SL_TEXT (""));
}

static void
draw_veils (SlDrawing *drawing)
{
  const SlScene *scene = drawing->scene;
  SlRange loaded = scene->layout->trace->excerpt.range;

  if (sl_scene_is_partial (scene))
    {
      draw_veil (drawing, (SlRange){ scene->unread.from, INT64_MAX }, _ ("Not read yet"));
      return;
    }
  if (loaded.from > 0)
    draw_veil (drawing, (SlRange){ INT64_MIN, loaded.from }, _ ("Not loaded"));
  if (loaded.to < scene->layout->trace->duration)
    draw_veil (drawing, (SlRange){ loaded.to, INT64_MAX }, _ ("Not loaded"));
}

static void
draw_over_tracks (SlDrawing *drawing)
{
  const SlScene *scene = drawing->scene;

  clip_to_plot (drawing, sl_scene_tracks_top (scene), scene->height);
  draw_veils (drawing);
  for (uint32_t i = 0; i < sl_bookmarks_count_current (scene->marks); i++)
    draw_edges (drawing, sl_bookmark_at (scene->marks, i)->range, drawing->theme->mark);
  if (scene->revealed.from < scene->revealed.to)
    draw_edges (drawing, scene->revealed, drawing->theme->faint_text);
  if (scene->has_range)
    draw_edges (drawing, scene->range, drawing->theme->accent);
  for (uint32_t i = 0; scene->arrows && i < scene->arrows->len; i++)
    draw_arrow (drawing, &g_array_index (scene->arrows, SlArrow, i));
}

static void
draw_background (SlDrawing *drawing)
{
  const SlScene *scene = drawing->scene;
  const SlTheme *theme = drawing->theme;
  float top = sl_scene_tracks_top (scene), height = scene->height - top;

  sl_draw_rect (drawing->list, (SlRect){ 0, 0, scene->width, top }, theme->header, 1);
  sl_drawing_grid (drawing, top, height);
  sl_array_last (&drawing->list->items)->rect = (SlRect){ 0, top, scene->width, height };
  sl_draw_box (drawing->list, (SlBox){ 0, scene->header_width, theme->header });
  sl_draw_box (drawing->list, (SlBox){ scene->header_width - 1, scene->header_width, theme->line });
}

/* A heavier line under the pinned tracks, and a thumb beside them if they scroll. */
static void
draw_pinned_border (SlDrawing *drawing)
{
  const SlScene *scene = drawing->scene;
  const SlPort *port = &scene->ports[SL_SHELF_PINNED];
  float whole = (float) scene->arrangement->shelves[SL_SHELF_PINNED].height;
  SlColor color = sl_color_mix (drawing->theme->line, drawing->theme->faint_text, 0.45);

  if (port->height == 0)
    return;
  sl_draw_rect (drawing->list, (SlRect){ 0, port->top + port->height - 2, scene->width, 2 }, color, 1);
  if (whole > port->height)
    sl_draw_rect (drawing->list,
                  (SlRect){ scene->width - 8, port->top + (float) port->scroll / whole * port->height, 4,
                            MAX (port->height * port->height / whole, 6) },
                  color, 1);
}

void
sl_scene_draw (const SlScene *scene, SlDrawList *list)
{
  g_autoptr (GString) first = g_string_new (NULL);
  g_autoptr (GString) second = g_string_new (NULL), third = g_string_new (NULL);
  float left = sl_scene_plot_left (scene), width = sl_scene_plot_width (scene);
  double per_pixel = scene->viewport.length / width;
  SlDrawing drawing = { scene,
                        scene->theme,
                        list,
                        left,
                        left + width,
                        sl_ticks_new (&scene->viewport, width),
                        .shift = (uint32_t) CLAMP (ceil (log2 (per_pixel)), 0, 60),
                        .scratch = { first, second, third } };

  drawing.bucket_width = ldexp (1 / per_pixel, (int) drawing.shift);
  draw_background (&drawing);
  if (scene->overview_height > 0)
    sl_drawing_overview (&drawing);
  sl_drawing_ruler (&drawing);
  for (SlShelfType shelf = 0; shelf < SL_N_SHELVES; shelf++)
    draw_shelf (&drawing, shelf);
  draw_over_tracks (&drawing);
  sl_draw_clip (list, (SlRect){ 0, 0, scene->width, scene->height });
  draw_pinned_border (&drawing);
  sl_sketch_clear (&drawing.sketch);
}
