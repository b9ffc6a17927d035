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
  SlRange range; /* within the scope's; the spans that start in here are this slice's own */
} SlSlice;

/* An array of SlSlice, by stack and then by time, of about 130,000 spans each. `kinds` has SL_KIND_BIT()s. Slices
 * where nothing passes are left out. The cuts do not depend on the number of threads. */
GArray *sl_slices_new (const SlScope *scope, uint32_t kinds);

/* For cutting rows into equal parts: overwrites `starts` with the int64_t start of one span in `every`, sorted. */
void sl_sample_starts (const SlScope *scope, uint32_t first_row, uint32_t n_rows, uint64_t every, GArray *starts);

/* The whole stack that starts at `top_row`, as one slice. */
SlSlice sl_slice_of_stack (const SlScope *scope, uint32_t top_row);

typedef struct
{
  SlSpan span;
  SlSpanRef ref;
  int64_t start, end; /* cut to the scope's range, not to the slice */
  int64_t time;       /* the part of that in this slice: it adds up over slices; of samples, their weight */
  int64_t self;       /* `time` less that of the direct children; final only when leaving */
  uint64_t mark;      /* the caller's own: set on entering, it stays until leaving */
  uint32_t depth;     /* visit[-1] is the parent's visit, and so on up; at depth 0 it is a spare, whose mark is 0 */
  uint8_t leaving;
  uint8_t passes;
  uint8_t first; /* the span starts in this slice: count it here */
} SlVisit;

#define SL_WALK_NO_START UINT64_MAX
#define SL_WALK_CHECK_EVERY 4096

/* A walk's place on one row. The levels above the top row and below the last are empty. */
typedef struct
{
  uint64_t next_start;           /* SL_WALK_NO_START when the slice has no more on this row */
  const SlSpan *next, *read_end; /* in `batch` */
  SlSpanRef ref;                 /* of `next` */
  const uint64_t *bits;
  SlSpan *batch;
  const SlRow *row;
  uint64_t end; /* an index */
} SlWalkLevel;

typedef struct
{
  SlJob *job;
  SlSlice slice;
  SlRange range;   /* the scope's */
  SlVisit *visits; /* by depth, after a spare one that stands as the parent of depth 0 */
  SlWalkLevel *levels;
  SlSpan *batches;
  uint32_t *due; /* the depths at which a child of an open span is still to come, the next one last */
  uint64_t n_due;
  uint32_t n_open, steps;
  const SlSampleSums *samples; /* or NULL */
  uint64_t near_sample;
  gboolean counts_samples;
} SlWalk;

/* If the job is cancelled the walk ends early, with spans still open. Check the job afterwards. */
void sl_walk_init (SlWalk *walk, const SlScope *scope, const SlSlice *slice, SlJob *job);
void sl_walk_clear (SlWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlWalk, sl_walk_clear)

/* Reads a level's next batch, and gives its start. */
uint64_t sl_walk_read_on (SlWalkLevel *level);

/* The weight of a span's samples in the slice. */
int64_t sl_walk_weigh (SlWalk *walk, int64_t start, int64_t end);

/* Corrects the visit of a span that crosses an edge of the slice. The scope's range has no edge inside a slice. */
G_ALWAYS_INLINE static inline void
sl_walk_cut (const SlWalk *walk, SlVisit *visit)
{
  const SlRange range = walk->range, own = walk->slice.range;

  visit->start = MAX (visit->span.start, range.from);
  visit->end = MIN (visit->span.end, range.to);
  visit->time = visit->self = (visit->end > own.to ? own.to + 1 : visit->end) - MAX (visit->start, own.from);
  visit->first = visit->start >= own.from;
  visit->passes = visit->passes && sl_range_holds (range, visit->span);
}

/* Moves a level's next span into `visit`. It goes field by field, since gcc would first clear a literal of this size
 * with a slow string instruction. */
G_ALWAYS_INLINE static inline void
sl_walk_take (SlWalk *walk, SlWalkLevel *level, SlVisit *visit)
{
  SlSpanRef ref = level->ref++;
  SlSpan span = *level->next++;

  visit->span = span;
  visit->ref = ref;
  visit->start = span.start;
  visit->end = span.end;
  visit->time = visit->self = span.end - span.start;
  visit->mark = 0;
  visit->leaving = FALSE;
  visit->first = TRUE;
  visit->passes = !level->bits || sl_bits_get (level->bits, sl_span_ref_index (ref));
  if (G_UNLIKELY (span.start < walk->slice.range.from || span.end > walk->slice.range.to))
    sl_walk_cut (walk, visit);
  if (G_UNLIKELY (walk->samples))
    visit->time = visit->self = sl_walk_weigh (walk, span.start, span.end);
}

/* Fills in the next span to be entered, or gives FALSE. Its `self` is its whole time, and it has no visit[-1]. */
G_ALWAYS_INLINE static inline gboolean
sl_walk_step (SlWalk *walk, SlVisit *visit)
{
  if (walk->n_due == 0 || (walk->steps++ % SL_WALK_CHECK_EVERY == 0 && sl_job_cancelled (walk->job)))
    return FALSE;

  uint64_t n_due = walk->n_due - 1;
  uint32_t depth = walk->due[n_due];
  SlWalkLevel *level = &walk->levels[depth + 1];

  visit->depth = depth;
  sl_walk_take (walk, level, visit);

  /* A span is a child of the one open above it if it starts before that one's successor. */
  uint64_t next_start
      = G_LIKELY (level->next < level->read_end) ? (uint64_t) level->next->start : sl_walk_read_on (level);
  level->next_start = next_start;
  n_due += next_start < level[-1].next_start;
  walk->due[n_due] = depth + 1;
  walk->n_due = n_due + (level[1].next_start < next_start);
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
