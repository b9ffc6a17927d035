/* Rows and stacks while they grow. Times are still on the file's own clock. */
#pragma once

#include <string.h>

#include "base/memory.h"
#include "model/row.h"

/* A side column is empty until a span needs it, and may be shorter than `spans` until the row is sealed. */
typedef struct
{
  SL_ARRAY (SlPackedSpan) spans;
  SL_ARRAY (int64_t) cpu;
  SL_ARRAY (uint32_t) threads;
} SlDraftRow;

typedef struct
{
  SL_ARRAY (SlDraftRow) rows;
  SlDraftRow empties; /* complete spans of no length, until sl_stack_settle() finds them their rows */
  gboolean backwards; /* its rows were filled from the last span to the first */
  uint32_t n_open;    /* while filling backwards: the rows whose last span may still get children */
} SlStack;

typedef SL_ARRAY (SlStack) SlStacks;

/* Makes the CPU column as long as the row. */
void sl_draft_row_pad_cpu (SlDraftRow *row);
void sl_draft_row_set_cpu (SlDraftRow *row, int64_t cpu);

/* Stores all but the times. Assigning a bit field reads its word first, and a fresh page that is read before it is
 * written faults twice. */
static inline void
sl_span_label (SlPackedSpan *place, SlPackedSpan span)
{
  uint32_t name = span.name, unfinished = span.unfinished;
  uint32_t word = G_BYTE_ORDER == G_LITTLE_ENDIAN ? name | unfinished << 31 : name << 1 | unfinished;

  memcpy ((char *) place + offsetof (SlPackedSpan, args) - sizeof word, &word, sizeof word);
  place->args = span.args;
}

static inline void
sl_span_store (SlPackedSpan *place, SlPackedSpan span)
{
  place->start = span.start;
  place->end = span.end;
  sl_span_label (place, span);
}

static inline void
sl_draft_row_add (SlDraftRow *row, SlPackedSpan span, int64_t cpu)
{
  sl_span_store (sl_array_add (&row->spans), span);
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

/* Nests spans without sorting. They were written as they ended, so from the last to the first, parents come first.
 * Stops at a span that does not fit that order, and gives the number left. `cpu` may be NULL. */
uint64_t sl_stack_add_backwards (SlStack *stack, const SlPackedSpan *spans, const int64_t *cpu, uint64_t n);

/* Puts each of `empties` under the innermost span that is open at its time. */
void sl_stack_settle (SlStack *stack);

uint64_t sl_stack_count (const SlStack *stack);
void sl_stack_clear (SlStack *stack);

/* `index` is at most the number of stacks there are. */
SlStack *sl_stacks_at (SlStacks *stacks, uint32_t index);
void sl_stacks_clear (SlStacks *stacks);
