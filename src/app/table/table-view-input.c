/* The keys, the wheel and the clicks of the table view. The column view's own would stop at the rows on screen. */
#include <math.h>

#include "app/table/table-view-private.h"

enum
{
  ROWS_PER_NOTCH = 3,
};

static void
move_to (SlTableView *self, int64_t position)
{
  sl_table_view_select (self, (uint64_t) CLAMP (position, 0, (int64_t) sl_tree_table_n_rows (self->tree_table) - 1));

  GtkWidget *row = sl_table_view_selected_widget (self);
  if (row)
    gtk_widget_grab_focus (row);
}

static void
move_by (SlTableView *self, int64_t rows)
{
  move_to (self, self->selected == SL_NO_ROW ? (int64_t) self->top : (int64_t) self->selected + rows);
}

/* FALSE where the key should scroll sideways instead. */
static gboolean
set_expanded (SlTableView *self, gboolean expanded)
{
  if (self->selected == SL_NO_ROW)
    return FALSE;

  SlTreeTableRow row = sl_tree_table_row (self->tree_table, self->selected);
  if (row.expandable && row.expanded != expanded)
    g_signal_emit_by_name (self, "toggled");
  else if (!expanded && row.depth > 0)
    move_to (self, (int64_t) sl_tree_table_parent (self->tree_table, self->selected));
  else
    return FALSE;
  return TRUE;
}

static gboolean
scroll_sideways (SlTableView *self, int direction)
{
  GtkAdjustment *sideways = gtk_scrolled_window_get_hadjustment (self->scroller);

  gtk_adjustment_set_value (sideways, gtk_adjustment_get_value (sideways)
                                          + direction * gtk_adjustment_get_step_increment (sideways));
  return TRUE;
}

static void
open_menu_at_selection (SlTableView *self)
{
  move_by (self, 0);

  int height = sl_table_cell_height (GTK_WIDGET (self->list));
  g_signal_emit_by_name (self, "menu", self->first_column, 4 * height, (int) (self->selected - self->top + 2) * height);
}

static gboolean
on_key (SlTableView *self, guint key, guint code, GdkModifierType state)
{
  int64_t page = (int64_t) gtk_adjustment_get_page_size (self->scroll);

  if (page == 0 || state & GDK_ALT_MASK)
    return FALSE;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    return set_expanded (self, key == GDK_KEY_Right) || scroll_sideways (self, key == GDK_KEY_Right ? 1 : -1);

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_by (self, key == GDK_KEY_Up ? -1 : 1);
  else if ((key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down) && !(state & GDK_CONTROL_MASK))
    move_by (self, key == GDK_KEY_Page_Up ? -page : page);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_to (self, key == GDK_KEY_Home ? 0 : INT64_MAX);
  else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK))
    open_menu_at_selection (self);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    {
      move_by (self, 0);
      g_signal_emit_by_name (self, "activated");
    }
  else
    return FALSE;
  return TRUE;
}

static gboolean
on_wheel (GtkEventControllerScroll *wheel, double dx, double dy, SlTableView *self)
{
  gboolean in_pixels = gtk_event_controller_scroll_get_unit (wheel) == GDK_SCROLL_UNIT_SURFACE;
  double rows = in_pixels ? dy / sl_table_cell_height (GTK_WIDGET (self->list)) : dy * ROWS_PER_NOTCH;

  if (fabs (dx) > fabs (dy)
      || gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (wheel)) & GDK_SHIFT_MASK)
    return FALSE;
  gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->scroll) + rows);
  return TRUE;
}

/* Also makes `x` relative to the item's cell. */
static GtkListItem *
find_item (SlTableView *self, double *x, double y)
{
  for (guint i = 0; i < self->items->len; i++)
    {
      graphene_rect_t bounds;

      if (gtk_widget_compute_bounds (gtk_list_item_get_child (self->items->pdata[i]), GTK_WIDGET (self), &bounds)
          && graphene_rect_contains_point (&bounds, &GRAPHENE_POINT_INIT ((float) *x, (float) y)))
        {
          *x -= bounds.origin.x;
          return self->items->pdata[i];
        }
    }
  return NULL;
}

static void
on_press (GtkGesture *click, int n_presses, double x, double y, SlTableView *self)
{
  double in_cell = x;
  GtkListItem *item = find_item (self, &in_cell, y);
  gboolean wants_menu
      = gdk_event_triggers_context_menu (gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (click)));

  if (!wants_menu && !(item && sl_table_cell_arrow_is_at (SL_TABLE_CELL (gtk_list_item_get_child (item)), in_cell)))
    {
      gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_DENIED);
      return;
    }
  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  if (item)
    move_to (self, (int64_t) (self->top + gtk_list_item_get_position (item)));
  if (wants_menu)
    g_signal_emit_by_name (self, "menu", item ? sl_table_view_role (item).column : SL_NONE, (int) x, (int) y);
  else
    g_signal_emit_by_name (self, "toggled");
}

static void
capture (SlTableView *self, GtkEventController *controller)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

void
sl_table_view_add_controllers (SlTableView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *wheel = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  g_signal_connect (wheel, "scroll", G_CALLBACK (on_wheel), self);
  g_signal_connect (click, "pressed", G_CALLBACK (on_press), self);
  capture (self, keys);
  capture (self, wheel);
  capture (self, GTK_EVENT_CONTROLLER (click));
}
