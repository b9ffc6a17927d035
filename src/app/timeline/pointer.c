/* The pointer on the timeline: hovering, clicks, drags, the wheel and pinches. */
#include <math.h>

#include "app/timeline/timeline-private.h"

enum
{
  DRAG_THRESHOLD = 4,
  FRAME_GRIP = 5,                         /* of each edge of the overview's frame */
  PIXELS_PER_NOTCH = 3 * SL_STRIP_HEIGHT, /* of the wheel */
};

#define ZOOM_PER_NOTCH 0.5
#define PAN_PER_NOTCH 0.08

struct SlDragKind
{
  void (*move) (SlTimeline *self, const SlDrag *drag, double x, double y);
  const char *cursor;
};

static void
drag_to_pan (SlTimeline *self, const SlDrag *drag, double x, double y)
{
  sl_motion_set (self->motion, sl_viewport_pan (drag->viewport, (drag->x - x) / sl_scene_plot_width (&self->scene),
                                                sl_timeline_duration (self)));
  sl_timeline_scroll_to (self, drag->shelf, drag->scroll + llround (drag->y - y));
}

static void
drag_frame (SlTimeline *self, const SlDrag *drag, double x, double y)
{
  double length = (double) (drag->overview.to - drag->overview.from);
  double distance = (x - drag->x) / sl_scene_plot_width (&self->scene) * length;

  sl_motion_set (self->motion,
                 sl_viewport_pan (drag->viewport, distance / drag->viewport.length, sl_timeline_duration (self)));
}

static SlRange
range_between (int64_t a, int64_t b)
{
  return (SlRange){ MIN (a, b), MAX (a, b) };
}

/* The frame reaches from the drag's time to the pointer. */
static void
drag_frame_edge (SlTimeline *self, const SlDrag *drag, double x, double y)
{
  double share = sl_scene_share (&self->scene, x);
  SlViewport overview = { drag->overview.from, 0, (double) (drag->overview.to - drag->overview.from) };
  int64_t time = sl_viewport_time (&overview, CLAMP (share, 0, 1));

  sl_motion_set (self->motion, sl_viewport_of (range_between (drag->time, time), sl_timeline_duration (self)));
}

static int64_t
y_on_shelf (const SlScene *scene, SlShelfType shelf, double y)
{
  const SlPort *port = &scene->ports[shelf];

  return port->scroll + (int64_t) CLAMP (y - port->top, -1, port->height);
}

/* An open heading is not a track, though its tracks are in it. */
static void
collect_crossed (SlTimeline *self, SlShelfType type, double y, GArray *tracks)
{
  const SlShelf *shelf = &self->arrangement->shelves[type];
  const SlPort *port = &self->scene.ports[type];
  int64_t start = type == self->drag.shelf ? self->drag.y_on_shelf : y_on_shelf (&self->scene, type, self->drag.y);
  SlRange crossed = range_between (start, y_on_shelf (&self->scene, type, y));

  if (type != self->drag.shelf && (crossed.to < port->scroll || crossed.from >= port->scroll + (int64_t) port->height))
    return;
  for (uint32_t i = sl_shelf_slot_at (shelf, crossed.from);
       i < shelf->slots.len && shelf->slots.items[i].top <= crossed.to; i++)
    if (shelf->slots.items[i].n_strips > 0 || shelf->slots.items[i].collapsed)
      sl_timeline_collect_tracks (self, shelf->slots.items[i].entry, tracks);
}

/* A drag that starts on the ruler, or crosses no track, takes all tracks. */
static void
drag_range (SlTimeline *self, const SlDrag *drag, double x, double y)
{
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  double left = sl_scene_plot_left (&self->scene), right = left + sl_scene_plot_width (&self->scene);
  SlRange range = range_between (drag->time, sl_scene_time (&self->scene, CLAMP (x, left, right)));

  for (SlShelfType shelf = 0; shelf < SL_N_SHELVES && drag->zone != SL_ZONE_RULER; shelf++)
    collect_crossed (self, shelf, y, tracks);
  sl_document_select (self->document, SL_NO_SPAN);
  if (range.from < range.to)
    sl_document_select_range (self->document, range, tracks->len > 0 ? tracks : NULL);
}

static void
drag_divider (SlTimeline *self, const SlDrag *drag, double x, double y)
{
  self->wanted_header_width = (float) round (x);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

/* The track passes a sibling only in the direction that the pointer moves, so that the two never flicker. */
static void
drag_track (SlTimeline *self, const SlDrag *drag, double x, double y)
{
  SlShelfType type;
  const SlSlot *slot = sl_arrangement_find (self->arrangement, drag->entry, &type);

  if (!slot)
    return;

  const SlShelf *shelf = &self->arrangement->shelves[type];
  int64_t at = y_on_shelf (&self->scene, type, y);
  uint32_t from = (uint32_t) (slot - shelf->slots.items), to = sl_shelf_slot_at (shelf, at);
  for (to = MIN (to, (uint32_t) shelf->slots.len - 1); to != SL_NONE && shelf->slots.items[to].parent != slot->parent;)
    to = shelf->slots.items[to].parent;
  if (to == SL_NONE || to == from || (to > from) != (y > self->drag.last_y))
    return;

  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (self->document));
  sl_view_move_slot (view, self->layout->outline, shelf, from, to);
  sl_document_set_view (self->document, view);
}

