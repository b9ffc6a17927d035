/* Replaces a document's trace. The matches and the layout are made first, so that everything changes in one step. */
#include "app/document/document-private.h"

#include "import/samples/sampling.h"
#include "query/keys/key-cache.h"

typedef struct
{
  const SlTrace *old;
  SlTrace *trace;
  SlView *view;
  const SlTrace *old_baseline; /* only for comparing addresses */
  SlTrace *baseline;
  SlReplacement made;
  SlScope *matches;
} Request;

static gboolean
resample (SlTrace **trace, SlSampling sampling, SlJob *job, GError **error)
{
  g_autoptr (SlTrace) given = *trace;

  *trace = sl_trace_resample (given, sampling, job, error);
  return *trace != NULL;
}

static gboolean
prepare (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  SlSampling sampling = sl_view_sampling (request->view);
  if (!resample (&request->trace, sampling, job, error)
      || (request->baseline
          && !resample (&request->baseline, sl_sampling_beside (sampling, request->trace->metric.name), job, error)))
    return FALSE;
  sl_key_cache_hold (request->trace);
  request->made.carry = sl_carry_new (request->old, request->trace);
  request->matches = sl_scope_new (request->trace, request->view->filter, job, error);
  if (request->matches)
    request->made.layout = sl_layout_new (request->view, request->matches, NULL, job, error);
  return request->made.layout != NULL;
}

static void
free_request (gpointer data)
{
  g_autofree Request *request = data;

  g_clear_pointer (&request->made.layout, sl_layout_unref);
  g_clear_pointer (&request->made.carry, sl_carry_free);
  g_clear_pointer (&request->matches, sl_scope_unref);
  sl_view_free (request->view);
  sl_trace_unref (request->trace);
  sl_trace_unref (request->baseline);
}

static void
carry_range (SlDocument *self, const SlCarry *carry)
{
  g_autoptr (GArray) old_tracks = g_steal_pointer (&self->tracks);
  g_autoptr (GArray) tracks = old_tracks ? sl_carry_tracks (carry, old_tracks) : NULL;

  if (tracks)
    sl_document_name_tracks (self, self->view, tracks);
  sl_document_find_tracks (self);
  /* A range that came with a view counts from the start of the whole trace. */
  if (!sl_range_is_all (self->view->range) && (self->range_was_picked || carry->from->unread == SL_UNREAD_NONE))
    self->view->range = sl_carry_range (carry, self->view->range);
}

/* A track's id changes when one of the same name appears before it. */
static void
carry_marks (SlDocument *self, const SlCarry *carry)
{
  g_autoptr (GArray) shared = self->marks, old = sl_bookmarks_copy (shared);
  g_auto (GStrv) old_ids = old->len > 0 ? sl_track_ids_new (carry->from) : NULL;

  for (guint i = 0; i < sl_bookmarks_count_current (old) && carry->is_same_run; i++)
    {
      SlSpanAddress *address = &g_array_index (old, SlBookmark, i).span;
      SlSpanRef span
          = sl_carry_span (carry, sl_span_address_find (address, carry->from, (const char *const *) old_ids));

      if (span != SL_NO_SPAN)
        sl_view_set (&address->track, sl_document_get_track_ids (self)[sl_trace_row (self->trace, span)->track]);
    }
  self->marks = sl_bookmarks_shift (old, carry->shift, carry->is_same_run);
}

static gboolean
is_sampled_as_viewed (const SlDocument *self)
{
  SlSampling sampling = sl_view_sampling (self->view);

  return sl_trace_is_sampled_by (self->trace, sampling)
         && (!self->baseline
             || sl_trace_is_sampled_by (self->baseline, sl_sampling_beside (sampling, self->trace->metric.name)));
}

void
sl_document_follow_sampling (SlDocument *self)
{
  if (!sl_document_is_replacing (self) && !is_sampled_as_viewed (self))
    sl_document_replace_trace (self, self->trace);
}

static void
swap (gpointer owner, gpointer data)
{
  SlDocument *self = owner;
  Request *request = data;

  sl_runner_cancel (self->filter_runner);
  sl_clear_later (&self->glimpse, sl_scope_unref);
  sl_clear_later (&self->matches, sl_scope_unref);
  sl_clear_later (&self->trace, sl_trace_unref);
  self->trace = sl_trace_ref (request->trace);
  self->matches = sl_scope_ref (request->matches);
  self->keys_are_current = FALSE;
  g_clear_pointer (&self->track_ids, g_strfreev);
  self->selection = sl_carry_span (request->made.carry, self->selection);
  carry_range (self, request->made.carry);
  carry_marks (self, request->made.carry);
  sl_history_carry (&self->history, request->made.carry);
  sl_document_narrow_scope (self);
  if (g_strcmp0 (request->view->filter, self->view->filter) != 0)
    sl_document_start_filtering (self);

  g_signal_emit_by_name (self, "trace-changed", &request->made);
  g_signal_emit_by_name (self, "matches-changed");
  g_signal_emit_by_name (self, "scope-changed");
  if (self->baseline && self->baseline == request->old_baseline)
    {
      g_auto (GStrv) paths = g_strdupv (self->baseline_paths);
      sl_document_set_baseline (self, request->baseline, (const char *const *) paths);
    }
  if (!is_sampled_as_viewed (self))
    sl_document_replace_trace (self, self->trace);
  sl_document_query_again (self);
}

void
sl_document_replace_trace (SlDocument *self, const SlTrace *trace)
{
  static const SlWork work = { prepare, swap, free_request };
  Request request = { self->trace, sl_trace_ref (trace), sl_view_copy (self->view), self->baseline,
                      self->baseline ? sl_trace_ref (self->baseline) : NULL };

  sl_runner_start (self->replacer, &work, g_memdup2 (&request, sizeof request));
}

gboolean
sl_document_is_replacing (SlDocument *self)
{
  return sl_runner_is_busy (self->replacer);
}

gboolean
sl_document_is_followed (SlDocument *self)
{
  return self->is_followed;
}

void
sl_document_set_followed (SlDocument *self, gboolean followed)
{
  self->is_followed = followed;
}
