/* Collects a display row span by span and indexes it on the way, while each span is still in the cache. */
#pragma once

#include "timeline/layout/display-row.h"
#include "timeline/layout/levels.h"

/* All zeroes is empty. */
typedef struct
{
  SL_ARRAY (SlSpanRef) refs;
  SlTint leaf_tint; /* this and the next two are of the leaf that is not yet full */
  int64_t leaf_start, leaf_covered;
  SL_ARRAY (SlRange) extents;
  SL_ARRAY (SlTint) tints;
  SL_ARRAY (uint8_t) fills;
} SlDisplayRowDraft;

static inline void
sl_display_row_draft_add (SlDisplayRowDraft *draft, SlSpanRef ref, SlSpan span, SlTint tint)
{
  draft->leaf_start = draft->leaf_tint == 0 ? span.start : draft->leaf_start;
  draft->leaf_tint = MAX (draft->leaf_tint, tint);
  draft->leaf_covered += span.end - span.start;
  *sl_array_add (&draft->refs) = ref;
  if (draft->refs.len % SL_LEAF_SIZE != 0)
    return;
  *sl_array_add (&draft->extents) = (SlRange){ draft->leaf_start, span.end };
  *sl_array_add (&draft->tints) = draft->leaf_tint;
  *sl_array_add (&draft->fills) = sl_fill_of ((double) draft->leaf_covered, *sl_array_last (&draft->extents));
  draft->leaf_tint = 0;
  draft->leaf_covered = 0;
}

/* Takes all that the draft holds, which is at least one span. */
SlDisplayRow sl_display_row_from_draft (const SlTrace *trace, const SlDisplayRowDraft *draft);