static const SlDragKind panning = { drag_to_pan, "grabbing" }, moving_frame = { drag_frame, "grabbing" },
                        sizing_frame = { drag_frame_edge, "ew-resize" }, selecting = { drag_range, "text" },
                        dividing = { drag_divider, "col-resize" }, reordering = { drag_track, "grabbing" };

/* Within the frame a drag moves it, and at an edge it moves that edge. Elsewhere, or if the frame takes in everything,
 * it draws a new frame. */
static const SlDragKind *
grip_overview (const SlScene *scene, SlDrag *drag)
{
  SlRange shown = sl_viewport_range (&scene->viewport);
  double left = sl_scene_overview_x (scene, shown.from), right = sl_scene_overview_x (scene, shown.to);
  gboolean has_edges = right - left > 4 * FRAME_GRIP;

  drag->time = sl_scene_overview_time (scene, drag->x);
  if (has_edges && MIN (fabs (drag->x - left), fabs (drag->x - right)) <= FRAME_GRIP)
    drag->time = drag->x < (left + right) / 2 ? shown.to : shown.from;
  else if (drag->x >= left - FRAME_GRIP && drag->x <= right + FRAME_GRIP
           && right - left < sl_scene_plot_width (scene) - 1)
    return &moving_frame;
  return &sizing_frame;
}

static const SlDragKind *
choose_drag (SlTimeline *self, GtkGesture *gesture)
{
  static const SlDragKind *const by_zone[] = {
    [SL_ZONE_RULER] = &selecting, [SL_ZONE_DIVIDER] = &dividing, [SL_ZONE_HEADER] = &reordering,
    [SL_ZONE_PIN] = &reordering,  [SL_ZONE_FOOT] = &selecting,   [SL_ZONE_PLOT] = &selecting,
  };
  GtkEventController *controller = GTK_EVENT_CONTROLLER (gesture);
  GdkDevice *device = gtk_event_controller_get_current_event_device (controller);

  if (self->drag.zone == SL_ZONE_OVERVIEW)
    return grip_overview (&self->scene, &self->drag);
  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_MIDDLE
      || gtk_event_controller_get_current_event_state (controller) & GDK_SHIFT_MASK
      || (device && gdk_device_get_source (device) == GDK_SOURCE_TOUCHSCREEN && self->drag.zone != SL_ZONE_RULER))
    return &panning;
  return by_zone[self->drag.zone];
}

static void
on_drag_begin (SlTimeline *self, double x, double y, GtkGesture *gesture)
{
  const SlScene *scene = &self->scene;
  double unit = sl_canvas_get_unit (self->canvas);

  if (!self->layout || gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) > GDK_BUTTON_MIDDLE)
    return;

  SlHit hit = sl_scene_hit (scene, x / unit, y / unit);
  self->drag = (SlDrag){ .x = x / unit,
                         .y = y / unit,
                         .last_y = y / unit,
                         .zone = hit.zone,
                         .shelf = hit.shelf,
                         .entry = hit.slot ? hit.slot->entry : SL_NONE,
                         .time = sl_scene_time (scene, x / unit),
                         .y_on_shelf = y_on_shelf (scene, hit.shelf, y / unit),
                         .scroll = scene->ports[hit.shelf].scroll,
                         .viewport = scene->viewport,
                         .overview = sl_scene_overview_range (scene) };
  self->drag.kind = choose_drag (self, gesture);
}

static void
on_drag_update (SlTimeline *self, double across, double down)
{
  SlDrag *drag = &self->drag;
  double unit = sl_canvas_get_unit (self->canvas);

  if (!drag->kind || (!drag->moved && hypot (across, down) < DRAG_THRESHOLD))
    return;
  if (!drag->moved)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self->canvas), drag->kind->cursor);
  drag->moved = TRUE;
  sl_timeline_hide_hover (self);
  drag->kind->move (self, drag, drag->x + across / unit, drag->y + down / unit);
  drag->last_y = drag->y + down / unit;
}

static void
on_drag_end (SlTimeline *self)
{
  self->drag.kind = NULL;
  gtk_widget_set_cursor (GTK_WIDGET (self->canvas), NULL);
}

static void
click_plot (SlTimeline *self, const SlHit *hit, int n_presses)
{
  if (hit->slot && (hit->slot->collapsed || sl_layout_entry (self->layout, hit->slot->entry)->type == SL_ENTRY_HEADING))
    sl_timeline_activate (self, "collapse");
  else if (hit->place.entry == SL_NONE)
    sl_timeline_activate (self, "clear-selection");
  else
    {
      sl_timeline_select (self, hit->place);
      if (n_presses == 2)
        sl_timeline_activate (self, "zoom-to-selection");
    }
}

static void
click_overview (SlTimeline *self, double x)
{
  SlViewport there = { sl_scene_overview_time (&self->scene, x), 0, self->scene.viewport.length };

  sl_motion_fly (self->motion, sl_viewport_pan (there, -0.5, sl_timeline_duration (self)));
}

