#include "base/pair-index.h"

enum
{
  FIRST_SLOTS = 16
};

void
sl_pair_index_clear (SlPairIndex *index)
{
  sl_free (index->slots);
  *index = (SlPairIndex){ 0 };
}

void
sl_pair_index_grow (SlPairIndex *index)
{
  uint64_t n_slots = index->slots ? (uint64_t) index->mask + 1 : 0, n_more = MAX (2 * n_slots, FIRST_SLOTS);
  SlPairIndex grown = { sl_new0 (SlPairSlot, n_more), (uint32_t) (n_more - 1), index->count };

  for (uint64_t i = 0; i < n_slots; i++)
    if (index->slots[i].id != 0)
      *sl_pair_index_slot (&grown, index->slots[i].first, index->slots[i].second) = index->slots[i];
  sl_free (index->slots);
  *index = grown;
}
