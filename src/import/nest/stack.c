#include "import/nest/stack.h"

#include <glib/gi18n-lib.h>

#include "base/bounds.h"
#include "base/error.h"

enum
{
  SHALLOW = 256,
  AT_ONCE = 4,
  LEAP = 1024,
};

void
sl_draft_row_pad_cpu (SlDraftRow *row)
{
  while (row->cpu.len < row->spans.len)
    *sl_array_add (&row->cpu) = -1;
}

void
sl_draft_row_set_cpu (SlDraftRow *row, int64_t cpu)
{
  sl_draft_row_pad_cpu (row);
  *sl_array_last (&row->cpu) = cpu;
}

static void
pad_threads (SlDraftRow *row)
{
  while (row->threads.len < row->spans.len)
    *sl_array_add (&row->threads) = SL_NONE;
}

void
sl_draft_row_set_thread (SlDraftRow *row, uint32_t thread)
{
  pad_threads (row);
  *sl_array_last (&row->threads) = thread;
}

void
sl_draft_row_copy (SlDraftRow *row, const SlDraftRow *from, uint64_t index)
{
  sl_draft_row_add (row, from->spans.items[index], sl_draft_row_cpu (from, index));
  if (sl_draft_row_thread (from, index) != SL_NONE)
    sl_draft_row_set_thread (row, from->threads.items[index]);
}

static inline SlPackedSpan
shifted (SlPackedSpan span, int64_t origin)
{
  span.start -= origin;
  span.end -= origin;
  return span;
}

static void
reverse_and_shift (SlDraftRow *row, int64_t origin)
{
  uint64_t n = row->spans.len;

  for (uint64_t i = 0; i < (n + 1) / 2; i++)
    {
      SlPackedSpan low = row->spans.items[i], high = row->spans.items[n - 1 - i];
      row->spans.items[i] = shifted (high, origin);
      row->spans.items[n - 1 - i] = shifted (low, origin);
    }
  for (uint64_t i = 0; i < row->cpu.len / 2; i++)
    {
      int64_t low = row->cpu.items[i];
      row->cpu.items[i] = row->cpu.items[n - 1 - i];
      row->cpu.items[n - 1 - i] = low;
    }
}

void
sl_draft_row_seal (SlDraftRow *row, gboolean backwards, int64_t origin)
{
  if (row->packed)
    {
      sl_blocks_prepend (row->packed, row->spans.items, row->spans.len);
      sl_array_clear (&row->spans);
      sl_blocks_turn (row->packed);
      sl_blocks_shift (row->packed, -origin);
      return;
    }
  if (row->cpu.len > 0)
    sl_draft_row_pad_cpu (row);
  if (backwards)
    reverse_and_shift (row, origin);
  else
    for (uint64_t i = 0; i < row->spans.len; i++)
      row->spans.items[i] = shifted (row->spans.items[i], origin);
}

/* The draft's memory goes as the blocks come. */
static void
pack_sealed (SlDraftRow *row, SlBlocks *blocks)
{
  const uint64_t step = 1 << 18;

  for (uint64_t first = 0; first < row->spans.len; first += step)
    {
      sl_blocks_append (blocks, row->spans.items + first, MIN (row->spans.len - first, step));
      if (first + step < row->spans.len)
        sl_memory_forget (row->spans.items + first, step * sizeof (SlPackedSpan));
    }
}

void
sl_draft_row_hand_over (SlDraftRow *row, SlRow *final)
{
  if (row->cpu.len > 0)
    sl_draft_row_pad_cpu (row);
  if (row->threads.len > 0)
    pad_threads (row);
  if (row->packed)
    final->blocks = *row->packed;
  pack_sealed (row, &final->blocks);
  sl_blocks_shrink (&final->blocks);
  final->n_spans = final->blocks.n_spans;
  final->cpu = sl_renew (int64_t, row->cpu.items, row->cpu.len);
  final->threads = sl_renew (uint32_t, row->threads.items, row->threads.len);
  sl_free (row->spans.items);
  g_free (row->packed);
  *row = (SlDraftRow){ 0 };
}

