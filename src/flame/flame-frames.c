#include "flame/flame-frames.h"

#include "query/scope/walk.h"

void
sl_flame_frame_merge (SlFlameFrame *merged, const SlFlameFrame *sibling)
{
  if (merged->n_merged == 0)
    *merged = (SlFlameFrame){ .x = sibling->x,
                              .self = -1,
                              .span = SL_NO_SPAN,
                              .parent = sibling->parent,
                              .label = SL_NONE,
                              .rank = sibling->rank,
                              .level = sibling->level };
  merged->width += sibling->width;
  merged->total = sl_time_add (merged->total, sibling->total);
  merged->base = sl_time_add (merged->base, sibling->base);
  merged->count += sibling->count;
  merged->n_merged += MAX (sibling->n_merged, 1);
  merged->leads_to_match |= sibling->matches | sibling->leads_to_match;
}

SlDiffTotals
sl_flame_frame_runs (const SlCallTree *tree, const SlFlameFrame *frame)
{
  return tree->is_reversed ? (SlDiffTotals){ frame->total, frame->base } : (SlDiffTotals){ frame->base, frame->total };
}
