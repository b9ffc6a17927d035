#include "query/view/state-file.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "query/view/stored.h"

#define ENDING ".json"

static char *
state_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "spanlane", "traces", NULL);
}

char *
sl_state_file_for (const SlTrace *trace, const char *const *paths)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_autofree char *folder = state_folder ();

  for (; *paths; paths++)
    {
      char resolved[PATH_MAX];
      const char *path = realpath (*paths, resolved) ? resolved : *paths;

      g_checksum_update (checksum, (const guchar *) path, (gssize) strlen (path) + 1);
    }
  if (trace->shared_state)
    g_checksum_update (checksum, (const guchar *) trace->shared_state, -1);
  return g_strdup_printf ("%s/%.32s" ENDING, folder, g_checksum_get_string (checksum));
}

SlState *
sl_state_load (const char *file, GError **error)
{
  size_t length;

  if (!g_file_test (file, G_FILE_TEST_IS_REGULAR))
    return NULL;

  g_autofree char *text = sl_stored_read (file, _ ("this is not a state: it is too large"), &length, error);
  SlState *state = text ? sl_state_from_json (text, length, error) : NULL;
  if (text && !state)
    sl_stored_name_in_error (error, file);
  return state;
}

SlState *
sl_state_find (const SlTrace *trace, const char *file, GError **error)
{
  if (file && g_file_test (file, G_FILE_TEST_IS_REGULAR))
    return sl_state_load (file, error);
  return trace->shared_state ? sl_state_from_json (trace->shared_state, strlen (trace->shared_state), error) : NULL;
}

/* Part of a trace cannot show whether it is the same run, so its marks are moved to the times of the file's. */
static void
merge_marks (const SlStateSaving *saving, SlState *there, const SlTrace *trace)
{
  int64_t shift = 0;

  if (trace->unread == SL_UNREAD_NONE)
    sl_state_fit (there, trace);
  else
    sl_find_shift (there->origin, there->duration, trace, &shift);

  g_autoptr (GArray) known = sl_bookmarks_shift (saving->known, -shift, TRUE);
  g_autoptr (GArray) mine = sl_bookmarks_shift (saving->state->marks, -shift, TRUE);
  sl_bookmarks_merge (there->marks, known, mine);
}

gboolean
sl_state_save (const SlStateSaving *saving, const SlTrace *trace, SlJob *job, GError **error)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  GError *cause = NULL;
  g_autoptr (SlState) there = sl_state_load (saving->file, &cause);
  SlState merged = *saving->state;

  if (cause)
    {
      g_propagate_error (error, cause);
      return FALSE;
    }
  if (there)
    {
      merge_marks (saving, there, trace);
      merged = saving->only_marks ? *there : merged;
      merged.marks = there->marks;
    }

  g_autofree char *json = sl_state_to_json (&merged, (const char *const *) saving->paths);
  return sl_job_cancelled (job) || sl_stored_write (saving->file, json, error);
}

static gboolean
delete_file (const char *file, GError **error)
{
  return g_unlink (file) == 0 || errno == ENOENT || sl_stored_fail_with_errno (file, error);
}

gboolean
sl_state_forget (const char *file, GError **error)
{
  if (file)
    return delete_file (file, error);

  g_autofree char *folder = state_folder ();
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  for (const char *name; files && (name = g_dir_read_name (files));)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (g_str_has_suffix (name, ENDING) && !delete_file (path, error))
        return FALSE;
    }
  return TRUE;
}
