#include "app/canvas.h"

#include <math.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "draw/paint/paint.h"

enum
{
  /* GTK's cairo renderer allocates a surface of the window's size for every frame. With this much to spare in the heap,
   * that is memory in use rather than 2,000 fresh pages, which take longer to fault in than the frame takes to draw. */
  SPARE_HEAP = 48 << 20,
  N_BUFFERS = 3,
};

#define USUAL_FONT_PIXELS (11 * 96 / 72.0)

/* The pixels of one frame. Render nodes never change, so it is written again only once they have let go of it. */
typedef struct
{
  _Atomic uint32_t n_users;
  SL_ARRAY (uint32_t) pixels;
  SlImage image;
} Buffer;

struct _SlCanvas
{
  GtkWidget parent_instance;

  SlCanvasDrawFunc draw;
  gpointer draw_data;
  SlDrawList list;
  SlPainter *painter;
  char *painter_family;
  double painter_scale;
  Buffer *buffers[N_BUFFERS];
  GskRenderNode *picture; /* NULL when it must be painted again */
  SlRect highlight;
  SlColor highlight_color;
};

G_DEFINE_FINAL_TYPE (SlCanvas, sl_canvas, GTK_TYPE_WIDGET)

static void
clear_buffer (gpointer buffer)
{
  sl_array_clear (&((Buffer *) buffer)->pixels);
}

static void
unref_buffer (Buffer *buffer)
{
  g_atomic_rc_box_release_full (buffer, clear_buffer);
}

static cairo_status_t
hold_buffer (cairo_pattern_t *pattern, void *buffer, const cairo_pattern_t *other)
{
  ((Buffer *) g_atomic_rc_box_acquire (buffer))->n_users++;
  return CAIRO_STATUS_SUCCESS;
}

static void
release_buffer (cairo_pattern_t *pattern, void *buffer)
{
  ((Buffer *) buffer)->n_users--;
  unref_buffer (buffer);
}

static cairo_surface_t *
open_pixels (cairo_pattern_t *pattern, void *buffer, cairo_surface_t *target, const cairo_rectangle_int_t *extents)
{
  const SlImage *image = &((Buffer *) buffer)->image;

  return cairo_image_surface_create_for_data ((uint8_t *) image->pixels, CAIRO_FORMAT_RGB24, image->width,
                                              image->height, image->width * 4);
}

static void
close_pixels (cairo_pattern_t *pattern, void *buffer, cairo_surface_t *surface)
{
  cairo_surface_destroy (surface);
}

/* A raster source is the one way to hand pixels to GTK that copies nothing. cairo would copy a surface, and GTK 4.8
 * takes each pixel of a texture through floating point, for 7 ms a frame. */
static GskRenderNode *
node_of (Buffer *buffer, int32_t scale)
{
  const SlImage *image = &buffer->image;
  GskRenderNode *node = gsk_cairo_node_new (
      &GRAPHENE_RECT_INIT (0, 0, (float) image->width / (float) scale, (float) image->height / (float) scale));
  cairo_pattern_t *pattern
      = cairo_pattern_create_raster_source (buffer, CAIRO_CONTENT_COLOR, image->width, image->height);
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  hold_buffer (pattern, buffer, NULL);
  cairo_raster_source_pattern_set_acquire (pattern, open_pixels, close_pixels);
  cairo_raster_source_pattern_set_copy (pattern, hold_buffer);
  cairo_raster_source_pattern_set_finish (pattern, release_buffer);
  cairo_scale (cr, 1.0 / scale, 1.0 / scale);
  cairo_set_source (cr, pattern);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_pattern_destroy (pattern);
  return node;
}

static Buffer *
free_buffer (SlCanvas *self)
{
  uint32_t i = 0;

  while (i + 1 < N_BUFFERS && self->buffers[i] && self->buffers[i]->n_users > 0)
    i++;
  if (self->buffers[i] && self->buffers[i]->n_users > 0)
    g_clear_pointer (&self->buffers[i], unref_buffer);
  if (!self->buffers[i])
    self->buffers[i] = g_atomic_rc_box_new0 (Buffer);
  return self->buffers[i];
}

static const PangoFontDescription *
font_of (SlCanvas *self)
{
  return pango_context_get_font_description (gtk_widget_get_pango_context (GTK_WIDGET (self)));
}

