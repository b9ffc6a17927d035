/* A document's marks and their notes. */
#include "app/document/document-private.h"

#include <glib/gi18n-lib.h>

const GArray *
sl_document_get_marks (SlDocument *self)
{
  return self->marks;
}

void
sl_document_set_marks (SlDocument *self, GArray *marks)
{
  sl_history_record (self, NULL);
  g_array_unref (self->marks);
  self->marks = marks;
  g_signal_emit_by_name (self, "marks-changed");
}

void
sl_document_put_mark (SlDocument *self, const SlBookmark *mark)
{
  g_autoptr (GArray) marks = sl_bookmarks_copy (self->marks);

  sl_bookmarks_put (marks, mark);
  if (marks->len > SL_MAX_MARKS)
    sl_document_toast (self, _ ("There is no room for more marks"));
  else
    sl_document_set_marks (self, g_steal_pointer (&marks));
}

void
sl_document_remove_mark (SlDocument *self, const SlBookmark *mark)
{
  guint place = sl_bookmarks_find (self->marks, mark);

  if (place == self->marks->len)
    return;
  if (sl_bookmark_at (self->marks, place)->note)
    sl_document_toast (self, _ ("Removed the note. Ctrl+Z brings it back."));
  sl_document_set_marks (self, g_array_remove_index (sl_bookmarks_copy (self->marks), place));
}

GArray *
sl_document_propose_mark (SlDocument *self, int64_t moment)
{
  GArray *one = sl_bookmarks_copy (NULL);
  SlBookmark mark = { .span = sl_span_address_new (self->trace, sl_document_get_track_ids (self), self->selection) };

  if (self->selection != SL_NO_SPAN)
    mark.range = (SlRange){ mark.span.start, sl_trace_span (self->trace, self->selection).end };
  else if (!sl_document_get_range (self, &mark.range))
    mark.range = (SlRange){ moment, moment };

  guint place = sl_bookmarks_find (self->marks, &mark);
  mark.note = place < self->marks->len ? g_strdup (sl_bookmark_at (self->marks, place)->note) : NULL;
  return g_array_append_val (one, mark);
}

void
sl_document_select_mark (SlDocument *self, const SlBookmark *mark)
{
  SlSpanRef span = sl_span_address_find (&mark->span, self->trace, sl_document_get_track_ids (self));

  sl_document_select (self, span);
  if (span == SL_NO_SPAN)
    sl_document_select_range (self, mark->range, NULL);
}
