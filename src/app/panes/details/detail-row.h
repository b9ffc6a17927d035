/* The widgets for one line of the Details pane. They use the pane's "details" actions and the window's. */
#pragma once

#include <gtk/gtk.h>

#include "app/panes/details/details.h"

/* `detail` must outlive the row. Titles join `titles`, so that a column's values line up. */
GtkWidget *sl_detail_row_new (const SlDetail *detail, GtkSizeGroup *titles, size_t spare_chars);

/* Whether its value is cut unless there is room to spare. */
gboolean sl_detail_is_long (const SlDetail *detail);