double
sl_canvas_get_unit (SlCanvas *self)
{
  const PangoFontDescription *font = font_of (self);
  double size = (double) pango_font_description_get_size (font) / PANGO_SCALE;
  double pixels = pango_font_description_get_size_is_absolute (font) ? size : size * 96 / 72;

  return CLAMP (round (pixels / USUAL_FONT_PIXELS * 4) / 4, 1, 3);
}

static void
update_painter (SlCanvas *self, double scale)
{
  const char *family = pango_font_description_get_family (font_of (self));

  if (self->painter && self->painter_scale == scale && g_strcmp0 (family, self->painter_family) == 0)
    return;
  g_clear_pointer (&self->painter, sl_painter_free);
  g_free (self->painter_family);
  self->painter = sl_painter_new (family, scale);
  self->painter_family = g_strdup (family);
  self->painter_scale = scale;
}

static GskRenderNode *
paint (SlCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int32_t scale = gtk_widget_get_scale_factor (widget);
  SlImage image = { NULL, gtk_widget_get_width (widget) * scale, gtk_widget_get_height (widget) * scale };

  sl_draw_list_reset (&self->list);
  self->draw (&self->list, self->draw_data);
  if (self->list.items.len == 0 || image.width == 0 || image.height == 0)
    return NULL;

  Buffer *buffer = free_buffer (self);
  sl_array_reserve (&buffer->pixels, (uint64_t) image.width * (uint64_t) image.height);
  image.pixels = buffer->pixels.items;
  update_painter (self, scale * sl_canvas_get_unit (self));
  sl_painter_paint (self->painter, &self->list, &image);
  buffer->image = image;
  return node_of (buffer, scale);
}

static void
append_highlight (SlCanvas *self, GtkSnapshot *snapshot)
{
  SlRect rect = self->highlight;
  SlColor color = self->highlight_color;
  float unit = (float) sl_canvas_get_unit (self);

  gtk_snapshot_append_color (
      snapshot,
      &(GdkRGBA){ (float) (color >> 16) / 255, (float) (color >> 8 & 0xff) / 255, (float) (color & 0xff) / 255, 0.16f },
      &GRAPHENE_RECT_INIT (roundf (rect.x * unit), roundf (rect.y * unit), roundf (rect.width * unit),
                           roundf (rect.height * unit)));
}

static void
sl_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SlCanvas *self = SL_CANVAS (widget);

  if (!self->picture)
    self->picture = paint (self);
  if (self->picture)
    gtk_snapshot_append_node (snapshot, self->picture);
  if (self->highlight.width > 0 && self->highlight.height > 0)
    append_highlight (self, snapshot);
}

void
sl_canvas_set_draw_func (SlCanvas *self, SlCanvasDrawFunc draw, gpointer data)
{
  self->draw = draw;
  self->draw_data = data;
}

void
sl_canvas_invalidate (SlCanvas *self)
{
  g_clear_pointer (&self->picture, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
sl_canvas_set_highlight (SlCanvas *self, SlRect rect, SlColor color)
{
  SlRect old = self->highlight;

  self->highlight = rect;
  self->highlight_color = color;
  if (rect.x != old.x || rect.y != old.y || rect.width != old.width || rect.height != old.height)
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
sl_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  sl_canvas_invalidate (SL_CANVAS (widget));
}

static void
sl_canvas_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (sl_canvas_parent_class)->system_setting_changed (widget, setting);
  gtk_widget_queue_resize (widget);
}

static void
sl_canvas_finalize (GObject *object)
{
  SlCanvas *self = SL_CANVAS (object);

  g_clear_pointer (&self->picture, gsk_render_node_unref);
  g_clear_pointer (&self->painter, sl_painter_free);
  for (uint32_t i = 0; i < N_BUFFERS; i++)
    g_clear_pointer (&self->buffers[i], unref_buffer);
  g_free (self->painter_family);
  sl_draw_list_clear (&self->list);
  G_OBJECT_CLASS (sl_canvas_parent_class)->finalize (object);
}

static void
sl_canvas_class_init (SlCanvasClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = sl_canvas_finalize;
  widget_class->snapshot = sl_canvas_snapshot;
  widget_class->size_allocate = sl_canvas_size_allocate;
  widget_class->system_setting_changed = sl_canvas_system_setting_changed;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  sl_memory_keep_spare (SPARE_HEAP);
}

static void
sl_canvas_init (SlCanvas *self)
{
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (sl_canvas_invalidate), NULL);
}
