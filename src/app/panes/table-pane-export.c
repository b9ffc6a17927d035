/* Copies a table pane's table as text and exports it as CSV, in the order on display and with every column. */
#include <glib/gi18n-lib.h>

#include "app/panes/table-pane-private.h"
#include "app/widgets/files.h"
#include "export/table/table-export.h"

enum
{
  MAX_COPIED_ROWS = 10000,
};

typedef struct
{
  SlTable *table;
  SlSort sort;
  GString *text;
} Export;

static Export *
export_new (SlTablePane *pane)
{
  const SlTableState *state = sl_table_pane_private (pane)->state;
  gboolean is_shown = state->table == g_array_index (state->branches, SlBranch, 0).table;
  Export *export = g_new0 (Export, 1);

  export->table = sl_table_ref (is_shown ? sl_tree_table_table (state->tree_table) : state->table);
  export->sort = is_shown ? (SlSort){ 0 } : state->sort;
  export->text = g_string_new (NULL);
  return export;
}

/* The table on display may still be that of a preview, or be filling in. */
static gboolean
may_export (SlTablePane *pane)
{
  SlDocument *document = sl_pane_get_document (SL_PANE (pane));
  const SlTableState *state = sl_table_pane_private (pane)->state;

  if (state->share < 1)
    sl_document_toast (document, _ ("These figures are partial. Export or copy them once the table is complete."));
  return state->share == 1 && sl_document_may_export (document, sl_table_trace (state->table));
}

static void
export_free (gpointer data)
{
  Export *export = data;

  sl_table_unref (export->table);
  g_string_free (export->text, TRUE);
  g_free (export);
}

static gboolean
export_write (const Export *export, SlTableStyle style, SlOutput *output, SlJob *job, GError **error)
{
  g_autoptr (SlTable) table = sl_sort_apply (export->sort, export->table, job, error);

  return table && sl_table_write (table, &style, output, job, error);
}

static gboolean
write_csv (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  return export_write (data, (SlTableStyle){ SL_TABLE_CSV, SL_ALL_ROWS }, output, job, error);
}

void
sl_table_pane_export (GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const SlWriter writer = { write_csv, export_free };
  SlTablePane *self = SL_TABLE_PANE (widget);
  g_autofree char *suffix = g_strconcat ("-", sl_table_pane_private (self)->state->name, ".csv", NULL);

  if (may_export (self))
    sl_files_save (widget, sl_pane_get_document (SL_PANE (self)), _ ("Export as CSV"), suffix, &writer,
                   export_new (self));
}

static gboolean
copy_run (gpointer data, SlJob *job, GError **error)
{
  Export *export = data;
  g_autoptr (SlOutput) output = sl_output_to_string (export->text);

  return export_write (export, (SlTableStyle){ SL_TABLE_TEXT, MAX_COPIED_ROWS }, output, job, error)
         && sl_output_commit (output, error);
}

static void
copy_done (gpointer owner, gpointer data)
{
  const Export *export = data;

  gtk_widget_activate_action (owner, "win.copy-text", "s", export->text->str);
}

void
sl_table_pane_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const SlWork work = { copy_run, copy_done, export_free };
  SlTablePanePrivate *priv = sl_table_pane_private (SL_TABLE_PANE (widget));

  if (!may_export (SL_TABLE_PANE (widget)))
    return;
  if (!priv->copier)
    priv->copier = sl_document_new_runner (sl_pane_get_document (SL_PANE (widget)), widget);
  sl_runner_start (priv->copier, &work, export_new (SL_TABLE_PANE (widget)));
}
