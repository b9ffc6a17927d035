/* A table pane's choice of columns, its menu, and the actions in it. */
#include <glib/gi18n-lib.h>

#include "model/format.h"
#include "model/full-names.h"
#include "query/keys/key.h"

#include "app/panes/details/source-location.h"
#include "app/panes/table-pane-private.h"
#include "app/widgets/menu.h"
#include "app/widgets/sample-menu.h"

enum
{
  ROOMY_TEXT = 48,      /* characters, of all key columns together */
  MOST_OF_A_QUERY = 50, /* columns, until the user asks for more */
};

/* These say where a row is from, and show only if that differs between rows. */
static const char *const origin_columns[] = { "kind", "process", "thread", "id", NULL };

/* A terminal has no room for these. The window has, unless the texts are long. */
static const char *const roomy_columns[] = { "cat", "p50_ns", "p99_ns", "cpu_ns", "samples", "under", NULL };

static const SlTable *
shown_table (SlTablePane *self)
{
  return sl_tree_table_table (sl_table_pane_private (self)->state->tree_table);
}

/* The table may change while its menu is open, or give way to a message, which ends its sorter. */
static gboolean
has_column (SlTablePane *self, uint32_t column)
{
  const SlTablePanePrivate *priv = sl_table_pane_private (self);

  return priv->state && priv->sorter && column < sl_table_n_columns (shown_table (self));
}

static gboolean
has_room (const SlTreeTable *tree_table)
{
  uint32_t chars = 0;

  for (uint32_t i = 0; i < sl_table_n_columns (sl_tree_table_table (tree_table)); i++)
    if (sl_table_column (sl_tree_table_table (tree_table), i)->type == SL_COLUMN_KEY)
      chars += sl_tree_table_column (tree_table, i)->chars;
  return chars <= ROOMY_TEXT;
}

/* Every summary has a column for the kind, though it was not asked for. */
static gboolean
is_chosen_key (const SlTable *table, uint32_t column)
{
  const SlColumn *about = sl_table_column (table, column);
  gboolean more_keys
      = column + 1 < sl_table_n_columns (table) && sl_table_column (table, column + 1)->type == SL_COLUMN_KEY;

  return about->type == SL_COLUMN_KEY && !(more_keys && g_str_equal (about->id, "kind"));
}

static gboolean
tells_namesakes_apart (const SlTable *table, const SlColumn *about)
{
  return (g_str_equal (about->id, "pid") && sl_trace_has_namesakes (sl_table_trace (table), SL_TRACK_PROCESS))
         || (g_str_equal (about->id, "tid") && sl_trace_has_namesakes (sl_table_trace (table), SL_TRACK_THREAD));
}

gboolean
sl_table_pane_shows_column (SlTablePane *self, uint32_t column)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);
  const SlColumn *about = sl_table_column (shown_table (self), column);
  const SlTreeTableColumn *measured = sl_tree_table_column (priv->state->tree_table, column);
  gpointer shown;

  if (g_hash_table_lookup_extended (priv->overrides, g_intern_string (about->id), NULL, &shown))
    return GPOINTER_TO_INT (shown);
  if (about->is_verbatim)
    return column < MOST_OF_A_QUERY;
  if (is_chosen_key (shown_table (self), column) || g_strcmp0 (about->id, priv->state->sort.column) == 0)
    return TRUE;
  /* For samples they count boxes, which says little. */
  if ((g_str_equal (about->id, "before_count") || g_str_equal (about->id, "after_count"))
      && sl_table_has_weights (shown_table (self)))
    return FALSE;
  if (g_strv_contains (origin_columns, about->id) || tells_namesakes_apart (shown_table (self), about))
    return measured->varies;
  return measured->chars > 0
         && (!about->minor || (g_strv_contains (roomy_columns, about->id) && has_room (priv->state->tree_table)));
}

/* An id tells apart those of one name, so it stands beside the name wherever the table has it. */
static void
move_id_to_name (const SlTable *table, GArray *columns, const char *id_column, const char *name_column)
{
  uint32_t name = sl_table_find_column (table, name_column), id = sl_table_find_column (table, id_column);
  guint from = 0, to = 0;

  while (from < columns->len && g_array_index (columns, uint32_t, from) != id)
    from++;
  while (to < columns->len && g_array_index (columns, uint32_t, to) != name)
    to++;
  if (from < columns->len && to < columns->len && !is_chosen_key (table, id))
    g_array_insert_val (g_array_remove_index (columns, from), to + (to < from), id);
}

