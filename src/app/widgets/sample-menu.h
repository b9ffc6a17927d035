/* The menu items for samples: what can be done with a frame, and the choice of metric and transforms. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

/* Nothing unless the span is a frame of samples. It may be SL_NO_SPAN. */
void sl_menu_append_transforms (GMenu *menu, const SlTrace *trace, SlSpanRef ref);

/* A button that shows the metric and how many transforms apply. It is hidden while the trace has no samples. */
GtkWidget *sl_sample_button_new (SlDocument *document);
