/* A profile's stacks after some transforms. */
#pragma once

#include "model/trace.h"
#include "model/transform.h"

/* In place of a stack whose samples are left out. */
#define SL_DROPPED (SL_NONE - 1)

typedef struct
{
  SlCalls calls;    /* the profile's own, if `of_own` is NULL */
  uint32_t *of_own; /* what has become of each of those: a stack, SL_NONE or SL_DROPPED */
  gboolean drops_empty;
} SlTransformed;

SlTransformed sl_transform_stacks (const SlTrace *trace, const GPtrArray *transforms);
void sl_transformed_clear (SlTransformed *stacks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlTransformed, sl_transformed_clear)

/* Whether any of the profile's own frames is of the function or the module that a transform names. */
gboolean sl_transform_matches (const SlTrace *trace, const char *text);

static inline uint32_t
sl_transformed_stack (const SlTransformed *stacks, uint32_t own)
{
  uint32_t stack = stacks->of_own && own != SL_NONE ? stacks->of_own[own] : own;

  return stack == SL_NONE && stacks->drops_empty ? SL_DROPPED : stack;
}

/* Each stack's place in an order in which callees follow their caller. */
uint32_t *sl_rank_stacks (const SlCalls *calls);
