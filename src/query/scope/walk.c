#include "query/scope/walk.h"

#include <stdlib.h>

enum
{
  SAMPLE_EVERY = 4096,
  SAMPLES_PER_SLICE = 32,
  /* Starting a slice costs a search per row, so those of a deep stack are longer. */
  LEAST_SPANS_PER_ROW = 64,
  BATCH_SPANS = 32,
};

SlSlice
sl_slice_of_stack (const SlScope *scope, uint32_t top_row)
{
  uint32_t last = top_row;

  while (sl_trace_row_has_children (scope->trace, last))
    last++;
  return (SlSlice){ top_row, last - top_row + 1, scope->range };
}

static gboolean
stack_is_empty (const SlScope *scope, const SlSlice *stack)
{
  for (uint32_t i = 0; i < stack->n_rows; i++)
    if (!sl_scope_row_is_empty (scope, stack->top_row + i))
      return FALSE;
  return TRUE;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const int64_t *) a > *(const int64_t *) b) - (*(const int64_t *) a < *(const int64_t *) b);
}

void
sl_sample_starts (const SlScope *scope, uint32_t first_row, uint32_t n_rows, uint64_t every, GArray *starts)
{
  uint64_t skip = every;

  g_array_set_size (starts, 0);
  for (uint32_t row = first_row; row < first_row + n_rows; row++)
    {
      uint64_t index, end;

      sl_scope_row_bounds (scope, row, &index, &end);
      for (index += skip; index < end; index += every)
        {
          int64_t start = sl_row_start (&scope->trace->rows.items[row], index);
          g_array_append_val (starts, start);
        }
      skip = index - end;
    }
  g_array_sort (starts, compare_times);
}

static gboolean
has_match (const SlScope *scope, const SlSlice *slice)
{
  for (uint32_t index = slice->top_row; scope->bits && index < slice->top_row + slice->n_rows; index++)
    {
      const SlRow *row = &scope->trace->rows.items[index];
      uint64_t end = sl_row_count_started (row, slice->range.to);

      if (sl_scope_next_in_row (scope, index, sl_row_first_reaching (row, slice->range.from), end) < end)
        return TRUE;
    }
  return !scope->bits;
}

static void
cut_stack (const SlScope *scope, SlSlice stack, const GArray *starts, GArray *slices)
{
  uint32_t stride = MAX (SAMPLES_PER_SLICE, stack.n_rows / (SAMPLE_EVERY / LEAST_SPANS_PER_ROW));

  for (uint32_t i = stride; i < starts->len; i += stride)
    {
      int64_t cut = g_array_index (starts, int64_t, i);

      if (cut > stack.range.from)
        {
          SlSlice slice = { stack.top_row, stack.n_rows, { stack.range.from, cut - 1 } };
          if (has_match (scope, &slice))
            g_array_append_val (slices, slice);
          stack.range.from = cut;
        }
    }
  if (has_match (scope, &stack))
    g_array_append_val (slices, stack);
}

GArray *
sl_slices_new (const SlScope *scope, uint32_t kinds)
{
  GArray *slices = g_array_new (FALSE, FALSE, sizeof (SlSlice));
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (int64_t));

  for (uint32_t row = 0; row < scope->trace->rows.len;)
    {
      SlSlice stack = sl_slice_of_stack (scope, row);

      if ((kinds & SL_KIND_BIT (scope->trace->rows.items[row].kind)) && !stack_is_empty (scope, &stack))
        {
          sl_sample_starts (scope, row, stack.n_rows, SAMPLE_EVERY, starts);
          cut_stack (scope, stack, starts, slices);
        }
      row += stack.n_rows;
    }
  return slices;
}

static uint64_t
next_batch_size (const SlWalkLevel *level)
{
  return MIN (level->end - sl_span_ref_index (level->ref), BATCH_SPANS);
}

uint64_t
sl_walk_read_on (SlWalkLevel *level)
{
  uint64_t n = next_batch_size (level);

  sl_row_read (level->row, sl_span_ref_index (level->ref), n, level->batch);
  level->next = level->batch;
  level->read_end = level->batch + n;
  return n > 0 ? (uint64_t) level->next->start : SL_WALK_NO_START;
}

/* A lone sample may have no length. */
int64_t
sl_walk_weigh (SlWalk *walk, int64_t start, int64_t end)
{
  const SlRange own = walk->slice.range;
  int64_t from = MAX (start, own.from), to = start == end ? end + 1 : MIN (end, own.to + (own.to < walk->range.to));

  return sl_samples_between (walk->samples, walk->counts_samples, from, MAX (from, to), &walk->near_sample);
}

static void
read_first_batches (SlWalk *walk)
{
  SlWalkLevel *first = walk->levels + 1, *end = first + walk->slice.n_rows;
  uint64_t n_spans = 0;

  for (const SlWalkLevel *level = first; level < end; level++)
    n_spans += next_batch_size (level);

  SlSpan *batch = walk->batches = sl_new (SlSpan, n_spans);
  for (SlWalkLevel *level = first; level < end; batch += next_batch_size (level++))
    {
      level->batch = batch;
      level->next_start = sl_walk_read_on (level);
    }
}

void
sl_walk_init (SlWalk *walk, const SlScope *scope, const SlSlice *slice, SlJob *job)
{
  *walk = (SlWalk){ .job = job, .slice = *slice, .range = scope->range, .counts_samples = scope->counts_samples };
  walk->samples = sl_trace_sample_sums (scope->trace, scope->trace->rows.items[slice->top_row].track);
  walk->visits = g_new0 (SlVisit, slice->n_rows + 1) + 1;
  walk->levels = sl_new (SlWalkLevel, slice->n_rows + 2);
  walk->levels[0].next_start = walk->levels[slice->n_rows + 1].next_start = SL_WALK_NO_START;
  for (uint32_t depth = 0; depth < slice->n_rows; depth++)
    {
      uint32_t index = slice->top_row + depth;
      const SlRow *row = &scope->trace->rows.items[index];
      uint64_t first = sl_row_first_reaching (row, slice->range.from);
      uint64_t end = sl_scope_has_track (scope, row->track) ? sl_row_count_started (row, slice->range.to) : 0;

      walk->levels[depth + 1] = (SlWalkLevel){ .ref = sl_span_ref (index, first),
                                               .bits = scope->bits ? scope->bits[index] : NULL,
                                               .row = row,
                                               .end = MAX (end, first) };
    }
  read_first_batches (walk);
  walk->due = g_new0 (uint32_t, slice->n_rows + 1);
  walk->n_due = walk->levels[1].next_start != SL_WALK_NO_START;
}

void
sl_walk_clear (SlWalk *walk)
{
  g_free (walk->visits ? walk->visits - 1 : NULL);
  walk->visits = NULL;
  g_clear_pointer (&walk->levels, sl_free);
  g_clear_pointer (&walk->batches, sl_free);
  g_clear_pointer (&walk->due, g_free);
}
