#include <glib/gi18n-lib.h>
#include <math.h>

#include "app/table/table-view-private.h"

G_DEFINE_FINAL_TYPE (SlTableView, sl_table_view, GTK_TYPE_WIDGET)

static uint64_t
n_rows (const SlTableView *self)
{
  return self->tree_table ? sl_tree_table_n_rows (self->tree_table) : 0;
}

static guint
n_slots (const SlTableView *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->slots));
}

void
sl_table_view_fill (SlTableView *self, GtkListItem *item)
{
  uint64_t position = self->top + gtk_list_item_get_position (item);

  if (position < n_rows (self))
    sl_table_cell_show (SL_TABLE_CELL (gtk_list_item_get_child (item)), self->tree_table, position,
                        sl_table_view_role (item));
}

GtkWidget *
sl_table_view_selected_widget (SlTableView *self)
{
  for (guint i = 0; i < self->items->len; i++)
    if (self->top + gtk_list_item_get_position (self->items->pdata[i]) == self->selected)
      return gtk_widget_get_parent (gtk_widget_get_parent (gtk_list_item_get_child (self->items->pdata[i])));
  return NULL;
}

static void
show_selection (SlTableView *self)
{
  gboolean in_sight = self->selected >= self->top && self->selected - self->top < n_slots (self);

  self->updating = TRUE;
  gtk_single_selection_set_selected (self->selection,
                                     in_sight ? (guint) (self->selected - self->top) : GTK_INVALID_LIST_POSITION);
  self->updating = FALSE;
}

static void
fill_all (SlTableView *self)
{
  self->top = MIN ((uint64_t) round (gtk_adjustment_get_value (self->scroll)), n_rows (self) - n_slots (self));
  for (guint i = 0; i < self->items->len; i++)
    sl_table_view_fill (self, self->items->pdata[i]);
  show_selection (self);
}

static void
on_scrolled (SlTableView *self)
{
  if (!self->updating && (uint64_t) round (gtk_adjustment_get_value (self->scroll)) != self->top)
    fill_all (self);
}

static guint
count_fitting (SlTableView *self)
{
  GtkWidget *below_headings = gtk_widget_get_last_child (GTK_WIDGET (self->list));
  uint64_t fitting = (uint64_t) gtk_widget_get_height (below_headings) / sl_table_cell_height (GTK_WIDGET (self->list));

  return (guint) MIN (MAX (fitting, 1), n_rows (self));
}

static void
fit_slots (SlTableView *self)
{
  guint wanted = count_fitting (self);

  self->updating = TRUE;
  if (n_slots (self) > wanted)
    g_list_store_splice (self->slots, wanted, n_slots (self) - wanted, NULL, 0);
  while (n_slots (self) < wanted)
    {
      g_autoptr (GObject) slot = g_object_new (G_TYPE_OBJECT, NULL);

      g_list_store_append (self->slots, slot);
    }
  gtk_adjustment_configure (self->scroll, gtk_adjustment_get_value (self->scroll), 0, (double) n_rows (self), 1, wanted,
                            wanted);
  self->updating = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->scrollbar), wanted < n_rows (self));
  fill_all (self);
}

static gboolean
fit_now (gpointer data)
{
  SlTableView *self = data;

  self->fit_idle = 0;
  fit_slots (self);
  return G_SOURCE_REMOVE;
}

static void
sl_table_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                       int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (SL_TABLE_VIEW (widget)->box, orientation, for_size, minimum, natural, NULL, NULL);
}

static void
sl_table_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlTableView *self = SL_TABLE_VIEW (widget);

  gtk_widget_allocate (self->box, width, height, baseline, NULL);
  /* The model must not change during layout. */
  if (!self->fit_idle && count_fitting (self) != n_slots (self))
    self->fit_idle = g_idle_add_full (G_PRIORITY_HIGH_IDLE, fit_now, self, NULL);
}

