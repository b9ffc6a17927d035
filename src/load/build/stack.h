/* Rows and stacks while they grow. Times are still on the file's own clock. */
#pragma once

#include "base/memory.h"
#include "model/row.h"

/* A side column is empty until a span needs it, and may be shorter than `spans` until the row is sealed. */
typedef struct
{
  SL_ARRAY (SlSpan) spans;
  SL_ARRAY (int64_t) cpu;
  SL_ARRAY (uint32_t) threads;
} SlDraftRow;

typedef struct
{
  SL_ARRAY (SlDraftRow) rows;
  gboolean backwards; /* its rows were filled from the last span to the first */
  uint32_t n_open;    /* while filling backwards: the rows whose last span may still get children */
} SlStack;

typedef SL_ARRAY (SlStack) SlStacks;

void sl_draft_row_set_cpu (SlDraftRow *row, int64_t cpu);

static inline void
sl_draft_row_add (SlDraftRow *row, SlSpan span, int64_t cpu)
{
  *sl_array_add (&row->spans) = span;
  if (cpu >= 0)
    sl_draft_row_set_cpu (row, cpu);
}

static inline int64_t
sl_draft_row_cpu (const SlDraftRow *row, uint64_t index)
{
  return index < row->cpu.len ? row->cpu.items[index] : -1;
}

/* Hands the columns to `sealed`, in time order and counted from `origin`. */
void sl_draft_row_seal (SlDraftRow *row, gboolean backwards, int64_t origin, SlRow *sealed);
void sl_draft_row_clear (SlDraftRow *row);

/* `depth` is at most the number of rows there are. */
static inline SlDraftRow *
sl_stack_row (SlStack *stack, uint32_t depth)
{
  if (G_UNLIKELY (depth == stack->rows.len))
    *sl_array_add (&stack->rows) = (SlDraftRow){ 0 };
  return &stack->rows.items[depth];
}

/* Nests spans without sorting. They were written as they ended and are given in reverse, so parents come first.
 * Returns FALSE, and adds nothing, for a span that does not fit that order. */
static inline gboolean
sl_stack_add_backwards (SlStack *stack, SlSpan span, int64_t cpu)
{
  uint32_t depth = stack->n_open;

  for (; depth > 0; depth--)
    {
      const SlSpan *parent = sl_array_last (&stack->rows.items[depth - 1].spans);
      if (parent->start <= span.start && span.end <= parent->end)
        break;
    }

  SlDraftRow *row = sl_stack_row (stack, depth);
  if (G_UNLIKELY (row->spans.len > 0 && span.end > sl_array_last (&row->spans)->start))
    return FALSE;
  sl_draft_row_add (row, span, cpu);
  stack->n_open = depth + 1;
  stack->backwards = TRUE;
  return TRUE;
}

uint64_t sl_stack_count (const SlStack *stack);
void sl_stack_clear (SlStack *stack);

/* `index` is at most the number of stacks there are. */
SlStack *sl_stacks_at (SlStacks *stacks, uint32_t index);
void sl_stacks_clear (SlStacks *stacks);
