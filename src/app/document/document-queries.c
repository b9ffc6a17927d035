/* Keeps the tracks of the view's queries in the document's trace. They are made after the trace is in place, so that a
 * slow query holds up nothing else. */
#include <glib/gi18n-lib.h>

#include "app/document/document-private.h"
#include "query/sql/query-tracks.h"

typedef struct
{
  const SlTrace *trace;
  SlView *view;
  SlTrace *made;
} Request;

static gboolean
run_queries (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  request->made = sl_trace_with_query_tracks (request->trace, request->view, job, error);
  return request->made != NULL;
}

static void
take_tracks (gpointer owner, gpointer data)
{
  if (!sl_document_is_replacing (owner))
    sl_document_replace_trace (owner, ((Request *) data)->made);
}

static void
free_request (gpointer data)
{
  g_autofree Request *request = data;

  sl_view_free (request->view);
  sl_trace_unref (request->made);
}

/* Queries that were cancelled or failed are not run again until the tracks or the trace change. */
void
sl_document_follow_queries (SlDocument *self)
{
  static const SlWork work = { run_queries, take_tracks, free_request };

  if (self->queried_for && sl_view_same_added_tracks (self->queried_for, self->view))
    return;
  sl_view_free (self->queried_for);
  self->queried_for = sl_view_copy (self->view);
  sl_runner_cancel (self->query_runner);
  if (!sl_trace_has_query_tracks (self->trace, self->view) && !sl_document_is_replacing (self))
    sl_runner_start_labelled (self->query_runner, &work,
                              g_memdup2 (&(Request){ self->trace, sl_view_copy (self->view) }, sizeof (Request)),
                              _ ("Making the tracks of queries"));
}

void
sl_document_query_again (SlDocument *self)
{
  g_clear_pointer (&self->queried_for, sl_view_free);
  sl_document_follow_queries (self);
}
