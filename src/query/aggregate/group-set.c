#include "query/aggregate/group-set.h"

void
sl_group_merge (SlGroup *group, const SlGroup *other, gboolean has_spread)
{
  group->self = sl_time_add (group->self, other->self);
  group->total = sl_time_add (group->total, other->total);
  group->longest = sl_group_longer (group, other)->longest;
  if (has_spread)
    sl_durations_merge (&group->durations, &other->durations);
  else
    sl_durations_add_sum (&group->durations, other->durations.count, other->durations.sum, other->durations.max);
}

static void
resize_slots (SlGroupSet *set, uint64_t n_slots)
{
  SlGroupSlot *slots = sl_new0 (SlGroupSlot, n_slots);
  uint32_t mask = (uint32_t) (n_slots - 1);

  for (uint64_t old = 0; set->slots && old <= set->mask; old++)
    if (set->slots[old].number != 0)
      {
        uint32_t i = set->slots[old].hash;
        while (slots[i & mask].number != 0)
          i++;
        slots[i & mask] = set->slots[old];
      }
  sl_free (set->slots);
  set->slots = slots;
  set->mask = mask;
}

void
sl_group_set_init (SlGroupSet *set, const SlGroupQuery *query, uint64_t capacity)
{
  set->group_size = sizeof (SlGroup) + (query->classify ? 0 : sizeof (SlSpread));
  set->capacity = capacity;
  set->bytes = sl_new (uint8_t, capacity * set->group_size);
  resize_slots (set, MAX (8 * capacity, 64));
}

SlGroup *
sl_group_set_add (SlGroupSet *set, SlGroupSlot *slot, SlWide code, uint32_t hash)
{
  if (set->n_groups == set->capacity)
    set->bytes = sl_array_grow (set->bytes, &set->capacity, set->n_groups + 1, set->group_size);

  SlGroup *group = memset (sl_group_set_at (set, set->n_groups++), 0, set->group_size);
  group->code = code;
  group->longest = SL_NO_SPAN;
  *slot = (SlGroupSlot){ hash, (uint32_t) set->n_groups };
  if (set->n_groups > set->mask / 2)
    resize_slots (set, 2 * ((uint64_t) set->mask + 1));
  return group;
}

void
sl_group_set_clear (SlGroupSet *set)
{
  for (uint64_t i = 0; sl_group_set_has_spreads (set) && i < set->n_groups; i++)
    sl_durations_clear (&sl_group_set_at (set, i)->durations);
  sl_free (set->bytes);
  sl_free (set->slots);
}
