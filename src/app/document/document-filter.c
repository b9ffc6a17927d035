/* Applies a document's filter in the background. In a large trace, what the timeline shows comes first. */
#include "app/document/document-private.h"

enum
{
  /* Filtering or adding up so many spans takes about a tenth of a second. */
  USUAL_QUICK_SPANS = 1 << 22,
  QUICK_PARTS_TO_GLIMPSE = 4,
};

typedef struct
{
  const SlTrace *trace;
  char *filter;
  GWeakRef document;
  gboolean wants_glimpse;
  SlRange viewport;
  SlJob *job;
  SlScope *matches;
} Filtering;

typedef struct
{
  SlDocument *document;
  SlJob *job;
  SlScope *scope;
} Glimpse;

uint64_t
sl_quick_spans (void)
{
  const char *for_tests = g_getenv ("SPANLANE_QUICK_SPANS");

  return for_tests ? MAX (g_ascii_strtoull (for_tests, NULL, 10), 1) : USUAL_QUICK_SPANS;
}

static gboolean
show_glimpse (gpointer data)
{
  g_autofree Glimpse *glimpse = data;
  SlDocument *self = glimpse->document;

  if (self && sl_runner_get_job (self->filter_runner) == glimpse->job)
    {
      sl_clear_later (&self->glimpse, sl_scope_unref);
      self->glimpse = g_steal_pointer (&glimpse->scope);
      g_signal_emit_by_name (self, "glimpse-changed");
    }
  sl_clear_later (&glimpse->scope, sl_scope_unref);
  sl_job_unref (glimpse->job);
  g_clear_object (&glimpse->document);
  return G_SOURCE_REMOVE;
}

static void
post_glimpse (SlScope *scope, gpointer data)
{
  Filtering *filtering = data;
  Glimpse glimpse = { g_weak_ref_get (&filtering->document), sl_job_ref (filtering->job), sl_scope_ref (scope) };

  g_idle_add_full (G_PRIORITY_DEFAULT, show_glimpse, g_memdup2 (&glimpse, sizeof glimpse), NULL);
}

static gboolean
run_filtering (gpointer data, SlJob *job, GError **error)
{
  Filtering *filtering = data;
  const SlGlimpser glimpser = { filtering->viewport, post_glimpse, filtering };

  filtering->job = job;
  filtering->matches = sl_scope_new_with_glimpse (filtering->trace, filtering->filter,
                                                  filtering->wants_glimpse ? &glimpser : NULL, job, error);
  return filtering->matches != NULL;
}

static void
take_matches (gpointer owner, gpointer data)
{
  SlDocument *self = owner;

  sl_clear_later (&self->glimpse, sl_scope_unref);
  sl_clear_later (&self->matches, sl_scope_unref);
  self->matches = g_steal_pointer (&((Filtering *) data)->matches);
  sl_document_narrow_scope (self);
  g_signal_emit_by_name (self, "matches-changed");
  g_signal_emit_by_name (self, "scope-changed");
}

static void
give_up (gpointer owner, const GError *error)
{
  SlDocument *self = owner;

  sl_clear_later (&self->glimpse, sl_scope_unref);
  g_signal_emit_by_name (self, "glimpse-changed");
  sl_document_toast (self, error->message);
}

static void
free_filtering (gpointer data)
{
  g_autofree Filtering *filtering = data;

  g_clear_pointer (&filtering->matches, sl_scope_unref);
  g_weak_ref_clear (&filtering->document);
  g_free (filtering->filter);
}

void
sl_document_start_filtering (SlDocument *self)
{
  static const SlWork work = { run_filtering, take_matches, free_filtering, give_up };
  Filtering *filtering = g_new (Filtering, 1);

  *filtering = (Filtering){ self->trace, g_strdup (self->view->filter), .viewport = self->viewport };
  filtering->wants_glimpse = self->has_viewport && !self->view->only_matches
                             && sl_trace_n_spans (self->trace) > QUICK_PARTS_TO_GLIMPSE * sl_quick_spans ();
  g_weak_ref_init (&filtering->document, self);
  sl_runner_start (self->filter_runner, &work, filtering);
}

/* A glimpse can only colour spans: it would leave out too many. */
SlScope *
sl_document_get_drawn_matches (SlDocument *self)
{
  return self->glimpse && !self->view->only_matches ? self->glimpse : self->matches;
}
