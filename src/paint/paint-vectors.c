/* The painter for SVG and PDF. */
#include "paint/masks.h"
#include "paint/paint.h"

typedef struct
{
  const SlDrawList *list;
  cairo_t *cr;
  PangoLayout *layout;
  PangoFontDescription *fonts[SL_N_FONTS];
} Pen;

static void
fill_rect (cairo_t *cr, SlRect rect, SlColor color, double alpha)
{
  sl_color_set_source (cr, color, alpha);
  cairo_rectangle (cr, rect.x, rect.y, rect.width, rect.height);
  cairo_fill (cr);
}

static void
paint_clip (Pen *pen, const SlItem *item)
{
  cairo_reset_clip (pen->cr);
  cairo_rectangle (pen->cr, item->rect.x, item->rect.y, item->rect.width, item->rect.height);
  cairo_clip (pen->cr);
}

static void
paint_rect (Pen *pen, const SlItem *item)
{
  fill_rect (pen->cr, item->rect, item->color, item->alpha);
}

static void
hatch (cairo_t *cr, SlRect box, SlColor backdrop)
{
  cairo_save (cr);
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
  cairo_clip (cr);
  for (int32_t x = 0; (float) x < box.width + box.height; x += 8)
    {
      cairo_move_to (cr, box.x + (float) x + 4, box.y - 2);
      cairo_rel_line_to (cr, -box.height - 4, box.height + 4);
    }
  sl_color_set_source (cr, backdrop, 0.28);
  cairo_set_line_width (cr, 2.8);
  cairo_stroke (cr);
  cairo_restore (cr);
}

static void
paint_band (Pen *pen, const SlItem *item)
{
  for (uint32_t i = item->first; i < item->first + item->count; i++)
    {
      const SlBox *box = &pen->list->boxes.items[i];
      float left = MAX (box->left, item->rect.x), right = MIN (box->right, item->rect.x + item->rect.width);
      float gap = box->style != SL_BOX_PLAIN && right - left > 3 ? 0.75f : 0;
      SlRect rect = { left, item->rect.y, MAX (right - left - gap, 0.5f), item->rect.height };

      fill_rect (pen->cr, rect, box->color, 1);
      if (box->idle > 0)
        fill_rect (pen->cr, (SlRect){ rect.x, rect.y, rect.width, rect.height * (float) box->idle / SL_BOX_STEPS },
                   sl_color_mix (box->color, item->backdrop, SL_IDLE_FADE), 1);
      if (box->style == SL_BOX_UNFINISHED)
        hatch (pen->cr, rect, item->backdrop);
    }
}

/* Fills each run of equal columns from its top to the line's bottom, or to the chart's. */
static void
fill_columns (Pen *pen, const SlItem *item, gboolean line)
{
  const SlChartColumn *columns = pen->list->columns.items + item->first;

  for (uint32_t first = 0, end = 0; first < item->count; first = end)
    {
      SlChartColumn column = columns[first];
      while (end < item->count && columns[end].top == column.top && columns[end].bottom == column.bottom)
        end++;
      if (column.top <= column.bottom)
        cairo_rectangle (pen->cr, item->rect.x + (float) first, item->rect.y + column.top, end - first,
                         (line ? column.bottom + 1 : item->rect.height) - column.top);
    }
  sl_color_set_source (pen->cr, item->color, line ? 1 : item->alpha);
  cairo_fill (pen->cr);
}

static void
paint_chart (Pen *pen, const SlItem *item)
{
  fill_columns (pen, item, FALSE);
  fill_columns (pen, item, TRUE);
}

static void
set_text (Pen *pen, const SlItem *item, uint32_t n_bytes, PangoEllipsizeMode ellipsize)
{
  pango_layout_set_ellipsize (pen->layout, ellipsize);
  pango_layout_set_text (pen->layout, pen->list->text.items + item->first, (int) n_bytes);
}

/* FALSE if the strong part fits whole. */
static gboolean
lay_out_without_middle (Pen *pen, const SlItem *item)
{
  set_text (pen, item, item->n_strong, PANGO_ELLIPSIZE_MIDDLE);
  return pango_layout_is_ellipsized (pen->layout);
}

static PangoRectangle
lay_out (Pen *pen, const SlItem *item)
{
  PangoAttrList *attributes = pango_attr_list_new ();
  PangoAttribute *faint = pango_attr_foreground_alpha_new ((guint16) (SL_FAINT_ALPHA * G_MAXUINT16));
  PangoRectangle size;

  faint->start_index = item->n_strong;
  pango_attr_list_insert (attributes, faint);
  pango_layout_set_attributes (pen->layout, attributes);
  pango_attr_list_unref (attributes);
  pango_layout_set_font_description (pen->layout, pen->fonts[item->text.font]);
  pango_layout_set_width (pen->layout, (int) (item->rect.width * PANGO_SCALE));
  if (!item->text.keeps_end || !lay_out_without_middle (pen, item))
    set_text (pen, item, item->count, PANGO_ELLIPSIZE_END);
  pango_layout_get_pixel_extents (pen->layout, NULL, &size);
  return size;
}

static void
paint_text (Pen *pen, const SlItem *item)
{
  PangoRectangle size = lay_out (pen, item);
  float width = (float) size.width;
  float x = item->rect.x + MAX (item->rect.width - width, 0) * (float) item->text.align / 2;

  if (item->text.boxed)
    fill_rect (pen->cr, (SlRect){ x - 4, item->rect.y, width + 8, item->rect.height }, item->text.backdrop, 1);
  sl_color_set_source (pen->cr, item->color, 1);
  cairo_move_to (pen->cr, x, item->rect.y + (item->rect.height - (float) size.height) / 2);
  pango_cairo_show_layout (pen->cr, pen->layout);
  cairo_new_path (pen->cr);
}

static void
paint_icon (Pen *pen, const SlItem *item)
{
  cairo_save (pen->cr);
  cairo_translate (pen->cr, item->rect.x, item->rect.y);
  sl_color_set_source (pen->cr, item->color, 1);
  sl_icon_draw (pen->cr, item->icon);
  cairo_restore (pen->cr);
}

static void
paint_arrow (Pen *pen, const SlItem *item)
{
  sl_color_set_source (pen->cr, item->color, 1);
  sl_arrow_draw (pen->cr, item->rect.x, item->rect.y, item->rect.x + item->rect.width,
                 item->rect.y + item->rect.height);
}

void
sl_paint_vectors (const SlDrawList *list, const char *font_family, cairo_t *cr, SlJob *job)
{
  static void (*const painters[]) (Pen *, const SlItem *) = {
    [SL_ITEM_CLIP] = paint_clip,   [SL_ITEM_RECT] = paint_rect, [SL_ITEM_BAND] = paint_band,
    [SL_ITEM_CHART] = paint_chart, [SL_ITEM_TEXT] = paint_text, [SL_ITEM_ICON] = paint_icon,
    [SL_ITEM_ARROW] = paint_arrow,
  };
  g_autoptr (PangoLayout) layout = pango_cairo_create_layout (cr);
  Pen pen = { list, cr, layout };

  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  for (SlFont font = 0; font < SL_N_FONTS; font++)
    pen.fonts[font] = sl_font_describe (font, font_family, 1);
  for (uint64_t i = 0; i < list->items.len && !sl_job_cancelled (job); i++)
    painters[list->items.items[i].type](&pen, &list->items.items[i]);
  for (SlFont font = 0; font < SL_N_FONTS; font++)
    pango_font_description_free (pen.fonts[font]);
}
