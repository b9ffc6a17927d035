/* The field that edits the document's filter as you type, with the count of matches and the buttons that use them.
 *
 * The signal "done" asks for the keyboard focus to go elsewhere. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

#define SL_TYPE_SEARCH_BAR (sl_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (SlSearchBar, sl_search_bar, SL, SEARCH_BAR, GtkBox)

SlSearchBar *sl_search_bar_new (SlDocument *document);

/* Reveals the next or the previous match, going round at the ends. */
void sl_search_bar_step (SlSearchBar *self, gboolean forward);

/* Empties the entry, also of text with a mistake, which the view never got. */
void sl_search_bar_clear (SlSearchBar *self);

/* Gives the entry the focus, with its text selected. */
gboolean sl_search_bar_start (SlSearchBar *self);
