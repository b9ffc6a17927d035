/* The timeline of a document: the overview strip, the ruler, and the tracks with their headers and scrollbar. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define SL_TYPE_TIMELINE (sl_timeline_get_type ())
G_DECLARE_FINAL_TYPE (SlTimeline, sl_timeline, SL, TIMELINE, GtkWidget)

/* gtk_widget_grab_focus() on it gives the tracks the keyboard. */
GtkWidget *sl_timeline_new (SlDocument *document);

/* Shows the entry that finds tracks by name. */
void sl_timeline_find_track (SlTimeline *self);

/* The ids of the tracks on show, pinned ones first. */
GStrv sl_timeline_list_tracks (SlTimeline *self);

void sl_timeline_focus_tracks (SlTimeline *self);
