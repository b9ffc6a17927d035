/* Rows and stacks while they grow. Times are still on the file's own clock. */
#pragma once

#include <string.h>

#include "base/memory.h"
#include "model/row.h"
#include "model/track.h"

/* A side column is empty until a span needs it, and may be shorter than `spans` until the row is sealed. */
typedef struct
{
  SlBlocks *packed; /* NULL, or the whole blocks that have been taken from the start of `spans` */
  SL_ARRAY (SlPackedSpan) spans;
  SL_ARRAY (int64_t) cpu;
  SL_ARRAY (uint32_t) threads;
} SlDraftRow;

typedef struct
{
  SL_ARRAY (SlDraftRow) rows;
  SlDraftRow empties;    /* complete spans of no length, until sl_stack_settle() finds them their rows */
  gboolean backwards;    /* its rows were filled from the last span to the first */
  gboolean out_of_order; /* some spans did not fit, so all have to be nested again, by time */
  uint64_t n_unpacked;   /* spans that were added since sl_stack_pack() */
  uint32_t n_open;       /* while filling backwards: the rows whose last span may still get children */
} SlStack;

typedef SL_ARRAY (SlStack) SlStacks;

/* Makes the CPU column as long as the row. */
void sl_draft_row_pad_cpu (SlDraftRow *row);

/* These are for the last span. */
void sl_draft_row_set_cpu (SlDraftRow *row, int64_t cpu);
void sl_draft_row_set_thread (SlDraftRow *row, uint32_t thread);

static inline void
sl_draft_row_add (SlDraftRow *row, SlPackedSpan span, int64_t cpu)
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

static inline uint32_t
sl_draft_row_thread (const SlDraftRow *row, uint64_t index)
{
  return index < row->threads.len ? row->threads.items[index] : SL_NONE;
}

/* Adds one span of another row, with its side columns. */
void sl_draft_row_copy (SlDraftRow *row, const SlDraftRow *from, uint64_t index);

/* Puts the row in order of time, and counts its times from `origin`. */
void sl_draft_row_seal (SlDraftRow *row, gboolean backwards, int64_t origin);

static inline int64_t
sl_draft_row_start (const SlDraftRow *sealed)
{
  return sealed->packed ? sealed->packed->list.items[0].start : sealed->spans.items[0].start;
}

/* Hands a sealed row's columns to a row of the trace. */
void sl_draft_row_hand_over (SlDraftRow *row, SlRow *final);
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

/* The same, but it goes on. What does not fit is added to `misfits`. */
void sl_stack_add_all_backwards (SlStack *stack, const SlPackedSpan *spans, uint64_t n, SlDraftRow *misfits);

/* Packs all whole blocks of a stack that is being filled backwards and has no side columns. That leaves it only to be
 * filled further, sealed or unpacked. */
void sl_stack_pack (SlStack *stack);
void sl_stack_unpack (SlStack *stack);

gboolean sl_stack_check_depth (const SlStack *stack, GError **error);

/* Puts each of `empties` under the innermost span that is open at its time. */
void sl_stack_settle (SlStack *stack);

uint64_t sl_stack_count (const SlStack *stack);
void sl_stack_clear (SlStack *stack);

/* `index` is at most the number of stacks there are. */
SlStack *sl_stacks_at (SlStacks *stacks, uint32_t index);
void sl_stacks_clear (SlStacks *stacks);
