/* Shift Samples: moves a sampled profile against the trace that was opened with it. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/dialog.h"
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
on_answer (AdwMessageDialog *dialog, const char *response, SlWindow *self)
{
  g_autofree char *text = sl_dialog_get_answer (dialog);

  if (sl_window_can_reload (self))
    sl_window_shift_samples (self, text);
}

void
sl_window_ask_for_shift (SlWindow *self)
{
  g_autofree char *shift = sl_window_describe_shift (self);
  AdwMessageDialog *dialog = sl_dialog_ask (GTK_WIDGET (self), _ ("Shift Samples"),
                                            _ ("Move the files with samples against the others, by a time such "
                                               "as -1.5s. With “start”, they start together."),
                                            _ ("_Shift"), shift ? shift : "start", 40);

  if (dialog)
    g_signal_connect_object (dialog, "response::accept", G_CALLBACK (on_answer), self, 0);
}
