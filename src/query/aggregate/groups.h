/* Adds up a scope's spans by group, on all cores. This is the fast part of a summary. */
#pragma once

#include "query/aggregate/durations.h"
#include "query/keys/key-values.h"
#include "query/scope/scope.h"

typedef struct
{
  SlWide code; /* a number whose digits are the kind and then the id of each key's value */
  int64_t self, total;
  uint64_t unfinished;
  SlSpanRef longest;
  SlDurations durations;
} SlGroup;

/* Which spans to group, and by what. */
typedef struct
{
  const SlScope *scope;
  uint32_t kinds; /* SL_KIND_BIT()s */
  SlKeyValues *const *keys;
  uint32_t n_keys;
  /* The first `n_fixed` keys are no part of the code: they leave out the spans with other values than these. */
  const uint32_t *fixed_ids;
  uint32_t n_fixed;
} SlGroupQuery;

typedef struct SlGroups SlGroups;

SlGroups *sl_groups_new (const SlGroupQuery *query, SlJob *job, GError **error);
void sl_groups_free (SlGroups *groups);

/* They are in no fixed order. */
uint64_t sl_groups_count (const SlGroups *groups);
const SlGroup *sl_groups_get (const SlGroups *groups, uint64_t index);
