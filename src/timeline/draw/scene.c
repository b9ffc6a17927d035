/* The geometry of a scene. */
#include "timeline/draw/scene.h"

#include <math.h>

enum
{
  FAR_AWAY = 1 << 22,
  DIVIDER_REACH = 3,
  SPAN_REACH = 3,
  INSTANT_REACH = 6,
};

/* So that the unread part shows even where its size is unknown. */
#define GREATEST_READ_SHARE 0.9

/* Not the duration: a span that is written when it begins may reach far into what is unread. */
static int64_t
last_start (const SlTrace *trace)
{
  int64_t last = 0;

  for (const SlRow *row = trace->rows.items; row < trace->rows.items + trace->rows.len; row++)
    if (row->kind != SL_KIND_TOTAL)
      last = MAX (last, sl_row_start (row, row->n_spans - 1));
  for (uint64_t i = 0; i < trace->counters.len; i++)
    last = MAX (last, trace->counters.items[i].times[trace->counters.items[i].n_samples - 1]);
  return last;
}

SlRange
sl_unread_range (const SlTrace *trace)
{
  if (trace->unread == SL_UNREAD_NONE)
    return (SlRange){ 0 };

  int64_t edge = last_start (trace);
  double end = MIN (ceil ((double) MAX (edge, 1) / MIN (trace->read_share, GREATEST_READ_SHARE)), 0x1p62);
  return (SlRange){ edge, MAX ((int64_t) end, trace->duration) };
}

void
sl_scene_fit_ports (SlScene *scene, double pinned_share)
{
  const SlShelf *shelves = scene->arrangement->shelves;
  SlPort *pinned = &scene->ports[SL_SHELF_PINNED], *rest = &scene->ports[SL_SHELF_MAIN];
  double room = MAX (scene->height - sl_scene_tracks_top (scene), 0);
  double most = MAX (floor (room * pinned_share), room - (double) shelves[SL_SHELF_MAIN].height);

  pinned->top = sl_scene_tracks_top (scene);
  pinned->height = (float) MIN ((double) shelves[SL_SHELF_PINNED].height, most);
  rest->top = pinned->top + pinned->height;
  rest->height = (float) room - pinned->height;
  for (SlShelfType shelf = 0; shelf < SL_N_SHELVES; shelf++)
    {
      SlPort *port = &scene->ports[shelf];
      port->scroll = MAX (MIN (port->scroll, shelves[shelf].height - (int64_t) port->height), 0);
    }
}

double
sl_scene_share (const SlScene *scene, double x)
{
  return (x - sl_scene_plot_left (scene)) / sl_scene_plot_width (scene);
}

int64_t
sl_scene_time (const SlScene *scene, double x)
{
  int64_t time = sl_viewport_time (&scene->viewport, sl_scene_share (scene, x));

  return MIN (time, scene->layout->trace->duration);
}

float
sl_scene_y (const SlScene *scene, SlShelfType shelf, int64_t y_on_shelf)
{
  return scene->ports[shelf].top + (float) CLAMP (y_on_shelf - scene->ports[shelf].scroll, -FAR_AWAY, FAR_AWAY);
}

gboolean
sl_scene_overview_is_whole (const SlScene *scene)
{
  SlRange first = scene->layout->zoom_index->first.range, shown = sl_viewport_range (&scene->viewport);

  return sl_scene_is_partial (scene) || shown.to < first.from || shown.from > first.to
         || scene->viewport.length > 4 * (double) (first.to - first.from);
}

SlRange
sl_scene_overview_range (const SlScene *scene)
{
  if (sl_scene_is_partial (scene))
    return (SlRange){ 0, scene->unread.to };
  return sl_scene_overview_is_whole (scene) ? scene->layout->zoom_index->whole.range
                                            : scene->layout->zoom_index->first.range;
}

float
sl_scene_overview_x (const SlScene *scene, int64_t time)
{
  SlRange range = sl_scene_overview_range (scene);
  double share = (double) (time - range.from) / (double) MAX (range.to - range.from, 1);

  return (float) (sl_scene_plot_left (scene) + CLAMP (share, 0, 1) * sl_scene_plot_width (scene));
}

int64_t
sl_scene_overview_time (const SlScene *scene, double x)
{
  SlRange range = sl_scene_overview_range (scene);
  SlViewport whole = { .origin = range.from, .length = (double) (range.to - range.from) };
  int64_t time = sl_viewport_time (&whole, sl_scene_share (scene, x));

  return CLAMP (time, range.from, range.to);
}