GArray *
sl_table_pane_list_columns (SlTablePane *self)
{
  const SlTable *table = shown_table (self);
  GArray *columns = g_array_new (FALSE, TRUE, sizeof (uint32_t));

  for (uint32_t i = 0; i < sl_table_n_columns (table); i++)
    if (sl_table_pane_shows_column (self, i))
      g_array_append_val (columns, i);
  if (columns->len == 0)
    g_array_set_size (columns, 1);
  if (sl_table_column (table, 0)->is_verbatim)
    return columns;
  move_id_to_name (table, columns, "pid", "process");
  move_id_to_name (table, columns, "pid", "crate");
  move_id_to_name (table, columns, "tid", "thread");

  /* A row is known by its name, so the kind follows the other texts. */
  uint32_t *shown = &g_array_index (columns, uint32_t, 0);
  uint32_t kind = sl_table_find_column (table, "kind");
  for (guint i = 0;
       i + 1 < columns->len && shown[i] == kind && sl_column_is_text (sl_table_column (table, shown[i + 1])); i++)
    {
      shown[i] = shown[i + 1];
      shown[i + 1] = kind;
    }
  return columns;
}

static void
toggle_column (GSimpleAction *action, GVariant *shown, gpointer data)
{
  uint32_t column = (uint32_t) g_ascii_strtoull (g_action_get_name (G_ACTION (action)), NULL, 10);

  if (!has_column (data, column))
    return;

  const SlColumn *about = sl_table_column (shown_table (data), column);
  g_hash_table_insert (sl_table_pane_private (data)->overrides, (gpointer) g_intern_string (about->id),
                       GINT_TO_POINTER (g_variant_get_boolean (shown)));
  g_simple_action_set_state (action, shown);
  sl_table_pane_update_view (data);
}

/* Labels in a menu have mnemonics, and a key may have underscores. */
static char *
menu_label (const SlColumn *about)
{
  GString *label = g_string_new (NULL);

  sl_append_line (label, sl_text (about->title), 60);
  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}

static void
append_column_menus (SlTablePane *self, GMenu *section)
{
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GMenu) sorts = g_menu_new ();
  g_autoptr (GMenu) columns = g_menu_new ();

  for (uint32_t i = 0; i < sl_table_n_columns (shown_table (self)); i++)
    {
      g_autofree char *label = menu_label (sl_table_column (shown_table (self), i));
      g_autofree char *name = g_strdup_printf ("column.%u", i);
      gboolean shown = sl_table_pane_shows_column (self, i);
      g_autoptr (GSimpleAction) action
          = g_simple_action_new_stateful (strchr (name, '.') + 1, NULL, g_variant_new_boolean (shown));

      g_signal_connect_object (action, "change-state", G_CALLBACK (toggle_column), self, 0);
      g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
      sl_menu_append (columns, label, name, NULL);
      if (shown)
        sl_menu_append (sorts, label, "table.sort", g_variant_new_uint32 (i));
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), "column", G_ACTION_GROUP (group));
  g_menu_append_submenu (section, _ ("Sort _By"), G_MENU_MODEL (sorts));
  g_menu_append_submenu (section, _ ("Colu_mns"), G_MENU_MODEL (columns));
}

/* Text whole, and numbers as they are shown. */
static char *
cell_text (const SlTreeTableRow *row, uint32_t column)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (!sl_column_is_text (sl_table_column (row->table, column)))
    {
      sl_table_append_cell (row->table, row->row, column, 100, text);
      return g_strdup (text->str);
    }

  SlText whole = sl_table_cell (row->table, row->row, column, text).text;
  return g_strndup (whole.length ? whole.bytes : "", whole.length);
}

/* Whether the cell is the value of the key that its column is named after. A report may have shortened it. */
static gboolean
has_key_value (const SlTreeTableRow *row, uint32_t column)
{
  const SlColumn *about = sl_table_column (row->table, column);
  g_autoptr (SlKey) key = sl_key_parse (about->id, NULL);
  SlSpanRef span = sl_table_target (row->table, row->row).span;

  if (!key || about->type == SL_COLUMN_KEY || span == SL_NO_SPAN)
    return key && about->type == SL_COLUMN_KEY;

  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree char *text = cell_text (row, column);
  return sl_text_equal (sl_key_text (key, sl_table_trace (row->table), span, scratch), sl_text (text));
}

static void
append_file_item (GMenu *menu, const SlTreeTableRow *row, uint32_t clicked)
{
  static const char *const file_columns[] = { "detail", "header", "includer", NULL };
  uint32_t column = g_strv_contains (file_columns, sl_table_column (row->table, clicked)->id) ? clicked : 0;
  g_autofree char *path = cell_text (row, column);

  if (g_strv_contains (file_columns, sl_table_column (row->table, column)->id)
      && sl_table_trace (row->table)->producer->same_path && strlen (path) < PATH_MAX
      && (sl_text_is_path (sl_text (path)) || (strchr (path, '.') && !strpbrk (path, "<( "))))
    sl_menu_append (sl_menu_append_section (menu), _ ("Open _File"), "table.open-file", g_variant_new_string (path));
}

