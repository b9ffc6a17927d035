/* One open trace, and the state that the timeline, the panes and the window share about it. Main thread only.
 *
 * Its trace can be replaced. So whatever keeps a span, a track or a time must keep the trace that it is of, or else
 * carry it over. Setters do nothing when given the current value. Connect with g_signal_connect_object().
 *
 *   trace-changed (const SlReplacement *)    the trace, and with it the selection, the range and the marks, which have
 *                                            no signals then; matches-changed and scope-changed follow
 * Signals without arguments:
 *   view-changed       any part of the view
 *   matches-changed    sl_document_get_matches() has a new result
 *   glimpse-changed    only sl_document_get_drawn_matches() has one
 *   scope-changed      sl_document_get_scope() has a new result
 *   selection-changed  the selected span
 *   range-changed      the selected range or tracks; scope-changed follows
 *   viewport-changed, marks-changed, baseline-changed, keys-changed
 * Requests:
 *   reveal-span (guint64 span)               to the timeline: bring it into sight
 *   reveal-earlier (guint64 span)            the same for a span of the baseline
 *   reveal-range (gint64 from, gint64 to)    to the timeline: zoom to it
 *   reveal-track (guint track)               to the timeline: scroll to it
 *   show-pane (const char *name)             to the window
 *   toast (const char *text)                 to the window */
#pragma once

#include "app/document/carry.h"
#include "app/document/runner.h"
#include "query/scope/scope.h"
#include "query/view/state.h"
#include "timeline/layout/layout.h"

#define SL_TYPE_DOCUMENT (sl_document_get_type ())
G_DECLARE_FINAL_TYPE (SlDocument, sl_document, SL, DOCUMENT, GObject)

/* `paths` are what the trace was loaded from, and end with NULL. */
SlDocument *sl_document_new (const SlTrace *trace, const char *const *paths, SlActivity *activity);

typedef struct
{
  SlCarry *carry;   /* from the old trace to the new */
  SlLayout *layout; /* of the new trace; the view may have changed since it was asked for */
} SlReplacement;

/* Works in the background, and the old trace stays until it is done. A later call cancels an earlier one. */
void sl_document_replace_trace (SlDocument *self, const SlTrace *trace);

gboolean sl_document_is_replacing (SlDocument *self);

/* For exports and copies of figures, which would pass for those of the whole. FALSE, with a toast, if `trace` is
 * partial. It may be NULL. */
gboolean sl_document_may_export (SlDocument *self, const SlTrace *trace);

/* Whether the trace is replaced as its files grow. */
gboolean sl_document_is_followed (SlDocument *self);
void sl_document_set_followed (SlDocument *self, gboolean followed);

const SlTrace *sl_document_get_trace (SlDocument *self);
const char *const *sl_document_get_paths (SlDocument *self);
SlActivity *sl_document_get_activity (SlDocument *self);

/* "trace.json", or "3 files". */
const char *sl_document_get_title (SlDocument *self);

/* To change the view, edit a copy and set it. The document copies it again. Its range and its tracks are the
 * selected ones. */
const SlView *sl_document_get_view (SlDocument *self);
void sl_document_set_view (SlDocument *self, const SlView *view);

/* Each change of the view or of the marks is a step. */
void sl_document_undo (SlDocument *self);
void sl_document_redo (SlDocument *self);
gboolean sl_document_can_undo (SlDocument *self);
gboolean sl_document_can_redo (SlDocument *self);
void sl_document_forget_steps (SlDocument *self);

/* What passes the filter in the whole trace, and what passes it in the selected range and tracks. Never NULL. A new
 * filter is applied in the background, and until that ends they keep the last result. */
SlScope *sl_document_get_matches (SlDocument *self);
SlScope *sl_document_get_scope (SlDocument *self);

/* For drawing alone: the matches, or until those of a new filter are known, enough of them for the viewport. */
SlScope *sl_document_get_drawn_matches (SlDocument *self);

/* How many spans can be worked through with no wait to speak of. SPANLANE_QUICK_SPANS sets it for tests. */
uint64_t sl_quick_spans (void);

/* The keys that the trace has. The first call starts the search for them, and gives NULL. */
const char *const *sl_document_get_keys (SlDocument *self);

