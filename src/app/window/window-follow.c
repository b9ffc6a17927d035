/* Following: loads the files again whenever they have changed. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/document/spool.h"
#include "app/document/stamp.h"
#include "base/error.h"
#include "import/load.h"
#include "model/format.h"

enum
{
  MAX_REASON_CHARS = 300,
};

typedef struct
{
  GStrv paths, folders;
  SlExcerpt excerpt;
  uint64_t stamp;    /* that of the trace on show, and then that of the files */
  gboolean is_due;   /* whatever the stamp */
  gboolean is_last;  /* the pipes had all ended */
  SlTrace *trace;    /* this and the next are both NULL if nothing has changed */
  GError *complaint; /* not a failure: the files may be a trace later */
} Update;

static gboolean
run_update (gpointer data, SlJob *job, GError **error)
{
  Update *update = data;
  const char *const *paths = (const char *const *) update->paths;
  uint64_t known = update->stamp;

  update->folders = sl_list_folders (paths, job);
  update->stamp = sl_stamp_of (paths, job);
  if (update->is_due || update->stamp != known)
    update->trace
        = sl_load_less (paths, (SlLoadOptions){ update->excerpt, .infers_steps = TRUE }, job, &update->complaint);
  return TRUE;
}

static void
free_update (gpointer data)
{
  g_autofree Update *update = data;

  g_clear_pointer (&update->trace, sl_trace_unref);
  g_clear_error (&update->complaint);
  g_strfreev (update->paths);
  g_strfreev (update->folders);
}

static const char *
pipe_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return g_str_equal (path, "-") ? "stdin" : slash ? slash + 1 : path;
}

void
sl_window_name_pipes (SlWindow *self, SlTrace *trace)
{
  for (size_t i = 0; self->paths[i]; i++)
    for (uint64_t file = 0; !g_str_equal (self->paths[i], self->read_paths[i]) && file < trace->files.len; file++)
      if (g_str_equal (trace->files.items[file].name, pipe_name (self->read_paths[i])))
        {
          g_autofree char *name = g_utf8_make_valid (pipe_name (self->paths[i]), -1);

          trace->files.items[file].name = g_intern_string (name);
        }
}

char *
sl_window_explain (SlWindow *self, const GError *error)
{
  for (size_t i = 0; self->read_paths[i]; i++)
    if (!g_str_equal (self->paths[i], self->read_paths[i]) && g_str_has_prefix (error->message, self->read_paths[i]))
      {
        g_autofree char *title = sl_paths_title ((const char *const[]){ self->paths[i], NULL });

        return g_strconcat (title, error->message + strlen (self->read_paths[i]), NULL);
      }
  return g_strdup (error->message);
}

static void
give_up (gpointer owner, const GError *error)
{
  SlWindow *self = owner;
  g_autofree char *reason = sl_window_explain (self, error);
  g_autofree char *text = g_strdup_printf (_ ("Stopped following: %s"), reason);

  if (self->document)
    sl_window_toast (self, text);
  else
    sl_window_show_error (self, error);
  sl_window_set_following (self, FALSE);
}

void
sl_window_wait_for_trace (SlWindow *self, const GError *error)
{
  g_autofree char *reason = sl_window_explain (self, error);
  g_autofree char *line = sl_format_line (sl_text (reason), MAX_REASON_CHARS);
  g_autofree char *markup = g_markup_escape_text (line, -1);

  self->lacks_trace = TRUE;
  if (self->has_ended || g_error_matches (error, SL_ERROR, SL_ERROR_LIMIT))
    give_up (self, error);
  else if (!self->document)
    {
      adw_status_page_set_description (self->waiting_page, markup);
      sl_window_show_page (self, "waiting");
    }
}

static void
report_spool_errors (SlWindow *self)
{
  for (guint i = 0; i < self->spools->len; i++)
    if (sl_spool_get_error (self->spools->pdata[i]))
      {
        g_autofree char *text = g_strdup_printf (_ ("Could not keep all of the pipe: %s"),
                                                 sl_spool_get_error (self->spools->pdata[i])->message);

        sl_window_toast (self, text);
      }
}

