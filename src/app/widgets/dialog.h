/* What the dialogs share. */
#pragma once

#include <adwaita.h>

/* If the window already has a dialog of this type, raises it. */
gboolean sl_dialog_raise (GtkWindow *parent, GType type);

/* Asks for one line, and emits "response::accept" if the user gives it. NULL if another question is open.
 * `verb` labels the button. Its extra child is the entry. */
AdwMessageDialog *sl_dialog_ask (GtkWidget *parent, const char *heading, const char *body, const char *verb,
                                 const char *text, int32_t most_chars);

/* Without the space around it. */
char *sl_dialog_get_answer (AdwMessageDialog *dialog);
