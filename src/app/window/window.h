/* A main window: the welcome, loading and error pages, and the workspace of one trace. */
#pragma once

#include <adwaita.h>

#include "model/excerpt.h"
#include "query/view/view.h"

#define SL_TYPE_WINDOW (sl_window_get_type ())
G_DECLARE_FINAL_TYPE (SlWindow, sl_window, SL, WINDOW, AdwApplicationWindow)

SlWindow *sl_window_new (GtkApplication *application);

/* Whether it has no trace and is neither loading nor waiting for one. */
gboolean sl_window_is_vacant (SlWindow *self);

/* The view for the first trace that opens here, or NULL. */
void sl_window_set_first_view (SlWindow *self, const SlView *view);

/* The span to open at, as --select takes it, or NULL. */
void sl_window_set_first_selection (SlWindow *self, const char *selection);

/* The part of the files to load from now on. */
void sl_window_set_excerpt (SlWindow *self, SlExcerpt excerpt);

/* Whether to keep up with the files as they grow. For a pipe, call it before opening. */
void sl_window_set_following (SlWindow *self, gboolean following);

/* Opens the paths as one trace: here if the window is vacant, and in a new window otherwise. */
void sl_window_open (SlWindow *self, const char *const *paths);

/* `text` is plain text, not markup. */
void sl_window_toast (SlWindow *self, const char *text);

/* For SlWork's `failed`, where the window is the owner. */
void sl_window_toast_error (gpointer owner, const GError *error);
