#include "query/view/bookmarks.h"

static void
clear_mark (gpointer data)
{
  SlBookmark *mark = data;

  g_free (mark->note);
  sl_span_address_clear (&mark->span);
}

static SlBookmark
copy_mark (const SlBookmark *mark)
{
  return (SlBookmark){ mark->range, mark->note && *mark->note ? g_strdup (mark->note) : NULL,
                       sl_span_address_copy (&mark->span), mark->is_earlier };
}

GArray *
sl_bookmarks_copy (const GArray *marks)
{
  GArray *copy = g_array_new (FALSE, FALSE, sizeof (SlBookmark));

  g_array_set_clear_func (copy, clear_mark);
  for (guint i = 0; marks && i < marks->len; i++)
    {
      SlBookmark mark = copy_mark (sl_bookmark_at (marks, i));
      g_array_append_val (copy, mark);
    }
  return copy;
}

static gboolean
is_same (const SlBookmark *a, const SlBookmark *b)
{
  return a->range.from == b->range.from && a->range.to == b->range.to && g_strcmp0 (a->span.track, b->span.track) == 0
         && g_strcmp0 (a->span.name, b->span.name) == 0 && a->span.depth == b->span.depth
         && a->is_earlier == b->is_earlier && (!a->is_earlier || g_strcmp0 (a->note, b->note) == 0);
}

guint
sl_bookmarks_find (const GArray *marks, const SlBookmark *mark)
{
  guint i = 0;

  while (i < marks->len && !is_same (sl_bookmark_at (marks, i), mark))
    i++;
  return i;
}

guint
sl_bookmarks_count_current (const GArray *marks)
{
  guint low = 0, high = marks ? marks->len : 0;

  while (low < high)
    if (sl_bookmark_at (marks, (low + high) / 2)->is_earlier)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low;
}

static gboolean
comes_after (const SlBookmark *a, const SlBookmark *b)
{
  return a->is_earlier != b->is_earlier ? a->is_earlier : a->range.from > b->range.from;
}

void
sl_bookmarks_put (GArray *marks, const SlBookmark *mark)
{
  SlBookmark copy = copy_mark (mark);
  guint place = sl_bookmarks_find (marks, &copy);

  if (place < marks->len)
    g_array_remove_index (marks, place);
  else
    while (place > 0 && comes_after (sl_bookmark_at (marks, place - 1), &copy))
      place--;
  g_array_insert_val (marks, place, copy);
}

int64_t
sl_shift_time (int64_t time, int64_t shift)
{
  int64_t sum;

  return time == INT64_MAX || __builtin_add_overflow (time, shift, &sum) ? INT64_MAX : MAX (sum, 0);
}

GArray *
sl_bookmarks_shift (const GArray *marks, int64_t shift, gboolean is_same_run)
{
  GArray *copy = sl_bookmarks_copy (NULL);

  for (guint i = 0; i < marks->len; i++)
    {
      SlBookmark mark = *sl_bookmark_at (marks, i);

      mark.is_earlier |= !is_same_run || (shift < 0 && mark.range.from + shift < 0);
      if (!mark.is_earlier)
        {
          mark.range = (SlRange){ sl_shift_time (mark.range.from, shift), sl_shift_time (mark.range.to, shift) };
          mark.span.start = sl_shift_time (mark.span.start, shift);
        }
      if (!mark.is_earlier || mark.note)
        sl_bookmarks_put (copy, &mark);
    }
  return copy;
}

void
sl_bookmarks_merge (GArray *marks, const GArray *known, const GArray *mine)
{
  for (guint i = 0; i < known->len; i++)
    {
      guint place = sl_bookmarks_find (marks, sl_bookmark_at (known, i));

      if (place < marks->len && sl_bookmarks_find (mine, sl_bookmark_at (known, i)) == mine->len)
        g_array_remove_index (marks, place);
    }
  for (guint i = 0; i < mine->len; i++)
    {
      const SlBookmark *mark = sl_bookmark_at (mine, i);
      guint place = sl_bookmarks_find (known, mark);

      if (place == known->len || g_strcmp0 (sl_bookmark_at (known, place)->note, mark->note) != 0)
        sl_bookmarks_put (marks, mark);
    }
}
