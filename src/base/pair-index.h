/* Numbers each distinct pair of integers from 0, in order of first sight. For such keys it is several times as fast as
 * an interner. All zeroes is empty. */
#pragma once

#include "base/memory.h"

#define SL_NO_INDEX UINT32_MAX

typedef struct
{
  uint64_t second;
  uint32_t first;
  uint32_t id; /* one more than the pair's number; 0 marks a free slot */
} SlPairSlot;

typedef struct
{
  SlPairSlot *slots;
  uint32_t mask, count;
} SlPairIndex;

void sl_pair_index_clear (SlPairIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlPairIndex, sl_pair_index_clear)

/* For the functions below. */
void sl_pair_index_grow (SlPairIndex *index);

static inline uint32_t
sl_pair_hash (uint32_t first, uint64_t second)
{
  uint64_t mixed = (second + first * UINT64_C (0xd1b54a32d192ed03)) * UINT64_C (0x9e3779b97f4a7c15);

  return (uint32_t) (((mixed ^ mixed >> 32) * UINT64_C (0xff51afd7ed558ccd)) >> 32);
}

static inline SlPairSlot *
sl_pair_index_slot (const SlPairIndex *index, uint32_t first, uint64_t second)
{
  for (uint32_t i = sl_pair_hash (first, second);; i++)
    {
      SlPairSlot *slot = &index->slots[i & index->mask];
      if (slot->id == 0 || (slot->second == second && slot->first == first))
        return slot;
    }
}

/* SL_NO_INDEX for a pair that has no number yet. */
static inline uint32_t
sl_pair_index_find (const SlPairIndex *index, uint32_t first, uint64_t second)
{
  return index->count > 0 ? sl_pair_index_slot (index, first, second)->id - 1 : SL_NO_INDEX;
}

static inline uint32_t
sl_pair_index_add (SlPairIndex *index, uint32_t first, uint64_t second)
{
  if (G_UNLIKELY (index->count >= index->mask / 4 * 3))
    sl_pair_index_grow (index);

  SlPairSlot *slot = sl_pair_index_slot (index, first, second);
  if (slot->id == 0)
    *slot = (SlPairSlot){ second, first, ++index->count };
  return slot->id - 1;
}

static inline void
sl_pair_index_prefetch (const SlPairIndex *index, uint32_t first, uint64_t second)
{
  if (index->count > 0)
    __builtin_prefetch (&index->slots[sl_pair_hash (first, second) & index->mask]);
}
