/* The one-click changes to a document's view. A wrong key or filter gets a toast and changes nothing. */
#pragma once

#include "app/document/document.h"

void sl_edit_filter (SlDocument *document, const char *filter);
void sl_edit_keep_matching (SlDocument *document, const char *filter);
void sl_edit_hide_matching (SlDocument *document, const char *filter);
void sl_edit_show_only (SlDocument *document, const char *key, const char *value);
void sl_edit_hide (SlDocument *document, const char *key, const char *value);

/* An empty key is the default. */
void sl_edit_group_by (SlDocument *document, const char *key);
void sl_edit_label_by (SlDocument *document, const char *key);

/* Takes several keys too, joined by commas. */
void sl_edit_summarise_by (SlDocument *document, const char *keys);

/* A track of the spans that have this key, labelled with its value. */
void sl_edit_add_track (SlDocument *document, const char *key);

/* A track of what passes the filter, or with a key, one for each of its values. */
void sl_edit_add_filter_track (SlDocument *document, const char *split);

void sl_edit_apply_view (SlDocument *document, const char *name_or_path);

/* An empty text is the default. */
void sl_edit_kind (SlDocument *document, const char *kind);
void sl_edit_measure (SlDocument *document, const char *measure);
void sl_edit_status (SlDocument *document, const char *status);
void sl_edit_color (SlDocument *document, const char *label, const char *hue);

/* `offset` is that of one of SlView's gbooleans. */
void sl_edit_toggle (SlDocument *document, size_t offset);

void sl_edit_metric (SlDocument *document, const char *metric);

/* Adds a transform, or takes it away if the view has it. */
void sl_edit_transform (SlDocument *document, const char *transform);

/* Selects a span's time as a range, and shows the samples in it. */
void sl_edit_show_samples (SlDocument *document);

/* The SQL pane's. */
void sl_edit_query (SlDocument *document, const char *query);

/* Pins the result of that query, under the view's filter. The title may be NULL, and the column to split by empty. */
void sl_edit_add_query_track (SlDocument *document, const char *title, const char *column);
