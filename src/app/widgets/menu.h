/* Builds the menus of values, for the Details pane and the tables alike. */
#pragma once

#include <gtk/gtk.h>

enum
{
  SL_MAX_IN_FILTER = 8192, /* bytes of a value; more is of no use in the search bar */
};

/* The section belongs to `menu`. */
GMenu *sl_menu_append_section (GMenu *menu);

/* `target` is floating, or NULL. */
void sl_menu_append (GMenu *menu, const char *label, const char *action, GVariant *target);

/* Show only, hide, group by, label by, summarise by, and add as a track. */
void sl_menu_append_for_value (GMenu *menu, const char *key, const char *value);

/* Opens a GtkPopoverMenu with these items. */
void sl_menu_pop_up (GtkPopover *popover, GMenuModel *menu, GdkRectangle place);
