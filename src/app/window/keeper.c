#include "app/window/keeper.h"

#include <glib/gi18n-lib.h>

#include "app/document/stamp.h"
#include "query/scope/pick.h"
#include "query/view/state-file.h"

#include "timeline/layout/narrowing.h"

enum
{
  REST_MS = 1500, /* a change of the view is saved once nothing has changed for so long */
};

struct SlKeeper
{
  SlDocument *document;
  SlWorkspace *workspace;
  char *file;       /* NULL if nothing is to be written */
  GError *failure;  /* to tell of once there is a window */
  SlState *pending; /* until the trace is whole */
  gboolean has_own_view, has_opened;
  char *first_pane, *selection;
  SlRunner *picker, *saver;
  GArray *known_marks; /* the document's, when they were last read or saved */
  char *saved_json;
  gboolean has_complained;
  guint timer;
};

static const SlTrace *
trace_of (const SlKeeper *keeper)
{
  return sl_document_get_trace (keeper->document);
}

static SlView *
opening_view (const SlKeeper *keeper)
{
  const char *const *paths = sl_document_get_paths (keeper->document);

  return sl_view_new_opening (trace_of (keeper), trace_of (keeper)->files.len > 1 || paths[1]
                                                     || g_file_test (paths[0], G_FILE_TEST_IS_DIR));
}

static gboolean
has_pipe (const char *const *paths)
{
  while (*paths && !sl_is_pipe (*paths))
    paths++;
  return *paths != NULL;
}

/* The range waits until the times of the whole trace are known. */
static void
apply_first_view (SlKeeper *keeper, const SlView *given)
{
  g_autoptr (SlView) opening = opening_view (keeper);
  g_autoptr (SlView) view = sl_view_copy (given ? given : keeper->pending ? keeper->pending->view : opening);

  keeper->first_pane = g_strdup (view->pane ? view->pane : opening->pane);
  if (!given)
    {
      sl_view_set (&view->pane, NULL);
      view->range = SL_ALL_TIME;
      g_ptr_array_set_size (view->selected, 0);
    }
  sl_document_set_view (keeper->document, view);
  sl_document_forget_steps (keeper->document);
}

SlKeeper *
sl_keeper_new (SlDocument *document, const SlView *view, const char *selection)
{
  SlKeeper *keeper = g_new0 (SlKeeper, 1);
  const char *const *paths = sl_document_get_paths (document);

  keeper->document = g_object_ref (document);
  keeper->file = has_pipe (paths) ? NULL : sl_state_file_for (trace_of (keeper), paths);
  keeper->pending = sl_state_find (trace_of (keeper), keeper->file, &keeper->failure);
  keeper->known_marks = sl_bookmarks_copy (NULL);
  keeper->saver = sl_document_new_runner (document, keeper);
  keeper->has_own_view = view != NULL;
  keeper->selection = g_strdup (selection);
  keeper->picker = sl_document_new_runner (document, keeper);
  apply_first_view (keeper, view);
  sl_document_set_report_table (document, keeper->pending ? keeper->pending->table : NULL);
  return keeper;
}

const char *
sl_keeper_get_first_pane (const SlKeeper *keeper)
{
  return keeper->first_pane;
}

static void
complain (SlKeeper *keeper, const char *format, const GError *error)
{
  g_autofree char *text = g_strdup_printf (format, error->message);

  sl_document_toast (keeper->document, text);
  keeper->has_complained = TRUE;
}

typedef struct
{
  SlStateSaving saving;
  const SlTrace *trace;
} Save;

static void
save_free (gpointer data)
{
  g_autofree Save *save = data;

  g_free (save->saving.file);
  g_strfreev (save->saving.paths);
  sl_state_free (save->saving.state);
  g_array_unref (save->saving.known);
}

/* NULL if nothing has changed since it was last asked. */
static Save *
prepare_save (SlKeeper *keeper)
{
  g_autoptr (SlState) state = sl_workspace_get_state (keeper->workspace);
  g_autofree char *json = sl_state_to_json (state, NULL);
  gboolean is_in_part = keeper->pending || !sl_range_is_all (trace_of (keeper)->excerpt.range);

  if (!keeper->file || g_strcmp0 (json, keeper->saved_json) == 0)
    return NULL;
  sl_view_set (&keeper->saved_json, json);

  Save save = { { g_strdup (keeper->file), g_strdupv ((GStrv) sl_document_get_paths (keeper->document)),
                  g_steal_pointer (&state), g_array_ref (keeper->known_marks), is_in_part || keeper->has_own_view },
                trace_of (keeper) };
  return g_memdup2 (&save, sizeof save);
}

