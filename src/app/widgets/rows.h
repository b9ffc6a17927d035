/* Small parts that the window's lists share. Text is never taken as markup. */
#pragma once

#include <gtk/gtk.h>

/* A row with a title and, unless `subtitle` is NULL, a dim line below it. A subtitle wraps, unless it is a path. */
GtkWidget *sl_row_new (const char *title, const char *subtitle, gboolean subtitle_is_path);
void sl_row_add_suffix (GtkWidget *row, GtkWidget *suffix);

/* A flat button whose label is its tooltip and its accessible name. */
GtkWidget *sl_icon_button_new (const char *icon, const char *label);

void sl_list_box_clear (GtkListBox *list);

/* Closes the popover that holds `widget`, if there is one. */
void sl_close_popover_of (GtkWidget *widget);

void sl_set_css_class (GtkWidget *widget, const char *name, gboolean on);

/* Wraps anywhere, and adds no hyphen that could be taken for part of a symbol. */
void sl_label_wrap_as_is (GtkLabel *label);

/* GTK's own tooltips do not wrap a long word. */
GtkWidget *sl_tooltip_label_new (const char *text, const char *css_class);
