/* What dragging does in each part of the timeline. */
#include <math.h>

#include "app/timeline/timeline-private.h"

enum
{
  DRAG_THRESHOLD = 4,
  FRAME_GRIP = 5, /* of each edge of the overview's frame */
};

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

/* At most a pixel beyond the port, where a dragged track passes the next one out of sight. */
static int64_t
y_on_shelf (const SlScene *scene, SlShelfType shelf, double y)
{
  const SlPort *port = &scene->ports[shelf];

  return port->scroll + (int64_t) CLAMP (y - port->top, -1, port->height);
}

/* The nearest point of the shelf that its port shows. */
static int64_t
y_in_sight (const SlScene *scene, SlShelfType shelf, double y)
{
  const SlPort *port = &scene->ports[shelf];

  return y_on_shelf (scene, shelf, CLAMP (y, port->top, port->top + port->height - 1));
}

static gboolean
reaches_port (const SlPort *port, double from, double to)
{
  return port->height > 0 && MAX (from, to) >= port->top && MIN (from, to) < port->top + port->height;
}

/* The drag's start scrolls with its own shelf. An open heading is not a track, though its tracks are in it. */
static void
collect_crossed (SlTimeline *self, SlShelfType type, double y, GArray *tracks)
{
  const SlShelf *shelf = &self->arrangement->shelves[type];
  int64_t start = type == self->drag.shelf ? self->drag.y_on_shelf : y_in_sight (&self->scene, type, self->drag.y);
  SlRange crossed = range_between (start, y_in_sight (&self->scene, type, y));

  if (type != self->drag.shelf && !reaches_port (&self->scene.ports[type], self->drag.y, y))
    return;
  for (uint32_t i = sl_shelf_slot_at (shelf, crossed.from);
       i < shelf->slots.len && shelf->slots.items[i].top <= crossed.to; i++)
    if (shelf->slots.items[i].n_display_rows > 0 || shelf->slots.items[i].collapsed)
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
  if (self->partner)
    {
      self->partner->wanted_header_width = self->wanted_header_width;
      gtk_widget_queue_allocate (GTK_WIDGET (self->partner));
    }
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
  sl_timeline_set_current_entry (self, drag->entry);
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

void
sl_timeline_add_drags (SlTimeline *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (drag), 0);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  gtk_widget_add_controller (GTK_WIDGET (self->canvas), GTK_EVENT_CONTROLLER (drag));
}
