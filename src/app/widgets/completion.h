/* A popover under a filter field that offers keys and words for what is being typed. It never takes the focus. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

#define SL_TYPE_COMPLETION (sl_completion_get_type ())
G_DECLARE_FINAL_TYPE (SlCompletion, sl_completion, SL, COMPLETION, GtkPopover)

/* Its parent must be an ancestor of `entry`. */
GtkWidget *sl_completion_new (SlDocument *document, GtkEditable *entry);

/* The arrows choose, Tab or Enter accepts, and Escape closes. FALSE leaves the key to the field. */
gboolean sl_completion_handle_key (SlCompletion *self, guint key);
