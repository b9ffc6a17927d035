/* The widget itself: its children, its scene, and scrolling. */
#include <math.h>

#include "app/timeline/timeline-private.h"

enum
{
  SCROLLBAR_ROOM = 10,
  LEAST_HEADER_WIDTH = 140,
  LEAST_WIDTH = 320,
  LEAST_HEIGHT = 120,
  TIP_OFFSET = 14,
};

G_DEFINE_FINAL_TYPE (SlTimeline, sl_timeline, GTK_TYPE_WIDGET)

static void
draw (SlDrawList *list, gpointer data)
{
  SlTimeline *self = data;
  SlScene *scene = &self->scene;

  if (!self->layout)
    return;
  scene->selection = sl_document_get_selection (self->document);
  scene->has_range = sl_document_get_range (self->document, &scene->range);
  scene->range_tracks = sl_document_get_tracks (self->document);
  scene->marks = sl_document_get_marks (self->document);
  scene->current_entry = self->current_entry;
  sl_scene_draw (scene, list);
}

static void
redraw (SlTimeline *self)
{
  sl_canvas_invalidate (self->canvas);
}

static void
on_scrolled (SlTimeline *self)
{
  self->scene.ports[SL_SHELF_MAIN].scroll = llround (gtk_adjustment_get_value (self->adjustment));
  sl_timeline_hide_hover (self);
  redraw (self);
}

void
sl_timeline_fit_scene (SlTimeline *self)
{
  const SlPort *port = &self->scene.ports[SL_SHELF_MAIN];

  if (!self->layout)
    return;
  sl_scene_fit_ports (&self->scene, SL_PINNED_SHARE);
  g_signal_handlers_block_by_func (self->adjustment, on_scrolled, self);
  gtk_adjustment_configure (self->adjustment, (double) port->scroll, 0,
                            MAX ((double) self->arrangement->shelves[SL_SHELF_MAIN].height, port->height),
                            SL_DISPLAY_ROW_HEIGHT, port->height * 0.9, port->height);
  g_signal_handlers_unblock_by_func (self->adjustment, on_scrolled, self);
  redraw (self);
}

void
sl_timeline_scroll_to (SlTimeline *self, SlShelfType shelf, int64_t y)
{
  self->scene.ports[shelf].scroll = y;
  sl_timeline_hide_hover (self);
  sl_timeline_fit_scene (self);
}

void
sl_timeline_scroll_into_sight (SlTimeline *self, SlShelfType shelf, int64_t top, int64_t height)
{
  const SlPort *port = &self->scene.ports[shelf];

  sl_timeline_scroll_to (self, shelf, MIN (MAX (port->scroll, top + height - (int64_t) port->height), top));
}

void
sl_timeline_set_current_entry (SlTimeline *self, uint32_t entry)
{
  self->current_entry = entry;
  sl_timeline_update_actions (self);
  sl_timeline_update_accessible (self);
  redraw (self);
}

static void
on_moved (GtkWidget *widget, SlViewport viewport)
{
  SlTimeline *self = SL_TIMELINE (widget);

  self->scene.viewport = viewport;
  sl_timeline_hide_hover (self);
  redraw (self);
  sl_document_set_viewport (self->document, sl_viewport_range (&viewport));
  sl_timeline_lead_partner (self);
}

static void
on_viewport_changed (SlTimeline *self)
{
  SlRange shown = sl_viewport_range (&self->scene.viewport), wanted;

  if (sl_document_get_viewport (self->document, &wanted) && (wanted.from != shown.from || wanted.to != shown.to))
    sl_motion_reset (self->motion, sl_viewport_of (wanted, sl_timeline_duration (self)));
}

static void
on_style_changed (SlTimeline *self)
{
  self->scene.theme = sl_theme_get (adw_style_manager_get_dark (adw_style_manager_get_default ()));
  redraw (self);
}

static void
on_search_changed (SlTimeline *self)
{
  if (!self->layout)
    return;
  sl_timeline_rearrange (self);
  if (*gtk_editable_get_text (self->search))
    sl_timeline_scroll_to (self, SL_SHELF_MAIN, 0);
}

static void
on_search_stopped (SlTimeline *self)
{
  gtk_editable_set_text (self->search, "");
  sl_timeline_focus_tracks (self);
}

void
sl_timeline_find_track (SlTimeline *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  gtk_editable_select_region (self->search, 0, -1);
}

void
sl_timeline_focus_tracks (SlTimeline *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
sl_timeline_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                     int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? LEAST_WIDTH : LEAST_HEIGHT;
}

static GtkRequisition
natural_size (GtkWidget *child)
{
  GtkRequisition size;

  gtk_widget_get_preferred_size (child, NULL, &size);
  return size;
}

