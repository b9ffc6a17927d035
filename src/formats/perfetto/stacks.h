/* Stack samples: traced_perf's, and those of Chromium's own profiler. */
#pragma once

#include "base/pair-index.h"
#include "formats/perfetto/values.h"

/* What the sequences have interned of stacks. All zeroes is empty. */
typedef struct
{
  SlPairIndex keys; /* of a generation with a table, and an iid */
  SlInterner *messages;
  SL_ARRAY (uint32_t) entries; /* ids in `messages`, by key */
  SL_ARRAY (uint64_t) results; /* by key: a frame's label or a callstack's stack, plus one; or 0 */
} SlPfStacks;

void sl_pf_stacks_clear (SlPfStacks *stacks);

/* A generation is the life of one sequence from a reset to the next. */
void sl_pf_stacks_intern (SlPfStacks *stacks, uint32_t generation, SlText interned_data);

/* `place` has the thread and the time. An iid of 0 is no stack. */
void sl_pf_add_sample (SlPfStacks *stacks, SlSink *sink, uint32_t generation, uint64_t iid, SlNotePlace place);
