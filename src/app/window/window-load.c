/* Opening, reloading, and loading the run to compare with. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/document/settings.h"
#include "app/document/stamp.h"
#include "import/load.h"
#include "model/format.h"

enum
{
  MAX_ERROR_CHARS = 1000,
};

typedef struct
{
  GStrv paths;
  SlExcerpt excerpt;
  gboolean has_previews, is_compared;
  uint64_t stamp;
  SlTrace *trace;
} Load;

static Load *
load_new (const char *const *paths)
{
  return g_memdup2 (&(Load){ g_strdupv ((GStrv) paths), SL_WHOLE_TRACE }, sizeof (Load));
}

static gboolean
run_load (gpointer data, SlJob *job, GError **error)
{
  Load *load = data;
  const char *const *paths = (const char *const *) load->paths;
  const SlLoadOptions options = { load->excerpt, .infers_steps = TRUE, .draws_activity = TRUE };

  load->trace = load->has_previews ? sl_load_with_previews (paths, options, sl_window_post_preview, job, job, error)
                                   : sl_load_less (paths, options, job, error);
  return load->trace != NULL;
}

static gboolean
run_stamp (gpointer data, SlJob *job, GError **error)
{
  Load *load = data;

  load->stamp = sl_stamp_of ((const char *const *) load->paths, job);
  return TRUE;
}

/* The stamp comes first, so that a change during the load is not missed. */
static gboolean
run_stamp_and_load (gpointer data, SlJob *job, GError **error)
{
  return run_stamp (data, job, error) && run_load (data, job, error);
}

static void
free_load (gpointer data)
{
  g_autofree Load *load = data;

  g_clear_pointer (&load->trace, sl_trace_unref);
  g_strfreev (load->paths);
}

static gboolean
can_be_read_again (const char *const *paths)
{
  for (; *paths; paths++)
    if (sl_is_pipe (*paths))
      return FALSE;
  return TRUE;
}

static void
on_file_changed (gpointer data)
{
  SlWindow *self = data;

  if (self->pacer)
    {
      sl_pacer_ask (self->pacer);
      return;
    }
  self->has_unloaded_change = TRUE;
  gtk_revealer_set_reveal_child (self->changed_bar, TRUE);
}

static void
keep_stamp (gpointer owner, gpointer data)
{
  SL_WINDOW (owner)->stamp = ((const Load *) data)->stamp;
}

static void
compare_stamp (gpointer owner, gpointer data)
{
  const Load *load = data;

  if (load->stamp != SL_NO_STAMP && load->stamp != SL_WINDOW (owner)->stamp)
    on_file_changed (owner);
  keep_stamp (owner, data);
}

void
sl_window_check_for_change (SlWindow *self)
{
  static const SlWork work = { run_stamp, compare_stamp, free_load, sl_window_toast_error };

  if (self->pacer)
    sl_pacer_ask (self->pacer);
  else if (self->document && sl_window_can_reload (self) && !sl_runner_is_busy (self->loader)
           && !sl_runner_is_busy (self->change_checker))
    sl_runner_start (self->change_checker, &work, load_new ((const char *const *) self->read_paths));
}

/* A change that a monitor told of is not in the stamp yet, and would be offered again. */
void
sl_window_dismiss_change (SlWindow *self)
{
  static const SlWork work = { run_stamp, keep_stamp, free_load, sl_window_toast_error };

  gtk_revealer_set_reveal_child (self->changed_bar, FALSE);
  sl_runner_start (self->change_checker, &work, load_new ((const char *const *) self->read_paths));
}

void
sl_window_show_trace (SlWindow *self, SlTrace *trace)
{
  self->lacks_trace = FALSE;
  sl_window_name_pipes (self, trace);
  if (self->document)
    {
      sl_document_replace_trace (self->document, trace);
      return;
    }

  g_autoptr (SlDocument) document = sl_document_new (trace, (const char *const *) self->paths, self->activity);
  sl_document_set_followed (document, self->pacer != NULL);

  sl_window_show_document (self, document);
}

static void
finish_opening (gpointer owner, gpointer data)
{
  SlWindow *self = owner;
  Load *load = data;

  if (load->trace->unread != SL_UNREAD_NONE)
    sl_window_set_following (self, FALSE);
  if (sl_window_gains_by (self, load->trace))
    {
      if (load->is_compared && !self->next_baseline)
        self->next_baseline = sl_trace_ref (sl_document_get_trace (self->document));
      sl_window_show_trace (self, load->trace);
    }
  if (!sl_window_can_reload (self))
    return;
  keep_stamp (self, load);
  sl_window_check_for_change (self);
  if (self->spools->len > 0)
    return;
  sl_watch_add_subfolders (self->watch, load->trace);
  sl_recent_add ((const char *const *) load->paths);
}

void
sl_window_show_error (SlWindow *self, const GError *error)
{
  g_autofree char *reason = sl_window_explain (self, error);
  g_autofree char *line = sl_format_line (sl_text (reason), MAX_ERROR_CHARS);
  g_autofree char *markup = g_markup_escape_text (line, -1);

  if (!g_file_test (self->paths[0], G_FILE_TEST_EXISTS))
    sl_recent_remove ((const char *const *) self->paths);
  adw_status_page_set_description (self->error_page, markup);
  sl_window_show_page (self, "error");
}

static void
fail_to_open (gpointer owner, const GError *error)
{
  SlWindow *self = owner;

  if (self->pacer)
    sl_window_wait_for_trace (self, error);
  else if (self->document)
    sl_window_toast_error (self, error);
  else
    sl_window_show_error (self, error);
}

