#include "app/panes/flame/flame-view-private.h"

#include <adwaita.h>
#include <math.h>

#include "paint/theme.h"

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (SlFlameView, sl_flame_view, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static guint pointed_signal;

/* From the top of all that can be scrolled to. */
static double
top_of_level (const SlFlameView *self, int32_t level)
{
  return SL_FLAME_MARGIN + ((double) self->graph->root_row - self->rows.first + level) * SL_FLAME_ROW_HEIGHT;
}

SlFlamePicture
sl_flame_view_picture (SlFlameView *self)
{
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  double unit = sl_canvas_get_unit (self->canvas);

  return (SlFlamePicture){
    .graph = self->graph,
    .width = gtk_widget_get_width (GTK_WIDGET (self)) / unit,
    .height = gtk_widget_get_height (GTK_WIDGET (self)) / unit,
    .root_y = top_of_level (self, 0) - round (gtk_adjustment_get_value (self->vertical)),
    .dark = dark,
    .backdrop = sl_theme_get (dark)->plot,
  };
}

GdkRectangle
sl_flame_view_bounds (SlFlameView *self, const SlFlameFrame *frame)
{
  SlFlamePicture picture = sl_flame_view_picture (self);
  SlRect rect = sl_flame_picture_rect (&picture, frame);
  double unit = sl_canvas_get_unit (self->canvas);
  int left = (int) lround (rect.x * unit), right = (int) lround ((rect.x + rect.width) * unit);

  return (GdkRectangle){ left, (int) lround (rect.y * unit), MAX (right - left - 1, 2),
                         (int) lround (rect.height * unit) };
}

void
sl_flame_view_repoint (SlFlameView *self)
{
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, pointed_signal, 0);
}

static void
repaint (SlFlameView *self)
{
  sl_canvas_invalidate (self->canvas);
  sl_flame_view_repoint (self);
}

gboolean
sl_flame_view_box_at (SlFlameView *self, double x, double y, SlFlameBox *box)
{
  if (!self->graph)
    return FALSE;

  SlFlamePicture picture = sl_flame_view_picture (self);
  double unit = sl_canvas_get_unit (self->canvas);
  g_autoptr (GArray) boxes = sl_flame_picture_boxes (&picture, sl_flame_picture_level_at (&picture, y / unit));
  double share = sl_flame_picture_share_at (&picture, x / unit);
  if (boxes->len == 0)
    return FALSE;
  *box = g_array_index (boxes, SlFlameBox, sl_flame_boxes_nearest (boxes, share));
  return share >= box->frame.x && share < box->frame.x + box->frame.width;
}

gboolean
sl_flame_view_get_cursor (SlFlameView *self, SlFlameBox *box)
{
  if (!self->graph)
    return FALSE;

  SlFlamePicture picture = sl_flame_view_picture (self);
  int32_t root_row = (int32_t) self->graph->root_row;
  int32_t row = CLAMP (root_row + self->cursor_level, (int32_t) self->rows.first, (int32_t) self->rows.end - 1);
  g_autoptr (GArray) boxes = sl_flame_picture_boxes (&picture, row - root_row);
  *box = boxes->len > 0 ? g_array_index (boxes, SlFlameBox, sl_flame_boxes_nearest (boxes, self->cursor_share))
                        : (SlFlameBox){ self->graph->frames.items[0], 0 };
  return TRUE;
}

static gboolean
get_hovered (SlFlameView *self, SlFlameBox *box)
{
  return self->has_pointer && sl_flame_view_box_at (self, self->pointer_x, self->pointer_y, box);
}

gboolean
sl_flame_view_get_pointed (SlFlameView *self, SlFlameBox *box)
{
  return get_hovered (self, box) || sl_flame_view_get_cursor (self, box);
}

static void
scroll_to_levels (SlFlameView *self, int32_t first, int32_t last)
{
  gtk_adjustment_clamp_page (self->vertical, top_of_level (self, first) - SL_FLAME_MARGIN,
                             top_of_level (self, last + 1) + SL_FLAME_MARGIN);
}

void
sl_flame_view_set_cursor (SlFlameView *self, const SlFlameFrame *frame)
{
  self->cursor_level = frame->level;
  self->cursor_share = frame->x + frame->width / 2;
  scroll_to_levels (self, frame->level, frame->level);
  sl_flame_view_repoint (self);
}

/* `root_y` is where the root's row should stay. */
static void
measure_rows (SlFlameView *self, double root_y)
{
  SlFlamePicture picture = sl_flame_view_picture (self);

  self->rows = sl_flame_boxes_rows (self->graph, sl_flame_picture_min_width (&picture));

  double height = (double) (self->rows.end - self->rows.first) * SL_FLAME_ROW_HEIGHT + 2 * SL_FLAME_MARGIN;
  gtk_adjustment_configure (self->vertical, top_of_level (self, 0) - root_y, 0, MAX (height, picture.height),
                            SL_FLAME_ROW_HEIGHT, picture.height * 0.9, picture.height);
}

