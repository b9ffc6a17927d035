/* Shift Samples: moves a sampled profile against the trace that was opened with it. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"

void
sl_window_shift_samples (SlWindow *self, const char *text)
{
  g_autoptr (GError) error = NULL;
  int64_t shift;

  if (!sl_parse_shift (*text ? text : "0", &shift, &error))
    {
      sl_window_toast (self, error->message);
      return;
    }
  self->excerpt.shift = shift;
  sl_window_reload (self);
}

char *
sl_window_describe_shift (SlWindow *self)
{
  int64_t shift = self->excerpt.shift;
  g_autofree char *time = shift == SL_SHIFT_TO_START ? g_strdup ("start") : sl_format_time_option (NULL, ABS (shift));

  return shift == 0 ? NULL : g_strconcat (shift < 0 && shift != SL_SHIFT_TO_START ? "-" : "", time, NULL);
}

static void
on_response (SlWindow *self, const char *response, AdwMessageDialog *dialog)
{
  if (g_str_equal (response, "shift") && sl_window_can_reload (self))
    sl_window_shift_samples (self, gtk_editable_get_text (GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog))));
}

void
sl_window_ask_for_shift (SlWindow *self)
{
  if (sl_window_raise_dialog (GTK_WINDOW (self), ADW_TYPE_MESSAGE_DIALOG))
    return;

  g_autofree char *shift = sl_window_describe_shift (self);
  AdwMessageDialog *dialog
      = ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (self), _ ("Shift Samples"),
                                                    _ ("Move the files with samples against the others, by a time such "
                                                       "as -1.5s. With “start”, they start together.")));
  adw_message_dialog_set_extra_child (
      dialog, g_object_new (GTK_TYPE_ENTRY, "text", shift ? shift : "start", "activates-default", TRUE, NULL));
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "shift", _ ("_Shift"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "shift", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "shift");
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_response), self, G_CONNECT_SWAPPED);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gtk_window_present (GTK_WINDOW (dialog));
}
