/* Shows a window's background work over its content: a thin bar, and for what the user asked for, a card to cancel it.
 *
 * Work that ends quickly shows nothing, and nothing runs while there is no work. */
#pragma once

#include <adwaita.h>

#include "app/document/activity.h"

#define SL_TYPE_PROGRESS (sl_progress_get_type ())
G_DECLARE_FINAL_TYPE (SlProgress, sl_progress, SL, PROGRESS, AdwBin)

void sl_progress_follow (SlProgress *self, SlActivity *activity);

/* Drives `bar` instead of its own, until it is given NULL. */
void sl_progress_redirect (SlProgress *self, GtkProgressBar *bar);
