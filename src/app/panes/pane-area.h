/* The lower part of the window: tabs, the selected range, the Export menu, and the panes, each made when first shown.
 *
 * The signal "changed" comes when another pane, or none, is shown. */
#pragma once

#include <gtk/gtk.h>

#include "app/panes/pane.h"

#define SL_TYPE_PANE_AREA (sl_pane_area_get_type ())
G_DECLARE_FINAL_TYPE (SlPaneArea, sl_pane_area, SL, PANE_AREA, GtkBox)

/* With a NULL `shown`, only the tabs show. */
SlPaneArea *sl_pane_area_new (SlDocument *document, const char *shown);

/* NULL while the panes are hidden. */
const char *sl_pane_area_get_shown (SlPaneArea *self);

/* The same, or the one that would show. */
const char *sl_pane_area_get_current (SlPaneArea *self);

/* A pane that does not exist, or has no tab for this trace, is ignored. */
void sl_pane_area_show (SlPaneArea *self, const char *name);
void sl_pane_area_toggle (SlPaneArea *self);

/* The shown pane if it has this class action, or else NULL. */
GtkWidget *sl_pane_area_find_actor (SlPaneArea *self, const char *action);

/* Activates a class action of the shown pane, if it has that action. */
gboolean sl_pane_area_activate (SlPaneArea *self, const char *action);

/* The spanlane-cli command that gives what the pane shows, or NULL while it is hidden. Adds the pane's own options. */
const char *sl_pane_area_get_command (SlPaneArea *self, GStrvBuilder *options);

void sl_pane_area_set_narrow (SlPaneArea *self, gboolean is_narrow);

/* NULL while the panes are hidden. */
SlPane *sl_pane_area_get_pane (SlPaneArea *self);
