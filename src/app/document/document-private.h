/* What the files of the document share. */
#pragma once

#include "app/document/document.h"

typedef enum
{
  SL_CHANGE_OTHER,
  SL_CHANGE_FILTER,
  SL_CHANGE_RANGE,
} SlChange;

/* All zeroes is empty. */
typedef struct
{
  GQueue done, undone; /* the nearest first */
  SlChange last_change;
  int64_t last_time;
  SlTrace *dropped; /* the baseline of a comparison that was stopped, or NULL */
  GStrv dropped_paths;
} SlHistory;

struct _SlDocument
{
  GObject parent_instance;
  SlTrace *trace, *baseline;
  GStrv paths, baseline_paths;
  char *title, *report_table;
  SlTrace *color_model;
  SlActivity *activity;
  SlRunner *replacer;
  gboolean is_followed;

  SlView *view;
  SlHistory history;
  SlScope *matches, *scope;
  SlScope *glimpse; /* of the filter that is being applied, or NULL */
  SlRunner *filter_runner;
  GStrv keys;
  gboolean keys_are_current; /* or being looked for in the current trace */
  SlRunner *key_runner;
  SlRunner *query_runner;
  SlView *queried_for; /* NULL, or the view whose tracks were last asked of this trace */

  SlSpanRef selection;
  GArray *tracks; /* those of the view's `selected` */
  gboolean range_was_picked;
  SlRange viewport;
  gboolean has_viewport;
  GArray *marks;   /* never edited, so steps share it */
  GStrv track_ids; /* NULL until they are needed */
};

/* Makes the scope from the matches, the range and the tracks. */
void sl_document_narrow_scope (SlDocument *self);
void sl_document_start_filtering (SlDocument *self);

/* Takes `view`, and records nothing. */
void sl_document_replace_view (SlDocument *self, SlView *view);

/* Works out `tracks` from the view. */
void sl_document_find_tracks (SlDocument *self);

/* Makes these the view's selected tracks. They may be in any order and may repeat; NULL means all. */
void sl_document_name_tracks (SlDocument *self, SlView *view, const GArray *tracks);

/* Call it before the view becomes `next`, or with NULL before the marks change. */
void sl_history_record (SlDocument *self, const SlView *next);

/* To a new trace. */
void sl_history_carry (SlHistory *history, const SlCarry *carry);
void sl_history_forget_baseline (SlHistory *history);
void sl_history_clear (SlHistory *history);

/* Replaces the trace and the baseline by their siblings, if the view has another metric or other transforms. */
void sl_document_follow_sampling (SlDocument *self);

/* Gives the trace the tracks of the view's queries: when the view has changed, and when the trace has. */
void sl_document_follow_queries (SlDocument *self);
void sl_document_query_again (SlDocument *self);
