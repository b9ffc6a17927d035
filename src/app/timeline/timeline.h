/* The timeline of a document: the overview strip, the ruler, and the tracks with their headers and scrollbar. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"
#include "export/timeline/picture.h"

#define SL_TYPE_TIMELINE (sl_timeline_get_type ())
G_DECLARE_FINAL_TYPE (SlTimeline, sl_timeline, SL, TIMELINE, GtkWidget)

/* gtk_widget_grab_focus() on it gives the tracks the keyboard. */
GtkWidget *sl_timeline_new (SlDocument *document);

/* Shows the entry that finds tracks by name. */
void sl_timeline_find_track (SlTimeline *self);

/* The ids of the tracks on show, pinned ones first. */
GStrv sl_timeline_list_tracks (SlTimeline *self);

void sl_timeline_focus_tracks (SlTimeline *self);

/* NULL until the tracks are known. */
const SlLayout *sl_timeline_get_layout (SlTimeline *self);

/* Whether an action of the group "timeline" applies now. Beside those of its menus, it has "timeline.go-to-track" with
 * an id, and "timeline.go-to-mark" with an index. */
gboolean sl_timeline_can (SlTimeline *self, const char *name);

/* Whether the user has left the first view. */
gboolean sl_timeline_has_moved (SlTimeline *self);

/* The first track in sight, as a state has it. */
char *sl_timeline_get_top (SlTimeline *self, int64_t *offset);
void sl_timeline_set_top (SlTimeline *self, const char *id, int64_t offset);

/* Fills in the part of the options that says what is on screen. Its texts are borrowed. */
void sl_timeline_describe_screen (SlTimeline *self, SlPictureOptions *options);

/* Keeps the timeline of an earlier run in step with this one, lined up at their starts. NULL ends that. */
void sl_timeline_set_earlier (SlTimeline *self, SlTimeline *earlier);

/* Empty unless a span is selected. */
GMenu *sl_timeline_span_menu (SlTimeline *self);
