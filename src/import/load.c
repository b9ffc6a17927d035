#include "import/load.h"

#include <errno.h>
#include <fts.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/parallel.h"
#include "import/input.h"
#include "import/samples/sampling.h"
#include "import/steps/assemble.h"
#include "model/full-names.h"
#include "model/invariants.h"

enum
{
  /* A file of this size keeps all cores busy alone. Smaller ones are loaded side by side. */
  LARGE_FILE = 32 << 20,
};

typedef struct
{
  char *path;
  char *name; /* within the folder that was given, or the base name */
  uint64_t size;
  SlInput input;
  GError *error;
} Entry;

typedef struct
{
  SlJob *job;
  uint64_t allowed; /* bytes, at the start */
  SlLoadOptions options;
  SL_ARRAY (Entry) entries;
  gboolean has_folder;
  _Atomic gboolean failed, stopped;
} Loading;

static void
clear_loading (Loading *loading)
{
  for (uint64_t i = 0; i < loading->entries.len; i++)
    {
      Entry *entry = &loading->entries.items[i];
      g_free (entry->path);
      g_free (entry->name);
      g_free (entry->input.first_skipped);
      g_ptr_array_unref (entry->input.files);
      g_clear_error (&entry->error);
    }
  sl_array_clear (&loading->entries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loading, clear_loading)

static Entry *
add_entry (Loading *loading, const char *path, const char *name, uint64_t size, gboolean named_directly)
{
  Entry *entry = sl_array_add (&loading->entries);

  *entry
      = (Entry){ g_strdup (path),
                 g_utf8_make_valid (name, -1),
                 size,
                 { loading->job, g_ptr_array_new_with_free_func ((GDestroyNotify) sl_loaded_file_free), named_directly,
                   .excerpt = loading->options.excerpt, .draws_activity = loading->options.draws_activity } };
  sl_job_expect (loading->job, size);
  return entry;
}

static int
compare_names (const FTSENT **a, const FTSENT **b)
{
  return strcmp ((*a)->fts_name, (*b)->fts_name);
}

/* Linked files count, and linked folders are not entered. */
static void
add_folder (Loading *loading, const char *folder)
{
  FTS *walk
      = fts_open ((char *const[]){ (char *) folder, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
  struct stat status;

  loading->has_folder = TRUE;
  for (const FTSENT *found; walk && !sl_job_cancelled (loading->job) && (found = fts_read (walk));)
    {
      const char *name = found->fts_level > 0 ? found->fts_path + strlen (folder) : found->fts_path;
      name += found->fts_level > 0 && *name == '/';
      if (found->fts_info == FTS_DNR || found->fts_info == FTS_NS || found->fts_info == FTS_ERR)
        {
          Entry *entry = add_entry (loading, found->fts_path, name, 0, FALSE);
          entry->error = g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE, g_strerror (found->fts_errno));
          entry->input.looks_like_trace = TRUE;
        }
      else if (stat (found->fts_path, &status) == 0 && S_ISREG (status.st_mode))
        add_entry (loading, found->fts_path, name, (uint64_t) status.st_size, FALSE);
    }
  if (walk)
    fts_close (walk);
}

static void
add_path (Loading *loading, const char *path)
{
  g_autofree char *base = g_path_get_basename (path);
  gboolean is_stdin = strcmp (path, "-") == 0;
  struct stat status = { 0 };

  if (!is_stdin && stat (path, &status) == 0 && S_ISDIR (status.st_mode))
    add_folder (loading, path);
  else
    add_entry (loading, path, is_stdin ? "stdin" : base, (uint64_t) status.st_size, TRUE);
}

/* Files given as a/main.json and b/main.json keep their folders, so that their names differ. */
static void
tell_names_apart (Loading *loading)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean clash = FALSE;

  for (uint64_t i = 0; i < loading->entries.len; i++)
    clash |= !g_hash_table_add (names, loading->entries.items[i].name);
  for (uint64_t i = 0; clash && i < loading->entries.len; i++)
    {
      g_free (loading->entries.items[i].name);
      loading->entries.items[i].name = g_utf8_make_valid (loading->entries.items[i].path, -1);
    }
}

static void
load_entry (Loading *loading, Entry *entry)
{
  if (loading->failed || entry->error)
    return;

  g_autoptr (SlSource) source = sl_source_open (entry->path, loading->job, &entry->error);
  /* Another file may start earlier, and then all of this one is later than it seems. */
  if (loading->entries.len > 1)
    entry->input.excerpt.range.from = 0;
  entry->input.path = g_str_equal (entry->path, "-") ? NULL : entry->path;
  entry->input.looks_like_trace = !source;
  if (source)
    sl_input_read (&entry->input, source, entry->name, &entry->error);
  /* What is wrong with a file that was not read to its end may be just that. */
  if (source && (sl_source_was_stopped (source) || g_error_matches (entry->error, G_IO_ERROR, G_IO_ERROR_CANCELLED)))
    {
      loading->stopped = TRUE;
      g_clear_error (&entry->error);
    }
  if (entry->error && !sl_input_can_skip (entry->error, entry->input.named_directly))
    loading->failed = TRUE;
}

static void
load_if_small (uint64_t task, uint32_t worker, gpointer data)
{
  Loading *loading = data;

  if (loading->entries.items[task].size < LARGE_FILE)
    load_entry (loading, &loading->entries.items[task]);
}

static void
name_source (GError **error, const char *path)
{
  g_autofree char *name = strcmp (path, "-") == 0 ? g_strdup (_ ("standard input")) : g_utf8_make_valid (path, -1);

  g_prefix_error (error, "%s: ", name);
}

static gboolean
has_build (const Loading *loading)
{
  for (uint64_t i = 0; i < loading->entries.len; i++)
    for (guint file = 0; file < loading->entries.items[i].input.files->len; file++)
      if (sl_file_is_of_build (loading->entries.items[i].input.files->pdata[file]))
        return TRUE;
  return FALSE;
}

/* Gathers every entry's files and skipped files in `all`. A build is full of objects and the like, which need no note.
 */
static gboolean
gather (Loading *loading, SlInput *all, GError **error)
{
  gboolean may_skip = loading->has_folder || loading->entries.len > 1;
  gboolean is_build = has_build (loading);

  for (uint64_t i = 0; i < loading->entries.len; i++)
    {
      Entry *entry = &loading->entries.items[i];
      if (entry->error && !(may_skip && sl_input_can_skip (entry->error, entry->input.named_directly)))
        {
          g_propagate_error (error, g_steal_pointer (&entry->error));
          name_source (error, entry->path);
          return FALSE;
        }
      if (entry->error && (!is_build || entry->input.named_directly || entry->input.looks_like_trace))
        sl_input_skip (all, entry->name, entry->error->message);
      if (entry->error)
        continue;
      if (all->n_skipped == 0)
        all->first_skipped = g_steal_pointer (&entry->input.first_skipped);
      all->n_skipped += entry->input.n_skipped;
      g_ptr_array_extend_and_steal (all->files, g_ptr_array_ref (entry->input.files));
    }
  return TRUE;
}

static void
name_after_file (SlTrace *trace)
{
  static const char *const extensions[] = { ".gz", ".zst", ".xz", ".bz2" };
  g_autofree char *name = g_strdup (trace->files.items[0].name);

  for (size_t i = 0; i < G_N_ELEMENTS (extensions); i++)
    if (g_str_has_suffix (name, extensions[i]))
      name[strlen (name) - strlen (extensions[i])] = '\0';

  char *dot = strrchr (name, '.');
  if (dot && dot > name && !strchr (dot, '/'))
    *dot = '\0';
  for (uint32_t i = 0; i < trace->tracks.len; i = trace->tracks.items[i].after)
    if (trace->tracks.items[i].type == SL_TRACK_PROCESS)
      {
        trace->tracks.items[i].name = sl_trace_keep (trace, sl_text (name));
        trace->tracks.items[i].named = TRUE;
      }
}

/* The notes that an early end causes say nothing about the files. */
static void
mark_unread (const Loading *loading, SlLoadedFile *whole)
{
  static const SlNoteCode caused[]
      = { SL_NOTE_TRUNCATED, SL_NOTE_UNFINISHED, SL_NOTE_UNMATCHED_END, SL_NOTE_UNBOUND_FLOW };
  uint64_t size = 0;

  for (size_t i = 0; i < G_N_ELEMENTS (caused); i++)
    whole->repairs[caused[i]].count = 0;
  for (uint64_t i = 0; i < loading->entries.len; i++)
    size += loading->entries.items[i].size;

  uint64_t n_read = MAX (MIN (sl_job_done (loading->job), loading->allowed), 1);
  whole->trace->unread = SL_UNREAD_END;
  whole->trace->read_share = n_read < size ? (double) n_read / (double) size : 1;
}

static gboolean
trim (const Loading *loading, SlLoadedFile *whole, GError **error)
{
  SlExcerpt excerpt = loading->options.excerpt;

  if (loading->options.range_is_hint)
    {
      excerpt.range = SL_ALL_TIME;
      whole->repairs[SL_NOTE_OUTSIDE_RANGE].count = 0;
    }
  return sl_excerpt_is_whole (excerpt) || sl_loaded_file_trim (whole, excerpt, loading->job, error);
}

/* A profile without times has no place beside anything that has them. */
static void
skip_timeless (SlInput *all)
{
  gboolean has_times = FALSE;

  for (guint i = 0; i < all->files->len; i++)
    has_times |= !((const SlLoadedFile *) all->files->pdata[i])->trace->profile.lacks_times;
  for (guint i = all->files->len; has_times && i-- > 0;)
    {
      const SlTrace *trace = ((const SlLoadedFile *) all->files->pdata[i])->trace;

      if (!trace->profile.lacks_times)
        continue;
      sl_input_skip (all, trace->files.items[0].name, _ ("it has no times, and other files have"));
      g_ptr_array_remove_index (all->files, i);
    }
}

static SlTrace *
combine (const Loading *loading, SlInput *all, GError **error)
{
  if (all->files->len == 0 && loading->stopped)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("it was stopped before any event was read"));
      return NULL;
    }
  if (all->files->len == 0)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_NOT_A_TRACE,
                   all->n_skipped ? _ ("no file is a trace; the first is %s") : _ ("the folder is empty"),
                   all->first_skipped);
      return NULL;
    }
  for (uint32_t i = 0; i < all->files->len && (loading->has_folder || all->files->len > 1); i++)
    {
      SlTrace *trace = ((SlLoadedFile *) g_ptr_array_index (all->files, i))->trace;
      if (trace->producer->named_after_file && sl_trace_count_tracks (trace, SL_TRACK_PROCESS) == 1)
        name_after_file (trace);
    }
  skip_timeless (all);
  if (!sl_assemble_build (all, loading->options.excerpt, loading->options.infers_steps, error)
      || !sl_loaded_files_combine (all->files, loading->options.excerpt.shift, loading->job, error))
    return NULL;

  SlLoadedFile *whole = g_ptr_array_index (all->files, 0);
  sl_loaded_file_unshare (whole);
  if (!sl_loaded_file_derive_samples (whole, loading->options.sampling, loading->job, error)
      || (!whole->trace->profile.lacks_times && !trim (loading, whole, error)))
    return NULL;
  whole->trace->excerpt.shift = loading->options.excerpt.shift;
  whole->trace->excerpt.run = loading->options.excerpt.run;
  whole->trace->excerpt.only_that_run = loading->options.excerpt.only_that_run;
  sl_trace_name_tracks_fully (whole->trace);
  whole->repairs[SL_NOTE_SKIPPED_FILE]
      = (SlRepair){ all->n_skipped, sl_place_in_file (SL_NO_OFFSET), g_strdup (all->first_skipped), SL_NONE };
  if (loading->stopped)
    mark_unread (loading, whole);
  sl_loaded_file_write_notes (whole);
  if (g_getenv ("SPANLANE_CHECK"))
    sl_trace_assert_invariants (whole->trace);
  return sl_trace_ref (whole->trace);
}

