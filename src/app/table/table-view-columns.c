/* The columns of the table view: their headings, their cells and the sort arrow. */
#include "app/table/table-view-private.h"

enum
{
  SHORT_TEXT = 10, /* characters; a column of no more takes none of the spare room */
};

/* The column that the rows are sorted by has bars too. */
static const char *const bar_columns[]
    = { "self_ns", "total_ns", "time_ns", "duration_ns", "change_ns", "change_points", "change", "value", NULL };

static SlCellRole *
role_of (gpointer object)
{
  return g_object_get_data (object, "role");
}

SlCellRole
sl_table_view_role (GtkListItem *item)
{
  return *role_of (item);
}

static void
setup_cell (GtkListItemFactory *factory, GtkListItem *item)
{
  g_object_set_data (G_OBJECT (item), "role", role_of (factory));
  gtk_list_item_set_child (item, sl_table_cell_new ());
}

static void
bind_cell (SlTableView *self, GtkListItem *item)
{
  g_ptr_array_add (self->items, item);
  if (!self->updating)
    sl_table_view_fill (self, item);
}

static void
unbind_cell (SlTableView *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->items, item);
}

/* GTK 4.8 cannot be asked which heading was clicked. So each column has a sorter that sorts nothing and only notes, on
 * the object that it is given, that it was asked. */
static int
note_column (gconstpointer a, gconstpointer b, gpointer role)
{
  g_object_set_data ((GObject *) a, "role", role);
  g_object_set_data ((GObject *) b, "role", role);
  return -1;
}

static void
on_sorter_changed (SlTableView *self)
{
  if (self->updating)
    return;

  g_autoptr (GObject) a = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (GObject) b = g_object_new (G_TYPE_OBJECT, NULL);
  gtk_sorter_compare (gtk_column_view_get_sorter (self->list), a, b);
  if (role_of (a))
    g_signal_emit_by_name (self, "sorted", role_of (a)->column);
}

void
sl_table_view_watch_headings (SlTableView *self)
{
  g_signal_connect_object (gtk_column_view_get_sorter (self->list), "changed", G_CALLBACK (on_sorter_changed), self,
                           G_CONNECT_SWAPPED);
}

/* A heading has no alignment of its own. Reversing its box puts the title over the figures, after the arrow. */
static void
align_last_heading (SlTableView *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->list));
  GtkWidget *box = gtk_widget_get_first_child (gtk_widget_get_last_child (header));

  gtk_widget_set_direction (box, GTK_TEXT_DIR_RTL);
}

static void
append_column (SlTableView *self, uint32_t index, gboolean leads)
{
  const SlColumn *about = sl_table_column (sl_tree_table_table (self->tree_table), index);
  SlCellRole *role = g_memdup2 (&(SlCellRole){ .column = index, .leads = leads }, sizeof (SlCellRole));
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (note_column, role, NULL));

  g_object_set_data_full (G_OBJECT (factory), "role", role, g_free);
  g_signal_connect (factory, "setup", G_CALLBACK (setup_cell), NULL);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cell), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "unbind", G_CALLBACK (unbind_cell), self, G_CONNECT_SWAPPED);

  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (about->title, factory);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_sorter (column, sorter);
  gtk_column_view_append_column (self->list, column);
  if (!sl_column_is_text (about))
    align_last_heading (self);
}

static void
rebuild_columns (SlTableView *self, const GArray *columns)
{
  GListModel *old = gtk_column_view_get_columns (self->list);

  g_list_store_remove_all (self->slots);
  for (GtkColumnViewColumn *column; (column = g_list_model_get_item (old, 0)); g_object_unref (column))
    gtk_column_view_remove_column (self->list, column);
  for (guint i = 0; i < columns->len; i++)
    append_column (self, g_array_index (columns, uint32_t, i), i == 0);
}

static char *
describe_headings (const SlTable *table, const GArray *columns)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < columns->len; i++)
    {
      uint32_t index = g_array_index (columns, uint32_t, i);
      const SlColumn *about = sl_table_column (table, index);

      g_string_append_printf (text, "%u %d %s\n", index, about->type, about->title);
    }
  return g_string_free (text, FALSE);
}

static void
update_column (SlTableView *self, GtkColumnViewColumn *column, SlSort sort)
{
  SlCellRole *role = role_of (gtk_column_view_column_get_factory (column));
  const SlColumn *about = sl_table_column (sl_tree_table_table (self->tree_table), role->column);
  gboolean is_wide = sl_column_is_text (about)
                     && (role->leads || sl_tree_table_column (self->tree_table, role->column)->chars > SHORT_TEXT);
  gboolean is_sorted = g_strcmp0 (about->id, sort.column) == 0;

  role->has_bar = g_strv_contains (bar_columns, about->id) || (is_sorted && about->type != SL_COLUMN_MOMENT);
  gtk_column_view_column_set_expand (column, role->has_bar || is_wide);
  if (is_sorted)
    gtk_column_view_sort_by_column (self->list, column, sort.descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

void
sl_table_view_update_columns (SlTableView *self, const GArray *columns, SlSort sort)
{
  g_autofree char *old = self->headings;

  gtk_column_view_sort_by_column (self->list, NULL, GTK_SORT_ASCENDING);
  self->first_column = g_array_index (columns, uint32_t, 0);
  self->headings = describe_headings (sl_tree_table_table (self->tree_table), columns);
  if (g_strcmp0 (old, self->headings) != 0)
    rebuild_columns (self, columns);
  for (guint i = 0; i < columns->len; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (gtk_column_view_get_columns (self->list), i);

      update_column (self, column, sort);
    }
}
