/* The timeline's keys. */
#include "app/timeline/timeline-private.h"

/* A tap is one step; a key that is held goes on at this many steps a second. */
#define ZOOM_STEP 0.5
#define PAN_STEP 0.12
#define STEPS_PER_SECOND 11

static const struct
{
  guint key;
  double zoom, pan;
} moving_keys[] = {
  { GDK_KEY_w, ZOOM_STEP },
  { GDK_KEY_plus, ZOOM_STEP },
  { GDK_KEY_equal, ZOOM_STEP },
  { GDK_KEY_KP_Add, ZOOM_STEP },
  { GDK_KEY_s, -ZOOM_STEP },
  { GDK_KEY_minus, -ZOOM_STEP },
  { GDK_KEY_KP_Subtract, -ZOOM_STEP },
  { GDK_KEY_a, 0, -PAN_STEP },
  { GDK_KEY_d, 0, PAN_STEP },
};
G_STATIC_ASSERT (G_N_ELEMENTS (moving_keys) == SL_N_MOVING_KEYS);

void
sl_timeline_aim_zoom (SlTimeline *self)
{
  const SlScene *scene = &self->scene;
  double anchor = 0.5;
  SlRange range;

  if (self->has_pointer && self->pointer_x >= scene->header_width && self->pointer_y >= scene->overview_height)
    anchor = sl_scene_share (scene, self->pointer_x);
  else if (sl_timeline_get_selected_time (self, &range))
    {
      double middle = sl_viewport_share (&scene->viewport, range.from + (range.to - range.from) / 2);
      anchor = middle >= 0 && middle <= 1 ? middle : anchor;
    }
  sl_motion_set_anchor (self->motion, anchor);
}

static void
hold_keys (SlTimeline *self, uint32_t held)
{
  double zoom = 0, pan = 0;

  self->held_keys = held;
  for (size_t i = 0; i < G_N_ELEMENTS (moving_keys); i++)
    if (held >> i & 1)
      {
        zoom += moving_keys[i].zoom;
        pan += moving_keys[i].pan;
      }
  sl_motion_hold (self->motion, zoom * STEPS_PER_SECOND, pan * STEPS_PER_SECOND);
}

static gboolean
press_moving_key (SlTimeline *self, guint key, guint code)
{
  for (size_t i = 0; i < G_N_ELEMENTS (moving_keys); i++)
    if (moving_keys[i].key == key)
      {
        if (self->held_keys >> i & 1)
          return TRUE; /* the keyboard's own repeat */
        self->held_codes[i] = code;
        sl_timeline_aim_zoom (self);
        sl_motion_step (self->motion, moving_keys[i].zoom, moving_keys[i].pan);
        hold_keys (self, self->held_keys | 1u << i);
        return TRUE;
      }
  return FALSE;
}

/* By its code: if Shift is let go first, + comes up as another key. */
static void
on_key_released (SlTimeline *self, guint key, guint code)
{
  for (size_t i = 0; i < G_N_ELEMENTS (moving_keys); i++)
    if (self->held_keys >> i & 1 && self->held_codes[i] == code)
      hold_keys (self, self->held_keys & ~(1u << i));
}

static void
on_focus_changed (SlTimeline *self)
{
  if (self->held_keys && self->motion && !gtk_widget_has_focus (GTK_WIDGET (self->canvas)))
    hold_keys (self, 0);
}

static void
step_selection (SlTimeline *self, int32_t step)
{
  sl_timeline_step_selection (self, (SlStep) step);
}

static void
scroll_pages (SlTimeline *self, int32_t pages)
{
  const SlPort *port = &self->scene.ports[SL_SHELF_MAIN];

  sl_timeline_scroll_to (self, SL_SHELF_MAIN, port->scroll + (int64_t) (port->height * 0.9) * pages);
}

static void
show_current_track (SlTimeline *self)
{
  SlShelfType shelf;
  const SlSlot *slot = sl_arrangement_find (self->arrangement, self->current_entry, &shelf);

  if (slot)
    sl_timeline_scroll_into_sight (self, shelf, slot->top, slot->height);
}

/* The two shelves count as one list. With no current track, it starts at the first in sight. */
static void
step_track (SlTimeline *self, int32_t direction)
{
  const SlShelf *pinned = &self->arrangement->shelves[SL_SHELF_PINNED], *rest = pinned + 1;
  SlShelfType shelf;
  const SlSlot *slot = sl_arrangement_find (self->arrangement, self->current_entry, &shelf);
  int64_t n_pinned = (int64_t) pinned->slots.len;
  int64_t index = n_pinned + sl_shelf_slot_at (rest, self->scene.ports[SL_SHELF_MAIN].scroll);

  if (slot)
    index = (shelf == SL_SHELF_PINNED ? slot - pinned->slots.items : slot - rest->slots.items + n_pinned) + direction;
  if (index < 0 || index >= n_pinned + (int64_t) rest->slots.len)
    return;
  sl_document_select (self->document, SL_NO_SPAN);
  sl_timeline_set_current_entry (
      self, (index < n_pinned ? pinned->slots.items[index] : rest->slots.items[index - n_pinned]).entry);
  show_current_track (self);
}

