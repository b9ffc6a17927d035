/* The painter for the screen. Filling 50,000 boxes through cairo takes ten times as long as writing their pixels. */
#include <math.h>

#include "paint/masks.h"
#include "paint/paint.h"

#define OPAQUE 0xff000000u

enum
{
  FADE_WIDTH = 14,  /* text that does not fit fades out over this */
  TEXT_PADDING = 4, /* around boxed text */
  HATCH_PERIOD = 8,
  OVERHANG = 20, /* how far an arrow or an icon can reach beyond its rectangle */
};

/* In image pixels; `right` and `bottom` are outside. */
typedef struct
{
  int32_t left, top, right, bottom;
} Area;

struct SlPainter
{
  double scale;
  SlMasks *masks;
  SL_ARRAY (uint32_t) line;
  SL_ARRAY (int32_t) tops, bottoms;
  SL_ARRAY (const SlMask *) run;

  const SlDrawList *list;
  SlImage image;
  Area bounds, clip;
};

SlPainter *
sl_painter_new (const char *font_family, double scale)
{
  SlPainter *painter = g_atomic_rc_box_new0 (SlPainter);

  painter->scale = scale;
  painter->masks = sl_masks_new (font_family, scale);
  return painter;
}

SlPainter *
sl_painter_ref (SlPainter *painter)
{
  return g_atomic_rc_box_acquire (painter);
}

static void
clear_painter (gpointer data)
{
  SlPainter *painter = data;

  sl_masks_free (painter->masks);
  sl_array_clear (&painter->line);
  sl_array_clear (&painter->tops);
  sl_array_clear (&painter->bottoms);
  sl_array_clear (&painter->run);
}

void
sl_painter_unref (SlPainter *painter)
{
  g_atomic_rc_box_release_full (painter, clear_painter);
}

/* Rounds through an offset, which keeps the number positive and so avoids a call to floor(). */
static inline int32_t
device (const SlPainter *painter, float length)
{
  return (int32_t) (length * painter->scale + (0x1p28 + 0.5)) - (1 << 28);
}

static Area
area_of (const SlPainter *painter, SlRect rect)
{
  return (Area){ device (painter, rect.x), device (painter, rect.y), device (painter, rect.x + rect.width),
                 device (painter, rect.y + rect.height) };
}

static inline Area
intersect (Area a, Area b)
{
  Area both = { MAX (a.left, b.left), MAX (a.top, b.top), MIN (a.right, b.right), MIN (a.bottom, b.bottom) };

  return both.left < both.right && both.top < both.bottom ? both : (Area){ 0 };
}

static inline uint32_t *
row_at (const SlPainter *painter, int32_t y)
{
  return painter->image.pixels + (size_t) (y - painter->image.top) * (size_t) painter->image.width;
}

/* `share` runs from 0 to 256. */
static inline uint32_t
blend (uint32_t pixel, SlColor color, uint32_t share)
{
  uint32_t red_blue = ((pixel & 0xff00ff) * (256 - share) + (color & 0xff00ff) * share) >> 8;
  uint32_t green = ((pixel & 0xff00) * (256 - share) + (color & 0xff00) * share) >> 8;

  return OPAQUE | (red_blue & 0xff00ff) | (green & 0xff00);
}

static inline void
fill_run (uint32_t *pixels, int32_t left, int32_t right, SlColor color)
{
  typedef uint32_t Four __attribute__ ((vector_size (16)));
  const Four four = (Four){ 0 } + (color | OPAQUE);

  for (; left + 4 <= right; left += 4)
    memcpy (pixels + left, &four, sizeof four);
  for (; left < right; left++)
    pixels[left] = color | OPAQUE;
}

static void
fill_area (SlPainter *painter, Area area, SlColor color)
{
  area = intersect (area, painter->clip);
  for (int32_t y = area.top; y < area.bottom; y++)
    fill_run (row_at (painter, y), area.left, area.right, color);
}

static void
paint_clip (SlPainter *painter, const SlItem *item)
{
  painter->clip = intersect (area_of (painter, item->rect), painter->bounds);
}

/* For what is rare or translucent, which pixman does well. */
static cairo_t *
open_cairo (const SlPainter *painter, Area clip, const SlItem *item)
{
  const SlImage *image = &painter->image;
  cairo_surface_t *surface = cairo_image_surface_create_for_data ((uint8_t *) image->pixels, CAIRO_FORMAT_ARGB32,
                                                                  image->width, image->height, image->width * 4);
  cairo_t *cr = cairo_create (surface);

  cairo_surface_destroy (surface);
  cairo_translate (cr, 0, -image->top);
  cairo_rectangle (cr, clip.left, clip.top, clip.right - clip.left, clip.bottom - clip.top);
  cairo_clip (cr);
  cairo_scale (cr, painter->scale, painter->scale);
  sl_color_set_source (cr, item->color, item->alpha);
  return cr;
}

