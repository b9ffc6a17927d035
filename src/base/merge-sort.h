/* A stable sort of indexes that skips what is in order already, as most of a trace is. */
#pragma once

#include <string.h>

#include "base/memory.h"

typedef gboolean (*SlIsBefore) (uint32_t a, uint32_t b, gconstpointer data);

G_ALWAYS_INLINE static inline void
sl_merge_runs (uint32_t *order, uint64_t middle, uint64_t n, uint32_t *spare, SlIsBefore is_before, gconstpointer data)
{
  uint64_t from = middle - 1;

  while (from > 0 && is_before (order[middle], order[from - 1], data))
    from--;
  memcpy (spare, order + from, (middle - from) * sizeof *order);

  const uint32_t *left = spare, *left_end = spare + (middle - from), *right = order + middle;
  for (uint32_t *out = order + from; left < left_end; out++)
    *out = right < order + n && is_before (*right, *left, data) ? *right++ : *left++;
}

/* It is inline so that the comparison is too. Needs as much memory again, unless all is in order. */
G_ALWAYS_INLINE static inline void
sl_merge_sort (uint32_t *order, uint64_t n, SlIsBefore is_before, gconstpointer data)
{
  sl_autofree uint32_t *spare = NULL;

  for (uint64_t width = 1; width < n; width *= 2)
    for (uint64_t from = 0; from + width < n; from += 2 * width)
      if (is_before (order[from + width], order[from + width - 1], data))
        {
          spare = spare ? spare : sl_new (uint32_t, n);
          sl_merge_runs (order + from, width, MIN (2 * width, n - from), spare, is_before, data);
        }
}
