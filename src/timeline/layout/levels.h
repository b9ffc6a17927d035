/* The shape of the trees that index spans and counter samples: where each level lies in one array of nodes. */
#pragma once

#include <stdint.h>

enum
{
  SL_LEAF_SHIFT = 4,
  SL_LEAF_SIZE = 1 << SL_LEAF_SHIFT,
  SL_FANOUT_SHIFT = 2,
  SL_FANOUT = 1 << SL_FANOUT_SHIFT,
  SL_MAX_LEVELS = 30,
};

typedef struct
{
  int32_t count;
  uint64_t first[SL_MAX_LEVELS + 1]; /* first[count] is the number of nodes */
} SlLevels;

/* A node of this level stands for 2^shift items. */
static inline uint32_t
sl_level_shift (int32_t level)
{
  return SL_LEAF_SHIFT + SL_FANOUT_SHIFT * (uint32_t) level;
}

static inline void
sl_levels_init (SlLevels *levels, uint64_t n_items)
{
  levels->count = 0;
  levels->first[0] = 0;
  for (uint64_t n = n_items >> SL_LEAF_SHIFT; n > 0; n >>= SL_FANOUT_SHIFT, levels->count++)
    levels->first[levels->count + 1] = levels->first[levels->count] + n;
}

/* The node of a level that holds item `at`. */
static inline uint64_t
sl_levels_node (const SlLevels *levels, int32_t level, uint64_t at)
{
  /* NOLINTNEXTLINE(clang-analyzer-core.*): a level is below SL_MAX_LEVELS */
  return levels->first[level] + (at >> sl_level_shift (level));
}

/* The highest level with a node that starts at item `at` and stops by item `end`, or −1. */
static inline int32_t
sl_level_at (uint64_t at, uint64_t end)
{
  int32_t bits = 63 - __builtin_clzll (end - at);

  if (at != 0 && __builtin_ctzll (at) < bits)
    bits = __builtin_ctzll (at);
  return bits < SL_LEAF_SHIFT ? -1 : (bits - SL_LEAF_SHIFT) / SL_FANOUT_SHIFT;
}
