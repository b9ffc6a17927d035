/* A popover that lists the keys of a document's trace, with a search field. Give it to a GtkMenuButton.
 *
 * The signal "picked" (const char *key) gives the key as it is written in a filter, or "" for the reset row. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

#define SL_TYPE_KEY_PICKER (sl_key_picker_get_type ())
G_DECLARE_FINAL_TYPE (SlKeyPicker, sl_key_picker, SL, KEY_PICKER, GtkPopover)

/* With a `reset_label`, such as "Do Not Split", the list starts with that row. */
GtkWidget *sl_key_picker_new (SlDocument *document, const char *reset_label);

/* Ticks a key. */
void sl_key_picker_set_current (SlKeyPicker *self, const char *key);
