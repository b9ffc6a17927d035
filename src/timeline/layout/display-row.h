/* A strip is one line of boxes on the timeline, with the index that makes its cost follow pixels, not spans.
 *
 * It is either a row of the trace or a list of references, sorted and disjoint like a row. The index is a tree: a leaf
 * stands for 16 spans, and each higher node for 4 nodes. A node has the times it covers and the greatest tint below it,
 * which is all that drawing needs, so a zoomed-out frame reads no span. That is 1.7 bytes a span. */
#pragma once

#include "timeline/layout/coloring.h"

typedef struct
{
  const SlRow *rows; /* the trace's */
  SlSpanRef *refs;   /* NULL if the strip is all of rows[row] */
  uint64_t n_spans;
  SlRange *extents; /* the levels one after the other, leaves first; only complete nodes exist */
  SlTint *tints;
  uint32_t row;
  guint instants : 1;
  guint owns_refs : 1;
  guint owns_extents : 1;
  guint owns_tints : 1;
} SlStrip;

#define SL_NO_INDEX UINT64_MAX

SlStrip sl_strip_of_row (const SlTrace *trace, uint32_t row);

/* Shares the spans and the index of a strip, which must outlive the result; without the tints unless `same_dye`. */
SlStrip sl_strip_borrow (const SlStrip *strip, gboolean same_dye);

void sl_strip_clear (SlStrip *strip);

/* Builds, on all cores, whatever the strips lack of their indexes. */
gboolean sl_strips_index (SlStrip *strips, uint64_t n_strips, const SlDye *dye, SlJob *job, GError **error);

static inline SlSpanRef
sl_strip_ref (const SlStrip *strip, uint64_t index)
{
  return strip->refs ? strip->refs[index] : sl_span_ref (strip->row, index);
}

static inline const SlSpan *
sl_strip_span (const SlStrip *strip, uint64_t index)
{
  SlSpanRef ref = sl_strip_ref (strip, index);

  return &strip->rows[sl_span_ref_row (ref)].spans[sl_span_ref_index (ref)];
}

/* The index of the first span that ends at or after `time`, or n_spans. */
uint64_t sl_strip_first_reaching (const SlStrip *strip, int64_t time);

/* The number of spans that start at or before `time`. */
uint64_t sl_strip_count_started (const SlStrip *strip, int64_t time);

/* Where the strip has this span, or SL_NO_INDEX. */
uint64_t sl_strip_find (const SlStrip *strip, SlSpanRef ref);

/* The span with the greatest tint among those that touch the range, or SL_NO_INDEX. */
uint64_t sl_strip_best (const SlStrip *strip, const SlDye *dye, int64_t from, int64_t to);

/* What a strip looks like at one zoom. Buckets are aligned to the clock, so nothing shimmers while panning. */
typedef struct
{
  uint32_t shift;           /* a bucket is 2^shift long */
  int64_t first_bucket;     /* cells[0] starts at first_bucket << shift */
  SL_ARRAY (SlTint) cells;  /* the greatest tint of the short spans in each bucket, or 0 */
  SL_ARRAY (uint64_t) wide; /* the indexes of spans that last two buckets or more, or at shift 0 any time at all */
} SlSketch;

/* Overwrites `sketch`, which starts as all zeroes and keeps its memory from call to call. */
void sl_strip_sketch (const SlStrip *strip, const SlDye *dye, SlRange range, uint32_t shift, SlSketch *sketch);
void sl_sketch_clear (SlSketch *sketch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlSketch, sl_sketch_clear)
