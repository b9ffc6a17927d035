#include "base/file-cache.h"

#include <fcntl.h>

enum
{
  FETCH_STEP = 1 << 20,
  FETCH_LEAD = 8 << 20,
  /* The kernel cuts one request down to the device's readahead size, which is this by default. */
  FETCH_PIECE = 128 << 10,
  /* Also how far forgetting stays behind, since other threads are still reading there. */
  FORGET_STEP = 16 << 20,
};

static uint64_t
fetched_down_to (uint64_t offset)
{
  return (MAX (offset, FETCH_LEAD) - FETCH_LEAD) / FETCH_STEP * FETCH_STEP;
}

SlCacheAdvice
sl_cache_advice_backwards (uint64_t from, uint64_t to)
{
  return (SlCacheAdvice){ fetched_down_to (from), fetched_down_to (to),
                          from / FORGET_STEP != to / FORGET_STEP ? to + FORGET_STEP : 0 };
}

void
sl_cache_advise (int fd, SlCacheAdvice advice, gboolean forget)
{
  for (uint64_t offset = advice.fetch_from; offset < advice.fetch_to; offset += FETCH_PIECE)
    posix_fadvise (fd, (off_t) offset, FETCH_PIECE, POSIX_FADV_WILLNEED);
  if (forget && advice.forget_from > 0)
    posix_fadvise (fd, (off_t) advice.forget_from, 0, POSIX_FADV_DONTNEED);
}