static void
paint_rect (SlPainter *painter, const SlItem *item)
{
  if (item->alpha >= 1)
    {
      fill_area (painter, area_of (painter, item->rect), item->color);
      return;
    }

  cairo_t *cr = open_cairo (painter, intersect (area_of (painter, item->rect), painter->clip), item);
  cairo_paint (cr);
  cairo_destroy (cr);
}

static void
paint_arrow (SlPainter *painter, const SlItem *item)
{
  cairo_t *cr = open_cairo (painter, painter->clip, item);

  sl_arrow_draw (cr, item->rect.x, item->rect.y, item->rect.x + item->rect.width, item->rect.y + item->rect.height);
  cairo_destroy (cr);
}

static inline Area
box_area (const SlPainter *painter, const SlBox *box, Area band)
{
  Area area = { device (painter, box->left), band.top, device (painter, box->right), band.bottom };

  area.right = MAX (area.right, area.left + 1);
  if (box->style != SL_BOX_PLAIN && area.right - area.left > 3)
    area.right--;
  return area;
}

static void
hatch (SlPainter *painter, Area box, Area visible, SlColor backdrop)
{
  int32_t period = device (painter, HATCH_PERIOD);
  Area area = intersect (box, visible);

  for (int32_t y = area.top; y < area.bottom; y++)
    {
      uint32_t *row = row_at (painter, y);
      for (int32_t stripe = box.left - (y - box.top); stripe < area.right; stripe += period)
        for (int32_t x = MAX (stripe, area.left); x < MIN (stripe + period / 2, area.right); x++)
          row[x] = blend (row[x], backdrop, 72);
    }
}

static void
round_corners (SlPainter *painter, Area box, Area visible, SlColor backdrop)
{
  /* How much of the backdrop shows at each step from a corner, at normal and at double scale. */
  static const uint32_t shares[2][3] = { { 176, 24 }, { 256, 168, 32 } };
  const uint32_t *share = shares[painter->scale >= 1.5];

  for (int32_t corner = 0; corner < 4; corner++)
    for (int32_t down = 0; down < 3; down++)
      for (int32_t across = 0; across + down < 3 && share[across + down] > 0; across++)
        {
          int32_t x = corner & 1 ? box.right - 1 - across : box.left + across;
          int32_t y = corner & 2 ? box.bottom - 1 - down : box.top + down;
          if (x >= visible.left && x < visible.right && y >= visible.top && y < visible.bottom)
            row_at (painter, y)[x] = blend (row_at (painter, y)[x], backdrop, share[across + down]);
        }
}

/* Draws the boxes with so many idle steps into the line: pale, unless that is 0, which draws all. Gives the most. */
static uint32_t
compose_line (SlPainter *painter, const SlItem *item, Area visible, uint32_t idle)
{
  const SlBox *boxes = painter->list->boxes.items;
  uint32_t most_idle = 0;

  for (uint32_t i = item->first; i < item->first + item->count; i++)
    if (idle == 0 || boxes[i].idle == idle)
      {
        Area box = box_area (painter, &boxes[i], visible);

        fill_run (painter->line.items, MAX (box.left, visible.left), MIN (box.right, visible.right),
                  idle == 0 ? boxes[i].color : sl_color_mix (boxes[i].color, item->backdrop, SL_IDLE_FADE));
        most_idle = MAX (most_idle, boxes[i].idle);
      }
  return most_idle;
}

/* The lines of one step of a band are the same but for their details, so one is composed and copied. */
static void
paint_band (SlPainter *painter, const SlItem *item)
{
  const SlBox *boxes = painter->list->boxes.items;
  Area band = area_of (painter, item->rect), visible = intersect (band, painter->clip);
  uint32_t *line = painter->line.items;

  fill_run (line, visible.left, visible.right, item->backdrop);

  uint32_t idle = compose_line (painter, item, visible, 0);
  for (int32_t y = visible.bottom - 1; y >= visible.top; y--)
    {
      for (; idle > 0 && (y - band.top) * SL_BOX_STEPS < (int32_t) idle * (band.bottom - band.top); idle--)
        compose_line (painter, item, visible, idle);
      memcpy (row_at (painter, y) + visible.left, line + visible.left, (size_t) (visible.right - visible.left) * 4);
    }
  for (uint32_t i = item->first; i < item->first + item->count; i++)
    {
      if (boxes[i].style == SL_BOX_UNFINISHED)
        hatch (painter, box_area (painter, &boxes[i], band), visible, item->backdrop);
      if (boxes[i].style != SL_BOX_PLAIN && boxes[i].right - boxes[i].left >= 8 && item->rect.height >= 12)
        round_corners (painter, box_area (painter, &boxes[i], band), visible, item->backdrop);
    }
}

