/* Offers tables, columns and functions in the SQL pane's editor. */
#pragma once

#include <gtksourceview/gtksource.h>

void sl_sql_completion_attach (GtkSourceView *editor);
