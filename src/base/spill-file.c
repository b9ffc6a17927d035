#include "base/spill-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

enum
{
  /* Of what would be free without the file, one part in so many stays free, and at least so many bytes. */
  MARGIN_SHARE = 10,
  LEAST_MARGIN = 32 << 20,
  /* Returning room to the file system can wait for the disk, so a smaller extent is only kept for the next block. */
  RETURNED_FROM = 2 << 20,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static GArray *gaps; /* the SlExtents that are not taken, in order; the last has no end */
static _Atomic uint64_t used;

const char *
sl_spill_file_folder (void)
{
  return g_get_user_cache_dir ();
}

/* Some file systems, such as NFS, have no O_TMPFILE. */
static int
open_nameless (const char *folder)
{
  int fd = open (folder, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);

  if (fd >= 0 || errno != EOPNOTSUPP)
    return fd;

  g_autofree char *path = g_build_filename (folder, "spanlane-XXXXXX", NULL);
  fd = mkostemp (path, O_CLOEXEC);
  if (fd >= 0)
    unlink (path);
  return fd;
}

/* Btrfs would write a changed page to a new place, for which no room is set aside. */
static void
write_in_place (int fd)
{
  int flags;

  if (ioctl (fd, FS_IOC_GETFLAGS, &flags) == 0)
    ioctl (fd, FS_IOC_SETFLAGS, &(int){ flags | FS_NOCOW_FL });
}

static gboolean
is_in_memory (const char *folder)
{
  struct statfs disk;

  return statfs (folder, &disk) == 0 && (disk.f_type == TMPFS_MAGIC || disk.f_type == RAMFS_MAGIC);
}

/* Gives the reason why it cannot, or NULL. The lock is held. */
static const char *
open_file (void)
{
  if (file >= 0)
    return NULL;

  const char *folder = sl_spill_file_folder ();
  if (g_mkdir_with_parents (folder, 0700) != 0)
    return g_strerror (errno);
  if (is_in_memory (folder))
    return _ ("it is in memory itself; set XDG_CACHE_HOME to a folder on a disk");
  if ((file = open_nameless (folder)) < 0)
    return g_strerror (errno);
  write_in_place (file);
  gaps = g_array_new (FALSE, FALSE, sizeof (SlExtent));
  g_array_append_val (gaps, ((SlExtent){ 0, INT64_MAX }));
  return NULL;
}

/* Growing past it would raise SIGXFSZ. */
static uint64_t
largest_file (void)
{
  struct rlimit limit;

  return getrlimit (RLIMIT_FSIZE, &limit) == 0 ? MIN (limit.rlim_cur, INT64_MAX) : INT64_MAX;
}

SlSpillSpace
sl_spill_file_space (void)
{
  SlSpillSpace space = { used };
  struct statfs disk;

  pthread_mutex_lock (&lock);
  space.problem = open_file ();
  uint64_t end = space.problem ? 0 : g_array_index (gaps, SlExtent, gaps->len - 1).offset;
  pthread_mutex_unlock (&lock);
  if (space.problem || fstatfs (file, &disk) != 0)
    return space;

  uint64_t largest = largest_file ();
  space.free = MIN ((uint64_t) disk.f_bavail * (uint64_t) disk.f_frsize, largest - MIN (end, largest));

  uint64_t margin = MAX ((space.free + space.used) / MARGIN_SHARE, LEAST_MARGIN);
  space.room = space.free - MIN (margin, space.free);
  return space;
}

gboolean
sl_spill_file_is_used (void)
{
  return used > 0;
}

/* From the first gap that has room. The lock is held. */
static SlExtent
cut_extent (uint64_t size, uint64_t alignment)
{
  for (guint i = 0;; i++)
    {
      const SlExtent gap = g_array_index (gaps, SlExtent, i);
      uint64_t lead = (alignment - gap.offset % alignment) % alignment;

      if (lead + size > gap.size)
        continue;
      g_array_remove_index (gaps, i);
      if (lead + size < gap.size)
        g_array_insert_val (gaps, i, ((SlExtent){ gap.offset + lead + size, gap.size - lead - size }));
      if (lead > 0)
        g_array_insert_val (gaps, i, ((SlExtent){ gap.offset, lead }));
      return (SlExtent){ gap.offset + lead, size };
    }
}

/* Joins it with the gaps that it touches. The lock is held. */
static void
add_gap (SlExtent gap)
{
  SlExtent *all = &g_array_index (gaps, SlExtent, 0);
  guint next = 0;

  while (all[next].offset < gap.offset)
    next++;
  if (all[next].offset == gap.offset + gap.size)
    {
      gap.size += all[next].size;
      g_array_remove_index (gaps, next);
    }
  if (next > 0 && all[next - 1].offset + all[next - 1].size == gap.offset)
    all[next - 1].size += gap.size;
  else
    g_array_insert_val (gaps, next, gap);
}

static gboolean
set_aside (SlExtent extent)
{
  int failure = extent.offset + extent.size <= largest_file () ? EINTR : EFBIG;

  while (failure == EINTR)
    failure = posix_fallocate (file, (off_t) extent.offset, (off_t) extent.size);
  return failure == 0;
}

int
sl_spill_file_take (uint64_t size, uint64_t alignment, SlExtent *extent)
{
  if (size > sl_spill_file_space ().free)
    return -1;
  pthread_mutex_lock (&lock);
  *extent = cut_extent (size, alignment);
  pthread_mutex_unlock (&lock);
  used += size;
  if (set_aside (*extent))
    return file;
  sl_spill_file_give_back (*extent);
  return -1;
}

void
sl_spill_file_give_back (SlExtent extent)
{
  /* This also drops the pages that the kernel has not written yet. */
  if (extent.size >= RETURNED_FROM)
    fallocate (file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t) extent.offset, (off_t) extent.size);
  used -= extent.size;
  pthread_mutex_lock (&lock);
  add_gap (extent);
  pthread_mutex_unlock (&lock);
}
