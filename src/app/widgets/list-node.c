/* The pixels reach GTK through cairo's raster sources. cairo would copy a surface, and GTK 4.8 takes each pixel of a
 * texture through floating point, for 7 ms a frame.
 *
 * cairo draws a node into a cleared image of its own, and then that into the window. So the picture is cut into strips,
 * each painted only when cairo asks for it, and all but the last of these passes stay in the processor's cache. */
#include "app/widgets/list-node.h"

enum
{
  STRIP_PIXELS = 96 << 10,
  /* At a fractional scale an edge is partly transparent, so each strip goes on beneath the next. */
  OVERLAP = 2,
  LEAST_STRIP_HEIGHT = 16,
};

typedef struct
{
  SlDrawList list;
  SlPainter *painter;
} Picture;

typedef struct
{
  Picture *picture;
  SlImage image; /* with no pixels */
} Strip;

static void
clear_picture (gpointer data)
{
  Picture *picture = data;

  sl_draw_list_clear (&picture->list);
  sl_painter_unref (picture->painter);
}

static void
clear_strip (gpointer strip)
{
  g_atomic_rc_box_release_full (((Strip *) strip)->picture, clear_picture);
}

static cairo_status_t
hold_strip (cairo_pattern_t *pattern, void *strip, const cairo_pattern_t *other)
{
  g_atomic_rc_box_acquire (strip);
  return CAIRO_STATUS_SUCCESS;
}

static void
release_strip (cairo_pattern_t *pattern, void *strip)
{
  g_atomic_rc_box_release_full (strip, clear_strip);
}

static cairo_surface_t *
open_pixels (cairo_pattern_t *pattern, void *data, cairo_surface_t *target, const cairo_rectangle_int_t *extents)
{
  const Strip *strip = data;
  SlImage image = strip->image;

  image.pixels = g_new (uint32_t, (size_t) image.width * (size_t) image.height);
  sl_painter_paint (strip->picture->painter, &strip->picture->list, &image);
  return cairo_image_surface_create_for_data ((uint8_t *) image.pixels, CAIRO_FORMAT_RGB24, image.width, image.height,
                                              image.width * 4);
}

static void
close_pixels (cairo_pattern_t *pattern, void *strip, cairo_surface_t *surface)
{
  uint8_t *pixels = cairo_image_surface_get_data (surface);

  cairo_surface_destroy (surface);
  g_free (pixels);
}

static GskRenderNode *
strip_node_new (Picture *picture, int32_t top, int32_t width, int32_t height, int32_t scale)
{
  Strip *strip = g_atomic_rc_box_new (Strip);
  GskRenderNode *node = gsk_cairo_node_new (&GRAPHENE_RECT_INIT (0, (float) top, (float) width, (float) height));
  cairo_pattern_t *pattern
      = cairo_pattern_create_raster_source (strip, CAIRO_CONTENT_COLOR, width * scale, height * scale);
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  *strip = (Strip){ g_atomic_rc_box_acquire (picture), { NULL, width * scale, height * scale, top * scale } };
  cairo_raster_source_pattern_set_acquire (pattern, open_pixels, close_pixels);
  cairo_raster_source_pattern_set_copy (pattern, hold_strip);
  cairo_raster_source_pattern_set_finish (pattern, release_strip);
  cairo_translate (cr, 0, top);
  cairo_scale (cr, 1.0 / scale, 1.0 / scale);
  cairo_set_source (cr, pattern);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_pattern_destroy (pattern);
  return node;
}

GskRenderNode *
sl_list_node_new (SlDrawList *list, SlPainter *painter, int32_t width, int32_t height, int32_t scale)
{
  g_autoptr (GPtrArray) strips = g_ptr_array_new_with_free_func ((GDestroyNotify) gsk_render_node_unref);
  int32_t step = MAX (STRIP_PIXELS / (width * scale * scale), LEAST_STRIP_HEIGHT);
  Picture *picture = g_atomic_rc_box_new (Picture);

  *picture = (Picture){ *list, sl_painter_ref (painter) };
  *list = (SlDrawList){ 0 };
  for (int32_t top = 0; top < height; top += step)
    g_ptr_array_add (strips, strip_node_new (picture, top, width, MIN (step + OVERLAP, height - top), scale));
  g_atomic_rc_box_release_full (picture, clear_picture);
  return gsk_container_node_new ((GskRenderNode **) strips->pdata, strips->len);
}
