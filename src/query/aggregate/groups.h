/* Adds up a scope's spans by group, on all cores. Every summary and every report table starts here.
 *
 * Spans are grouped by keys, or by a function. A function can look at a span's parents, and can have a group take in
 * the time of the spans below its own. */
#pragma once

#include "query/aggregate/group.h"

typedef struct SlGroups SlGroups;

SlGroups *sl_groups_new (const SlGroupQuery *query, SlJob *job, GError **error);
void sl_groups_free (SlGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlGroups, sl_groups_free)

/* They are in no fixed order until they are sorted. */
uint64_t sl_groups_count (const SlGroups *groups);
const SlGroup *sl_groups_get (const SlGroups *groups, uint64_t index);

typedef uint64_t (*SlGroupRank) (const SlGroup *group);

/* Sorts in ascending order of each rank in turn, so the last matters most. `ranks` ends with NULL. */
gboolean sl_groups_sort (SlGroups *groups, const SlGroupRank *ranks, SlJob *job, GError **error);

/* A rank with no ties which, unlike a code made of ids, does not depend on how the file was read. */
uint64_t sl_group_place (const SlGroup *group);

/* It stops at INT64_MAX. */
static inline int64_t
sl_group_sum (const SlGroup *group)
{
  return (int64_t) MIN (group->durations.sum, INT64_MAX);
}

/* Many functions make a code of two indexes. */
static inline uint64_t
sl_pair (uint32_t high, uint32_t low)
{
  return (uint64_t) high << 32 | low;
}

static inline uint32_t
sl_pair_high (uint64_t pair)
{
  return (uint32_t) (pair >> 32);
}

static inline uint32_t
sl_pair_low (uint64_t pair)
{
  return (uint32_t) pair;
}