static void
know_marks (SlKeeper *keeper)
{
  g_array_unref (keeper->known_marks);
  keeper->known_marks = sl_bookmarks_copy (sl_document_get_marks (keeper->document));
}

static void
save_at_once (SlKeeper *keeper)
{
  g_autoptr (GError) error = NULL;

  if (sl_runner_is_busy (keeper->saver))
    g_clear_pointer (&keeper->saved_json, g_free);
  sl_runner_cancel (keeper->saver);

  Save *save = prepare_save (keeper);
  if (!save)
    return;
  if (sl_state_save (&save->saving, save->trace, NULL, &error))
    know_marks (keeper);
  else if (save->saving.state->marks->len > 0 && !keeper->has_complained)
    complain (keeper, _ ("Notes cannot be remembered, so use Share to keep them: %s"), error);
  save_free (save);
}

/* A view that cannot be remembered is not worth a message. */
static gboolean
run_save (gpointer data, SlJob *job, GError **error)
{
  const Save *save = data;

  sl_state_save (&save->saving, save->trace, job, NULL);
  return TRUE;
}

static void
finish_save (gpointer owner, gpointer data)
{
}

static gboolean
save_now (gpointer data)
{
  static const SlWork work = { run_save, finish_save, save_free };
  SlKeeper *keeper = data;
  Save *save = prepare_save (keeper);

  keeper->timer = 0;
  if (save)
    sl_runner_start (keeper->saver, &work, save);
  return G_SOURCE_REMOVE;
}

static void
save_at_rest (SlKeeper *keeper)
{
  g_clear_handle_id (&keeper->timer, g_source_remove);
  keeper->timer = g_timeout_add (REST_MS, save_now, keeper);
}

typedef struct
{
  const SlTrace *trace;
  char *text;
  SlSpanRef span;
} Pick;

static gboolean
run_pick (gpointer data, SlJob *job, GError **error)
{
  Pick *pick = data;

  return sl_span_pick (pick->trace, pick->text, &pick->span, job, error);
}

static void
finish_pick (gpointer owner, gpointer data)
{
  const SlKeeper *keeper = owner;
  const Pick *pick = data;

  sl_document_reveal_span_of (keeper->document, pick->trace, pick->span);
  sl_document_show_pane (keeper->document, "details");
}

static void
free_pick (gpointer data)
{
  g_free (((Pick *) data)->text);
  g_free (data);
}

static void
restore_place (SlKeeper *keeper, const SlState *state)
{
  SlDocument *document = keeper->document;
  SlTimeline *timeline = sl_workspace_get_timeline (keeper->workspace);
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));
  SlSpanRef span = sl_span_address_find (&state->selection, trace_of (keeper), sl_document_get_track_ids (document));

  view->range = state->view->range;
  for (guint i = 0; i < state->view->selected->len; i++)
    g_ptr_array_add (view->selected, g_strdup (state->view->selected->pdata[i]));
  sl_document_set_view (document, view);
  sl_timeline_set_top (timeline, state->top_track, state->top_offset);
  if (state->viewport.from < state->viewport.to)
    {
      sl_document_set_viewport (document, state->viewport);
      sl_document_select (document, span);
    }
  else
    sl_document_reveal_span (document, span);
}

/* The user may have started on a preview, and then keeps that place. */
static void
restore (SlKeeper *keeper, SlState *state, gboolean is_first)
{
  SlDocument *document = keeper->document;
  SlPaneArea *panes = sl_workspace_get_panes (keeper->workspace);
  const char *pane = is_first ? keeper->first_pane : sl_pane_area_get_shown (panes);
  g_autoptr (GArray) none = sl_bookmarks_copy (NULL);

  sl_state_fit (state, trace_of (keeper));
  g_array_unref (keeper->known_marks);
  keeper->known_marks = sl_bookmarks_copy (state->marks);
  sl_bookmarks_merge (state->marks, none, sl_document_get_marks (document));
  if (state->marks->len > 0)
    sl_document_set_marks (document, sl_bookmarks_copy (state->marks));
  if (!keeper->has_own_view && sl_range_is_all (trace_of (keeper)->excerpt.range) && !sl_document_is_followed (document)
      && !sl_timeline_has_moved (sl_workspace_get_timeline (keeper->workspace))
      && sl_document_get_selection (document) == SL_NO_SPAN && !sl_document_get_range (document, &(SlRange){ 0 }))
    restore_place (keeper, state);
  sl_pane_area_show (panes, pane);
  if (is_first && state->panes_hidden && !keeper->has_own_view)
    sl_pane_area_toggle (panes);
  sl_document_forget_steps (document);
}

