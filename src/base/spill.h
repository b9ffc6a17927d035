/* Blocks of memory that are shared mappings of the temporary file, so that the kernel pages them in and out.
 *
 * A block is one or more extents of the file, mapped side by side. Only base/memory.c hands them out. Every function is
 * thread-safe. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The bytes that a block holds, or 0 for NULL and for a block of the heap. */
uint64_t sl_spill_size (gconstpointer start);

/* Makes a block from NULL, or resizes one. A large one is not copied. On failure it gives NULL and changes nothing. */
gpointer sl_spill_resize (gpointer start, uint64_t bytes);
void sl_spill_free (gpointer start);

/* The kernel allows a process some 65,000. */
uint32_t sl_spill_count_mappings (void);