SlRect
sl_scene_box (const SlScene *scene, SlShelfType shelf, const SlSlot *slot, SlPlace place)
{
  const SlDisplayRow *display_row = sl_layout_display_row (scene->layout, place);
  SlSpan span = sl_display_row_span (display_row, place.index);
  uint32_t shown = MIN (place.display_row, slot->n_display_rows - (slot->n_display_rows > 0));
  float left = sl_scene_x (scene, span.start), right = sl_scene_x (scene, span.end);
  float reach = display_row->instants ? INSTANT_REACH : right - left < 3 ? 1.5f : 0;
  float top = sl_scene_y (scene, shelf, slot->top + SL_TRACK_PADDING + (int64_t) shown * SL_DISPLAY_ROW_HEIGHT);

  return (SlRect){ left - reach, top, right - left + 2 * reach, SL_DISPLAY_ROW_HEIGHT - 1 };
}

/* What is drawn at the point wins over what is near it. */
static SlPlace
span_at (const SlScene *scene, SlPlace place, double x)
{
  const SlDisplayRow *display_row = sl_layout_display_row (scene->layout, place);
  const SlColoring *coloring = &scene->layout->colorings[sl_layout_entry (scene->layout, place.entry)->coloring];
  double unit = sl_scene_plot_width (scene) / scene->viewport.length;

  for (int32_t reach = 0; reach <= (display_row->instants ? INSTANT_REACH : SPAN_REACH); reach++)
    {
      double left = x - reach - 0.5, right = x + reach + 0.5;
      /* The first whole time after `left`, and the last before `right`: a span covers the point if it has both. */
      place.index = sl_display_row_best (display_row, coloring, sl_scene_time (scene, left + unit / 2),
                                         sl_scene_time (scene, right - unit / 2));
      if (place.index != SL_NO_INDEX)
        return place;
    }
  return SL_NOWHERE;
}

static void
hit_slot (const SlScene *scene, SlHit *hit, double x, int64_t y_in_slot)
{
  const SlSlot *slot = hit->slot;
  int64_t display_row = (y_in_slot - SL_TRACK_PADDING) / SL_DISPLAY_ROW_HEIGHT;
  int64_t title_top = MAX (scene->ports[hit->shelf].scroll - slot->top, 0);

  if (slot->deep && y_in_slot >= slot->height - SL_MORE_HEIGHT)
    hit->zone = SL_ZONE_FOOT;
  else if (hit->zone == SL_ZONE_HEADER && x >= scene->header_width - SL_PIN_WIDTH
           && y_in_slot < title_top + SL_LINE_HEIGHT)
    hit->zone = SL_ZONE_PIN;
  else if (hit->zone == SL_ZONE_PLOT && slot->n_display_rows > 0)
    hit->place = span_at (scene, (SlPlace){ slot->entry, (uint32_t) MIN (display_row, slot->n_display_rows - 1) }, x);
}

SlHit
sl_scene_hit (const SlScene *scene, double x, double y)
{
  SlHit hit = { .shelf = y < scene->ports[SL_SHELF_MAIN].top ? SL_SHELF_PINNED : SL_SHELF_MAIN, .place = SL_NOWHERE };
  const SlShelf *shelf = &scene->arrangement->shelves[hit.shelf];

  if (y < sl_scene_tracks_top (scene))
    {
      hit.zone = x < scene->header_width ? SL_ZONE_NONE : y < scene->overview_height ? SL_ZONE_OVERVIEW : SL_ZONE_RULER;
      return hit;
    }

  int64_t y_on_shelf = (int64_t) (y - scene->ports[hit.shelf].top) + scene->ports[hit.shelf].scroll;
  uint32_t index = sl_shelf_slot_at (shelf, y_on_shelf);
  hit.zone = fabs (x - scene->header_width) < DIVIDER_REACH ? SL_ZONE_DIVIDER
             : x < scene->header_width                      ? SL_ZONE_HEADER
                                                            : SL_ZONE_PLOT;
  if (index < shelf->slots.len)
    {
      hit.slot = &shelf->slots.items[index];
      hit_slot (scene, &hit, x, y_on_shelf - hit.slot->top);
    }
  return hit;
}
