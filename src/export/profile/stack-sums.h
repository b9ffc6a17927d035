/* The distinct stacks among a scope's spans of one kind, for each track, with what ends in each. */
#pragma once

#include "base/pair-index.h"
#include "query/scope/walk.h"

typedef struct
{
  uint32_t caller; /* or SL_NONE */
  uint32_t frame, track;
} SlTrackStack;

/* It starts as its first three fields. */
typedef struct
{
  const SlTrace *trace;
  SlKind kind;
  uint32_t n_columns;
  SL_ARRAY (SlTrackStack) stacks; /* callers first; those that one scope adds are by track */
  SL_ARRAY (int64_t) values;      /* see sl_stack_sums_get() */
  SL_ARRAY (SlSpan) frames;       /* each is a name with a place in the source */
  SlPairIndex stack_index, frame_index;
} SlStackSums;

/* Fills a column with the weights, or else the number, of a scope's samples or spans. The scope may be of a sibling. */
gboolean sl_stack_sums_add (SlStackSums *sums, const SlScope *scope, uint32_t column, gboolean counts, SlJob *job,
                            GError **error);
void sl_stack_sums_clear (SlStackSums *sums);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlStackSums, sl_stack_sums_clear)

/* What ends in a stack, for each column. */
static inline int64_t *
sl_stack_sums_get (const SlStackSums *sums, uint32_t stack)
{
  return &sums->values.items[(uint64_t) stack * sums->n_columns];
}

/* The stack of the sample at `time` on a track, in a scope that has been added; or SL_NONE. */
uint32_t sl_stack_sums_find (const SlStackSums *sums, const SlScope *scope, uint32_t track, int64_t time);

/* A frame's `module`, `file` or `line`, or nothing. It may point into `scratch`. */
SlText sl_stack_sums_place (const SlStackSums *sums, uint32_t frame, const char *part, GString *scratch);