/* A preview may not have shown who wrote the trace. */
static void
reconsider_pane (SlKeeper *keeper)
{
  SlPaneArea *panes = sl_workspace_get_panes (keeper->workspace);
  g_autoptr (SlView) opening = opening_view (keeper);

  if (!keeper->first_pane && g_strcmp0 (sl_pane_area_get_shown (panes), "summary") == 0)
    sl_pane_area_show (panes, opening->pane);
}

static void
finish_opening (SlKeeper *keeper, gboolean is_first)
{
  static const SlWork work = { run_pick, finish_pick, free_pick };

  if (trace_of (keeper)->unread != SL_UNREAD_NONE)
    return;

  g_autoptr (SlState) state = g_steal_pointer (&keeper->pending);
  if (state)
    restore (keeper, state, is_first);
  else if (!is_first && !keeper->has_opened && !keeper->has_own_view)
    reconsider_pane (keeper);
  keeper->has_opened = TRUE;
  if (keeper->selection)
    sl_runner_start (keeper->picker, &work,
                     g_memdup2 (&(Pick){ trace_of (keeper), g_steal_pointer (&keeper->selection) }, sizeof (Pick)));
}

static void
on_trace_changed (SlKeeper *keeper)
{
  know_marks (keeper);
  finish_opening (keeper, FALSE);
}

void
sl_keeper_attach (SlKeeper *keeper, SlWorkspace *workspace)
{
  static const char *const changes[] = { "view-changed", "viewport-changed", "selection-changed" };

  keeper->workspace = workspace;
  if (keeper->failure)
    complain (keeper, _ ("The view and the notes cannot be restored: %s"), keeper->failure);
  keeper->has_complained = FALSE;
  finish_opening (keeper, TRUE);
  for (size_t i = 0; i < G_N_ELEMENTS (changes); i++)
    g_signal_connect_swapped (keeper->document, changes[i], G_CALLBACK (save_at_rest), keeper);
  g_signal_connect_swapped (keeper->document, "marks-changed", G_CALLBACK (save_at_once), keeper);
  g_signal_connect_swapped (keeper->document, "trace-changed", G_CALLBACK (on_trace_changed), keeper);
}

void
sl_keeper_forget (SlKeeper *keeper, gboolean all)
{
  g_autoptr (SlView) view = opening_view (keeper);
  g_autoptr (GError) error = NULL;

  sl_view_set (&view->pane, NULL);
  g_clear_pointer (&keeper->pending, sl_state_free);
  sl_document_set_view (keeper->document, view);
  sl_document_set_marks (keeper->document, sl_bookmarks_copy (NULL));
  sl_document_select (keeper->document, SL_NO_SPAN);
  g_clear_handle_id (&keeper->timer, g_source_remove);

  /* Nothing is written again until something changes. */
  g_autoptr (SlState) state = sl_workspace_get_state (keeper->workspace);
  g_free (keeper->saved_json);
  keeper->saved_json = sl_state_to_json (state, NULL);
  sl_runner_cancel (keeper->saver);
  if ((all || keeper->file) && !sl_state_forget (all ? NULL : keeper->file, &error))
    sl_document_toast (keeper->document, error->message);
}

void
sl_keeper_free (SlKeeper *keeper)
{
  g_signal_handlers_disconnect_by_data (keeper->document, keeper);
  g_clear_handle_id (&keeper->timer, g_source_remove);
  save_at_once (keeper);
  sl_runner_free (keeper->picker);
  sl_runner_free (keeper->saver);
  sl_state_free (keeper->pending);
  g_clear_error (&keeper->failure);
  g_array_unref (keeper->known_marks);
  g_free (keeper->saved_json);
  g_free (keeper->first_pane);
  g_free (keeper->selection);
  g_free (keeper->file);
  g_object_unref (keeper->document);
  g_free (keeper);
}