void
sl_draft_row_clear (SlDraftRow *row)
{
  if (row->packed)
    sl_blocks_clear (row->packed);
  g_clear_pointer (&row->packed, g_free);
  sl_array_clear (&row->spans);
  sl_array_clear (&row->cpu);
  sl_array_clear (&row->threads);
}

static inline gboolean
is_in_last (const SlDraftRow *row, const SlPackedSpan *span)
{
  const SlPackedSpan *parent = sl_array_last (&row->spans);

  return parent->start <= span->start && span->end <= parent->end;
}

static inline gboolean
add_empty_backwards (SlStack *stack, SlPackedSpan span, int64_t cpu)
{
  if (stack->empties.spans.len > 0 && span.start > sl_array_last (&stack->empties.spans)->start)
    return FALSE;
  sl_draft_row_add (&stack->empties, span, cpu);
  return TRUE;
}

static gboolean
add_one_backwards (SlStack *stack, SlPackedSpan span, int64_t cpu)
{
  uint32_t depth = stack->n_open;

  if (span.start == span.end)
    return add_empty_backwards (stack, span, cpu);
  /* In leaps first: a span that does not fit closes nothing, so many such could each climb the whole stack. */
  while (depth > LEAP && !is_in_last (&stack->rows.items[depth - LEAP], &span))
    depth -= LEAP;
  while (depth > 0 && !is_in_last (&stack->rows.items[depth - 1], &span))
    depth--;

  SlDraftRow *row = sl_stack_row (stack, depth);
  if (row->spans.len > 0 && span.end > sl_array_last (&row->spans)->start)
    return FALSE;
  sl_draft_row_add (row, span, cpu);
  stack->n_open = depth + 1;
  return TRUE;
}

/* The same as add_one_backwards() for a run of spans, as far as each has no CPU time, fits a row that has room, and
 * lies among the first SHALLOW rows. That is nearly all of them. How many spans close at each step is as good as
 * random, so four are tested at a time with no branch, in copies of the rows' ends that stay close at hand. */
static uint64_t
add_run_backwards (SlStack *stack, const SlPackedSpan *spans, uint64_t n)
{
  int64_t starts[AT_ONCE + SHALLOW + 1], ends[AT_ONCE + SHALLOW]; /* of each row's last span, after some padding */
  SlPackedSpan *next[SHALLOW + 1], *limit[SHALLOW + 1];
  uint64_t n_rows = 0, open = stack->n_open;

  for (uint32_t i = 0; i < AT_ONCE; i++)
    {
      starts[i] = INT64_MIN;
      ends[i] = INT64_MAX;
    }
  for (; n_rows < MIN (stack->rows.len, SHALLOW); n_rows++)
    {
      const SlDraftRow *row = &stack->rows.items[n_rows];
      next[n_rows] = row->spans.items + row->spans.len;
      limit[n_rows] = row->spans.items + row->spans.capacity;
      starts[AT_ONCE + n_rows] = next[n_rows][-1].start;
      ends[AT_ONCE + n_rows] = next[n_rows][-1].end;
    }
  next[n_rows] = limit[n_rows] = NULL;

  for (; n > 0; n--)
    {
      const SlPackedSpan *span = &spans[n - 1];
      uint64_t depth = open;

      if (G_UNLIKELY (span->start == span->end))
        {
          if (add_empty_backwards (stack, *span, -1))
            continue;
          break;
        }
      for (uint64_t closed = AT_ONCE; closed == AT_ONCE; depth -= closed)
        closed = (uint64_t) (starts[depth] > span->start) + (starts[depth + 1] > span->start)
                 + (starts[depth + 2] > span->start) + (starts[depth + 3] > span->start);
      if (next[depth] == limit[depth] || ends[AT_ONCE + depth - 1] < span->end || starts[AT_ONCE + depth] < span->end)
        break;
      starts[AT_ONCE + depth] = span->start;
      ends[AT_ONCE + depth] = span->end;
      *next[depth]++ = *span;
      open = depth + 1;
    }

  for (uint64_t depth = 0; depth < n_rows; depth++)
    stack->rows.items[depth].spans.len = next[depth] - stack->rows.items[depth].spans.items;
  stack->n_open = (uint32_t) open;
  return n;
}

