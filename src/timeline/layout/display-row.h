/* A display row is one line of boxes on the timeline, with the index that makes its cost follow pixels, not spans.
 *
 * It is either a row of the trace or a list of references, sorted and disjoint like a row. The index is a tree: a leaf
 * stands for 16 spans, and each higher node for 4 nodes. A node has its times, how full they are, and the greatest tint
 * below it, which is all that drawing needs, so a zoomed-out frame reads no span. That is 1.75 bytes a span. */
#pragma once

#include "timeline/layout/coloring.h"

typedef struct
{
  const SlRow *rows; /* the trace's */
  SlSpanRef *refs;   /* NULL if the display row is all of rows[row] */
  uint64_t n_spans;
  SlRange *extents; /* the levels one after the other, leaves first; only complete nodes exist */
  uint8_t *fills;   /* the share of each extent that is in a span; whoever owns those owns these */
  SlTint *tints;
  /* If it differs from another only by a filter, that one's tints. It then has none for its leaves, which are most. */
  const SlTint *unfiltered;
  uint32_t row;
  guint instants : 1;
  guint owns_refs : 1;
  guint owns_extents : 1;
  guint owns_tints : 1;
} SlDisplayRow;

#define SL_NO_INDEX UINT64_MAX

enum
{
  SL_FULL = UINT8_MAX,
  /* A short span or node lies in at most three buckets, so it reaches this far out of a sketch. */
  SL_SKETCH_MARGIN = 2,
};

static inline uint8_t
sl_fill_of (double covered, SlRange extent)
{
  return (uint8_t) (covered * SL_FULL / (double) MAX (extent.to - extent.from, 1) + 0.5);
}

SlDisplayRow sl_display_row_of_row (const SlTrace *trace, uint32_t row);

/* Shares the spans of a display row that is coloured by name, and as much of its index as suits `coloring`. It must
 * outlive the result. */
SlDisplayRow sl_display_row_borrow (const SlDisplayRow *display_row, const SlColoring *coloring);

void sl_display_row_clear (SlDisplayRow *display_row);

/* Builds, on all cores, whatever the display rows lack of their indexes. */
gboolean sl_display_rows_index (SlDisplayRow *display_rows, uint64_t n_display_rows, const SlColoring *coloring,
                                SlJob *job, GError **error);

static inline SlSpanRef
sl_display_row_ref (const SlDisplayRow *display_row, uint64_t index)
{
  return display_row->refs ? display_row->refs[index] : sl_span_ref (display_row->row, index);
}

static inline SlSpan
sl_display_row_span (const SlDisplayRow *display_row, uint64_t index)
{
  SlSpanRef ref = sl_display_row_ref (display_row, index);

  return sl_row_span (&display_row->rows[sl_span_ref_row (ref)], sl_span_ref_index (ref));
}

G_ALWAYS_INLINE static inline void
sl_display_row_prefetch (const SlDisplayRow *display_row, uint64_t index)
{
  SlSpanRef ref = sl_display_row_ref (display_row, index);

  sl_row_prefetch (&display_row->rows[sl_span_ref_row (ref)], sl_span_ref_index (ref));
}

/* For a display row with `unfiltered`: the tint of a node of `n` spans from `at`, where `n` divides 64. */
SlTint sl_display_row_filter_tint (const SlDisplayRow *display_row, const SlColoring *coloring, uint64_t node,
                                   uint64_t at, uint32_t n);

/* The index of the first span that ends at or after `time`, or n_spans. */
uint64_t sl_display_row_first_reaching (const SlDisplayRow *display_row, int64_t time);

/* The number of spans that start at or before `time`. */
uint64_t sl_display_row_count_started (const SlDisplayRow *display_row, int64_t time);

/* Where the display row has this span, or SL_NO_INDEX. */
uint64_t sl_display_row_find (const SlDisplayRow *display_row, SlSpanRef ref);

/* The span with the greatest tint among those that touch the range, or SL_NO_INDEX. */
uint64_t sl_display_row_best (const SlDisplayRow *display_row, const SlColoring *coloring, int64_t from, int64_t to);

/* What a display row looks like at one zoom. Buckets are aligned to the clock, so nothing shimmers while panning. */
typedef struct
{
  uint32_t shift;           /* a bucket is 2^shift long */
  int64_t first_bucket;     /* cells[0] starts at first_bucket << shift */
  SL_ARRAY (SlTint) cells;  /* the greatest tint of the short spans in each bucket, or 0 */
  SL_ARRAY (float) busy;    /* the share of each bucket that those fill, after SL_SKETCH_MARGIN others */
  SL_ARRAY (uint64_t) wide; /* the indexes of spans that last two buckets or more, or at shift 0 any time at all */
} SlSketch;

/* Overwrites `sketch`, which starts as all zeroes and keeps its memory from call to call. */
void sl_display_row_sketch (const SlDisplayRow *display_row, const SlColoring *coloring, SlRange range, uint32_t shift,
                            SlSketch *sketch);
void sl_sketch_clear (SlSketch *sketch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlSketch, sl_sketch_clear)
