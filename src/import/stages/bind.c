#include "import/stages/bind.h"

#include "base/merge-sort.h"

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
  uint32_t name;
} Wanted;

typedef struct
{
  const SlTrace *trace;
  const SlFlowPoint *points;
  const uint32_t *order;
  uint64_t n;
  SlSpanRef *spans;
  Wanted *wanted;
  SL_ARRAY (Candidate) candidates; /* the spans with a point inside */
} Binder;

static inline gboolean
is_before (uint32_t a, uint32_t b, gconstpointer data)
{
  const SlFlowPoint *first = (const SlFlowPoint *) data + a, *second = (const SlFlowPoint *) data + b;

  return first->span_time != second->span_time ? first->span_time < second->span_time
                                               : first->span_name < second->span_name;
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

static inline gboolean
is_before_span (const Binder *binder, uint64_t place, int64_t time, uint32_t name)
{
  const Wanted *wanted = &binder->wanted[place];

  return wanted->time != time ? wanted->time < time : wanted->name < name;
}

/* The first place from `known` on that is not before this time and name. Near `known` it is quick. */
static inline uint64_t
seek (const Binder *binder, uint64_t known, int64_t time, uint32_t name)
{
  uint64_t low = known, high = known;

  for (uint64_t step = 1; high < binder->n && is_before_span (binder, high, time, name); step *= 2)
    {
      low = high + 1;
      high = MIN (high + step, binder->n);
    }
  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (is_before_span (binder, middle, time, name))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
offer_own (const Binder *binder, uint64_t place, SlSpanRef ref, SlSpan span)
{
  uint32_t name = span.name;

  for (place = seek (binder, place, span.start, name);
       place < binder->n && is_before_span (binder, place, span.start, name + 1)
       && *span_at (binder, place) == SL_NO_SPAN;
       place++)
    *span_at (binder, place) = ref;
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

      place = seek (binder, place, span.start + (binding == SL_BIND_NEXT), 0);
      if (binding == SL_BIND_NEXT)
        offer_next (binder, place, sl_span_ref (index, i));
      if (place == binder->n)
        return;
      if (binding == SL_BIND_OWN)
        offer_own (binder, place, sl_span_ref (index, i), span);
      else if (binding == SL_BIND_ENCLOSING && point_at (binder, place)->span_time <= span.end)
        *sl_array_add (&binder->candidates)
            = (Candidate){ span.start, span.end, sl_span_ref (index, i), index - row->depth };
    }
}

/* The better of two spans around a point comes later: the one that starts later, is on an earlier stack, or is deeper.
 */
static gint
compare_candidates (gconstpointer a, gconstpointer b)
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

  qsort (candidates, binder->candidates.len, sizeof *candidates, compare_candidates);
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
  Binder binder = { trace, points, order, n, spans };

  if (n == 0 || info->n_rows == 0)
    return;
  sl_merge_sort (order, n, is_before, points);
  binder.wanted = sl_new (Wanted, n);
  for (uint64_t place = 0; place < n; place++)
    binder.wanted[place] = (Wanted){ point_at (&binder, place)->span_time, point_at (&binder, place)->span_name };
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
  g_free (binder.wanted);
}
