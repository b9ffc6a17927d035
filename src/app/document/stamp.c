#include "app/document/stamp.h"

#include <fts.h>
#include <inttypes.h>
#include <sys/stat.h>

/* The inode has no part in it, since the document portal makes its own up. */
static uint64_t
stamp_of_file (const char *path)
{
  struct stat status;

  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return SL_NO_STAMP;

  g_autofree char *facts = g_strdup_printf ("%" PRId64 " %" PRId64 " %" PRId64 " %s", (int64_t) status.st_size,
                                            (int64_t) status.st_mtim.tv_sec, (int64_t) status.st_mtim.tv_nsec, path);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, facts, -1);
  digest[2 * sizeof (uint64_t)] = '\0';
  return g_ascii_strtoull (digest, NULL, 16);
}

/* A sum, so that the order of a folder's files does not matter. As in loading, linked folders are not entered. */
uint64_t
sl_stamp_of (const char *const *paths, const SlJob *job)
{
  FTS *walk = fts_open ((char *const *) paths, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
  uint64_t stamp = SL_NO_STAMP;

  if (!walk)
    return stamp;
  for (const FTSENT *found; !sl_job_cancelled (job) && (found = fts_read (walk));)
    if (found->fts_level == FTS_ROOTLEVEL || sl_is_trace_name (found->fts_name))
      stamp += stamp_of_file (found->fts_path);
  fts_close (walk);
  return stamp;
}

GStrv
sl_list_folders (const char *const *paths, const SlJob *job)
{
  FTS *walk = fts_open ((char *const *) paths, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();

  for (const FTSENT *found; walk && !sl_job_cancelled (job) && (found = fts_read (walk));)
    if (found->fts_info == FTS_D)
      g_strv_builder_add (folders, found->fts_path);
  if (walk)
    fts_close (walk);
  return g_strv_builder_end (folders);
}

gboolean
sl_is_pipe (const char *path)
{
  struct stat status;

  return g_str_equal (path, "-")
         || (stat (path, &status) == 0 && !S_ISREG (status.st_mode) && !S_ISDIR (status.st_mode));
}
