/* The menu of views: those for this trace's producer and the saved ones, with ways to save, delete and copy them. */
#pragma once

#include "app/panes/pane-area.h"

#define SL_TYPE_VIEWS_POPOVER (sl_views_popover_get_type ())
G_DECLARE_FINAL_TYPE (SlViewsPopover, sl_views_popover, SL, VIEWS_POPOVER, GtkPopover)

/* A saved view remembers which of `panes` was shown. */
GtkWidget *sl_views_popover_new (SlDocument *document, SlPaneArea *panes);

/* The SlViewEntry of each view to offer for the document, in order: the user's, the producer's, and last the user's
 * that were made for other producers. */
GPtrArray *sl_views_list_for (SlDocument *document);

/* These toast the outcome. */
void sl_views_import (SlDocument *document, const char *const *paths);
void sl_views_export (GtkWidget *parent, SlDocument *document, const char *name);
