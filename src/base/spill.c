#include "base/spill.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/spill-file.h"

enum
{
  SMALLEST_PAGE = 4096,
  /* A large block is made of these, aligned both in the file and in memory, so that one fault brings in a whole one. */
  HUGE_PAGE = 2 << 20,
};

typedef struct
{
  char *start;
  uint64_t size;
  GArray *extents;
} Block;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *blocks; /* by start */
static _Atomic uint32_t n_mappings;

static void
list_block (Block *block)
{
  pthread_mutex_lock (&lock);
  if (!blocks)
    blocks = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (blocks, block->start, block);
  pthread_mutex_unlock (&lock);
}

/* Before its addresses are given up, since another thread may get them at once. */
static Block *
unlist_block (gpointer start)
{
  gpointer block = NULL;

  pthread_mutex_lock (&lock);
  g_hash_table_steal_extended (blocks, start, NULL, &block);
  pthread_mutex_unlock (&lock);
  return block;
}

uint64_t
sl_spill_size (gconstpointer start)
{
  if (!start || (uintptr_t) start % SMALLEST_PAGE != 0 || n_mappings == 0)
    return 0;
  pthread_mutex_lock (&lock);

  const Block *block = blocks ? g_hash_table_lookup (blocks, start) : NULL;
  uint64_t size = block ? block->size : 0;
  pthread_mutex_unlock (&lock);
  return size;
}

uint32_t
sl_spill_count_mappings (void)
{
  return n_mappings;
}

static uint64_t
unit_for (uint64_t bytes)
{
  return bytes >= HUGE_PAGE ? HUGE_PAGE : (uint64_t) getpagesize ();
}

static uint64_t
round_up (uint64_t bytes, uint64_t unit)
{
  return (bytes + unit - 1) / unit * unit;
}

static char *
reserve_addresses (uint64_t size)
{
  uint64_t slack = unit_for (size) - (uint64_t) getpagesize ();
  char *range = mmap (NULL, size + slack, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (range == MAP_FAILED)
    return NULL;

  uint64_t lead = round_up ((uintptr_t) range, unit_for (size)) - (uintptr_t) range;
  if (lead > 0)
    munmap (range, lead);
  if (lead < slack)
    munmap (range + lead + size, slack - lead);
  return range + lead;
}

static gboolean
map_new_extent (char *at, uint64_t size, SlExtent *extent)
{
  int fd = sl_spill_file_take (size, unit_for (size), extent);

  if (fd < 0)
    return FALSE;
  if (mmap (at, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, (off_t) extent->offset) == MAP_FAILED)
    {
      sl_spill_file_give_back (*extent);
      return FALSE;
    }
  /* Reading ahead of a small block would fill the cache with its neighbours, in pages that straddle them. */
  madvise (at, size, size >= HUGE_PAGE ? MADV_HUGEPAGE : MADV_RANDOM);
  return TRUE;
}

static void
move_extents (const Block *block, char *to)
{
  uint64_t done = 0;

  for (guint i = 0; i < block->extents->len; i++)
    {
      uint64_t size = g_array_index (block->extents, SlExtent, i).size;

      if (mremap (block->start + done, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to + done) == MAP_FAILED)
        g_error ("failed to allocate a mapping");
      done += size;
    }
}

static gboolean
grow (Block *block, uint64_t size)
{
  char *start = reserve_addresses (size);
  SlExtent extent;

  if (!start)
    return FALSE;
  if (!map_new_extent (start + block->size, size - block->size, &extent))
    {
      munmap (start, size);
      return FALSE;
    }
  move_extents (block, start);
  g_array_append_val (block->extents, extent);
  n_mappings++;
  block->start = start;
  block->size = size;
  return TRUE;
}

static void
shrink (Block *block, uint64_t size)
{
  while (block->size > size)
    {
      SlExtent *last = &g_array_index (block->extents, SlExtent, block->extents->len - 1);
      uint64_t cut = MIN (last->size, block->size - size);

      last->size -= cut;
      block->size -= cut;
      munmap (block->start + block->size, cut);
      sl_spill_file_give_back ((SlExtent){ last->offset + last->size, cut });
      if (last->size == 0)
        {
          g_array_set_size (block->extents, block->extents->len - 1);
          n_mappings--;
        }
    }
}

static void
free_block (Block *block)
{
  shrink (block, 0);
  g_array_unref (block->extents);
  g_free (block);
}

static gpointer
new_block (uint64_t size)
{
  Block *block = g_new0 (Block, 1);

  block->extents = g_array_new (FALSE, FALSE, sizeof (SlExtent));
  if (!grow (block, size))
    {
      free_block (block);
      return NULL;
    }
  list_block (block);
  return block->start;
}

static gpointer
resize_block (Block *block, uint64_t size)
{
  gboolean fits = size <= block->size || grow (block, size);

  shrink (block, size);
  list_block (block);
  return fits ? block->start : NULL;
}

gpointer
sl_spill_resize (gpointer start, uint64_t bytes)
{
  uint64_t old_size = sl_spill_size (start), size = round_up (bytes, unit_for (bytes));

  if (old_size >= MIN (size, HUGE_PAGE))
    return resize_block (unlist_block (start), size);

  /* A small block is copied, so that it stays one mapping. */
  gpointer copy = new_block (size);
  if (copy && start)
    {
      memcpy (copy, start, old_size);
      sl_spill_free (start);
    }
  return copy;
}

void
sl_spill_free (gpointer start)
{
  free_block (unlist_block (start));
}
