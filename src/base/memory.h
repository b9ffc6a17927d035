/* Large allocations and growing arrays.
 *
 * A block is in the heap while the budget has room, and in the temporary file after that, so free it with sl_free().
 * Allocation never returns NULL. Work that can exhaust memory asks first, through sl_job_check() as it goes and
 * sl_job_reserve() before a large step, and is refused while there is still room to say so. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Tunes the allocator for large traces, and sizes the stacks. Call it early in main(), before any thread starts. */
void sl_memory_init (void);

/* The most that the process allocates, or UINT64_MAX to follow what is free. Call it before any work starts. */
void sl_memory_set_budget (uint64_t bytes);

/* Bytes that the heap can still take, by the budget, the machine, the cgroups and the resource limits. */
uint64_t sl_memory_room (void);

/* Whether a block of this size would now be put in the heap. It is cheap while there is memory to spare. */
gboolean sl_memory_fits_heap (uint64_t bytes);

/* Fails with SL_ERROR_LIMIT unless there is room for so many bytes in blocks, and so many that only the heap can hold.
 * Work asks through its job. */
gboolean sl_memory_check (uint64_t in_blocks, uint64_t in_heap, GError **error);

/* For a program whose libraries may yet need so much of the heap, while blocks are filling it. */
void sl_memory_keep_from_blocks (uint64_t bytes);

/* Keeps so much freed memory for reuse, instead of giving it back to the kernel. */
void sl_memory_keep_spare (uint32_t bytes);

/* Like g_realloc() and g_malloc0(), but large blocks get huge pages, which fault in eight times faster. */
gpointer sl_memory_resize (gpointer block, uint64_t bytes);
gpointer sl_memory_zeroed (uint64_t bytes);
#define sl_new(Type, n) ((Type *) sl_memory_resize (NULL, sizeof (Type) * (uint64_t) (n)))
#define sl_new0(Type, n) ((Type *) sl_memory_zeroed (sizeof (Type) * (uint64_t) (n)))

/* Like g_renew(), it frees the block and gives NULL for no items. */
gpointer sl_memory_resize_or_free (gpointer block, uint64_t bytes);
#define sl_renew(Type, block, n) ((Type *) sl_memory_resize_or_free ((block), sizeof (Type) * (uint64_t) (n)))

/* Takes a block of either kind, NULL, or anything else that g_free() takes. */
void sl_free (gpointer block);

static inline void
sl_free_variable (gpointer variable)
{
  sl_free (*(gpointer *) variable);
}

#define sl_autofree __attribute__ ((cleanup (sl_free_variable)))

/* Gives the kernel the whole pages of a stretch of a block that is never read again. */
void sl_memory_forget (gpointer start, uint64_t bytes);

/* A typed array with 64-bit counts. All zeroes is empty. Large ones grow by remapping, not by copying. */
#define SL_ARRAY(Type)                                                                                                 \
  struct                                                                                                               \
  {                                                                                                                    \
    Type *items;                                                                                                       \
    uint64_t len, capacity;                                                                                            \
  }

gpointer sl_array_grow (gpointer items, uint64_t *capacity, uint64_t needed, size_t item_size);

#define sl_array_reserve(array, needed)                                                                                \
  ((void) (G_LIKELY ((needed) <= (array)->capacity)                                                                    \
           || ((array)->items                                                                                          \
               = sl_array_grow ((array)->items, &(array)->capacity, (needed), sizeof *(array)->items))))

/* Adds an item that is not initialised, and gives its address. */
#define sl_array_add(array) (sl_array_reserve ((array), (array)->len + 1), &(array)->items[(array)->len++])
#define sl_array_last(array) (&(array)->items[(array)->len - 1])
#define sl_array_clear(array) (sl_free ((array)->items), (array)->items = NULL, (array)->len = (array)->capacity = 0)
