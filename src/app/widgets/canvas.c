#include "app/widgets/canvas.h"

#include <math.h>

#include "app/widgets/list-node.h"

#define USUAL_FONT_PIXELS (11 * 96 / 72.0)

struct _SlCanvas
{
  GtkWidget parent_instance;

  SlCanvasDrawFunc draw;
  gpointer draw_data;
  SlPainter *painter;
  char *painter_family;
  double painter_scale;
  GskRenderNode *picture; /* NULL when it must be painted again */
  SlRect highlight;
  SlColor highlight_color;
};

G_DEFINE_FINAL_TYPE (SlCanvas, sl_canvas, GTK_TYPE_WIDGET)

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
  g_clear_pointer (&self->painter, sl_painter_unref);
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
  int32_t width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  g_auto (SlDrawList) list = { 0 };

  self->draw (&list, self->draw_data);
  if (list.items.len == 0 || width == 0 || height == 0)
    return NULL;
  update_painter (self, scale * sl_canvas_get_unit (self));
  return sl_list_node_new (&list, self->painter, width, height, scale);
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
  g_clear_pointer (&self->painter, sl_painter_unref);
  g_free (self->painter_family);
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
}

static void
sl_canvas_init (SlCanvas *self)
{
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (sl_canvas_invalidate), NULL);
}
