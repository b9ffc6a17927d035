/* The temporary file that holds what is past the memory budget, and the room in it.
 *
 * It is in the user's cache folder and has no name, so it goes with the process, however that ends. It is opened when
 * first asked for. Every function is thread-safe. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct
{
  uint64_t offset, size;
} SlExtent;

/* In bytes. */
typedef struct
{
  uint64_t used;
  uint64_t free;       /* on the disk, and below `ulimit -f` */
  uint64_t room;       /* the part of that which work may plan to take; the rest is left to other programs */
  const char *problem; /* why there is no file, or NULL */
} SlSpillSpace;

const char *sl_spill_file_folder (void);
SlSpillSpace sl_spill_file_space (void);

/* It does not open the file. */
gboolean sl_spill_file_is_used (void);

/* Has the disk set `size` bytes aside, so that no write through a mapping can find it full. The offset is a multiple of
 * `alignment`. Gives the file's descriptor, or -1. */
int sl_spill_file_take (uint64_t size, uint64_t alignment, SlExtent *extent);
void sl_spill_file_give_back (SlExtent extent);
