/* Asks for the title of a track that the user has added. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

/* `index` is among the view's added tracks. */
void sl_track_dialog_rename (GtkWidget *parent, SlDocument *document, uint32_t index);
