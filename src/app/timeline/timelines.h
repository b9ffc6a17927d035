/* A document's timeline, and beneath it that of its baseline while the view asks for both. */
#pragma once

#include "app/timeline/timeline.h"

#define SL_TYPE_TIMELINES (sl_timelines_get_type ())
G_DECLARE_FINAL_TYPE (SlTimelines, sl_timelines, SL, TIMELINES, AdwBin)

GtkWidget *sl_timelines_new (SlDocument *document);

/* The document's own. */
SlTimeline *sl_timelines_get_later (SlTimelines *self);
