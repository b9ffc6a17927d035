/* The window's actions. Menus anywhere in the window can name these, which change the document's view:
 *
 *   win.show-only (ss)     key, value: narrows the filter to that value
 *   win.hide (ss)          key, value: takes that value out
 *   win.group-by (s)       key; "" is the default
 *   win.label-by (s)       key; "" is the default
 *   win.summarise-by (s)   key; also shows the Summary pane
 *   win.add-track (s)      key: pins a track of the spans that have it, labelled with its value
 *   win.copy-text (s)      puts the text on the clipboard
 *
 * A pane is a widget made from the document when it is first shown. If it installs the class action "pane.export",
 * Ctrl+E and the Export menu call that; the same goes for "pane.copy" and the menu's Copy item. Disable them with
 * gtk_widget_action_set_enabled() while there is nothing to export. */
#pragma once

#include "app/window/window.h"

void sl_window_actions_install (SlWindow *self);

/* Enables the actions that apply now. */
void sl_window_actions_update (SlWindow *self);
