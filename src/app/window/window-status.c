/* Says what the trace is, and whether more of it is to come. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/window/facts.h"

/* NULL for a trace that is complete. */
static char *
describe_state (SlWindow *self)
{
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
  g_autofree char *both = state ? g_strjoin (" · ", state, facts, NULL) : NULL;
  adw_window_title_set_subtitle (self->title, both ? both : facts);
  sl_facts_update (self->facts_button, self->document, sl_window_is_growing (self));
}
