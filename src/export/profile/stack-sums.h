/* The distinct stacks among a scope's spans of its main kind, for each track, with what ends in each. */
#pragma once

#include "base/pair-index.h"
#include "query/scope/walk.h"

typedef struct
{
  uint32_t caller; /* or SL_NONE */
  uint32_t frame, track;
  int64_t self, count; /* of samples, or of spans */
} SlStackSum;

typedef struct
{
  const SlTrace *trace;
  SlKind kind;
  SL_ARRAY (SlStackSum) stacks; /* by track, callers first */
  SL_ARRAY (SlSpan) frames;     /* each is a name with a place in the source */
  SlPairIndex stack_index, frame_index;
} SlStackSums;

gboolean sl_stack_sums_init (SlStackSums *sums, const SlScope *scope, SlJob *job, GError **error);
void sl_stack_sums_clear (SlStackSums *sums);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlStackSums, sl_stack_sums_clear)

/* A frame's `module`, `file` or `line`, or nothing. It may point into `scratch`. */
SlText sl_stack_sums_place (const SlStackSums *sums, uint32_t frame, const char *part, GString *scratch);
