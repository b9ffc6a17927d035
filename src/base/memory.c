#include "base/memory.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum
{
  MIB = 1 << 20,
  /* Blocks from this size on are mappings of their own: they grow in place and go back to the kernel when freed. */
  MAPPED_FROM = MIB,
  /* A block wastes half a huge page on average, so only those several pages long get them. */
  HUGE_FROM = 8 * MIB,
  KERNEL_FILE_BYTES = 4096,
};

static uint64_t
address_space_limit (void)
{
  struct rlimit limit;

  return getrlimit (RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

__attribute__ ((constructor)) static void
tune_allocator (void)
{
  mallopt (M_MMAP_THRESHOLD, MAPPED_FROM);
  mallopt (M_TRIM_THRESHOLD, 4 * MAPPED_FROM);
  /* Each further arena reserves 64 MiB of address space without being asked. */
  if (address_space_limit () != UINT64_MAX)
    mallopt (M_ARENA_MAX, 1);
}

void
sl_memory_keep_spare (uint32_t bytes)
{
  mallopt (M_TOP_PAD, (int) bytes);
  mallopt (M_TRIM_THRESHOLD, 2 * (int) bytes);
}

/* Reads a kernel file without allocating, and gives what follows `label` in it, or NULL. */
static char *
read_after (const char *path, const char *label, char text[KERNEL_FILE_BYTES])
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);

  if (fd < 0)
    return NULL;
  ssize_t length = read (fd, text, KERNEL_FILE_BYTES - 1);
  close (fd);
  text[MAX (length, 0)] = '\0';

  char *found = strstr (text, label);
  return found ? found + strlen (label) : NULL;
}

static uint64_t
read_figure (const char *path, const char *label, uint64_t missing)
{
  char text[KERNEL_FILE_BYTES], *end = NULL;
  const char *start = read_after (path, label, text);
  uint64_t figure = start ? g_ascii_strtoull (start, &end, 10) : 0;

  return end != start ? figure : missing;
}

static uint64_t
left_of (uint64_t limit, uint64_t used)
{
  return limit > used ? limit - used : 0;
}

static uint64_t
read_cgroup_figure (const char *group, const char *file, const char *label, uint64_t missing)
{
  char path[PATH_MAX];

  g_snprintf (path, sizeof path, "/sys/fs/cgroup%s/%s", group, file);
  return read_figure (path, label, missing);
}

/* A limit can be on the process's own group, or on any above it. */
static uint64_t
room_in_cgroups (void)
{
  char text[KERNEL_FILE_BYTES];
  char *group = read_after ("/proc/self/cgroup", "0::", text);
  uint64_t room = UINT64_MAX;

  for (char *end = group ? strchrnul (group, '\n') : NULL; end; end = strrchr (group, '/'))
    {
      *end = '\0';

      uint64_t limit = read_cgroup_figure (group, "memory.max", "", UINT64_MAX);
      if (limit != UINT64_MAX)
        room = MIN (room, left_of (limit, read_cgroup_figure (group, "memory.stat", "anon ", 0)));
    }
  return room;
}

uint64_t
sl_memory_room (void)
{
  uint64_t room = read_figure ("/proc/meminfo", "MemAvailable:", UINT64_MAX / 1024) * 1024;
  uint64_t space_limit = address_space_limit ();

  room = MIN (room, room_in_cgroups ());
  if (space_limit != UINT64_MAX)
    room = MIN (room, left_of (space_limit, read_figure ("/proc/self/statm", "", 0) * (uint64_t) getpagesize ()));
  return room;
}

/* The advice covers the whole mapping: advising a part would split it, and a split mapping cannot be remapped. */
static gpointer
with_huge_pages (gpointer block, uint64_t bytes)
{
  if (bytes >= HUGE_FROM)
    {
      size_t lead = (uintptr_t) block % (size_t) getpagesize ();
      madvise ((char *) block - lead, lead + malloc_usable_size (block), MADV_HUGEPAGE);
    }
  return block;
}

gpointer
sl_memory_resize (gpointer block, uint64_t bytes)
{
  return with_huge_pages (g_realloc (block, MAX (bytes, 1)), bytes);
}

gpointer
sl_memory_zeroed (uint64_t bytes)
{
  gpointer block = sl_memory_resize (NULL, bytes);

  /* A fresh page that is read before it is written faults twice, and the second fault interrupts every core. A plain
   * memset() would be compiled into calloc(), which leaves that to happen. */
  explicit_bzero (block, bytes);
  return block;
}

void
sl_memory_forget (gpointer start, uint64_t bytes)
{
  uintptr_t page = (uintptr_t) getpagesize ();
  uintptr_t from = ((uintptr_t) start + page - 1) / page * page, to = ((uintptr_t) start + bytes) / page * page;

  if (from < to)
    madvise ((gpointer) from, to - from, MADV_DONTNEED);
}

void
sl_memory_prepare (uintptr_t start, uint64_t bytes)
{
  uintptr_t lead = start % (uintptr_t) getpagesize ();

  madvise ((gpointer) (start - lead), lead + bytes, MADV_POPULATE_WRITE);
}

gpointer
sl_array_grow (gpointer items, uint64_t *capacity, uint64_t needed, size_t item_size)
{
  uint64_t spare = needed;

  /* Spare room is never touched, but it counts against `ulimit -v`. */
  if (spare * item_size > MAPPED_FROM && address_space_limit () != UINT64_MAX)
    spare = MIN (spare / 4, sl_memory_room () / 16 / item_size);
  else if (spare * item_size > (uint64_t) 256 * MIB)
    spare = (uint64_t) 256 * MIB / item_size;
  *capacity = needed + spare;
  return sl_memory_resize (items, *capacity * item_size);
}
