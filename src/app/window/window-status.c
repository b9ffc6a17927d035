/* Says what the trace is, and whether more of it is to come. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/window/facts.h"

gboolean
sl_window_is_partial (SlWindow *self)
{
  return self->document && sl_document_get_trace (self->document)->unread != SL_UNREAD_NONE;
}

static char *
describe_share (double share)
{
  if (share < 0.01)
    /* xgettext:no-c-format */
    return g_strdup (_ ("Partial: first 1% or less"));
  /* Translators: how much of a trace has been read, in percent */
  return share < 1 ? g_strdup_printf (_ ("Partial: first %d%%"), (int) (share * 100)) : g_strdup (_ ("Partial"));
}

void
sl_window_update_stopped (SlWindow *self)
{
  if (!sl_window_is_partial (self))
    {
      gtk_revealer_set_reveal_child (self->stopped_bar, FALSE);
      return;
    }
  gtk_revealer_set_reveal_child (self->stopped_bar,
                                 !sl_runner_is_busy (self->loader) && !sl_document_is_replacing (self->document));
  sl_window_actions_update (self);
}

/* NULL for a trace that is complete. */
static char *
describe_state (SlWindow *self)
{
  if (sl_window_is_partial (self))
    return describe_share (sl_document_get_trace (self->document)->read_share);
  if (sl_window_is_growing (self))
    return g_strdup (self->lacks_trace ? _ ("Waiting for events") : _ ("Following"));
  return NULL;
}

void
sl_window_show_status (SlWindow *self)
{
  if (!self->document)
    return;

  g_autofree char *facts = sl_facts_line (sl_document_get_trace (self->document));
  g_autofree char *state = describe_state (self);
  g_autofree char *excerpt = sl_window_describe_excerpt (self);
  g_autofree char *line
      = g_strconcat (state ? state : "", state ? " · " : "", excerpt ? excerpt : "", excerpt ? " · " : "", facts, NULL);
  adw_window_title_set_subtitle (self->title, line);
  sl_facts_update (self->facts_button, self->document, sl_window_is_growing (self));
}
