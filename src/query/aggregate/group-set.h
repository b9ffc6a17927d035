/* A hash table of groups by their codes, for one thread at a time. */
#pragma once

#include "query/aggregate/group.h"

typedef struct
{
  uint32_t hash;
  uint32_t number; /* the group's index plus one; 0 if the slot is free */
} SlGroupSlot;

typedef struct
{
  uint8_t *bytes; /* the groups, each with its spread if it has one */
  uint64_t n_groups, capacity, group_size;
  SlGroupSlot *slots;
  uint32_t mask;
} SlGroupSet;

static inline uint32_t
sl_group_hash (SlWide code)
{
  return (uint32_t) (((uint64_t) code + (uint64_t) (code >> 64) * 0xd1b54a32d192ed03) * 0x9e3779b97f4a7c15 >> 32);
}

static inline SlGroup *
sl_group_set_at (const SlGroupSet *set, uint64_t index)
{
  return (SlGroup *) (set->bytes + index * set->group_size);
}

static inline gboolean
sl_group_set_has_spreads (const SlGroupSet *set)
{
  return set->group_size > sizeof (SlGroup);
}

void sl_group_set_init (SlGroupSet *set, const SlGroupQuery *query, uint64_t capacity);

SlGroup *sl_group_set_add (SlGroupSet *set, SlGroupSlot *slot, SlWide code, uint32_t hash);

/* Adds the group if it is new, unless the set has `limit` already. */
static inline SlGroup *
sl_group_set_find (SlGroupSet *set, SlWide code, uint32_t hash, uint64_t limit)
{
  for (uint32_t i = hash;; i++)
    {
      SlGroupSlot *slot = &set->slots[i & set->mask];

      if (slot->number == 0)
        return set->n_groups < limit ? sl_group_set_add (set, slot, code, hash) : NULL;
      if (slot->hash == hash && sl_group_set_at (set, slot->number - 1)->code == code)
        return sl_group_set_at (set, slot->number - 1);
    }
}

void sl_group_set_clear (SlGroupSet *set);

void sl_group_merge (SlGroup *group, const SlGroup *other, gboolean has_spread);
