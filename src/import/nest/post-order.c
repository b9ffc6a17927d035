#include "import/nest/post-order.h"

#include "base/sort.h"

enum
{
  SPANS_PER_SLICE = 4096,
  SPANS_PER_COPY = 1 << 18,
};

/* Neighbours that leave the end of one row for the end of a deeper one. */
typedef struct
{
  uint64_t first, n;
  uint32_t from, to;
} Move;

typedef SL_ARRAY (Move) Moves;

typedef struct
{
  SlStack *stack;
  SlJob *job;
  GError *error;
} Flush;

static gboolean
reserve (Flush *flush, uint64_t bytes)
{
  return !flush->error && sl_job_reserve (flush->job, bytes, &flush->error);
}

/* The first span of a row that lies in `parent`, which came after them all. */
static uint64_t
first_inside (const SlDraftRow *row, const SlPackedSpan *parent)
{
  uint64_t low = 0, high = row->spans.len;

  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      const SlPackedSpan *span = &row->spans.items[middle];
      if (span->start >= parent->start)
        high = middle;
      else
        low = middle + 1;
    }
  return low;
}

/* Takes all that lies in `parent` off the rows, to go `depth` rows down. Gives FALSE if it overlaps what is left. */
static gboolean
adopt (SlStack *stack, const SlPackedSpan *parent, uint32_t depth, Moves *moves)
{
  for (uint32_t from = 0; from < stack->rows.len; from++)
    {
      SlDraftRow *row = &stack->rows.items[from];
      uint64_t first = first_inside (row, parent);

      if (first == row->spans.len)
        break;
      *sl_array_add (moves) = (Move){ first, row->spans.len - first, from, from + depth };
      row->spans.len = first;
    }
  return stack->rows.len == 0 || stack->rows.items[0].spans.len == 0
         || sl_array_last (&stack->rows.items[0].spans)->end <= parent->start;
}

/* The deepest row is filled first, so that no span is written over before it has left. Within a row, the spans that
 * have fewer new ancestors are the earlier ones. */
static gint
compare_moves (gconstpointer a, gconstpointer b, gpointer data)
{
  const Move *first = a, *second = b;

  return first->to != second->to ? (gint) second->to - (gint) first->to : (gint) second->from - (gint) first->from;
}

/* Makes `n` more spans at the end of a row, and the rows above it. */
static gboolean
extend_row (Flush *flush, uint32_t depth, uint64_t n)
{
  SlStack *stack = flush->stack;
  uint64_t new_rows = depth + 1 - MIN (depth + 1, stack->rows.len);

  if (!reserve (flush, n * sizeof (SlPackedSpan) + 2 * new_rows * sizeof (SlDraftRow)))
    return FALSE;
  while (stack->rows.len <= depth)
    sl_stack_row (stack, (uint32_t) stack->rows.len);

  SlDraftRow *row = &stack->rows.items[depth];
  sl_array_reserve (&row->spans, row->spans.len + n);
  row->spans.len += n;
  return TRUE;
}

/* Nothing after the spans is still needed in their row, so the room that they took is given back. */
static void
move_down (Flush *flush, Move move)
{
  SlStack *stack = flush->stack;

  if (!extend_row (flush, move.to, 0))
    return;

  SlDraftRow *source = &stack->rows.items[move.from], *target = &stack->rows.items[move.to];
  if (move.first == 0 && target->spans.len == 0)
    {
      sl_draft_row_clear (target);
      *target = *source;
      target->spans.len = move.n;
      *source = (SlDraftRow){ 0 };
      return;
    }
  for (uint64_t done = 0; done < move.n; done += SPANS_PER_COPY)
    {
      uint64_t n = MIN (move.n - done, SPANS_PER_COPY);
      SlPackedSpan *from = source->spans.items + move.first + done;

      if (!extend_row (flush, move.to, n))
        return;
      memcpy (target->spans.items + target->spans.len - n, from, n * sizeof *from);
      if (n == SPANS_PER_COPY)
        sl_memory_forget (from, n * sizeof *from);
    }
  if (move.n > move.first)
    {
      source->spans.items = sl_renew (SlPackedSpan, source->spans.items, move.first);
      source->spans.capacity = move.first;
    }
}

/* Only the spans that are still open at the start of the run can enclose earlier ones. */
static uint64_t
move_under (Flush *flush, const SlStack *run)
{
  SlStack *stack = flush->stack;
  Moves moves = { 0 };
  uint64_t n_moved = 0;

  for (uint32_t depth = run->n_open; depth > 0 && !stack->out_of_order; depth--)
    stack->out_of_order = !adopt (stack, sl_array_last (&run->rows.items[depth - 1].spans), depth, &moves);
  if (moves.len > 1)
    sl_sort_items (moves.items, moves.len, sizeof (Move), compare_moves, NULL);
  for (uint64_t i = 0; i < moves.len; i++)
    {
      move_down (flush, moves.items[i]);
      n_moved += moves.items[i].n;
    }
  sl_array_clear (&moves);
  return n_moved;
}

/* A run has no upper size, so it is nested a slice at a time. */
static void
nest_run (Flush *flush, SlDraftRow *waiting, SlStack *run, SlDraftRow *misfits)
{
  while (waiting->spans.len > 0 && reserve (flush, 0))
    {
      uint64_t n = MIN (waiting->spans.len, SPANS_PER_SLICE);

      waiting->spans.len -= n;
      sl_stack_add_all_backwards (run, waiting->spans.items + waiting->spans.len, n, misfits);
      sl_stack_check_depth (run, &flush->error);
    }
  flush->stack->out_of_order |= run->out_of_order;
  if (waiting->spans.capacity > 4 * SL_POST_ORDER_RUN)
    sl_draft_row_clear (waiting);
}

static void
append_run (Flush *flush, const SlStack *run)
{
  SlStack *stack = flush->stack;

  for (uint32_t depth = 0; depth < run->rows.len && extend_row (flush, depth, run->rows.items[depth].spans.len);
       depth++)
    {
      const SlDraftRow *row = &run->rows.items[depth];
      SlPackedSpan *last = sl_array_last (&stack->rows.items[depth].spans);

      for (uint64_t i = 0; i < row->spans.len; i++)
        *(last - i) = row->spans.items[i];
    }
  for (uint64_t i = run->empties.spans.len; i-- > 0;)
    {
      SlPackedSpan empty = run->empties.spans.items[i];

      stack->out_of_order |= stack->empties.spans.len > 0 && empty.start < sl_array_last (&stack->empties.spans)->start;
      sl_draft_row_add (&stack->empties, empty, -1);
    }
}

gboolean
sl_post_order_flush (SlPostOrder *nester, SlStack *stack, SlDraftRow *misfits, SlJob *job, GError **error)
{
  Flush flush = { stack, job };
  SlStack run = { 0 };

  nest_run (&flush, &nester->waiting, &run, misfits);
  nester->n_moved = move_under (&flush, &run);
  append_run (&flush, &run);
  sl_stack_clear (&run);
  if (!flush.error)
    return sl_stack_check_depth (stack, error);
  g_propagate_error (error, flush.error);
  return FALSE;
}
