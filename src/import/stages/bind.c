#include "import/stages/bind.h"

#include "base/merge-sort.h"
#include "base/sort.h"

typedef struct
{
  int64_t start, end;
  SlSpanRef ref;
  uint32_t top_row;
} Candidate;

/* What a point looks for. Each row walks all of these, so they lie together and in order. */
typedef struct
{
  int64_t time;
  uint32_t name, args;
  int64_t length;
} Wanted;

/* How much of that a span has. Each includes those before it, and points are sorted by them in this order. */
typedef enum
{
  MATCH_NONE,
  MATCH_TIME,
  MATCH_NAME,
  MATCH_LENGTH,
  MATCH_ARGS,
} Match;

typedef struct
{
  const SlTrace *trace;
  const SlFlowPoint *points;
  const uint32_t *order;
  uint64_t n;
  SlSpanRef *spans;
  Wanted *wanted;
  uint8_t *matches;                /* by place: the Match of the span that it has so far */
  SL_ARRAY (Candidate) candidates; /* the spans with a point inside */
} Binder;

static inline Wanted
wanted_by (const SlFlowPoint *point)
{
  return (Wanted){ point->span_time, point->span_name, point->span_args, point->span_length };
}

/* Looks only as far as `match`. */
static inline gboolean
is_less (const Wanted *a, const Wanted *b, Match match)
{
  if (a->time != b->time || match == MATCH_TIME)
    return a->time < b->time;
  if (a->name != b->name || match == MATCH_NAME)
    return a->name < b->name;
  return a->length != b->length || match == MATCH_LENGTH ? a->length < b->length : a->args < b->args;
}

static inline gboolean
is_before (uint32_t a, uint32_t b, gconstpointer data)
{
  const Wanted first = wanted_by ((const SlFlowPoint *) data + a), second = wanted_by ((const SlFlowPoint *) data + b);

  return is_less (&first, &second, MATCH_ARGS);
}

static inline const SlFlowPoint *
point_at (const Binder *binder, uint64_t place)
{
  return &binder->points[binder->order[place]];
}

static inline SlSpanRef *
span_at (const Binder *binder, uint64_t place)
{
  return &binder->spans[binder->order[place]];
}