void
sl_table_view_set_tree_table (SlTableView *self, const SlTreeTable *tree_table, const GArray *columns, SlSort sort)
{
  gboolean had_focus = (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;

  self->tree_table = tree_table;
  if (self->selected >= n_rows (self))
    self->selected = SL_NO_ROW;
  self->updating = TRUE;
  sl_table_view_update_columns (self, columns, sort);
  fit_slots (self);

  /* New columns mean new rows, and the old ones took the focus with them. */
  GtkWidget *row = sl_table_view_selected_widget (self);
  if (had_focus && row)
    gtk_widget_grab_focus (row);
}

uint64_t
sl_table_view_get_selected (SlTableView *self)
{
  return self->selected;
}

void
sl_table_view_select_in_place (SlTableView *self, uint64_t position)
{
  self->selected = position;
  show_selection (self);
  g_signal_emit_by_name (self, "selected");
}

void
sl_table_view_select (SlTableView *self, uint64_t position)
{
  self->selected = position;
  if (position == SL_NO_ROW)
    gtk_adjustment_set_value (self->scroll, 0);
  else
    gtk_adjustment_clamp_page (self->scroll, (double) position, (double) position + 1);
  sl_table_view_select_in_place (self, position);
}

static void
on_slot_selected (SlTableView *self)
{
  guint slot = gtk_single_selection_get_selected (self->selection);

  if (!self->updating && slot != GTK_INVALID_LIST_POSITION)
    sl_table_view_select (self, self->top + slot);
}

static void
on_slot_activated (SlTableView *self, guint slot)
{
  sl_table_view_select (self, self->top + slot);
  g_signal_emit_by_name (self, "activated");
}

/* The whole table is one stop for Tab. */
static gboolean
sl_table_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  SlTableView *self = SL_TABLE_VIEW (widget);
  GtkWidget *row = sl_table_view_selected_widget (self);

  if (gtk_widget_get_focus_child (widget))
    return FALSE;
  return row ? gtk_widget_grab_focus (row) : gtk_widget_child_focus (GTK_WIDGET (self->list), GTK_DIR_TAB_FORWARD);
}

static void
sl_table_view_dispose (GObject *object)
{
  SlTableView *self = SL_TABLE_VIEW (object);

  self->tree_table = NULL;
  self->updating = TRUE;
  g_clear_pointer (&self->box, gtk_widget_unparent);
  g_clear_handle_id (&self->fit_idle, g_source_remove);
  G_OBJECT_CLASS (sl_table_view_parent_class)->dispose (object);
}

static void
sl_table_view_finalize (GObject *object)
{
  SlTableView *self = SL_TABLE_VIEW (object);

  g_object_unref (self->slots);
  g_ptr_array_unref (self->items);
  g_free (self->headings);
  G_OBJECT_CLASS (sl_table_view_parent_class)->finalize (object);
}

static void
sl_table_view_class_init (SlTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_table_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = sl_table_view_finalize;
  g_signal_new ("selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("toggled", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("sorted", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_INT,
                G_TYPE_INT);

  widget_class->focus = sl_table_view_focus;
  widget_class->measure = sl_table_view_measure;
  widget_class->size_allocate = sl_table_view_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "tableview");
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/panes/table-view.ui");
  gtk_widget_class_bind_template_child (widget_class, SlTableView, box);
  gtk_widget_class_bind_template_child (widget_class, SlTableView, list);
  gtk_widget_class_bind_template_child (widget_class, SlTableView, scroller);
  gtk_widget_class_bind_template_child (widget_class, SlTableView, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, SlTableView, scroll);
  gtk_widget_class_bind_template_child (widget_class, SlTableView, selection);
}

static void
sl_table_view_init (SlTableView *self)
{
  self->selected = SL_NO_ROW;
  self->items = g_ptr_array_new ();
  self->slots = g_list_store_new (G_TYPE_OBJECT);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (self->slots));

  g_signal_connect_object (self->scroll, "value-changed", G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "notify::selected", G_CALLBACK (on_slot_selected), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->list, "activate", G_CALLBACK (on_slot_activated), self, G_CONNECT_SWAPPED);
  sl_table_view_watch_headings (self);
  sl_table_view_add_controllers (self);
}