uint64_t
sl_stack_add_backwards (SlStack *stack, const SlPackedSpan *spans, const int64_t *cpu, uint64_t n)
{
  stack->backwards = TRUE;
  while (n > 0)
    {
      if (!cpu && n > MIN (stack->rows.len, SHALLOW) && stack->n_open < SHALLOW
          && (n = add_run_backwards (stack, spans, n)) == 0)
        break;
      if (!add_one_backwards (stack, spans[n - 1], cpu ? cpu[n - 1] : -1))
        break;
      n--;
    }
  return n;
}

void
sl_stack_add_all_backwards (SlStack *stack, const SlPackedSpan *spans, uint64_t n, SlDraftRow *misfits)
{
  while ((n = sl_stack_add_backwards (stack, spans, NULL, n)) > 0)
    {
      sl_draft_row_add (misfits, spans[--n], -1);
      stack->out_of_order = TRUE;
    }
}

/* The last span of a row stays, as it may still get children. */
void
sl_stack_pack (SlStack *stack)
{
  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    {
      SlDraftRow *row = &stack->rows.items[depth];
      uint64_t n = (row->spans.len - 1) / SL_BLOCK_SPANS * SL_BLOCK_SPANS;

      if (row->spans.len <= SL_BLOCK_SPANS)
        continue;
      row->packed = row->packed ? row->packed : g_new0 (SlBlocks, 1);
      sl_blocks_prepend (row->packed, row->spans.items, n);
      row->spans.len -= n;
      memmove (row->spans.items, row->spans.items + n, row->spans.len * sizeof (SlPackedSpan));
    }
  stack->n_unpacked = 0;
}

static void
unpack_row (SlDraftRow *row)
{
  g_autofree SlBlocks *packed = g_steal_pointer (&row->packed);
  uint64_t n = packed->n_spans;

  sl_blocks_turn (packed);
  sl_array_reserve (&row->spans, row->spans.len + n);
  memmove (row->spans.items + n, row->spans.items, row->spans.len * sizeof (SlPackedSpan));
  row->spans.len += n;

  const SlRow turned = { *packed, n };
  for (uint64_t i = 0; i < n; i++)
    row->spans.items[n - 1 - i] = sl_span_pack (sl_row_span (&turned, i));
  sl_blocks_clear (packed);
}

void
sl_stack_unpack (SlStack *stack)
{
  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    if (stack->rows.items[depth].packed)
      unpack_row (&stack->rows.items[depth]);
}

gboolean
sl_stack_check_depth (const SlStack *stack, GError **error)
{
  if (stack->rows.len > SL_MAX_SPAN_DEPTH)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("its spans nest deeper than the limit of %d levels"),
                 SL_MAX_SPAN_DEPTH);
  return stack->rows.len <= SL_MAX_SPAN_DEPTH;
}

uint64_t
sl_stack_count (const SlStack *stack)
{
  uint64_t count = stack->empties.spans.len;

  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    {
      const SlDraftRow *row = &stack->rows.items[depth];

      count += row->spans.len + (row->packed ? row->packed->n_spans : 0);
    }
  return count;
}

void
sl_stack_clear (SlStack *stack)
{
  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    sl_draft_row_clear (&stack->rows.items[depth]);
  sl_draft_row_clear (&stack->empties);
  sl_free (stack->rows.items);
  *stack = (SlStack){ 0 };
}

SlStack *
sl_stacks_at (SlStacks *stacks, uint32_t index)
{
  if (index == stacks->len)
    *sl_array_add (stacks) = (SlStack){ 0 };
  return &stacks->items[index];
}

void
sl_stacks_clear (SlStacks *stacks)
{
  for (uint64_t i = 0; i < stacks->len; i++)
    sl_stack_clear (&stacks->items[i]);
  sl_array_clear (stacks);
}
