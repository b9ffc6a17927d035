/* Where an investigation of one trace stands: what is remembered of it, and what a shared file holds. */
#pragma once

#include "query/view/bookmarks.h"
#include "query/view/view.h"

typedef struct
{
  int64_t origin, duration; /* of the trace that its times are of */
  SlView *view;             /* with the pane that is showing */
  char *table;              /* the id of the Report's, or NULL */
  gboolean panes_hidden;
  SlRange viewport;   /* empty if it is not known */
  char *top_track;    /* the id of the first track in sight, or NULL */
  int64_t top_offset; /* how many pixels of that have scrolled away */
  SlSpanAddress selection;
  SlSpanAddress witness; /* a trace that has it is the same run */
  GArray *marks;         /* of SlBookmark */
} SlState;

/* With a copy of the view, and no place or marks. */
SlState *sl_state_new (const SlTrace *trace, const SlView *view);
void sl_state_free (SlState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlState, sl_state_free)

/* What a time gains so that it keeps its place on the file's own clock. Traces with no time in common are different
 * runs, which are alike from their starts: it is then 0, and the result FALSE. */
gboolean sl_find_shift (int64_t origin, int64_t duration, const SlTrace *to, int64_t *shift);

/* Makes it a state of this trace. Of another run's, only the notes and the view without its range stay. */
void sl_state_fit (SlState *state, const SlTrace *trace);

/* Makes it a state of the trace that has only this range, whose start is time 0. Marks outside it go. */
void sl_state_cut (SlState *state, SlRange range);

/* `paths` say what it is of, for whoever looks into the file. They may be NULL. */
char *sl_state_to_json (const SlState *state, const char *const *paths);

/* Damaged or newer text is an SL_ERROR_INPUT. */
SlState *sl_state_from_json (const char *json, size_t length, GError **error);
