#include "load/build/stack.h"

static void
pad_cpu (SlDraftRow *row)
{
  while (row->cpu.len < row->spans.len)
    *sl_array_add (&row->cpu) = -1;
}

void
sl_draft_row_set_cpu (SlDraftRow *row, int64_t cpu)
{
  pad_cpu (row);
  *sl_array_last (&row->cpu) = cpu;
}

static inline SlSpan
shifted (SlSpan span, int64_t origin)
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
      SlSpan low = row->spans.items[i], high = row->spans.items[n - 1 - i];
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
sl_draft_row_seal (SlDraftRow *row, gboolean backwards, int64_t origin, SlRow *sealed)
{
  if (row->cpu.len > 0)
    pad_cpu (row);
  if (backwards)
    reverse_and_shift (row, origin);
  else
    for (uint64_t i = 0; i < row->spans.len; i++)
      row->spans.items[i] = shifted (row->spans.items[i], origin);

  sealed->n_spans = row->spans.len;
  sealed->spans = g_renew (SlSpan, row->spans.items, row->spans.len);
  sealed->cpu = g_renew (int64_t, row->cpu.items, row->cpu.len);
  sealed->threads = g_renew (uint32_t, row->threads.items, row->threads.len);
  *row = (SlDraftRow){ 0 };
}

void
sl_draft_row_clear (SlDraftRow *row)
{
  sl_array_clear (&row->spans);
  sl_array_clear (&row->cpu);
  sl_array_clear (&row->threads);
}

uint64_t
sl_stack_count (const SlStack *stack)
{
  uint64_t count = 0;

  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    count += stack->rows.items[depth].spans.len;
  return count;
}

void
sl_stack_clear (SlStack *stack)
{
  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    sl_draft_row_clear (&stack->rows.items[depth]);
  g_free (stack->rows.items);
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