/* A detail that is a compiler's debug text stands for the item in it. */
static gboolean
append_item_items (GMenu *menu, const SlTreeTableRow *row, uint32_t column, const char *value)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  gboolean is_detail = g_str_equal (sl_table_column (row->table, column)->id, "detail");
  SlText item = is_detail ? sl_item_of (sl_table_trace (row->table), sl_text (value), scratch) : SL_TEXT ("");

  if (item.length > 0)
    sl_menu_append_for_value (menu, sl_key_type_name (SL_KEY_ITEM), item.bytes);
  return item.length > 0;
}

static void
append_row_items (SlTablePane *self, GMenu *menu, const SlTreeTableRow *row, uint32_t clicked)
{
  g_autoptr (GArray) columns = sl_table_pane_list_columns (self);
  uint32_t first = g_array_index (columns, uint32_t, 0);
  uint32_t subject = has_key_value (row, clicked) ? clicked : first;
  g_autofree char *value = cell_text (row, subject);
  const SlTrace *trace = sl_table_trace (row->table);

  sl_menu_append (sl_menu_append_section (menu),
                  trace->profile.lacks_times ? _ ("Show So_urce") : _ ("Show in T_imeline"), "table.activate", NULL);
  sl_menu_append_transforms (menu, trace, sl_table_target (row->table, row->row).span);
  append_file_item (menu, row, clicked);
  if (!append_item_items (menu, row, subject, value) && has_key_value (row, subject))
    sl_menu_append_for_value (menu, sl_table_column (row->table, subject)->id, value);
}

void
sl_table_pane_open_menu (SlTablePane *self, guint column, int x, int y)
{
  SlTablePanePrivate *priv = sl_table_pane_private (self);
  g_autoptr (GMenu) menu = g_menu_new ();
  SlTreeTableRow row;
  gboolean has_row = column != SL_NONE && sl_table_pane_get_row (self, &row);

  if (has_row)
    append_row_items (self, menu, &row, column);

  GMenu *copies = sl_menu_append_section (menu);
  if (has_row)
    {
      sl_menu_append (copies, _ ("_Copy"), "win.copy-text", g_variant_new_take_string (cell_text (&row, column)));
      sl_menu_append (copies, _ ("Copy _Row"), "table.copy-row", NULL);
    }
  sl_menu_append (copies, _ ("Copy T_able"), "pane.copy", NULL);
  if (sl_pane_has_sql (SL_PANE (self)))
    sl_menu_append (copies, _ ("Copy as S_QL"), "win.copy-sql", NULL);
  sl_menu_append (copies, _ ("_Export as CSV…"), "pane.export", NULL);
  append_column_menus (self, sl_menu_append_section (menu));
  sl_menu_pop_up (priv->menu, G_MENU_MODEL (menu), (GdkRectangle){ x, y, 1, 1 });
}

static void
activate_row (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sl_table_pane_activate_row (SL_TABLE_PANE (widget));
}

static void
open_file (GtkWidget *widget, const char *action, GVariant *path)
{
  SlTablePanePrivate *priv = sl_table_pane_private (SL_TABLE_PANE (widget));
  SlDocument *document = sl_pane_get_document (SL_PANE (widget));

  if (!priv->opener)
    priv->opener = sl_document_new_runner (document, document);
  sl_location_open (priv->opener, document, g_variant_get_string (path, NULL));
}

static void
sort_by (GtkWidget *widget, const char *action, GVariant *column)
{
  if (has_column (SL_TABLE_PANE (widget), g_variant_get_uint32 (column)))
    sl_table_pane_sort (SL_TABLE_PANE (widget), g_variant_get_uint32 (column));
}

static void
copy_row (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlTreeTableRow row;

  if (!sl_table_pane_get_row (SL_TABLE_PANE (widget), &row))
    {
      gtk_widget_activate_action (widget, "pane.copy", NULL);
      return;
    }

  g_autoptr (GArray) columns = sl_table_pane_list_columns (SL_TABLE_PANE (widget));
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < columns->len; i++)
    sl_table_append_cell (row.table, row.row, g_array_index (columns, uint32_t, i), SIZE_MAX,
                          g_string_append (text, i ? "\t" : ""));
  gtk_widget_activate_action (widget, "win.copy-text", "s", text->str);
}

void
sl_table_pane_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "table.activate", NULL, activate_row);
  gtk_widget_class_install_action (widget_class, "table.open-file", "s", open_file);
  gtk_widget_class_install_action (widget_class, "table.sort", "u", sort_by);
  gtk_widget_class_install_action (widget_class, "table.copy-row", NULL, copy_row);
  gtk_widget_class_install_action (widget_class, "pane.copy", NULL, sl_table_pane_copy);
  gtk_widget_class_install_action (widget_class, "pane.export", NULL, sl_table_pane_export);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy-row", NULL);
}