static void
paint_chart (SlPainter *painter, const SlItem *item)
{
  Area chart = area_of (painter, item->rect), visible = intersect (chart, painter->clip);
  const uint32_t above = item->backdrop | OPAQUE, line = item->color | OPAQUE;
  const uint32_t below = blend (item->backdrop, item->color, (uint32_t) (item->alpha * 256));
  int32_t *tops = painter->tops.items, *bottoms = painter->bottoms.items;

  for (int32_t x = visible.left; x < visible.right; x++)
    {
      uint32_t index = MIN ((uint32_t) ((x - chart.left) / painter->scale), item->count - 1);
      SlChartColumn column = painter->list->columns.items[item->first + index];
      tops[x] = column.top > column.bottom ? chart.bottom : chart.top + device (painter, column.top);
      bottoms[x] = chart.top + device (painter, column.bottom + 1);
    }
  for (int32_t y = visible.top; y < visible.bottom; y++)
    {
      uint32_t *row = row_at (painter, y);
      for (int32_t x = visible.left; x < visible.right; x++)
        row[x] = y < tops[x] ? above : y < bottoms[x] ? line : below;
    }
}

typedef struct
{
  SlColor color;
  uint32_t share; /* from 0 to 256 */
  Area clip;
  int32_t fade; /* the ink runs out over this many pixels before the clip's right edge */
} Ink;

static void
stamp (SlPainter *painter, const SlMask *mask, int32_t pen_x, int32_t pen_y, const Ink *ink)
{
  int32_t left = pen_x + mask->left, top = pen_y + mask->top;
  Area area = intersect ((Area){ left, top, left + mask->width, top + mask->height }, ink->clip);

  for (int32_t x = area.left; x < area.right; x++)
    {
      int32_t to_edge = ink->clip.right - x;
      /* NOLINTNEXTLINE(clang-analyzer-core.*): the area is within the clip, so to_edge is positive */
      uint32_t share = to_edge < ink->fade ? ink->share * (uint32_t) to_edge / (uint32_t) ink->fade : ink->share;
      const uint8_t *coverage = &mask->coverage[(area.top - top) * mask->stride + x - left];
      uint32_t *pixel = row_at (painter, area.top) + x;

      for (int32_t y = area.top; y < area.bottom; y++, coverage += mask->stride, pixel += painter->image.width)
        *pixel = blend (*pixel, ink->color, (*coverage * share + 255) >> 8);
    }
}

static void
paint_icon (SlPainter *painter, const SlItem *item)
{
  stamp (painter, sl_masks_icon (painter->masks, item->icon), device (painter, item->rect.x),
         device (painter, item->rect.y), &(Ink){ item->color, 256, painter->clip });
}

static gboolean
is_ascii (SlText text)
{
  uint8_t bits = 0;

  for (size_t i = 0; i < text.length; i++)
    bits |= (uint8_t) text.bytes[i];
  return bits < 0x80;
}

/* Adds the masks of `text` to the run until it is wider than `room`, and gives the run's new width. */
static int32_t
extend_run (SlPainter *painter, SlFont font, SlText text, int32_t width, int32_t room)
{
  gboolean by_letter = is_ascii (text);

  for (size_t i = 0; i < text.length && width <= room; i = by_letter ? i + 1 : text.length)
    {
      const SlMask *mask = by_letter ? sl_masks_letter (painter->masks, font, text.bytes[i])
                                     : sl_masks_text (painter->masks, font, text);
      *sl_array_add (&painter->run) = mask;
      width += mask->advance;
    }
  return width;
}

/* Makes the run `n_kept` characters from the two ends of `text`, around an ellipsis, and gives its width. The start
 * gets more, since the names of a pool's threads share their first and last words. */
