/* A group of spans, and what says which groups to make. */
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

/* Of equally long spans the first is kept, so the order of adding does not matter. */
static inline gboolean
sl_group_is_outdone (const SlGroup *group, int64_t duration, SlSpanRef ref)
{
  return duration >= group->durations.max && (duration > group->durations.max || ref < group->longest);
}

/* The one whose longest span is longer, or else comes first. `group` may be NULL. */
static inline const SlGroup *
sl_group_longer (const SlGroup *group, const SlGroup *other)
{
  return !group || sl_group_is_outdone (group, other->durations.max, other->longest) ? other : group;
}
