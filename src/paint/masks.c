#include "paint/masks.h"

#include <math.h>

enum
{
  MAX_TEXT_BYTES = 16 << 20,
  MAX_MASK_WIDTH = 16384,
};

struct SlMasks
{
  double scale;
  PangoLayout *layouts[SL_N_FONTS];
  int32_t baselines[SL_N_FONTS], line_heights[SL_N_FONTS];
  SlMask *letters[SL_N_FONTS][128];
  SlMask *icons[SL_N_ICONS];
  GHashTable *texts[SL_N_FONTS];
  size_t text_bytes;
};

PangoFontDescription *
sl_font_describe (SlFont font, const char *family, double scale)
{
  static const struct
  {
    double size;
    PangoWeight weight;
  } fonts[SL_N_FONTS] = {
    [SL_FONT_LABEL] = { 12.5, PANGO_WEIGHT_NORMAL },
    [SL_FONT_BOLD] = { 12.5, PANGO_WEIGHT_BOLD },
    [SL_FONT_SMALL] = { 11, PANGO_WEIGHT_NORMAL },
  };
  PangoFontDescription *description = pango_font_description_new ();

  pango_font_description_set_family (description, family);
  pango_font_description_set_weight (description, fonts[font].weight);
  pango_font_description_set_absolute_size (description, fonts[font].size * scale * PANGO_SCALE);
  return description;
}

static void
add_font (SlMasks *masks, PangoContext *context, SlFont font, const char *family)
{
  PangoFontDescription *description = sl_font_describe (font, family, masks->scale);
  PangoLayout *layout = masks->layouts[font] = pango_layout_new (context);

  pango_layout_set_font_description (layout, description);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_text (layout, "x", -1);
  pango_layout_get_pixel_size (layout, NULL, &masks->line_heights[font]);
  masks->baselines[font] = PANGO_PIXELS (pango_layout_get_baseline (layout));
  masks->texts[font] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  pango_font_description_free (description);
}

SlMasks *
sl_masks_new (const char *family, double scale)
{
  SlMasks *masks = g_new0 (SlMasks, 1);
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_ON);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  masks->scale = scale;
  for (SlFont font = 0; font < SL_N_FONTS; font++)
    add_font (masks, context, font, family);
  g_object_unref (context);
  return masks;
}

void
sl_masks_free (SlMasks *masks)
{
  for (SlFont font = 0; font < SL_N_FONTS; font++)
    {
      for (size_t i = 0; i < G_N_ELEMENTS (masks->letters[font]); i++)
        g_free (masks->letters[font][i]);
      g_hash_table_unref (masks->texts[font]);
      g_object_unref (masks->layouts[font]);
    }
  for (SlIcon icon = 0; icon < SL_N_ICONS; icon++)
    g_free (masks->icons[icon]);
  g_free (masks);
}

int32_t
sl_masks_line_height (SlMasks *masks, SlFont font)
{
  return masks->line_heights[font];
}

/* Gives an empty mask, and in `cr` the way to draw on it. */
static SlMask *
new_mask (int32_t width, int32_t height, cairo_t **cr)
{
  int32_t stride = cairo_format_stride_for_width (CAIRO_FORMAT_A8, width);
  SlMask *mask = g_malloc0 (sizeof (SlMask) + (size_t) stride * (size_t) height);
  cairo_surface_t *surface
      = cairo_image_surface_create_for_data (mask->coverage, CAIRO_FORMAT_A8, width, height, stride);

  mask->width = width;
  mask->height = height;
  mask->stride = stride;
  *cr = cairo_create (surface);
  cairo_surface_destroy (surface);
  return mask;
}

static SlMask *
render_text (SlMasks *masks, SlFont font, SlText text)
{
  PangoLayout *layout = masks->layouts[font];
  PangoRectangle ink, logical;
  cairo_t *cr;

  pango_layout_set_text (layout, text.bytes, (int) text.length);
  pango_layout_get_pixel_extents (layout, &ink, &logical);

  SlMask *mask = new_mask (MIN (ink.width, MAX_MASK_WIDTH), MIN (ink.height, 4 * masks->line_heights[font]), &cr);
  mask->left = ink.x;
  mask->top = ink.y + masks->baselines[font] - PANGO_PIXELS (pango_layout_get_baseline (layout));
  mask->advance = logical.width;
  cairo_move_to (cr, -ink.x, -ink.y);
  pango_cairo_show_layout (cr, layout);
  cairo_destroy (cr);
  return mask;
}

const SlMask *
sl_masks_letter (SlMasks *masks, SlFont font, char letter)
{
  SlMask **mask = &masks->letters[font][(uint8_t) letter];

  if (G_UNLIKELY (!*mask))
    *mask = render_text (masks, font, (SlText){ &letter, 1 });
  return *mask;
}

const SlMask *
sl_masks_text (SlMasks *masks, SlFont font, SlText text)
{
  g_autofree char *key = g_strndup (text.bytes, text.length);
  SlMask *mask = g_hash_table_lookup (masks->texts[font], key);

  if (!mask)
    {
      mask = render_text (masks, font, text);
      masks->text_bytes += (size_t) mask->stride * (size_t) mask->height + text.length + sizeof *mask;
      g_hash_table_insert (masks->texts[font], g_steal_pointer (&key), mask);
    }
  return mask;
}

const SlMask *
sl_masks_icon (SlMasks *masks, SlIcon icon)
{
  if (!masks->icons[icon])
    {
      int32_t size = (int32_t) ceil (SL_ICON_SIZE * masks->scale);
      cairo_t *cr;

      masks->icons[icon] = new_mask (size, size, &cr);
      cairo_scale (cr, masks->scale, masks->scale);
      sl_icon_draw (cr, icon);
      cairo_destroy (cr);
    }
  return masks->icons[icon];
}

void
sl_masks_trim (SlMasks *masks)
{
  if (masks->text_bytes < MAX_TEXT_BYTES)
    return;
  for (SlFont font = 0; font < SL_N_FONTS; font++)
    g_hash_table_remove_all (masks->texts[font]);
  masks->text_bytes = 0;
}
