/* The user's marks: a moment, a range or a span, with a note or without. */
#pragma once

#include "query/view/addresses.h"

enum
{
  SL_MAX_MARKS = 1000,
  SL_MAX_NOTE_CHARS = 2000,
};

typedef struct
{
  SlRange range;
  char *note; /* or NULL */
  SlSpanAddress span;
  gboolean is_earlier; /* it was made in a run that this one has replaced, and has that run's times */
} SlBookmark;

/* An array of SlBookmark that owns what they hold. `marks` may be NULL. */
GArray *sl_bookmarks_copy (const GArray *marks);

static inline const SlBookmark *
sl_bookmark_at (const GArray *marks, guint index)
{
  return &g_array_index (marks, SlBookmark, index);
}

/* The index of the mark of the same time and span, or the number of marks. */
guint sl_bookmarks_find (const GArray *marks, const SlBookmark *mark);

/* The marks of this run come first. This is their number. `marks` may be NULL. */
guint sl_bookmarks_count_current (const GArray *marks);

/* Adds a copy in order of time, or replaces that mark. */
void sl_bookmarks_put (GArray *marks, const SlBookmark *mark);

/* A copy for another load of the files, in which times are `shift` greater. A mark becomes an earlier one if it falls
 * before 0, or unless it is the same run. */
GArray *sl_bookmarks_shift (const GArray *marks, int64_t shift, gboolean is_same_run);

/* Makes the changes that turned `known` into `mine`, and leaves the other marks as they are. */
void sl_bookmarks_merge (GArray *marks, const GArray *known, const GArray *mine);

/* A time that is `shift` greater, and at least 0. INT64_MAX stays. */
int64_t sl_shift_time (int64_t time, int64_t shift);