static int32_t
run_of_ends (SlPainter *painter, SlFont font, SlText text, glong n_kept)
{
  const char *end = text.bytes + text.length;
  glong n_head = (n_kept * 3 + 2) / 5;
  const char *head_end = g_utf8_offset_to_pointer (text.bytes, n_head);
  const char *tail = g_utf8_offset_to_pointer (end, n_head - n_kept);

  painter->run.len = 0;
  int32_t width = extend_run (painter, font, (SlText){ text.bytes, (size_t) (head_end - text.bytes) }, 0, INT32_MAX);
  width = extend_run (painter, font, SL_TEXT ("…"), width, INT32_MAX);
  return extend_run (painter, font, (SlText){ tail, (size_t) (end - tail) }, width, INT32_MAX);
}

/* The same with as many characters as fit. */
static int32_t
run_without_middle (SlPainter *painter, SlFont font, SlText text, int32_t room)
{
  glong fitting = 0, too_many = g_utf8_strlen (text.bytes, (gssize) text.length);

  while (too_many - fitting > 1)
    {
      glong n_kept = (fitting + too_many) / 2;

      if (run_of_ends (painter, font, text, n_kept) <= room)
        fitting = n_kept;
      else
        too_many = n_kept;
    }
  return run_of_ends (painter, font, text, fitting);
}

static void
paint_text (SlPainter *painter, const SlItem *item)
{
  const char *bytes = painter->list->text.items + item->first;
  Area area = area_of (painter, item->rect);
  int32_t room = area.right - area.left, padding = device (painter, TEXT_PADDING);

  painter->run.len = 0;
  int32_t strong_width = extend_run (painter, item->text.font, (SlText){ bytes, item->n_strong }, 0, room);
  uint64_t n_strong = painter->run.len;
  int32_t width = extend_run (painter, item->text.font,
                              (SlText){ bytes + item->n_strong, item->count - item->n_strong }, strong_width, room);
  if (item->text.keeps_end && strong_width > room)
    {
      width = run_without_middle (painter, item->text.font, (SlText){ bytes, item->n_strong }, room);
      n_strong = painter->run.len;
    }
  else if (item->text.has_figure && width > room)
    {
      painter->run.len = n_strong;
      width = strong_width;
    }

  int32_t x = area.left + MAX (room - width, 0) * (int32_t) item->text.align / 2;
  int32_t y = (area.top + area.bottom - sl_masks_line_height (painter->masks, item->text.font)) / 2;
  Ink ink = { item->color, 256, intersect (area, painter->clip),
              width > room ? MIN (device (painter, FADE_WIDTH), room / 2) : 0 };
  if (item->text.boxed)
    fill_area (painter, (Area){ x - padding, area.top, x + MIN (width, room) + padding, area.bottom },
               item->text.backdrop);
  for (uint64_t i = 0; i < painter->run.len; x += painter->run.items[i++]->advance)
    {
      ink.share = i < n_strong ? 256 : (uint32_t) (256 * SL_FAINT_ALPHA);
      stamp (painter, painter->run.items[i], x, y, &ink);
    }
}

static inline gboolean
reaches_image (const SlPainter *painter, const SlItem *item)
{
  float margin = item->type == SL_ITEM_ARROW || item->type == SL_ITEM_ICON ? OVERHANG : 0;
  float from = item->rect.y, to = from + item->rect.height;

  return item->type == SL_ITEM_CLIP
         || (MAX (from, to) + margin > (painter->bounds.top - 1) / painter->scale
             && MIN (from, to) - margin < (painter->bounds.bottom + 1) / painter->scale);
}

void
sl_painter_paint (SlPainter *painter, const SlDrawList *list, const SlImage *image)
{
  static void (*const painters[]) (SlPainter *, const SlItem *) = {
    [SL_ITEM_CLIP] = paint_clip,   [SL_ITEM_RECT] = paint_rect, [SL_ITEM_BAND] = paint_band,
    [SL_ITEM_CHART] = paint_chart, [SL_ITEM_TEXT] = paint_text, [SL_ITEM_ICON] = paint_icon,
    [SL_ITEM_ARROW] = paint_arrow,
  };

  painter->list = list;
  painter->image = *image;
  painter->clip = painter->bounds = (Area){ 0, image->top, image->width, image->top + image->height };
  sl_array_reserve (&painter->line, (uint64_t) image->width);
  sl_array_reserve (&painter->tops, (uint64_t) image->width);
  sl_array_reserve (&painter->bottoms, (uint64_t) image->width);
  sl_masks_trim (painter->masks);
  for (uint64_t i = 0; i < list->items.len; i++)
    if (reaches_image (painter, &list->items.items[i]))
      painters[list->items.items[i].type](painter, &list->items.items[i]);
}
