#include "app/panes/sql/sql-menu.h"

#include <glib/gi18n-lib.h>

#include "app/document/settings.h"
#include "app/widgets/dialog.h"
#include "app/widgets/menu.h"
#include "model/format.h"
#include "query/sql/tokens.h"

#define HISTORY_KEY "sql-history"

enum
{
  MOST_REMEMBERED = 20,
  LABEL_CHARS = 60,
};

void
sl_sql_history_add (const char *query)
{
  g_auto (GStrv) old = g_settings_get_strv (sl_settings (), HISTORY_KEY);
  const char *queries[MOST_REMEMBERED + 1] = { query };

  for (uint32_t from = 0, to = 1; old[from] && to < MOST_REMEMBERED; from++)
    if (!g_str_equal (old[from], query))
      queries[to++] = old[from];
  g_settings_set_strv (sl_settings (), HISTORY_KEY, queries);
}

void
sl_sql_history_clear (void)
{
  g_settings_reset (sl_settings (), HISTORY_KEY);
}

/* Queries often start alike, so a long one loses its middle. Labels have mnemonics. */
static void
append_item (GMenu *menu, const char *text, const char *action, const char *target)
{
  g_autoptr (GString) label = g_string_new (NULL), line = g_string_new (NULL);

  for (const char *at = text; *at; at++)
    if (!g_ascii_isspace (*at) || (line->len > 0 && !g_ascii_isspace (at[-1])))
      g_string_append_c (line, *at);
  sl_append_ends (label, sl_text (line->str), LABEL_CHARS);
  g_string_replace (label, "_", "__", 0);
  sl_menu_append (menu, label->str, action, g_variant_new_string (target));
}

GMenuModel *
sl_sql_menu_new (const SlView *view)
{
  g_auto (GStrv) history = g_settings_get_strv (sl_settings (), HISTORY_KEY);
  g_autoptr (GMenu) saved = g_menu_new (), removals = g_menu_new (), recent = g_menu_new ();
  GMenu *menu = g_menu_new ();

  for (guint i = 0; i < view->queries->len; i += 2)
    {
      append_item (saved, view->queries->pdata[i], "win.sql", view->queries->pdata[i + 1]);
      append_item (removals, view->queries->pdata[i], "sql.remove", view->queries->pdata[i]);
    }
  for (GStrv query = history; *query; query++)
    append_item (recent, sl_sql_token (*query).bytes, "win.sql", *query);
  if (view->queries->len > 0)
    g_menu_append_section (menu, _ ("In This View"), G_MENU_MODEL (saved));
  if (*history)
    g_menu_append_section (menu, _ ("History"), G_MENU_MODEL (recent));

  GMenu *rest = sl_menu_append_section (menu);
  sl_menu_append (rest, _ ("_Keep in the View…"), "sql.save", NULL);
  if (view->queries->len > 0)
    g_menu_append_submenu (rest, _ ("_Remove From the View"), G_MENU_MODEL (removals));
  if (*history)
    sl_menu_append (rest, _ ("_Clear the History"), "sql.clear-history", NULL);
  rest = sl_menu_append_section (menu);
  sl_menu_append (rest, _ ("List the _Tables"), "win.sql", g_variant_new_string (".tables"));
  sl_menu_append (rest, _ ("List the Co_lumns"), "win.sql", g_variant_new_string (".schema"));
  return G_MENU_MODEL (menu);
}

const char *
sl_sql_find_name (const SlView *view, const char *query)
{
  for (guint i = 0; i < view->queries->len; i += 2)
    if (g_str_equal (view->queries->pdata[i + 1], query))
      return view->queries->pdata[i];
  return NULL;
}

static void
save (AdwMessageDialog *dialog, const char *response, SlDocument *document)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));
  g_autofree char *name = sl_dialog_get_answer (dialog);

  sl_view_set_query (view, name, g_object_get_data (G_OBJECT (dialog), "query"));
  sl_document_set_view (document, view);
}

static void
check_name (GtkEditable *entry, AdwMessageDialog *dialog)
{
  g_autofree char *name = sl_dialog_get_answer (dialog);

  adw_message_dialog_set_response_enabled (dialog, "accept", *name != '\0');
}

void
sl_sql_ask_to_save (GtkWidget *parent, SlDocument *document, const char *query)
{
  AdwMessageDialog *dialog = sl_dialog_ask (
      parent, _ ("Keep Query"), _ ("It stays with this trace. Save the view to have it for others too."), _ ("_Keep"),
      sl_sql_find_name (sl_document_get_view (document), query), LABEL_CHARS);

  if (!dialog)
    return;

  GtkWidget *entry = adw_message_dialog_get_extra_child (dialog);
  gtk_entry_set_placeholder_text (GTK_ENTRY (entry), _ ("Name"));
  g_object_set_data_full (G_OBJECT (dialog), "query", g_strdup (query), g_free);
  g_signal_connect_object (dialog, "response::accept", G_CALLBACK (save), document, 0);
  g_signal_connect_object (entry, "changed", G_CALLBACK (check_name), dialog, 0);
  check_name (GTK_EDITABLE (entry), dialog);
}
