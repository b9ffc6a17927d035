#include "base/memory.h"

#include <glib/gi18n-lib.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/spill-file.h"
#include "base/spill.h"

enum
{
  MIB = 1 << 20,
  /* Blocks from this size on are mappings of their own: they grow in place and go back to the kernel when freed. */
  MAPPED_FROM = MIB,
  /* A block wastes half a huge page on average, so only those several pages long get them. */
  HUGE_FROM = 8 * MIB,
  /* The smallest block that goes to the file. It doubles with every so many mappings, so that they never run out. */
  SPILLED_FROM = 16 << 10,
  MAPPINGS_PER_DOUBLING = 3072,
  ONE_ARENA_BELOW = 1024 * MIB,
  TESTED_IN_FULL = 4096,
  TESTED_ONE_IN = 127,
  /* Drawing text takes some 30 MiB, mostly as the stacks of Pango's threads. */
  LEAST_KEPT = 36 * MIB,
  MOST_SPARE = 256 * MIB,
};

/* What blocks may take of the heap before the kernel is asked again. */
static _Atomic int64_t credit;
static _Atomic uint64_t least_kept = LEAST_KEPT;

static void
limit_arenas (void)
{
  /* Each further arena reserves 64 MiB of address space, and what it has once used of that counts as data for good. */
  if (sl_budget_address_limit () != UINT64_MAX || sl_budget_data_limit () < ONE_ARENA_BELOW)
    mallopt (M_ARENA_MAX, 1);
}

/* Under `ulimit -s unlimited` a thread would get only 2 MiB, which a deep query can overflow. */
static void
size_stacks (void)
{
  pthread_attr_t attributes;

  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, 8 << 20);
  pthread_setattr_default_np (&attributes);
  pthread_attr_destroy (&attributes);
}

void
sl_memory_init (void)
{
  size_stacks ();
  mallopt (M_MMAP_THRESHOLD, MAPPED_FROM);
  mallopt (M_TRIM_THRESHOLD, 4 * MAPPED_FROM);
  limit_arenas ();
}

void
sl_memory_set_budget (uint64_t bytes)
{
  sl_budget_set (bytes);
  credit = 0;
  limit_arenas ();
}

void
sl_memory_keep_from_blocks (uint64_t bytes)
{
  least_kept = bytes;
  credit = 0;
}

void
sl_memory_keep_spare (uint32_t bytes)
{
  uint64_t most = sl_budget_data_limit () / 32;

  mallopt (M_TOP_PAD, (int) MIN (bytes, most));
  mallopt (M_TRIM_THRESHOLD, 2 * (int) MIN (bytes, most));
}

uint64_t
sl_memory_room (void)
{
  SlRoom room = sl_budget_room ();

  return MIN (room.in_heap, room.in_address_space);
}

/* For tests: a block that is then given to g_free() crashes the program. A mapping takes far longer than malloc(), so
 * after the first thousands of small blocks only a sample goes. Under `ulimit -v` the file would only take more room.
 */
static gboolean
is_spilled_for_tests (uint64_t bytes)
{
  static _Atomic int32_t wanted = -1;
  static _Atomic uint64_t n_small;

  if (G_UNLIKELY (wanted < 0))
    wanted = g_strcmp0 (g_getenv ("SPANLANE_SPILL"), "1") == 0 && sl_budget_address_limit () == UINT64_MAX;
  if (!wanted || sl_spill_count_mappings () >= MAPPINGS_PER_DOUBLING)
    return FALSE;
  if (bytes >= MAPPED_FROM)
    return TRUE;

  uint64_t n = n_small++;
  return n < TESTED_IN_FULL || n % TESTED_ONE_IN == 0;
}

/* A quarter of all memory is kept from large blocks, for what cannot go to the file. Small blocks may have half of
 * that, since they often live too briefly to be worth a mapping. */
static uint64_t
heap_for_blocks (SlRoom room, gboolean large)
{
  uint64_t left = MIN (room.in_heap, room.in_machine - MIN (room.untouched, room.in_machine));
  uint64_t kept = SL_HEADROOM + MAX ((room.used + left) / (large ? 4 : 8), least_kept);

  return left - MIN (kept, left);
}

static SlRoom
measure (void)
{
  SlRoom room = sl_budget_room ();

  credit = (int64_t) (heap_for_blocks (room, TRUE) / 2);
  return room;
}

gboolean
sl_memory_fits_heap (uint64_t bytes)
{
  return atomic_fetch_sub (&credit, (int64_t) bytes) >= (int64_t) bytes
         || bytes <= heap_for_blocks (measure (), bytes >= MAPPED_FROM);
}

static char *
size_text (uint64_t bytes)
{
  return g_format_size_full (bytes, G_FORMAT_SIZE_IEC_UNITS);
}

static gboolean
refuse_memory (SlRoom room, uint64_t bytes, GError **error)
{
  g_autofree char *used = size_text (room.used), *needed = size_text (bytes + SL_HEADROOM);
  g_autofree char *left = size_text (MIN (room.in_heap, room.in_address_space));

  g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
               _ ("this needs more memory than there is (%s in use, %s more needed, %s left)"), used, needed, left);
  return FALSE;
}

