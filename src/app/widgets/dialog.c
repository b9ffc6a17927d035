#include "app/widgets/dialog.h"

#include <glib/gi18n-lib.h>

enum
{
  WIDEST_ENTRY = 44, /* characters */
};

gboolean
sl_dialog_raise (GtkWindow *parent, GType type)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link; link = link->next)
    if (G_OBJECT_TYPE (link->data) == type && gtk_window_get_transient_for (link->data) == parent)
      {
        gtk_window_present (link->data);
        return TRUE;
      }
  return FALSE;
}

AdwMessageDialog *
sl_dialog_ask (GtkWidget *parent, const char *heading, const char *body, const char *verb, const char *text,
               int32_t most_chars)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (parent));

  if (sl_dialog_raise (window, ADW_TYPE_MESSAGE_DIALOG))
    return NULL;

  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (window, heading, body));
  GtkWidget *entry
      = g_object_new (GTK_TYPE_ENTRY, "max-length", most_chars, "width-chars", MIN (most_chars / 2, WIDEST_ENTRY),
                      "text", text ? text : "", "activates-default", TRUE, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, heading, -1);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "accept", verb, NULL);
  adw_message_dialog_set_response_appearance (dialog, "accept", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "accept");
  adw_message_dialog_set_extra_child (dialog, entry);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
  return dialog;
}

char *
sl_dialog_get_answer (AdwMessageDialog *dialog)
{
  char *text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog))));

  return g_strstrip (text);
}
