/* Shows what has been read of a trace while its load goes on. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  SlJob *job;
  SlTrace *trace;
} Preview;

gboolean
sl_window_gains_by (SlWindow *self, const SlTrace *trace)
{
  if (!self->document || trace->unread == SL_UNREAD_NONE)
    return TRUE;
  return sl_window_is_partial (self) && trace->read_share >= sl_document_get_trace (self->document)->read_share;
}

void
sl_window_offer_stop (SlWindow *self)
{
  g_autofree char *label = g_strdup_printf (_ ("Opening %s"), sl_document_get_title (self->document));

  sl_activity_offer_stop (self->activity, sl_runner_get_job (self->loader), label);
}

/* NULL if the window has closed, or has given up the load. */
static SlWindow *
find_window (const SlJob *job)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link && !sl_job_cancelled (job); link = link->next)
    if (SL_IS_WINDOW (link->data) && sl_runner_get_job (SL_WINDOW (link->data)->loader) == job)
      return link->data;
  return NULL;
}

static gboolean
show_preview (gpointer data)
{
  g_autofree Preview *preview = data;
  SlWindow *self = find_window (preview->job);

  if (self && sl_window_gains_by (self, preview->trace))
    {
      sl_window_show_trace (self, preview->trace);
      sl_window_offer_stop (self);
    }
  sl_clear_later (&preview->trace, sl_trace_unref);
  sl_job_unref (preview->job);
  return G_SOURCE_REMOVE;
}

void
sl_window_post_preview (SlTrace *trace, gpointer job)
{
  Preview preview = { sl_job_ref (job), sl_trace_ref (trace) };

  g_idle_add_full (G_PRIORITY_DEFAULT, show_preview, g_memdup2 (&preview, sizeof preview), NULL);
}
