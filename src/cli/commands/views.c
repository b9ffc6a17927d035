/* The `views` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/view/view-file.h"

static char *import_path, *export_name;

static const GOptionEntry options[] = {
  { "import", 0, 0, SL_OPTION_TEXT, &import_path, N_ ("Add the view in this file to the saved ones"), N_ ("FILE") },
  { "export", 0, 0, SL_OPTION_TEXT, &export_name, N_ ("Write this view’s file instead of the list"), N_ ("NAME") },
  G_OPTION_ENTRY_NULL,
};

static const SlColumn columns[] = {
  { "name", N_ ("Name"), SL_COLUMN_TEXT },           { "source", N_ ("Source"), SL_COLUMN_TEXT },
  { "producer", N_ ("For"), SL_COLUMN_TEXT, TRUE },  { "description", N_ ("Description"), SL_COLUMN_TEXT },
  { "filter", N_ ("Filter"), SL_COLUMN_TEXT, TRUE }, { "by", N_ ("Keys"), SL_COLUMN_TEXT, TRUE },
  { "path", N_ ("File"), SL_COLUMN_TEXT, TRUE },
};

static SlCell
text_cell (const char *text)
{
  return SL_CELL_TEXT (text ? text : "");
}

static void
add_view (SlTable *table, const SlViewEntry *entry)
{
  g_autofree char *keys = g_strjoinv (",", entry->view->by);
  g_autofree char *path = entry->path ? g_filename_display_name (entry->path) : NULL;
  const SlCell cells[] = {
    text_cell (entry->name),
    text_cell (entry->path ? "saved" : "built-in"),
    text_cell (entry->view->producer),
    text_cell (entry->view->description),
    text_cell (entry->view->filter),
    text_cell (keys),
    text_cell (path),
  };

  sl_table_add_row (table, cells, SL_NO_TARGET);
}

static gboolean
list_views (SlRequest *request, GError **error)
{
  g_autoptr (GPtrArray) entries = sl_view_list ();
  g_autoptr (SlTable) table = sl_table_new (NULL, columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < entries->len; i++)
    {
      const SlViewEntry *entry = entries->pdata[i];

      if (entry->view)
        add_view (table, entry);
      else
        sl_request_say (request, "%s", entry->problem);
    }
  return sl_request_write_table (request, table, error);
}

static gboolean
export_view (SlRequest *request, GError **error)
{
  g_autoptr (SlView) view = sl_view_find (export_name, error);
  g_autofree char *json = view ? sl_view_to_json (view) : NULL;

  if (json)
    sl_output_printf (request->output, "%s\n", json);
  return json != NULL;
}

static gboolean
run (SlRequest *request, GError **error)
{
  g_autofree char *name = import_path ? sl_view_import (import_path, error) : NULL;

  if (name)
    sl_request_say (request, _ ("Saved the view “%s”"), name);
  if (import_path)
    return name != NULL;
  return export_name ? export_view (request, error) : list_views (request, error);
}

const SlCommand sl_command_views = {
  .name = "views",
  .summary = N_ ("List the built-in and saved views"),
  .operands = SL_TAKES_NOTHING,
  .options = options,
  .run = run,
};
