/* The pointer on the timeline: hovering, clicks, the wheel and pinches. */
#include <math.h>

#include "app/timeline/timeline-private.h"
#include "app/widgets/note-dialog.h"

enum
{
  PIXELS_PER_NOTCH = 3 * SL_DISPLAY_ROW_HEIGHT, /* of the wheel */
};

#define ZOOM_PER_NOTCH 0.5
#define PAN_PER_NOTCH 0.08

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

/* A click on a mark selects it, so that F zooms to it and M removes it. A double click edits its note. */
static void
click_ruler (SlTimeline *self, double x, int n_presses)
{
  const SlBookmark *mark = sl_scene_mark_at (&self->scene, sl_document_get_marks (self->document), x);

  sl_timeline_activate (self, "clear-selection");
  if (!mark)
    return;
  sl_document_select_mark (self->document, mark);
  if (n_presses == 2)
    sl_note_dialog_present (GTK_WIDGET (self), self->document, mark);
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
    click_ruler (self, x / unit, n_presses);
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
  GtkGesture *click = gtk_gesture_click_new (), *pinch = gtk_gesture_zoom_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkEventController *const controllers[]
      = { GTK_EVENT_CONTROLLER (click), GTK_EVENT_CONTROLLER (pinch), motion, scroll };

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (on_pinch), self);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (on_scroll), self);
  for (size_t i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self->canvas), controllers[i]);
}
