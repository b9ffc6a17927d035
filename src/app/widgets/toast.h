/* A message that shows for a few seconds at the foot of the window. The next one takes its place.
 *
 * It stands in for AdwToast, which in libadwaita 1.2 uses freed memory if it is dismissed while it slides in. Escape
 * and its own button do that too, so no care in the caller would be enough. */
#pragma once

#include <adwaita.h>

#define SL_TYPE_TOAST (sl_toast_get_type ())
G_DECLARE_FINAL_TYPE (SlToast, sl_toast, SL, TOAST, AdwBin)

/* Makes it the one that sl_toast_of() finds for this window. */
void sl_toast_attach (SlToast *self, GtkWindow *window);
SlToast *sl_toast_of (GtkWindow *window);

/* `text` is plain, and may be of any length. */
void sl_toast_show (SlToast *self, const char *text);

/* FALSE if none was showing. */
gboolean sl_toast_dismiss (SlToast *self);
