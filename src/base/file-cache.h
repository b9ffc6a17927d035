/* Guides the kernel's cache through a file that is read from back to front, which its own readahead does not follow.
 * This is only advice: it changes no byte that is read, so failures are ignored. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct
{
  uint64_t fetch_from, fetch_to; /* is read soon; may be empty */
  uint64_t forget_from;          /* all from here on has been read; 0 says nothing */
} SlCacheAdvice;

/* For a reader that comes to the bytes from `from` up to `to`. Steps that adjoin fetch each stretch once. */
SlCacheAdvice sl_cache_advice_backwards (uint64_t from, uint64_t to);

/* Does not wait for the disk. A file that cannot stay in the cache should `forget`, or it pushes out the code and the
 * fonts of every running program, this one included. */
void sl_cache_advise (int fd, SlCacheAdvice advice, gboolean forget);
