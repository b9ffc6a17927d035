/* Searches display rows and sketches them. */
#include "timeline/layout/display-row.h"

#include "timeline/layout/levels.h"

uint64_t
sl_display_row_first_reaching (const SlDisplayRow *display_row, int64_t time)
{
  uint64_t low = 0, high = display_row->n_spans;

  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (sl_display_row_span (display_row, middle).end < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

uint64_t
sl_display_row_count_started (const SlDisplayRow *display_row, int64_t time)
{
  uint64_t low = 0, high = display_row->n_spans;

  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (sl_display_row_span (display_row, middle).start <= time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

uint64_t
sl_display_row_find (const SlDisplayRow *display_row, SlSpanRef ref)
{
  if (!display_row->refs)
    return sl_span_ref_row (ref) == display_row->row ? sl_span_ref_index (ref) : SL_NO_INDEX;

  int64_t start = sl_row_start (&display_row->rows[sl_span_ref_row (ref)], sl_span_ref_index (ref));
  for (uint64_t i = sl_display_row_count_started (display_row, start);
       i > 0 && sl_display_row_span (display_row, i - 1).start == start; i--)
    if (display_row->refs[i - 1] == ref)
      return i - 1;
  return SL_NO_INDEX;
}

static inline SlTint
span_tint (const SlDisplayRow *display_row, const SlColoring *coloring, uint64_t index)
{
  return sl_coloring_tint (coloring, sl_display_row_ref (display_row, index), sl_display_row_span (display_row, index));
}

SlTint
sl_display_row_filter_tint (const SlDisplayRow *display_row, const SlColoring *coloring, uint64_t node, uint64_t at,
                            uint32_t n)
{
  uint64_t all = UINT64_MAX >> (64 - n), matches = coloring->matches->bits[display_row->row][at / 64] >> at % 64 & all;
  SlTint best = display_row->unfiltered[node] & ~SL_TINT_MATCH;

  if (matches == all)
    return display_row->unfiltered[node];
  for (; matches != 0; matches &= matches - 1)
    {
      SlTint tint = span_tint (display_row, coloring, at + __builtin_ctzll (matches));
      best = MAX (best, tint);
    }
  return best;
}

static inline SlTint
node_tint (const SlDisplayRow *display_row, const SlColoring *coloring, const SlLevels *levels, int32_t level,
           uint64_t at)
{
  uint64_t node = sl_levels_node (levels, level, at);

  if (!display_row->unfiltered)
    return display_row->tints[node];
  return level > 0 ? display_row->tints[node - (display_row->n_spans >> SL_LEAF_SHIFT)]
                   : sl_display_row_filter_tint (display_row, coloring, node, at, SL_LEAF_SIZE);
}

typedef struct
{
  uint64_t at;
  int32_t level; /* −1 for a single span */
} Node;

static uint64_t
node_size (int32_t level)
{
  /* NOLINTNEXTLINE(clang-analyzer-core.*): a level is below SL_MAX_LEVELS */
  return level < 0 ? 1 : UINT64_C (1) << sl_level_shift (level);
}

/* Covers the spans from `at` to `end` with nodes no higher than `top`, and gives the one with the greatest tint. */
static Node
best_node (const SlDisplayRow *display_row, const SlColoring *coloring, uint64_t at, uint64_t end, int32_t top)
{
  Node best = { at, -1 };
  SlTint best_tint = 0;
  SlLevels levels;

  sl_levels_init (&levels, display_row->n_spans);
  while (at < end)
    {
      int32_t level = MIN (sl_level_at (at, end), top);
      SlTint tint
          = level < 0 ? span_tint (display_row, coloring, at) : node_tint (display_row, coloring, &levels, level, at);
      if (tint > best_tint)
        {
          best = (Node){ at, level };
          best_tint = tint;
        }
      at += node_size (level);
    }
  return best;
}

uint64_t
sl_display_row_best (const SlDisplayRow *display_row, const SlColoring *coloring, int64_t from, int64_t to)
{
  uint64_t first = sl_display_row_first_reaching (display_row, from),
           end = sl_display_row_count_started (display_row, to);

  if (first >= end)
    return SL_NO_INDEX;

  Node node = best_node (display_row, coloring, first, end, SL_MAX_LEVELS);
  while (node.level >= 0)
    node = best_node (display_row, coloring, node.at, node.at + node_size (node.level), node.level - 1);
  return node.at;
}

/* What the inner loops of a sketch need, in one place that the compiler can keep in registers. */
typedef struct
{
  SlTint *cells;
  float *busy, per_time;
  int64_t first_bucket, last_cell;
  int64_t half_bucket, wide_from;
  uint32_t shift;
} Buckets;

/* Marks the bucket where something short starts, and those that it fills at least half of. */
static inline void
mark (const Buckets *buckets, int64_t start, int64_t end, SlTint tint)
{
  int64_t first = MAX ((start >> buckets->shift) - buckets->first_bucket, 0);
  int64_t last = ((end - buckets->half_bucket) >> buckets->shift) - buckets->first_bucket;
  int64_t middle = MIN (first + 1, last);
  SlTint *cells = buckets->cells;

  /* It spans three buckets at most. Writing all three, the same one twice if need be, avoids branches. */
  last = CLAMP (last, first, buckets->last_cell);
  middle = CLAMP (middle, first, buckets->last_cell);
  cells[first] = MAX (cells[first], tint);
  cells[middle] = MAX (cells[middle], tint);
  cells[last] = MAX (cells[last], tint);
}

static inline void
add_busy (const Buckets *buckets, int64_t start, int64_t end, float fill)
{
  int64_t bucket = start >> buckets->shift;
  float *busy = buckets->busy + CLAMP (bucket - buckets->first_bucket, -SL_SKETCH_MARGIN, buckets->last_cell);
  float from = (float) (start - (bucket << buckets->shift)) * buckets->per_time;
  float to = from + (float) (end - start) * buckets->per_time;

  busy[0] += (MIN (to, 1) - from) * fill;
  busy[1] += CLAMP (to - 1, 0, 1) * fill;
  busy[2] += MAX (to - 2, 0) * fill;
}

static inline void
sketch_spans (const SlDisplayRow *display_row, const SlColoring *coloring, const Buckets *buckets, uint64_t at,
              uint64_t end, SlSketch *sketch)
{
  /* References lead all over memory. A leaf that is opened is usually followed by another. */
  for (uint64_t ahead = end; display_row->refs && ahead < MIN (end + SL_LEAF_SIZE, display_row->n_spans); ahead++)
    sl_display_row_prefetch (display_row, ahead);
  for (; at < end; at++)
    {
      SlSpan span = sl_display_row_span (display_row, at);
      if (span.end - span.start >= buckets->wide_from)
        *sl_array_add (&sketch->wide) = at;
      else
        {
          mark (buckets, span.start, span.end, sl_coloring_tint (coloring, sl_display_row_ref (display_row, at), span));
          add_busy (buckets, span.start, span.end, 1);
        }
    }
}

static Buckets
reset_sketch (SlSketch *sketch, SlRange range, uint32_t shift)
{
  uint64_t n_cells = (uint64_t) ((range.to >> shift) - (range.from >> shift)) + 1;

  sketch->shift = shift;
  sketch->first_bucket = range.from >> shift;
  sketch->wide.len = 0;
  sl_array_reserve (&sketch->cells, n_cells);
  sketch->cells.len = n_cells;
  memset (sketch->cells.items, 0, n_cells * sizeof (SlTint));
  sketch->busy.len = n_cells + 2 * SL_SKETCH_MARGIN;
  sl_array_reserve (&sketch->busy, sketch->busy.len);
  memset (sketch->busy.items, 0, sketch->busy.len * sizeof (float));
  return (Buckets){ .cells = sketch->cells.items,
                    .busy = sketch->busy.items + SL_SKETCH_MARGIN,
                    .per_time = 1 / (float) (INT64_C (1) << shift),
                    .first_bucket = sketch->first_bucket,
                    .last_cell = (int64_t) n_cells - 1,
                    .half_bucket = (INT64_C (1) << shift) / 2,
                    .wide_from = shift == 0 ? 1 : INT64_C (2) << shift,
                    .shift = shift };
}

void
sl_display_row_sketch (const SlDisplayRow *display_row, const SlColoring *coloring, SlRange range, uint32_t shift,
                       SlSketch *sketch)
{
  const Buckets buckets = reset_sketch (sketch, range, shift);
  uint64_t at = sl_display_row_first_reaching (display_row, range.from),
           end = sl_display_row_count_started (display_row, range.to);
  SlLevels levels;

  sl_levels_init (&levels, display_row->n_spans);
  while (at < end)
    {
      int32_t level = sl_level_at (at, end);
      uint64_t node = 0;

      for (; level >= 0; level--)
        {
          node = sl_levels_node (&levels, level, at);
          if (display_row->extents[node].to - display_row->extents[node].from < buckets.wide_from)
            break;
        }
      uint64_t next = level >= 0 ? at + node_size (level) : MIN ((at | (SL_LEAF_SIZE - 1)) + 1, end);
      if (level >= 0)
        {
          mark (&buckets, display_row->extents[node].from, display_row->extents[node].to,
                node_tint (display_row, coloring, &levels, level, at));
          add_busy (&buckets, display_row->extents[node].from, display_row->extents[node].to,
                    (float) display_row->fills[node] / SL_FULL);
        }
      else
        sketch_spans (display_row, coloring, &buckets, at, next, sketch);
      at = next;
    }
}

void
sl_sketch_clear (SlSketch *sketch)
{
  sl_array_clear (&sketch->cells);
  sl_array_clear (&sketch->busy);
  sl_array_clear (&sketch->wide);
}
