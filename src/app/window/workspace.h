/* All that shows one document: the search bar and the view's menus, the timeline, and the panes below it. */
#pragma once

#include "app/panes/pane-area.h"
#include "app/timeline/timeline.h"
#include "app/window/search-bar.h"

#define SL_TYPE_WORKSPACE (sl_workspace_get_type ())
G_DECLARE_FINAL_TYPE (SlWorkspace, sl_workspace, SL, WORKSPACE, GtkBox)

/* It takes its layout from the settings. `pane` is the first to show, or NULL for the default. */
SlWorkspace *sl_workspace_new (SlDocument *document, const char *pane);
void sl_workspace_remember_layout (SlWorkspace *self);

SlSearchBar *sl_workspace_get_search_bar (SlWorkspace *self);
SlTimeline *sl_workspace_get_timeline (SlWorkspace *self);
SlPaneArea *sl_workspace_get_panes (SlWorkspace *self);

/* Where the investigation stands. */
SlState *sl_workspace_get_state (SlWorkspace *self);

void sl_workspace_focus_timeline (SlWorkspace *self);

/* For keys that the focused widget did not want. The timeline's keys go to it, wherever the focus is. */
gboolean sl_workspace_handle_key (SlWorkspace *self, GtkEventControllerKey *controller, guint key,
                                  GdkModifierType modifiers);
