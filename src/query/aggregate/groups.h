/* Adds up a scope's spans by group, on all cores. Every summary and every report table starts here.
 *
 * Spans are grouped by keys, or by a function. A function can look at a span's parents, and can have a group take in
 * the time of the spans below its own. */
#pragma once

#include "query/aggregate/durations.h"
#include "query/keys/key-values.h"
#include "query/scope/walk.h"

/* The span is in no group of its own: its self time goes to the nearest span above it that is in one. */
#define SL_JOIN_PARENT UINT64_MAX

/* Gives a span's code, as any other number. `parent` is the code of the group that its parent is in or has joined, or
 * SL_JOIN_PARENT if there is none. Called from several threads at once, also for spans that do not pass. */
typedef uint64_t (*SlClassifyFunc) (const SlVisit *visit, uint64_t parent, gconstpointer data);

/* A group has at least one passing span. */
typedef struct
{
  SlWide code; /* by keys: a number whose digits are the kind and then the id of each key's value */
  int64_t self;
  int64_t total; /* a span inside another of the same group is left out */
  SlSpanRef longest;
  SlDurations durations; /* with a spread only by keys */
} SlGroup;

/* Which spans to group, and by what: by `classify`, or else by `keys`. */
typedef struct
{
  const SlScope *scope;
  uint32_t kinds; /* SL_KIND_BIT()s */
  SlClassifyFunc classify;
  gconstpointer data;
  SlKeyValues *const *keys;
  uint32_t n_keys;
  /* The first `n_fixed` keys are no part of the code: they leave out the spans with other values than these. */
  const uint32_t *fixed_ids;
  uint32_t n_fixed;
} SlGroupQuery;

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

/* The one whose longest span is longer, or else comes first. `group` may be NULL. */
const SlGroup *sl_group_longer (const SlGroup *group, const SlGroup *other);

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
