/* Visits a scope's spans depth first, with no recursion, in slices that can run in parallel.
 *
 *   g_autoptr (GArray) slices = sl_slices_new (scope, SL_ALL_KINDS);
 *   … then in a task per slice:
 *   g_auto (SlWalk) walk;
 *   sl_walk_init (&walk, scope, &g_array_index (slices, SlSlice, task), job);
 *   for (SlVisit *visit; (visit = sl_walk_next (&walk));)
 *     if (visit->passes && visit->leaving)
 *       self[name] += visit->self, count[name] += visit->first;
 *
 * Every span in the range is entered and left, whether it passes or not. One that crosses the edge between slices
 * is visited in each, so that its children always have their parents.
 *
 * No processor can predict whether a span is entered or left next, so work that can do without the leaving is much
 * faster with sl_walk_step(). */
#pragma once

#include "query/scope/scope.h"

#define SL_KIND_BIT(kind) (1u << (kind))
#define SL_ALL_KINDS (SL_KIND_BIT (SL_N_KINDS) - 1)

/* A stretch of time on one stack. A track's row of instants is a stack of its own. */
typedef struct
{
  uint32_t top_row, n_rows;
  SlRange range; /* the spans that start in here are this slice's own */
} SlSlice;

/* An array of SlSlice, by stack and then by time, of about 130,000 spans each. `kinds` has SL_KIND_BIT()s. Stacks
 * where nothing passes are left out. The cuts do not depend on the number of threads. */
GArray *sl_slices_new (const SlScope *scope, uint32_t kinds);

/* The whole stack that starts at `top_row`, as one slice. */
SlSlice sl_slice_of_stack (const SlScope *scope, uint32_t top_row);

typedef struct
{
  const SlSpan *span;
  SlSpanRef ref;
  int64_t start, end; /* cut to the scope's range, not to the slice */
  int64_t time;       /* the part of that in this slice: it adds up over slices */
  int64_t self;       /* `time` less that of the direct children; final only when leaving */
  uint64_t mark;      /* the caller's own: set on entering, it stays until leaving */
  uint32_t depth;     /* above 0, visit[-1] is the parent's visit, and so on up */
  uint8_t leaving;
  uint8_t passes;
  uint8_t first; /* the span starts in this slice: count it here */
} SlVisit;

#define SL_WALK_NO_START UINT64_MAX
#define SL_WALK_CHECK_EVERY 4096

/* A walk's cursor on one row. The levels above the top row and below the last are empty. */
typedef struct
{
  uint64_t next_start; /* SL_WALK_NO_START when the slice has no more on this row */
  const SlSpan *next, *end;
  SlSpanRef next_ref;
  const uint64_t *bits;
} SlWalkLevel;

typedef struct
{
  SlJob *job;
  SlSlice slice;
  SlRange range;   /* the scope's */
  SlVisit *visits; /* by depth, after a spare one that stands as the parent of depth 0 */
  SlWalkLevel *levels;
  uint32_t *due; /* the depths at which a child of an open span is still to come, the next one last */
  uint64_t n_due;
  uint32_t n_open, steps;
} SlWalk;

/* If the job is cancelled the walk ends early, with spans still open. Check the job afterwards. */
void sl_walk_init (SlWalk *walk, const SlScope *scope, const SlSlice *slice, SlJob *job);
void sl_walk_clear (SlWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlWalk, sl_walk_clear)

/* Fills in the next span to be entered, or gives FALSE. Its `self` is its whole time, and it has no visit[-1]. */
G_ALWAYS_INLINE static inline gboolean
sl_walk_step (SlWalk *walk, SlVisit *visit)
{
  if (walk->n_due == 0 || (walk->steps++ % SL_WALK_CHECK_EVERY == 0 && sl_job_cancelled (walk->job)))
    return FALSE;

  const SlRange range = walk->range, own = walk->slice.range;
  uint64_t n_due = walk->n_due - 1;
  uint32_t depth = walk->due[n_due];
  SlWalkLevel *level = &walk->levels[depth + 1];
  const SlSpan *span = level->next++;
  SlSpanRef ref = level->next_ref++;
  uint64_t next_start = level->next < level->end ? (uint64_t) level->next->start : SL_WALK_NO_START;

  /* A span is a child of the one open above it if it starts before that one's successor. */
  __builtin_prefetch (span + 8);
  level->next_start = next_start;
  n_due += next_start < level[-1].next_start;
  walk->due[n_due] = depth + 1;
  walk->n_due = n_due + (level[1].next_start < next_start);

  int64_t start = MAX (span->start, range.from), end = MIN (span->end, range.to);
  int64_t time = (end > own.to ? own.to + 1 : end) - MAX (start, own.from);
  *visit = (SlVisit){ span, ref, start, end, time, time, .depth = depth, .first = start >= own.from };
  visit->passes = (start < end || sl_range_holds (range, span))
                  && (!level->bits || sl_bits_get (level->bits, sl_span_ref_index (ref)));
  return TRUE;
}

/* The next entering or leaving, or NULL. A span's visit has the same address for both. It is inline so that the
 * caller's test of `leaving` is the same branch as the one here. */
static inline SlVisit *
sl_walk_next (SlWalk *walk)
{
  SlVisit *visit = &walk->visits[walk->n_open];

  if (walk->n_open > (walk->n_due > 0 ? walk->due[walk->n_due - 1] : 0))
    {
      walk->n_open--;
      visit[-1].leaving = TRUE;
      return visit - 1;
    }
  if (!sl_walk_step (walk, visit))
    return NULL;
  walk->n_open++;
  visit[-1].self -= visit->time;
  return visit;
}

/* For sums of times, which are never negative: they stop at INT64_MAX instead of wrapping. */
static inline int64_t
sl_time_add (int64_t a, int64_t b)
{
  return (int64_t) MIN ((uint64_t) a + (uint64_t) b, (uint64_t) INT64_MAX);
}
