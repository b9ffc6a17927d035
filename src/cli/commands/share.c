/* The `share` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/chrome/chrome.h"
#include "query/scope/pick.h"

static char *select_text, *note;

static const GOptionEntry options[] = {
  { "select", 0, 0, SL_OPTION_TEXT, &select_text, N_ ("Open with this span selected"), N_ ("SPAN") },
  { "note", 0, 0, SL_OPTION_TEXT, &note, N_ ("Add this note to the selected span"), N_ ("TEXT") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
prepare (SlRequest *request, GError **error)
{
  if (note && (!select_text || !g_utf8_validate (note, -1, NULL)))
    return sl_usage_error (error, _ ("--note takes UTF-8 text, and needs --select"));
  if (note && g_utf8_strlen (note, -1) > SL_MAX_NOTE_CHARS)
    return sl_usage_error (error, _ ("a note has at most %d characters"), SL_MAX_NOTE_CHARS);
  return !select_text || sl_span_check_text (select_text, error);
}

static gboolean
select_span (SlRequest *request, const SlTrace *trace, SlState *state, GError **error)
{
  g_auto (GStrv) ids = sl_track_ids_new (trace);
  SlSpanRef ref;

  if (!sl_span_pick (trace, select_text, &ref, request->job, error))
    return FALSE;

  SlSpan span = sl_trace_span (trace, ref);
  sl_span_address_clear (&state->selection);
  state->selection = sl_span_address_new (trace, (const char *const *) ids, ref);
  state->viewport = (SlRange){ 0 };
  if (note)
    sl_bookmarks_put (state->marks, &(SlBookmark){ { span.start, span.end }, note, state->selection });
  return TRUE;
}

static gboolean
run (SlRequest *request, GError **error)
{
  if (request->style.to_terminal)
    return sl_usage_error (error, _ ("a shared file cannot be written to a terminal; use -o"));

  g_autoptr (SlTrace) trace = sl_request_load (request, (const char *const *) request->paths, error);
  g_autoptr (SlState) state = trace ? sl_request_state (request, trace, error) : NULL;
  g_autoptr (SlView) plain = sl_view_new ();
  gboolean has_view = !sl_view_equal (request->view, plain);
  if (!state || (select_text && !select_span (request, trace, state, error)))
    return FALSE;
  if (has_view)
    {
      sl_view_free (state->view);
      state->view = sl_view_copy (request->view);
    }
  g_autoptr (SlScope) scope = sl_scope_new_for_view (trace, request->view, request->job, error);
  return scope && sl_share_write (scope, state, request->output, request->job, error);
}

const SlCommand sl_command_share = {
  .name = "share",
  .summary = N_ ("Write one file with the trace, its view and its notes"),
  .formats = "spanlane",
  .options = options,
  .prepare = prepare,
  .run = run,
  .wants_steps = TRUE,
};