static void
move_track (SlTimeline *self, int32_t direction)
{
  sl_timeline_activate (self, direction < 0 ? "move-up" : "move-down");
  show_current_track (self);
}

static void
show_menu (SlTimeline *self, int32_t unused)
{
  const SlScene *scene = &self->scene;
  SlShelfType shelf;
  const SlSlot *slot = sl_arrangement_find (self->arrangement, self->current_entry, &shelf);
  gboolean for_span = slot && self->selected.entry == slot->entry;
  SlRect at = { scene->header_width / 2, slot ? sl_scene_y (scene, shelf, slot->top) : 0 };

  if (for_span)
    at = sl_scene_box (scene, shelf, slot, self->selected);
  sl_timeline_show_menu (self, for_span, CLAMP (at.x, scene->header_width / 2, scene->width - 1),
                         CLAMP (at.y + SL_DISPLAY_ROW_HEIGHT, sl_scene_tracks_top (scene), scene->height - 1));
}

/* A key activates an action, or else calls a function with an argument. */
static const struct
{
  guint key;
  GdkModifierType modifiers;
  const char *action;
  void (*run) (SlTimeline *self, int32_t argument);
  int32_t argument;
} key_table[] = {
  { GDK_KEY_f, 0, "zoom-to-selection" },
  { GDK_KEY_0, 0, "zoom-to-all" },
  { GDK_KEY_KP_0, 0, "zoom-to-all" },
  { GDK_KEY_Left, GDK_ALT_MASK, "zoom-back" },
  { GDK_KEY_Escape, 0, "clear-selection" },
  { GDK_KEY_m, GDK_SHIFT_MASK, "note" },
  { GDK_KEY_m, 0, "mark" },
  { GDK_KEY_n, 0, "next-mark" },
  { GDK_KEY_r, 0, "select-time" },
  { GDK_KEY_t, 0, "select-track" },
  { GDK_KEY_space, 0, "collapse" },
  { GDK_KEY_e, 0, "extend" },
  { GDK_KEY_p, 0, "pin" },
  { GDK_KEY_h, GDK_SHIFT_MASK, "hide-empty" },
  { GDK_KEY_h, 0, "hide" },
  { GDK_KEY_Up, 0, NULL, step_selection, SL_STEP_UP },
  { GDK_KEY_Down, 0, NULL, step_selection, SL_STEP_DOWN },
  { GDK_KEY_Left, 0, NULL, step_selection, SL_STEP_BACK },
  { GDK_KEY_Right, 0, NULL, step_selection, SL_STEP_ON },
  { GDK_KEY_bracketleft, 0, NULL, sl_timeline_follow_flow, FALSE },
  { GDK_KEY_bracketright, 0, NULL, sl_timeline_follow_flow, TRUE },
  { GDK_KEY_Up, GDK_CONTROL_MASK, NULL, step_track, -1 },
  { GDK_KEY_Down, GDK_CONTROL_MASK, NULL, step_track, 1 },
  { GDK_KEY_Up, GDK_ALT_MASK, NULL, move_track, -1 },
  { GDK_KEY_Down, GDK_ALT_MASK, NULL, move_track, 1 },
  { GDK_KEY_Page_Up, 0, NULL, scroll_pages, -1 },
  { GDK_KEY_Page_Down, 0, NULL, scroll_pages, 1 },
  { GDK_KEY_Home, 0, NULL, scroll_pages, INT32_MIN },
  { GDK_KEY_End, 0, NULL, scroll_pages, INT32_MAX },
  { GDK_KEY_Menu, 0, NULL, show_menu },
  { GDK_KEY_F10, GDK_SHIFT_MASK, NULL, show_menu },
};

static gboolean
on_key_pressed (SlTimeline *self, guint key, guint code, GdkModifierType state)
{
  /* Shift counts only where a row asks for it: on many layouts it is needed for 0 or +. */
  GdkModifierType modifiers = state & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK);

  key = gdk_keyval_to_lower (key);
  if (!self->layout)
    return FALSE;
  /* With nothing to clear, Escape is for the window, which stops the load. */
  if (key == GDK_KEY_Escape && sl_scene_is_partial (&self->scene)
      && !sl_timeline_get_selected_time (self, &(SlRange){ 0 }))
    return FALSE;
  if (modifiers == 0 && press_moving_key (self, key, code))
    return TRUE;
  for (size_t i = 0; i < G_N_ELEMENTS (key_table); i++)
    if (key_table[i].key == key && key_table[i].modifiers == (modifiers | (state & key_table[i].modifiers)))
      {
        if (key_table[i].action)
          sl_timeline_activate (self, key_table[i].action);
        else
          key_table[i].run (self, key_table[i].argument);
        return TRUE;
      }
  return FALSE;
}

void
sl_timeline_add_keys (SlTimeline *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (keys, "key-released", G_CALLBACK (on_key_released), self);
  g_signal_connect_swapped (self->canvas, "notify::has-focus", G_CALLBACK (on_focus_changed), self);
  gtk_widget_add_controller (GTK_WIDGET (self->canvas), keys);
}
