#include "base/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/kernel-file.h"

enum
{
  MIB = 1 << 20,
  /* Blocks from this size on are mappings of their own: they grow in place and go back to the kernel when freed. */
  MAPPED_FROM = MIB,
  /* A block wastes half a huge page on average, so only those several pages long get them. */
  HUGE_FROM = 8 * MIB,
};

static uint64_t
address_space_limit (void)
{
  struct rlimit limit;

  return getrlimit (RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

void
sl_memory_init (void)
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

static uint64_t
room_in_address_space (void)
{
  uint64_t limit = address_space_limit ();
  uint64_t pages = limit != UINT64_MAX ? sl_kernel_file_figure ("/proc/self/statm", "", 0) : 0;
  uint64_t used = pages * (uint64_t) getpagesize ();

  return limit - MIN (used, limit);
}

uint64_t
sl_memory_room (void)
{
  uint64_t in_machine = sl_kernel_file_figure ("/proc/meminfo", "MemAvailable:", UINT64_MAX / 1024) * 1024;
  uint64_t in_cgroups = sl_cgroup_room ("/proc/self/cgroup", "/sys/fs/cgroup");
  uint64_t in_address_space = room_in_address_space ();

  return MIN (in_machine, MIN (in_cgroups, in_address_space));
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
sl_memory_prepare (gpointer start, uint64_t bytes)
{
  uintptr_t lead = (uintptr_t) start % (uintptr_t) getpagesize ();

  madvise ((char *) start - lead, lead + bytes, MADV_POPULATE_WRITE);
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
