/* The `views` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "query/view/view-file.h"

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
run (SlRequest *request, GError **error)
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

const SlCommand sl_command_views = {
  .name = "views",
  .summary = N_ ("List the built-in and saved views"),
  .operands = SL_TAKES_NOTHING,
  .run = run,
};
