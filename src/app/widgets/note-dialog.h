/* Asks for the note of a mark. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

/* The mark is copied, and need not be in the document yet. `parent` is any widget in the window. */
void sl_note_dialog_present (GtkWidget *parent, SlDocument *document, const SlBookmark *mark);
