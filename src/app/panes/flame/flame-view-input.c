/* The pointer, the keys, the tooltip and the context menu of SlFlameView. */
#include "app/panes/flame/flame-view-private.h"

#include "app/widgets/menu.h"
#include "app/widgets/rows.h"
#include "app/widgets/sample-menu.h"
#include "flame/flame-text.h"

enum
{
  TOOLTIP_CHARS = 600,
};

static void
on_motion (SlFlameView *self, double x, double y)
{
  /* GTK repeats the last motion after a redraw, which must not take the status back from the keys. */
  if (x == self->pointer_x && y == self->pointer_y)
    return;
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  sl_flame_view_repoint (self);
}

static void
on_leave (SlFlameView *self)
{
  self->has_pointer = FALSE;
  self->pointer_x = -1;
  sl_flame_view_repoint (self);
}

static void
choose (SlFlameView *self, const SlFlameBox *box)
{
  sl_flame_view_set_cursor (self, &box->frame);
  gtk_widget_activate_action (GTK_WIDGET (self), "flame.select", NULL);
}

static gboolean
put_cursor_at (SlFlameView *self, double x, double y)
{
  SlFlameBox box;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (!sl_flame_view_box_at (self, x, y, &box))
    return FALSE;
  choose (self, &box);
  return TRUE;
}

static void
show_menu (SlFlameView *self, GdkRectangle place)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  SlFlameBox box;

  for (int i = 0; i < g_menu_model_get_n_items (self->frame_menu); i++)
    {
      g_autoptr (GMenuItem) section = g_menu_item_new_from_model (self->frame_menu, i);
      g_menu_append_item (menu, section);
    }
  if (sl_flame_view_get_cursor (self, &box))
    sl_menu_append_transforms (menu, self->graph->tree->scope->trace, box.frame.span);
  sl_menu_pop_up (self->menu, G_MENU_MODEL (menu), place);
  gtk_widget_trigger_tooltip_query (GTK_WIDGET (self));
}

static void
on_pressed (SlFlameView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (gesture));
  gboolean on_frame = put_cursor_at (self, x, y);

  if (gdk_event_triggers_context_menu (event))
    show_menu (self, (GdkRectangle){ (int) x, (int) y, 1, 1 });
  else if (on_frame && gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_MIDDLE)
    gtk_widget_activate_action (GTK_WIDGET (self), "flame.reveal", NULL);
}

/* On release, so that a finger can scroll. The second click of a double click would zoom out again. */
static void
on_released (SlFlameView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  if (n_presses == 1 && gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_PRIMARY
      && put_cursor_at (self, x, y))
    gtk_widget_activate_action (GTK_WIDGET (self), "flame.zoom", NULL);
}

static gboolean
on_query_tooltip (SlFlameView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  SlFlameBox box;

  if (by_keyboard || gtk_widget_get_visible (GTK_WIDGET (self->menu)) || !sl_flame_view_box_at (self, x, y, &box))
    return FALSE;

  GdkRectangle bounds = sl_flame_view_bounds (self, &box.frame);
  g_autofree char *name = sl_flame_frame_name (self->graph->tree, &box.frame, TOOLTIP_CHARS);
  g_autofree char *facts = sl_flame_frame_facts (self->graph->tree, &box.frame);
  GtkWidget *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);

  gtk_box_append (GTK_BOX (lines), sl_tooltip_label_new (name, "heading"));
  gtk_box_append (GTK_BOX (lines), sl_tooltip_label_new (facts, "numeric"));
  gtk_tooltip_set_custom (tooltip, lines);
  gtk_tooltip_set_tip_area (tooltip, &bounds);
  return TRUE;
}

/* The box beside `from`, or the nearest of the row above or below that is its parent or its child. */
static gboolean
find_neighbour (SlFlameView *self, const SlFlameBox *from, int32_t across, int32_t down, SlFlameBox *found)
{
  SlFlamePicture picture = sl_flame_view_picture (self);
  g_autoptr (GArray) boxes = sl_flame_picture_boxes (&picture, from->frame.level + down);
  double middle = from->frame.x + from->frame.width / 2;

  if (boxes->len == 0)
    return FALSE;

  gboolean outwards = down * from->frame.level >= 0 && down != 0;
  int64_t index = (int64_t) sl_flame_boxes_nearest (boxes, outwards ? from->frame.x + 1e-9 : middle) + across;
  if (index < 0 || index >= boxes->len)
    return FALSE;
  *found = g_array_index (boxes, SlFlameBox, index);
  return !outwards || found->frame.parent == from->index;
}

static gboolean
move_cursor (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);
  SlFlameBox from, to;
  int32_t across, down;

  g_variant_get (arguments, "(ii)", &across, &down);
  self->has_pointer = FALSE;
  if (sl_flame_view_get_cursor (self, &from) && find_neighbour (self, &from, across, down, &to))
    choose (self, &to);
  return TRUE;
}

static gboolean
show_menu_at_cursor (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  SlFlameView *self = SL_FLAME_VIEW (widget);
  SlFlameBox box;

  if (!sl_flame_view_get_cursor (self, &box))
    return FALSE;
  sl_flame_view_set_cursor (self, &box.frame);
  show_menu (self, sl_flame_view_bounds (self, &box.frame));
  return TRUE;
}

void
sl_flame_view_bind_input (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    const char *action;
  } shortcuts[] = {
    { GDK_KEY_KP_Enter, 0, "flame.zoom" },
    { GDK_KEY_space, 0, "flame.zoom" },
    { GDK_KEY_Return, 0, "flame.zoom" },
    { GDK_KEY_BackSpace, 0, "flame.zoom-out" },
    { GDK_KEY_0, 0, "flame.reset" },
    { GDK_KEY_Escape, 0, "flame.back" },
    { GDK_KEY_c, 0, "flame.focus" },
    { GDK_KEY_t, 0, "flame.reveal" },
    { GDK_KEY_i, 0, "flame.toggle-inverted" },
    { GDK_KEY_h, 0, "flame.search" },
    { GDK_KEY_c, GDK_CONTROL_MASK, "pane.copy" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_widget_class_add_binding_action (widget_class, shortcuts[i].key, shortcuts[i].modifiers, shortcuts[i].action,
                                         NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, move_cursor, "(ii)", -1, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, move_cursor, "(ii)", 1, 0);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, 0, move_cursor, "(ii)", 0, -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, 0, move_cursor, "(ii)", 0, 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, show_menu_at_cursor, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, show_menu_at_cursor, NULL);

  gtk_widget_class_bind_template_callback (widget_class, on_motion);
  gtk_widget_class_bind_template_callback (widget_class, on_leave);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_released);
  gtk_widget_class_bind_template_callback (widget_class, on_query_tooltip);
}
