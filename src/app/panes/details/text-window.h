/* A window that shows a value too long for the Details pane. */
#pragma once

#include <gtk/gtk.h>

/* `parent` is any widget in the main window. `text` is copied. */
void sl_text_window_present (GtkWidget *parent, const char *title, const char *text);
