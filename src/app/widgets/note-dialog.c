#include "app/widgets/note-dialog.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "model/format.h"

#define OPEN_KEY "sl-note-dialog"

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
  g_autofree char *note = g_strdup (gtk_editable_get_text (GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog))));

  mark.note = g_strstrip (note);
  sl_document_put_mark (document, &mark);
}

static void
forget_dialog (GObject *window)
{
  g_object_set_data (window, OPEN_KEY, NULL);
}

void
sl_note_dialog_present (GtkWidget *parent, SlDocument *document, const SlBookmark *mark)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (parent));

  if (g_object_get_data (G_OBJECT (window), OPEN_KEY))
    return;

  g_autofree char *place = describe_place (sl_document_get_trace (document), mark);
  AdwMessageDialog *dialog
      = ADW_MESSAGE_DIALOG (adw_message_dialog_new (window, mark->note ? _ ("Edit Note") : _ ("Add Note"), place));
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "max-length", SL_MAX_NOTE_CHARS, "width-chars", 44, "text",
                                   mark->note ? mark->note : "", "activates-default", TRUE, NULL);
  GArray *marks = sl_bookmarks_copy (NULL);

  sl_bookmarks_put (marks, mark);
  g_object_set_data_full (G_OBJECT (dialog), "marks", marks, (GDestroyNotify) g_array_unref);
  g_object_set_data (G_OBJECT (window), OPEN_KEY, dialog);
  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Note"), -1);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "save", _ ("_Save"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  adw_message_dialog_set_extra_child (dialog, entry);
  g_signal_connect_object (dialog, "response::save", G_CALLBACK (save_note), document, 0);
  g_signal_connect_object (dialog, "response", G_CALLBACK (forget_dialog), window, G_CONNECT_SWAPPED);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}