static gboolean
refuse_file (SlRoom room, uint64_t bytes, GError **error)
{
  SlSpillSpace space = sl_spill_file_space ();
  g_autofree char *folder = g_filename_display_name (sl_spill_file_folder ());
  g_autofree char *memory = size_text (room.used + room.in_heap), *used = size_text (space.used);
  g_autofree char *needed = size_text (MAX (bytes, MIB) + space.free - space.room), *left = size_text (space.free);

  if (space.problem)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
                 _ ("this needs more memory than the %s there is, and %s cannot hold a temporary file: %s"), memory,
                 folder, space.problem);
  else
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
                 _ ("this needs more memory than the %s there is, and %s has too little room for the temporary file "
                    "(%s in use, %s more needed, %s left)"),
                 memory, folder, used, needed, left);
  return FALSE;
}

static gboolean
leaves_headroom (uint64_t room, uint64_t bytes)
{
  return room > SL_HEADROOM && room - SL_HEADROOM > bytes;
}

gboolean
sl_memory_check (uint64_t in_blocks, uint64_t in_heap, GError **error)
{
  SlRoom room = measure ();
  gboolean heap_holds_all = leaves_headroom (room.in_heap, in_blocks + in_heap);

  if (!leaves_headroom (room.in_address_space, in_blocks + in_heap))
    return refuse_memory (room, in_blocks + in_heap, error);
  /* A block that is in the file grows there, however much the heap has. */
  if (heap_holds_all && !sl_spill_file_is_used ())
    return TRUE;
  if (sl_spill_file_space ().room <= (heap_holds_all ? 0 : in_blocks))
    return refuse_file (room, in_blocks, error);
  return leaves_headroom (room.in_heap, in_heap) || refuse_memory (room, in_heap, error);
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

static gpointer
resize_in_heap (gpointer block, uint64_t bytes)
{
  return with_huge_pages (g_realloc (block, bytes), bytes);
}

static gpointer
move_block (gpointer block, uint64_t size, gpointer to)
{
  if (block)
    memcpy (to, block, size);
  sl_free (block);
  return to;
}

/* The file has no room for `bytes`. If the heap has none either, the disk has filled up since work last asked, and
 * there is no way to go on. */
static void
require_heap (uint64_t bytes)
{
  SlRoom room = measure ();
  GError *error = NULL;

  if (bytes < MIN (room.in_heap, room.in_address_space))
    return;
  if (bytes >= room.in_address_space)
    refuse_memory (room, bytes, &error);
  else
    refuse_file (room, bytes, &error);
  g_printerr ("%s: %s\n", g_get_prgname (), error->message);
  _exit (EXIT_FAILURE);
}

static gpointer
resize_in_file (gpointer block, uint64_t size, uint64_t bytes)
{
  gpointer resized = sl_spill_resize (block, bytes);

  if (resized)
    return resized;
  require_heap (bytes);
  return move_block (block, size, resize_in_heap (NULL, bytes));
}

static gboolean
belongs_in_file (gpointer block, uint64_t bytes)
{
  if (is_spilled_for_tests (bytes))
    return TRUE;
  if (bytes < (uint64_t) SPILLED_FROM << (sl_spill_count_mappings () / MAPPINGS_PER_DOUBLING))
    return FALSE;

  uint64_t size = malloc_usable_size (block);
  return bytes > size && !sl_memory_fits_heap (bytes - size);
}

static gpointer
move_to_file (gpointer block, uint64_t bytes)
{
  uint64_t size = MIN (malloc_usable_size (block), bytes);
  /* The last of the disk is only for what the heap cannot take. */
  gboolean may = bytes < sl_spill_file_space ().room || !leaves_headroom (measure ().in_heap, bytes - size);
  gpointer moved = may ? sl_spill_resize (NULL, bytes) : NULL;

  if (moved)
    return move_block (block, size, moved);
  require_heap (bytes - size);
  return resize_in_heap (block, bytes);
}

gpointer
sl_memory_resize (gpointer block, uint64_t bytes)
{
  uint64_t size_in_file = sl_spill_size (block);

  bytes = MAX (bytes, 1);
  if (size_in_file > 0)
    return resize_in_file (block, size_in_file, bytes);
  return belongs_in_file (block, bytes) ? move_to_file (block, bytes) : resize_in_heap (block, bytes);
}

gpointer
sl_memory_resize_or_free (gpointer block, uint64_t bytes)
{
  if (bytes > 0)
    return sl_memory_resize (block, bytes);
  sl_free (block);
  return NULL;
}

void
sl_free (gpointer block)
{
  if (sl_spill_size (block) > 0)
    sl_spill_free (block);
  else
    g_free (block);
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

/* Spare room is never touched, but it counts against `ulimit -v` and the budget, and is set aside on the disk. */
static uint64_t
spare_bytes (gconstpointer items, uint64_t bytes)
{
  if (bytes <= MAPPED_FROM)
    return bytes;

  uint64_t spare = MIN (bytes, MOST_SPARE);
  gboolean is_in_file = sl_spill_size (items) > 0;
  if (!is_in_file && sl_budget_address_limit () == UINT64_MAX && credit > (int64_t) spare)
    return spare;

  SlRoom room = measure ();
  uint64_t left = is_in_file ? sl_spill_file_space ().free : room.in_heap;
  return MIN (MIN (spare, bytes / 4), MIN (left, room.in_address_space) / 16);
}

gpointer
sl_array_grow (gpointer items, uint64_t *capacity, uint64_t needed, size_t item_size)
{
  *capacity = needed + spare_bytes (items, needed * item_size) / item_size;
  return sl_memory_resize (items, *capacity * item_size);
}
