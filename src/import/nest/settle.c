/* Finds complete spans of no length their places, by time alone.
 *
 * The order in which spans ended does not show which side of a boundary such a span is on, and it is never a parent. So
 * the others are nested first, and these go between them afterwards. */
#include "import/nest/stack.h"

typedef struct
{
  uint32_t depth;
  uint64_t index; /* in its row as it was: the span goes before that one */
} Place;

static uint64_t
index_in_time (const SlStack *stack, const SlDraftRow *row, uint64_t nth)
{
  return stack->backwards ? row->spans.len - 1 - nth : nth;
}

/* Moves a row's count of spans that are over on to `time`, and tells whether one is open then. */
static gboolean
is_open_at (const SlStack *stack, uint32_t depth, uint64_t *n_over, int64_t time)
{
  for (; depth < stack->rows.len && *n_over < stack->rows.items[depth].spans.len; ++*n_over)
    {
      const SlDraftRow *row = &stack->rows.items[depth];
      const SlPackedSpan *span = &row->spans.items[index_in_time (stack, row, *n_over)];
      if (span->end > time)
        return span->start <= time;
    }
  return FALSE;
}

static void
find_places (SlStack *stack, Place *places, uint64_t *n_added)
{
  sl_autofree uint64_t *n_over = sl_new0 (uint64_t, stack->rows.len + 1);
  uint32_t depth = 0;

  for (uint64_t nth = 0; nth < stack->empties.spans.len; nth++)
    {
      uint64_t index = index_in_time (stack, &stack->empties, nth);
      int64_t time = stack->empties.spans.items[index].start;

      while (depth > 0 && !is_open_at (stack, depth - 1, &n_over[depth - 1], time))
        depth--;
      while (is_open_at (stack, depth, &n_over[depth], time))
        depth++;

      uint64_t length = sl_stack_row (stack, depth)->spans.len;
      places[index] = (Place){ depth, stack->backwards ? length - n_over[depth] : n_over[depth] };
      n_added[depth]++;
    }
}

static void
make_room (SlDraftRow *row, uint64_t n, gboolean with_cpu)
{
  sl_array_reserve (&row->spans, row->spans.len + n);
  row->spans.len += n;
  if (with_cpu || row->cpu.len > 0)
    sl_draft_row_pad_cpu (row);
}

/* `n_left` spans are still to be put in the row, all before `*unmoved`, and this is the last of them. */
static void
insert (SlDraftRow *row, uint64_t index, uint64_t *unmoved, uint64_t n_left, SlPackedSpan span, int64_t cpu)
{
  memmove (row->spans.items + index + n_left, row->spans.items + index, (*unmoved - index) * sizeof span);
  row->spans.items[index + n_left - 1] = span;
  if (row->cpu.len > 0)
    {
      memmove (row->cpu.items + index + n_left, row->cpu.items + index, (*unmoved - index) * sizeof cpu);
      row->cpu.items[index + n_left - 1] = cpu;
    }
  *unmoved = index;
}

void
sl_stack_settle (SlStack *stack)
{
  SlDraftRow *empties = &stack->empties;

  if (empties->spans.len == 0)
    return;

  sl_autofree Place *places = sl_new (Place, empties->spans.len);
  sl_autofree uint64_t *n_left = sl_new0 (uint64_t, stack->rows.len + 1);
  sl_autofree uint64_t *unmoved = sl_new (uint64_t, stack->rows.len + 1);

  find_places (stack, places, n_left);
  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    {
      unmoved[depth] = stack->rows.items[depth].spans.len;
      make_room (&stack->rows.items[depth], n_left[depth], empties->cpu.len > 0);
    }
  for (uint64_t i = empties->spans.len; i-- > 0;)
    {
      uint32_t depth = places[i].depth;
      insert (&stack->rows.items[depth], places[i].index, &unmoved[depth], n_left[depth]--, empties->spans.items[i],
              sl_draft_row_cpu (empties, i));
    }
  sl_draft_row_clear (empties);
}
