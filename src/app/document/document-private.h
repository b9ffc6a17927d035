/* What the files of the document share. */
#pragma once

#include "app/document/document.h"

struct _SlDocument
{
  GObject parent_instance;
  SlTrace *trace, *baseline;
  GStrv paths, baseline_paths;
  char *title;
  SlActivity *activity;
  SlRunner *replacer;
  gboolean is_followed;

  SlView *view;
  SlScope *matches, *scope;
  SlScope *glimpse; /* of the filter that is being applied, or NULL */
  SlRunner *filter_runner;
  GStrv keys;
  gboolean keys_are_current; /* or being looked for in the current trace */
  SlRunner *key_runner;

  SlSpanRef selection;
  GArray *tracks;
  gboolean range_was_picked;
  SlRange viewport;
  gboolean has_viewport;
  GArray *marks;
};

/* Makes the scope from the matches, the range and the tracks. */
void sl_document_narrow_scope (SlDocument *self);
void sl_document_start_filtering (SlDocument *self);

/* Ascending and without repeats, or NULL if they narrow nothing. */
GArray *sl_document_sort_tracks (SlDocument *self, const GArray *tracks);