static SlTrace *
finish (Loading *loading, const char *first_path, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_loaded_file_free);
  SlInput all = { loading->job, files };
  SlTrace *trace = NULL;

  if (!g_cancellable_set_error_if_cancelled (sl_job_cancellable (loading->job), error) && gather (loading, &all, error)
      && !(trace = combine (loading, &all, error)))
    name_source (error, first_path);
  g_free (all.first_skipped);
  return trace;
}

/* A file that was named, or that is a damaged trace, is an input even though it was skipped. */
static void
record_disk_files (const Loading *loading, SlTrace *trace)
{
  for (const Entry *entry = loading->entries.items; entry < loading->entries.items + loading->entries.len; entry++)
    {
      const char *path = strcmp (entry->path, "-") == 0 ? "/dev/stdin" : entry->path;
      gboolean is_stranger
          = !entry->input.named_directly && g_error_matches (entry->error, SL_ERROR, SL_ERROR_NOT_A_TRACE);
      struct stat status;

      if (!is_stranger && stat (path, &status) == 0 && S_ISREG (status.st_mode))
        *sl_array_add (&trace->disk_files)
            = (SlDiskFile){ sl_trace_keep (trace, sl_text (path)), status.st_dev, status.st_ino };
    }
}

SlTrace *
sl_load (const char *const *paths, SlJob *job, GError **error)
{
  return sl_load_less (paths, (SlLoadOptions){ SL_WHOLE_TRACE }, job, error);
}