/* SL_NO_SPAN selects nothing. */
SlSpanRef sl_document_get_selection (SlDocument *self);
void sl_document_select (SlDocument *self, SlSpanRef span);

/* For a row or a frame that stands for many spans of `trace`. If it is a sampled function, `span` is selected for it,
 * so that Source and Details follow. */
void sl_document_select_function (SlDocument *self, const SlTrace *trace, SlSpanRef span);

/* FALSE if no range is selected; `range` is then the whole trace. */
gboolean sl_document_get_range (SlDocument *self, SlRange *range);

/* The selected tracks, as ascending uint32_t indexes into the trace's tracks, or NULL for all. */
const GArray *sl_document_get_tracks (SlDocument *self);

/* `tracks` is copied, may be in any order and may repeat; NULL means all. */
void sl_document_select_range (SlDocument *self, SlRange range, const GArray *tracks);
void sl_document_clear_range (SlDocument *self);

/* The time that the timeline shows. FALSE until the timeline has set it. */
gboolean sl_document_get_viewport (SlDocument *self, SlRange *viewport);
void sl_document_set_viewport (SlDocument *self, SlRange viewport);

/* An array of SlBookmark. To change it, edit a copy and set it; the document takes that. */
const GArray *sl_document_get_marks (SlDocument *self);
void sl_document_set_marks (SlDocument *self, GArray *marks);

/* Adds the mark, or replaces that of the same place. */
void sl_document_put_mark (SlDocument *self, const SlBookmark *mark);
void sl_document_remove_mark (SlDocument *self, const SlBookmark *mark);

/* An array with one mark: of the selected span, or else of the selected range, or else of the moment. It has the note
 * that is there already. */
GArray *sl_document_propose_mark (SlDocument *self, int64_t moment);

/* Selects its span, or else its range. */
void sl_document_select_mark (SlDocument *self, const SlBookmark *mark);

/* From sl_track_ids_new(). */
const char *const *sl_document_get_track_ids (SlDocument *self);

/* The earlier run that this trace is compared with, or NULL. It has no paths if its files have been replaced. */
const SlTrace *sl_document_get_baseline (SlDocument *self);
const char *const *sl_document_get_baseline_paths (SlDocument *self);
char *sl_document_describe_baseline (SlDocument *self);
void sl_document_set_baseline (SlDocument *self, const SlTrace *baseline, const char *const *paths);

/* Undo brings the baseline back. */
void sl_document_stop_comparing (SlDocument *self);

/* Shows a span of the baseline in that run's timeline. */
void sl_document_reveal_earlier (SlDocument *self, SlSpanRef span);

/* The trace whose heaviest labels get the distinct colours: its own, or that of the run that it is shown beneath. */
const SlTrace *sl_document_get_color_model (SlDocument *self);
void sl_document_set_color_model (SlDocument *self, const SlTrace *trace);

/* The id of the table that the Report pane shows, or is to show. It may be NULL. */
const char *sl_document_get_report_table (SlDocument *self);
void sl_document_set_report_table (SlDocument *self, const char *id);

/* Selects the span, and asks the timeline to show it. */
void sl_document_reveal_span (SlDocument *self, SlSpanRef span);
void sl_document_reveal_range (SlDocument *self, SlRange range);
void sl_document_reveal_track (SlDocument *self, uint32_t track);

/* The same for a result that was made from `trace`, which may have been replaced since. */
void sl_document_reveal_span_of (SlDocument *self, const SlTrace *trace, SlSpanRef span);
void sl_document_reveal_range_of (SlDocument *self, const SlTrace *trace, SlRange range);

/* "details", "summary", "flamegraph", "spans", "gaps", "counters", "report", "compare", "notes" or "sql". */
void sl_document_show_pane (SlDocument *self, const char *name);

/* `text` is plain text, not markup. */
void sl_document_toast (SlDocument *self, const char *text);

/* "trace.json" for one path, "3 files" for several. */
char *sl_paths_title (const char *const *paths);

/* A runner whose work keeps the trace alive, and whose failures become toasts. */
SlRunner *sl_document_new_runner (SlDocument *self, gpointer owner);