/* Brings the zoomed frame into sight with what hangs on it: callees below, callers above, or both for a focus. */
static void
show_zoomed_frame (SlFlameView *self)
{
  const SlFlameFrame *zoomed = &self->graph->frames.items[self->graph->zoom.frame];
  int32_t reach = (int32_t) MAX (gtk_adjustment_get_page_size (self->vertical) / SL_FLAME_ROW_HEIGHT / 2 - 1, 0);

  if (self->graph->focused && zoomed->level == 0)
    scroll_to_levels (self, -reach, reach);
  else if (zoomed->level < 0)
    scroll_to_levels (self, zoomed->level - reach, zoomed->level + 1);
  else
    scroll_to_levels (self, zoomed->level - 1, zoomed->level + reach);
  sl_flame_view_set_cursor (self, zoomed);
}

void
sl_flame_view_set_graph (SlFlameView *self, const SlFlameGraph *graph, gboolean recentre)
{
  double root_y = self->graph ? sl_flame_view_picture (self).root_y : SL_FLAME_MARGIN;

  self->graph = graph;
  if (graph)
    measure_rows (self, root_y);
  if (graph && recentre)
    show_zoomed_frame (self);
  repaint (self);
}

static void
sl_flame_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);

  gtk_widget_allocate (GTK_WIDGET (self->canvas), width, height, -1, NULL);
  if (self->graph)
    measure_rows (self, sl_flame_view_picture (self).root_y);
  gtk_popover_present (self->menu);
}

static void
draw (SlDrawList *list, gpointer data)
{
  SlFlameView *self = data;

  if (!self->graph)
    return;

  SlFlamePicture picture = sl_flame_view_picture (self);
  sl_flame_picture_draw (&picture, list);
}

static void
append_outline (SlFlameView *self, GtkSnapshot *snapshot, const SlFlameBox *box, float thickness)
{
  GdkRectangle bounds = sl_flame_view_bounds (self, &box->frame);
  float shade = sl_flame_view_picture (self).dark ? 1 : 0.1f;
  const GdkRGBA ink = { shade, shade, shade, 0.9f };
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, &GRAPHENE_RECT_INIT (bounds.x, bounds.y, bounds.width, bounds.height), 1);
  gtk_snapshot_append_border (snapshot, &outline, (float[]){ thickness, thickness, thickness, thickness },
                              (GdkRGBA[]){ ink, ink, ink, ink });
}

/* The outlines lie over the canvas, so moving them repaints nothing. */
static void
sl_flame_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);
  SlFlameBox box;

  gtk_widget_snapshot_child (widget, GTK_WIDGET (self->canvas), snapshot);
  if (get_hovered (self, &box))
    append_outline (self, snapshot, &box, 1);
  if ((gtk_widget_has_focus (widget) || gtk_widget_get_visible (GTK_WIDGET (self->menu)))
      && sl_flame_view_get_cursor (self, &box))
    append_outline (self, snapshot, &box, 2);
}

static void
set_vertical (SlFlameView *self, GtkAdjustment *adjustment)
{
  if (self->vertical)
    g_signal_handlers_disconnect_by_data (self->vertical, self);
  g_clear_object (&self->vertical);
  self->vertical = g_object_ref_sink (adjustment ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (self->vertical, "value-changed", G_CALLBACK (repaint), self, G_CONNECT_SWAPPED);
}

static void
sl_flame_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_VADJUSTMENT)
    set_vertical (SL_FLAME_VIEW (object), g_value_get_object (value));
}

/* Nothing scrolls sideways, and both policies keep their defaults. */
static void
sl_flame_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_VADJUSTMENT)
    g_value_set_object (value, SL_FLAME_VIEW (object)->vertical);
}

static void
sl_flame_view_dispose (GObject *object)
{
  SlFlameView *self = SL_FLAME_VIEW (object);

  self->graph = NULL;
  g_signal_handlers_disconnect_by_data (adw_style_manager_get_default (), self);
  gtk_widget_dispose_template (GTK_WIDGET (self), SL_TYPE_FLAME_VIEW);
  G_OBJECT_CLASS (sl_flame_view_parent_class)->dispose (object);
  g_clear_object (&self->vertical);
}

static void
sl_flame_view_class_init (SlFlameViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = sl_flame_view_set_property;
  object_class->get_property = sl_flame_view_get_property;
  object_class->dispose = sl_flame_view_dispose;
  widget_class->size_allocate = sl_flame_view_size_allocate;
  widget_class->snapshot = sl_flame_view_snapshot;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  pointed_signal = g_signal_new ("pointed", SL_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  g_type_ensure (SL_TYPE_CANVAS);
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/flame/flame-view.ui");
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, canvas);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, menu);
  gtk_widget_class_bind_template_child (widget_class, SlFlameView, frame_menu);
  gtk_widget_class_bind_template_callback (widget_class, sl_flame_view_repoint);
  sl_flame_view_bind_input (widget_class);
}

static void
sl_flame_view_init (SlFlameView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_canvas_set_draw_func (self->canvas, draw, self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (repaint), self,
                           G_CONNECT_SWAPPED);
}