SlTrace *
sl_load_less (const char *const *paths, SlLoadOptions options, SlJob *job, GError **error)
{
  g_auto (Loading) loading = { job, sl_job_bytes_allowed (job), options };

  g_return_val_if_fail (paths[0] != NULL, NULL);
  for (const char *const *path = paths; *path; path++)
    add_path (&loading, *path);
  tell_names_apart (&loading);
  for (uint64_t i = 0; i < loading.entries.len; i++)
    if (loading.entries.items[i].size >= LARGE_FILE)
      load_entry (&loading, &loading.entries.items[i]);
  sl_parallel_for (loading.entries.len, load_if_small, &loading);

  SlTrace *trace = finish (&loading, paths[0], error);
  if (trace)
    record_disk_files (&loading, trace);
  return trace;
}

SlTrace *
sl_load_bytes (GBytes *bytes, const char *name, SlJob *job, GError **error)
{
  g_auto (Loading) loading = { job, sl_job_bytes_allowed (job), { SL_WHOLE_TRACE } };
  g_autoptr (SlSource) source = sl_source_from_bytes (bytes);
  Entry *entry = add_entry (&loading, name, name, 0, TRUE);

  sl_input_read (&entry->input, source, entry->name, &entry->error);
  return finish (&loading, name, error);
}