static gboolean
was_stopped (const Update *update)
{
  return update->trace ? update->trace->unread != SL_UNREAD_NONE
                       : g_error_matches (update->complaint, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
finish_update (gpointer owner, gpointer data)
{
  SlWindow *self = owner;
  Update *update = data;

  self->stamp = update->stamp;
  self->has_ended = update->is_last;
  if (self->pacer && sl_watch_follow_folders (self->watch, (const char *const *) update->folders))
    sl_pacer_ask (self->pacer);
  if (was_stopped (update))
    sl_window_set_following (self, FALSE);
  if (update->trace && sl_window_gains_by (self, update->trace))
    sl_window_show_trace (self, update->trace);
  else if (update->complaint && self->pacer)
    sl_window_wait_for_trace (self, update->complaint);
  if (update->is_last)
    report_spool_errors (self);
  if (!self->pacer)
    sl_window_check_for_change (self);
  sl_window_show_status (self);
}

static gboolean
all_are_ended_pipes (SlWindow *self)
{
  gboolean all = self->spools->len == g_strv_length (self->paths);

  for (guint i = 0; i < self->spools->len; i++)
    all &= sl_spool_has_ended (self->spools->pdata[i]);
  return all;
}

static void
start_update (gpointer data)
{
  static const SlWork work = { run_update, finish_update, free_update, give_up };
  SlWindow *self = data;

  if (!self->watch)
    return;

  Update update = { g_strdupv (self->read_paths), .excerpt = self->excerpt, .stamp = self->stamp,
                    .is_last = all_are_ended_pipes (self) };
  update.is_due = !self->document || (sl_window_is_partial (self) && !self->lacks_trace);
  sl_runner_start (self->loader, &work, g_memdup2 (&update, sizeof update));
}

static void
on_spool_changed (gpointer data)
{
  SlWindow *self = data;

  if (self->pacer)
    sl_pacer_ask (self->pacer);
  else if (!gtk_revealer_get_reveal_child (self->changed_bar))
    sl_window_check_for_change (self);
}

gboolean
sl_window_spool_pipes (SlWindow *self, GError **error)
{
  g_ptr_array_set_size (self->spools, 0);
  g_strfreev (self->read_paths);
  self->read_paths = g_strdupv (self->paths);
  for (GStrv path = self->read_paths; *path && self->pacer; path++)
    if (sl_is_pipe (*path))
      {
        SlSpool *spool = sl_spool_new (*path, on_spool_changed, self, error);

        if (!spool)
          return FALSE;
        g_ptr_array_add (self->spools, spool);
        g_free (*path);
        *path = g_strdup (sl_spool_get_path (spool));
      }
  return TRUE;
}

gboolean
sl_window_is_growing (SlWindow *self)
{
  return self->pacer && !self->has_ended;
}

static void
start_following (SlWindow *self)
{
  self->pacer = sl_pacer_new (self->activity, start_update, self);
  sl_runner_cancel (self->change_checker);
  /* The stamp may be that of a change that was only offered. */
  if (self->has_unloaded_change)
    self->stamp = SL_NO_STAMP;
  gtk_revealer_set_reveal_child (self->changed_bar, FALSE);
  sl_pacer_ask (self->pacer);
}

static void
stop_following (SlWindow *self)
{
  g_clear_pointer (&self->pacer, sl_pacer_free);
  if (self->watch)
    sl_watch_follow_folders (self->watch, (const char *const[]){ NULL });
  if (self->watch && self->document && self->spools->len == 0)
    sl_watch_add_subfolders (self->watch, sl_document_get_trace (self->document));
  if (sl_window_is_waiting (self))
    sl_window_cancel_loading (self);
  sl_window_check_for_change (self);
}

void
sl_window_set_following (SlWindow *self, gboolean following)
{
  if (following && !self->pacer)
    start_following (self);
  else if (!following && self->pacer)
    stop_following (self);
  if (self->document)
    sl_document_set_followed (self->document, following);
  sl_window_show_status (self);
  sl_window_actions_update (self);
}