/* A click on a mark selects it, so that F zooms to it and M removes it. */
static void
click_ruler (SlTimeline *self, double x)
{
  const GArray *marks = sl_document_get_marks (self->document);

  sl_timeline_activate (self, "clear-selection");
  for (uint32_t i = 0; i < marks->len; i++)
    {
      SlRange mark = g_array_index (marks, SlRange, i);
      if (x >= sl_scene_x (&self->scene, mark.from) - 2 && x <= sl_scene_x (&self->scene, mark.to) + 9)
        sl_document_select_range (self->document, mark, NULL);
    }
}

static void
on_released (SlTimeline *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  static const char *const actions[SL_ZONE_PLOT + 1]
      = { [SL_ZONE_HEADER] = "collapse", [SL_ZONE_PIN] = "pin", [SL_ZONE_FOOT] = "extend" };
  double unit = sl_canvas_get_unit (self->canvas);

  if (!self->layout || self->drag.moved || gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY)
    return;

  SlHit hit = sl_scene_hit (&self->scene, x / unit, y / unit);
  sl_timeline_set_current_entry (self, hit.slot ? hit.slot->entry : SL_NONE);
  if (actions[hit.zone])
    sl_timeline_activate (self, actions[hit.zone]);
  else if (hit.zone == SL_ZONE_PLOT)
    click_plot (self, &hit, n_presses);
  else if (hit.zone == SL_ZONE_OVERVIEW)
    click_overview (self, x / unit);
  else if (hit.zone == SL_ZONE_RULER)
    click_ruler (self, x / unit);
}

static void
on_pressed (SlTimeline *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  double unit = sl_canvas_get_unit (self->canvas);

  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  if (!self->layout || gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_SECONDARY)
    return;

  SlHit hit = sl_scene_hit (&self->scene, x / unit, y / unit);
  sl_timeline_set_current_entry (self, hit.slot ? hit.slot->entry : SL_NONE);
  if (hit.place.entry != SL_NONE)
    sl_timeline_select (self, hit.place);
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  sl_timeline_show_menu (self, hit.place.entry != SL_NONE, x / unit, y / unit);
}

static void
on_motion (SlTimeline *self, double x, double y)
{
  double unit = sl_canvas_get_unit (self->canvas);

  if (!self->motion || (self->has_pointer && self->pointer_x == x / unit && self->pointer_y == y / unit))
    return;
  self->has_pointer = TRUE;
  self->pointer_x = x / unit;
  self->pointer_y = y / unit;
  if (self->held_keys)
    sl_timeline_aim_zoom (self);
  sl_timeline_update_hover (self);
}

static void
on_leave (SlTimeline *self)
{
  self->has_pointer = FALSE;
  if (self->motion)
    sl_timeline_hide_hover (self);
}

static gboolean
on_scroll (SlTimeline *self, double across, double down, GtkEventControllerScroll *controller)
{
  GdkModifierType state = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double notches
      = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? 1 : 2.0 / PIXELS_PER_NOTCH;
  const SlPort *ports = self->scene.ports;

  if (!self->layout)
    return FALSE;

  gboolean on_pinned = self->pointer_y >= ports[SL_SHELF_PINNED].top && self->pointer_y < ports[SL_SHELF_MAIN].top
                       && (float) self->arrangement->shelves[SL_SHELF_PINNED].height > ports[SL_SHELF_PINNED].height;
  SlShelfType shelf = on_pinned ? SL_SHELF_PINNED : SL_SHELF_MAIN;
  sl_timeline_aim_zoom (self);
  if (state & GDK_CONTROL_MASK)
    sl_motion_step (self->motion, -down * notches * ZOOM_PER_NOTCH, 0);
  else if (state & GDK_SHIFT_MASK || fabs (across) > fabs (down))
    sl_motion_step (self->motion, 0, (across + down) * notches * PAN_PER_NOTCH);
  else
    sl_timeline_scroll_to (self, shelf, ports[shelf].scroll + llround (down * notches * PIXELS_PER_NOTCH));
  return TRUE;
}

static void
on_pinch_begin (SlTimeline *self)
{
  self->drag.kind = NULL;
  self->pinch_start = self->scene.viewport;
}

static void
on_pinch (SlTimeline *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (!self->layout || !gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    return;

  double anchor = sl_scene_share (&self->scene, x / sl_canvas_get_unit (self->canvas));
  sl_motion_set (self->motion,
                 sl_viewport_zoom (self->pinch_start, 1 / scale, CLAMP (anchor, 0, 1), sl_timeline_duration (self)));
}

void
sl_timeline_add_gestures (SlTimeline *self)
{
  GtkGesture *click = gtk_gesture_click_new (), *drag = gtk_gesture_drag_new (), *pinch = gtk_gesture_zoom_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkEventController *const controllers[]
      = { GTK_EVENT_CONTROLLER (click), GTK_EVENT_CONTROLLER (drag), GTK_EVENT_CONTROLLER (pinch), motion, scroll };

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (drag), 0);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
  for (size_t i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self->canvas), controllers[i]);
}