/* A child is never given less than it needs; the timeline clips it instead. */
static void
allocate (GtkWidget *child, double x, double y, double width, double height)
{
  GtkRequisition least;

  gtk_widget_get_preferred_size (child, &least, NULL);
  gtk_widget_size_allocate (
      child, &(GtkAllocation){ (int) x, (int) y, MAX ((int) width, least.width), MAX ((int) height, least.height) },
      -1);
}

/* Below and right of the pointer, or on its other side where there is no room. */
static void
allocate_tip (SlTimeline *self, int width, int height, double unit)
{
  GtkRequisition size = natural_size (self->tip);
  double x = self->pointer_x * unit + TIP_OFFSET, y = self->pointer_y * unit + TIP_OFFSET;

  if (y + size.height > height)
    y -= size.height + 2 * TIP_OFFSET;
  allocate (self->tip, MAX (MIN (x, width - size.width - 2), 0), MAX (y, 0), size.width, size.height);
}

static void
size_scene (SlTimeline *self, int width, int height, double unit)
{
  SlScene *scene = &self->scene;
  float header_width = MAX (MIN (self->wanted_header_width, floorf ((float) (width / unit / 2))), LEAST_HEADER_WIDTH);

  if (scene->width == (float) (width / unit) && scene->height == (float) (height / unit)
      && scene->header_width == header_width)
    return;
  scene->width = (float) (width / unit);
  scene->height = (float) (height / unit);
  scene->header_width = header_width;
  sl_timeline_fit_scene (self);
  sl_timeline_place_first (self);
}

static void
sl_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlTimeline *self = SL_TIMELINE (widget);
  const SlPort *port = &self->scene.ports[SL_SHELF_MAIN];
  double unit = sl_canvas_get_unit (self->canvas);
  int bar_width = natural_size (self->scrollbar).width;

  size_scene (self, width, height, unit);
  gtk_widget_set_child_visible (
      self->scrollbar, self->layout && (float) self->arrangement->shelves[SL_SHELF_MAIN].height > port->height);
  allocate (GTK_WIDGET (self->canvas), 0, 0, width, height);
  gtk_widget_set_child_visible (self->corner, !self->is_earlier);
  allocate (self->corner, 0, 0, self->scene.header_width * unit, SL_OVERVIEW_HEIGHT * unit);
  allocate (self->scrollbar, width - bar_width, port->top * unit, bar_width, port->height * unit);
  allocate (self->empty, self->scene.header_width * unit, port->top * unit, width - self->scene.header_width * unit,
            port->height * unit);
  if (gtk_widget_get_visible (self->tip))
    allocate_tip (self, width, height, unit);
  if (self->popover)
    gtk_popover_present (GTK_POPOVER (self->popover));
}

static void
sl_timeline_dispose (GObject *object)
{
  SlTimeline *self = SL_TIMELINE (object);

  if (self->partner)
    self->partner->partner = NULL;
  self->partner = NULL;
  g_clear_pointer (&self->aligner, sl_runner_free);
  g_clear_pointer (&self->wanted_top, g_free);
  g_clear_pointer (&self->runner, sl_runner_free);
  g_clear_pointer (&self->motion, sl_motion_free);
  g_clear_pointer (&self->arrangement, sl_arrangement_free);
  sl_clear_later (&self->layout, sl_layout_unref);
  sl_clear_later (&self->asked_matches, sl_scope_unref);
  g_clear_pointer (&self->asked_view, sl_view_free);
  g_clear_pointer (&self->arranged_view, sl_view_free);
  g_clear_pointer (&self->arrows, g_array_unref);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  gtk_widget_dispose_template (GTK_WIDGET (self), SL_TYPE_TIMELINE);
  if (self->document)
    g_signal_handlers_disconnect_by_data (self->document, self);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (sl_timeline_parent_class)->dispose (object);
}

static void
bind_template (GtkWidgetClass *class)
{
  g_type_ensure (SL_TYPE_CANVAS);
  gtk_widget_class_set_template_from_resource (class, "/io/github/spanlane/Spanlane/timeline/timeline.ui");
  gtk_widget_class_bind_template_child (class, SlTimeline, canvas);
  gtk_widget_class_bind_template_child (class, SlTimeline, corner);
  gtk_widget_class_bind_template_child (class, SlTimeline, search);
  gtk_widget_class_bind_template_child (class, SlTimeline, hidden_button);
  gtk_widget_class_bind_template_child (class, SlTimeline, scrollbar);
  gtk_widget_class_bind_template_child (class, SlTimeline, adjustment);
  gtk_widget_class_bind_template_child (class, SlTimeline, empty);
  gtk_widget_class_bind_template_child (class, SlTimeline, tip);
  gtk_widget_class_bind_template_child (class, SlTimeline, tip_title);
  gtk_widget_class_bind_template_child (class, SlTimeline, tip_detail);
  gtk_widget_class_bind_template_child (class, SlTimeline, tip_facts);
  gtk_widget_class_bind_template_callback (class, on_scrolled);
  gtk_widget_class_bind_template_callback (class, on_search_changed);
  gtk_widget_class_bind_template_callback (class, sl_timeline_focus_tracks);
  gtk_widget_class_bind_template_callback (class, on_search_stopped);
}

