#include "app/widgets/track-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/dialog.h"

enum
{
  LONGEST_TITLE = 80,
};

static void
rename_track (AdwMessageDialog *dialog, const char *response, SlDocument *document)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));
  g_autofree char *title = sl_dialog_get_answer (dialog);
  guint index = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (dialog), "index"));

  if (index >= view->added_tracks->len || !*title)
    return;
  sl_view_set (&((SlAddedTrack *) view->added_tracks->pdata[index])->title, title);
  sl_document_set_view (document, view);
}

void
sl_track_dialog_rename (GtkWidget *parent, SlDocument *document, uint32_t index)
{
  const SlAddedTrack *added = sl_document_get_view (document)->added_tracks->pdata[index];
  AdwMessageDialog *dialog
      = sl_dialog_ask (parent, _ ("Rename Track"), NULL, _ ("_Rename"), added->title, LONGEST_TITLE);

  if (!dialog)
    return;
  g_object_set_data (G_OBJECT (dialog), "index", GUINT_TO_POINTER (index));
  g_signal_connect_object (dialog, "response::accept", G_CALLBACK (rename_track), document, 0);
}
