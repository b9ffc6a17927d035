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

/* Adds a copy in order of time, or replaces that mark. */
void sl_bookmarks_put (GArray *marks, const SlBookmark *mark);

/* A copy whose times are `shift` greater, and at least 0. */
GArray *sl_bookmarks_shift (const GArray *marks, int64_t shift);

/* The same for one time. INT64_MAX stays. */
int64_t sl_shift_time (int64_t time, int64_t shift);
