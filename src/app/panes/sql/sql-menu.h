/* The SQL pane's queries: those saved in the view, and the history, which is a setting. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

void sl_sql_history_add (const char *query);
void sl_sql_history_clear (void);

/* Its items name "win.sql", and the pane's "sql.save", "sql.remove" and "sql.clear-history". */
GMenuModel *sl_sql_menu_new (const SlView *view);

/* The name that the view has for this text, or NULL. */
const char *sl_sql_find_name (const SlView *view, const char *query);

/* Asks for a name, and keeps the query in the view under it. */
void sl_sql_ask_to_save (GtkWidget *parent, SlDocument *document, const char *query);
