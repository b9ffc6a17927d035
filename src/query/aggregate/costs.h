/* Adds up a scope's spans in groups that a function chooses, in parallel. Every report table starts here.
 *
 * Unlike a summary, a group can take in the time of the spans below its own, and can depend on a span's parents. */
#pragma once

#include "query/scope/scope.h"
#include "query/scope/walk.h"

/* The span is in no group of its own: its self time goes to the nearest span above it that is in one. */
#define SL_JOIN_PARENT UINT64_MAX

/* Gives a span's group, as any other number. `parent` is the group that its parent is in or has joined, or
 * SL_JOIN_PARENT if there is none. Called from several threads at once, also for spans that do not pass. */
typedef uint64_t (*SlClassifyFunc) (const SlVisit *visit, uint64_t parent, gconstpointer data);

typedef struct
{
  uint64_t key;
  uint64_t count;
  int64_t self, sum;
  int64_t total; /* a span inside another of the same group is left out */
  int64_t start, end;
  SlSpanRef longest;
  int64_t longest_time;
} SlCost;

typedef SL_ARRAY (SlCost) SlCosts;

void sl_costs_clear (SlCosts *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlCosts, sl_costs_clear)

/* Fills `groups` with those that have a passing span, in order of their keys. `kinds` has SL_KIND_BIT()s. */
gboolean sl_costs_collect (SlCosts *groups, const SlScope *scope, uint32_t kinds, SlClassifyFunc classify,
                           gconstpointer data, SlJob *job, GError **error);

/* A group with no spans yet, and the way to add another's to it. */
SlCost sl_cost_empty (uint64_t key);
void sl_cost_add (SlCost *group, const SlCost *other);

/* Most keys are two indexes. */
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