static void
sl_timeline_class_init (SlTimelineClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = sl_timeline_dispose;
  widget_class->measure = sl_timeline_measure;
  widget_class->size_allocate = sl_timeline_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  bind_template (widget_class);
  sl_timeline_install_actions (widget_class);
}

static void
sl_timeline_init (SlTimeline *self)
{
  self->arrows = g_array_new (FALSE, FALSE, sizeof (SlArrow));
  self->scene = (SlScene){ .overview_height = SL_OVERVIEW_HEIGHT,
                           .right_margin = SCROLLBAR_ROOM,
                           .arrows = self->arrows,
                           .hovered_entry = SL_NONE };
  self->wanted_header_width = SL_HEADER_WIDTH;
  self->selected = SL_NOWHERE;
  self->pending_reveal = SL_NO_SPAN;
  self->current_entry = SL_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_canvas_set_draw_func (self->canvas, draw, self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (on_style_changed), self,
                           G_CONNECT_SWAPPED);
  on_style_changed (self);
}

static void
on_range_changed (SlTimeline *self)
{
  sl_timeline_update_actions (self);
  redraw (self);
}

GtkWidget *
sl_timeline_new (SlDocument *document)
{
  static const struct
  {
    const char *signal;
    GCallback handler;
  } handlers[] = {
    { "trace-changed", G_CALLBACK (sl_timeline_replace_trace) },
    { "view-changed", G_CALLBACK (sl_timeline_update_tracks) },
    { "glimpse-changed", G_CALLBACK (sl_timeline_update_tracks) },
    { "matches-changed", G_CALLBACK (sl_timeline_update_tracks) },
    { "selection-changed", G_CALLBACK (sl_timeline_update_selection) },
    { "range-changed", G_CALLBACK (on_range_changed) },
    { "marks-changed", G_CALLBACK (on_range_changed) },
    { "viewport-changed", G_CALLBACK (on_viewport_changed) },
    { "reveal-span", G_CALLBACK (sl_timeline_reveal_span) },
    { "reveal-track", G_CALLBACK (sl_timeline_reveal_track) },
    { "reveal-range", G_CALLBACK (sl_timeline_reveal_range) },
  };
  SlTimeline *self = g_object_new (SL_TYPE_TIMELINE, NULL);

  self->document = g_object_ref (document);
  self->runner = sl_document_new_runner (document, self);
  self->aligner = sl_document_new_runner (document, self);
  self->scene.unread = sl_unread_range (sl_document_get_trace (document));
  self->motion = sl_motion_new (GTK_WIDGET (self), sl_timeline_duration (self), on_moved);
  self->scene.viewport = sl_motion_get_goal (self->motion);
  for (size_t i = 0; i < G_N_ELEMENTS (handlers); i++)
    g_signal_connect_swapped (document, handlers[i].signal, handlers[i].handler, self);
  sl_timeline_update_actions (self);
  sl_timeline_add_keys (self);
  sl_timeline_add_gestures (self);
  sl_timeline_add_drags (self);
  on_viewport_changed (self);
  sl_timeline_update_tracks (self);
  return GTK_WIDGET (self);
}

const SlLayout *
sl_timeline_get_layout (SlTimeline *self)
{
  return self->layout;
}

static SlScreen
screen_of (SlTimeline *self)
{
  const SlScene *scene = &self->scene;

  return (SlScreen){ scene->height - sl_scene_tracks_top (scene), scene->header_width,
                     scene->ports[SL_SHELF_PINNED].scroll, scene->ports[SL_SHELF_MAIN].scroll,
                     gtk_editable_get_text (self->search) };
}

void
sl_timeline_describe_screen (SlTimeline *self, SlPictureOptions *options)
{
  SlRange viewport = sl_viewport_range (&self->scene.viewport);

  options->width = CLAMP ((int32_t) self->scene.width, SL_PICTURE_MIN_WIDTH, SL_PICTURE_MAX_WIDTH);
  options->from = viewport.from;
  options->to = viewport.to;
  options->dark = self->scene.theme->dark;
  options->screen = screen_of (self);
  if (!self->partner)
    return;
  options->base = sl_document_get_trace (self->partner->document);
  options->base_offset = self->partner_offset;
  options->base_screen = screen_of (self->partner);
}
