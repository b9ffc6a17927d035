/* The view's keys to summarise by, as buttons: each changes or removes its key, and the last adds one. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

/* The signal "changed" comes when the view's keys change, by whatever means. */
#define SL_TYPE_KEY_BAR (sl_key_bar_get_type ())
G_DECLARE_FINAL_TYPE (SlKeyBar, sl_key_bar, SL, KEY_BAR, GtkBox)

void sl_key_bar_set_document (SlKeyBar *self, SlDocument *document);
