#include "app/widgets/note-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/dialog.h"
#include "model/format.h"

static char *
describe_place (const SlTrace *trace, const SlBookmark *mark)
{
  int64_t step = MAX ((mark->range.to - mark->range.from) / 100, 1);
  g_autofree char *from = sl_format_moment (trace, mark->range.from, step),
                  *to = sl_format_moment (trace, mark->range.to, step);
  g_autofree char *name = mark->span.name ? sl_format_line (sl_text (mark->span.name), 80) : NULL;

  if (name)
    /* Translators: a span's name and its start */
    return g_strdup_printf (_ ("On %s at %s"), name, from);
  return mark->range.from == mark->range.to ? g_strdup_printf (_ ("At %s"), from)
                                            : g_strdup_printf (_ ("From %s to %s"), from, to);
}

static void
save_note (AdwMessageDialog *dialog, const char *response, SlDocument *document)
{
  SlBookmark mark = *sl_bookmark_at (g_object_get_data (G_OBJECT (dialog), "marks"), 0);
  g_autofree char *note = sl_dialog_get_answer (dialog);

  mark.note = note;
  sl_document_put_mark (document, &mark);
}

void
sl_note_dialog_present (GtkWidget *parent, SlDocument *document, const SlBookmark *mark)
{
  g_autofree char *place = describe_place (sl_document_get_trace (document), mark);
  AdwMessageDialog *dialog = sl_dialog_ask (parent, mark->note ? _ ("Edit Note") : _ ("Add Note"), place, _ ("_Save"),
                                            mark->note, SL_MAX_NOTE_CHARS);

  if (!dialog)
    return;

  GArray *marks = sl_bookmarks_copy (NULL);
  sl_bookmarks_put (marks, mark);
  g_object_set_data_full (G_OBJECT (dialog), "marks", marks, (GDestroyNotify) g_array_unref);
  g_signal_connect_object (dialog, "response::accept", G_CALLBACK (save_note), document, 0);
}