static void
start_opening (SlWindow *self)
{
  static const SlWork work = { run_stamp_and_load, finish_opening, free_load, fail_to_open };
  const char *const *paths = (const char *const *) self->read_paths;
  g_autofree char *title = sl_paths_title ((const char *const *) self->paths);
  g_autofree char *markup = g_markup_escape_text (title, -1);

  /* Watching starts first, so that a change during the load is not missed. */
  g_clear_pointer (&self->watch, sl_watch_free);
  if (can_be_read_again (paths))
    self->watch = sl_watch_new (paths, on_file_changed, self);
  gtk_revealer_set_reveal_child (self->changed_bar, FALSE);
  self->has_ended = self->has_unloaded_change = FALSE;

  Load *load = load_new (paths);
  load->excerpt = self->excerpt;
  load->has_previews = self->spools->len == 0;
  sl_runner_start (self->loader, &work, load);
  if (self->pacer)
    sl_pacer_ask (self->pacer);
  adw_status_page_set_description (self->loading_page, markup);
  sl_window_show_page (self, "loading");
}

static void
open_here (SlWindow *self, const char *const *paths)
{
  g_autoptr (GError) error = NULL;

  g_strfreev (self->paths);
  self->paths = g_strdupv ((GStrv) paths);
  g_clear_pointer (&self->watch, sl_watch_free);
  if (sl_window_spool_pipes (self, &error))
    start_opening (self);
  else
    sl_window_show_error (self, error);
}

void
sl_window_open (SlWindow *self, const char *const *paths)
{
  if (sl_window_is_vacant (self))
    {
      open_here (self, paths);
      return;
    }

  SlWindow *other = sl_window_new (gtk_window_get_application (GTK_WINDOW (self)));
  open_here (other, paths);
  gtk_window_present (GTK_WINDOW (other));
}

void
sl_window_cancel_loading (SlWindow *self)
{
  if (self->document)
    {
      sl_job_stop (sl_runner_get_job (self->loader));
      return;
    }
  sl_runner_cancel (self->loader);
  self->excerpt = SL_WHOLE_TRACE;
  g_ptr_array_set_size (self->spools, 0);
  g_clear_pointer (&self->watch, sl_watch_free);
  sl_window_show_page (self, "welcome");
  sl_window_set_following (self, FALSE);
}

static void
report_failed_reload (gpointer owner, const GError *error)
{
  g_autofree char *reason = sl_window_explain (owner, error);
  g_autofree char *text = g_strdup_printf (_ ("Could not reload: %s"), reason);

  sl_window_toast (owner, text);
}

gboolean
sl_window_can_reload (SlWindow *self)
{
  return self->watch != NULL;
}

static void
reload (SlWindow *self, gboolean is_compared)
{
  static const SlWork work = { run_stamp_and_load, finish_opening, free_load, report_failed_reload };

  if (!self->document)
    {
      start_opening (self);
      return;
    }

  g_autofree char *label = g_strdup_printf (_ ("Reloading %s"), sl_document_get_title (self->document));
  self->has_unloaded_change = FALSE;
  gtk_revealer_set_reveal_child (self->changed_bar, FALSE);
  sl_runner_cancel (self->change_checker);

  Load *load = load_new ((const char *const *) self->read_paths);
  load->excerpt = self->excerpt;
  load->has_previews = sl_window_is_partial (self);
  load->is_compared = is_compared;
  sl_runner_start_labelled (self->loader, &work, load, label);
  if (sl_window_is_partial (self))
    sl_window_offer_stop (self);
}

void
sl_window_reload (SlWindow *self)
{
  reload (self, FALSE);
}

void
sl_window_reload_and_compare (SlWindow *self)
{
  reload (self, TRUE);
}

/* The Report and the flamegraph show the changes too, so they may stay. */
static void
show_changes (SlWindow *self)
{
  const char *pane = sl_pane_area_get_shown (sl_workspace_get_panes (self->workspace));

  if (g_strcmp0 (pane, "report") != 0 && g_strcmp0 (pane, "flamegraph") != 0 && g_strcmp0 (pane, "compare") != 0)
    sl_document_show_pane (
        self->document, sl_document_get_trace (self->document)->producer->first_pane_of_build ? "report" : "compare");
}

void
sl_window_take_next_baseline (SlWindow *self)
{
  g_autoptr (SlTrace) baseline = g_steal_pointer (&self->next_baseline);

  if (!baseline)
    return;
  sl_document_set_baseline (self->document, baseline, NULL);
  show_changes (self);
}

static void
finish_comparing (gpointer owner, gpointer data)
{
  SlWindow *self = owner;
  Load *load = data;

  sl_document_set_baseline (self->document, load->trace, (const char *const *) load->paths);
  sl_document_show_pane (self->document, "compare");
}

static void
report_failed_comparison (gpointer owner, const GError *error)
{
  g_autofree char *text = g_strdup_printf (_ ("Could not compare: %s"), error->message);

  sl_window_toast (owner, text);
}

void
sl_window_compare_with (SlWindow *self, const char *const *paths)
{
  static const SlWork work = { run_load, finish_comparing, free_load, report_failed_comparison };
  g_autofree char *title = sl_paths_title (paths);
  g_autofree char *label = g_strdup_printf (_ ("Opening %s"), title);
  Load *load = load_new (paths);

  load->excerpt.shortest = self->excerpt.shortest;
  sl_runner_start_labelled (self->baseline_loader, &work, load, label);
}