/* The first place from `known` on that is not less than `span`. Near `known` it is quick. */
G_ALWAYS_INLINE static inline uint64_t
seek (const Binder *binder, uint64_t known, const Wanted *span, Match match)
{
  uint64_t low = known, high = known;

  for (uint64_t step = 1; high < binder->n && is_less (&binder->wanted[high], span, match); step *= 2)
    {
      low = high + 1;
      high = MIN (high + step, binder->n);
    }
  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (is_less (&binder->wanted[middle], span, match))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* Gives the span to the points that it matches so far, unless an earlier span did as well. They lie together, so the
 * first of them speaks for all. Gives the place where they are, or would be. */
G_ALWAYS_INLINE static inline uint64_t
offer_match (const Binder *binder, uint64_t known, SlSpanRef ref, const Wanted *span, Match match)
{
  uint64_t first = seek (binder, known, span, match);

  for (uint64_t place = first;
       place < binder->n && binder->matches[place] < match && !is_less (span, &binder->wanted[place], match); place++)
    {
      binder->matches[place] = (uint8_t) match;
      *span_at (binder, place) = ref;
    }
  return first;
}

static void
offer_own (const Binder *binder, uint64_t place, SlSpanRef ref, SlSpan span, gboolean is_instant)
{
  int64_t length = is_instant ? SL_LENGTH_OF_INSTANT : span.unfinished ? SL_LENGTH_UNFINISHED : span.end - span.start;
  const Wanted own = { span.start, span.name, span.args, length };
  const Wanted of_any_length = { span.start, span.name, span.args, SL_NO_TIME };

  if (binder->wanted[place].time != span.start)
    return;
  place = offer_match (binder, place, ref, &own, MATCH_NAME);
  offer_match (binder, place, ref, &of_any_length, MATCH_ARGS);
  place = offer_match (binder, place, ref, &own, MATCH_LENGTH);
  offer_match (binder, place, ref, &own, MATCH_ARGS);
}

static int64_t
start_of (const Binder *binder, SlSpanRef ref)
{
  return ref == SL_NO_SPAN ? INT64_MAX : sl_trace_span (binder->trace, ref).start;
}

/* Only the last point before the span gets it here. Those before that one are offered it afterwards. */
static void
offer_next (const Binder *binder, uint64_t place, SlSpanRef ref)
{
  if (place > 0 && start_of (binder, ref) < start_of (binder, *span_at (binder, place - 1)))
    *span_at (binder, place - 1) = ref;
}

static void
offer_row (Binder *binder, uint32_t index)
{
  const SlRow *row = &binder->trace->rows.items[index];
  SlFlowBinding binding = point_at (binder, 0)->binding;

  for (uint64_t i = 0, place = 0; i < row->n_spans && (binding == SL_BIND_OWN || row->kind != SL_KIND_INSTANT); i++)
    {
      SlSpan span = sl_row_span (row, i);

      place = seek (binder, place, &(Wanted){ span.start + (binding == SL_BIND_NEXT) }, MATCH_TIME);
      if (binding == SL_BIND_NEXT)
        offer_next (binder, place, sl_span_ref (index, i));
      if (place == binder->n)
        return;
      if (binding == SL_BIND_OWN)
        offer_own (binder, place, sl_span_ref (index, i), span, row->kind == SL_KIND_INSTANT);
      else if (binding == SL_BIND_ENCLOSING && point_at (binder, place)->span_time <= span.end)
        *sl_array_add (&binder->candidates)
            = (Candidate){ span.start, span.end, sl_span_ref (index, i), index - row->depth };
    }
}

/* The better of two spans around a point comes later: the one that starts later, is on an earlier stack, or is deeper.
 */
static gint
compare_candidates (gconstpointer a, gconstpointer b, gpointer data)
{
  const Candidate *first = a, *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;
  if (first->top_row != second->top_row)
    return first->top_row > second->top_row ? -1 : 1;
  return (first->ref > second->ref) - (first->ref < second->ref);
}

/* The candidates that have started form a stack at the front of their own array. */
static void
choose_enclosing (const Binder *binder)
{
  Candidate *candidates = binder->candidates.items;
  uint64_t n_open = 0, next = 0;

  sl_sort_items (candidates, binder->candidates.len, sizeof *candidates, compare_candidates, NULL);
  for (uint64_t place = 0; place < binder->n; place++)
    {
      int64_t time = point_at (binder, place)->span_time;

      while (next < binder->candidates.len && candidates[next].start <= time)
        candidates[n_open++] = candidates[next++];
      while (n_open > 0 && candidates[n_open - 1].end < time)
        n_open--;
      if (n_open > 0)
        *span_at (binder, place) = candidates[n_open - 1].ref;
    }
}

static SlSpanRef
find_instant (const SlTrace *trace, uint32_t last_row, int64_t time)
{
  const SlRow *row = &trace->rows.items[last_row];
  uint64_t index = row->kind == SL_KIND_INSTANT ? sl_row_first_reaching (row, time) : row->n_spans;

  return index < row->n_spans && sl_row_start (row, index) == time ? sl_span_ref (last_row, index) : SL_NO_SPAN;
}

void
sl_bind_points (const SlTrace *trace, uint32_t track, const SlFlowPoint *points, uint32_t *order, uint64_t n,
                SlSpanRef *spans)
{
  const SlTrack *info = &trace->tracks.items[track];
  Binder binder = { trace, points, order, n };

  if (n == 0 || info->n_rows == 0)
    return;
  sl_merge_sort (order, n, is_before, points);
  binder.spans = spans;
  binder.wanted = sl_new (Wanted, n);
  binder.matches = sl_new0 (uint8_t, n);
  for (uint64_t place = 0; place < n; place++)
    binder.wanted[place] = wanted_by (point_at (&binder, place));
  for (uint32_t row = info->first_row; row < info->first_row + info->n_rows; row++)
    offer_row (&binder, row);
  if (binder.candidates.len > 0)
    choose_enclosing (&binder);
  for (uint64_t place = n - 1; place > 0 && point_at (&binder, 0)->binding == SL_BIND_NEXT; place--)
    offer_next (&binder, place, *span_at (&binder, place));
  for (uint64_t place = 0; place < n; place++)
    if (*span_at (&binder, place) == SL_NO_SPAN)
      *span_at (&binder, place)
          = find_instant (trace, info->first_row + info->n_rows - 1, point_at (&binder, place)->span_time);
  sl_array_clear (&binder.candidates);
  sl_free (binder.matches);
  sl_free (binder.wanted);
}
