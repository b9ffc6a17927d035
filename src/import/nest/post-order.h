/* Nests one thread's spans as they come, when each was written as it ended.
 *
 * A span's depth is known only when all its ancestors have come. So spans wait until there is a run of them, the run is
 * nested backwards, and what it encloses of the earlier runs moves down beneath it. The rows end up as if all had been
 * nested backwards at once. */
#pragma once

#include "import/builder.h"

/* The fuzzer sets a short one. */
#ifndef SL_POST_ORDER_RUN
#define SL_POST_ORDER_RUN 16384
#endif

/* All zeroes is the start. */
typedef struct
{
  SlDraftRow waiting;
  uint64_t n_moved; /* by the last run */
} SlPostOrder;

/* Adds the waiting spans to the thread's first stack. */
void sl_post_order_flush (SlPostOrder *nester, SlBuilder *builder, SlDraftThread *thread);

/* A run that moved much is followed by a long one, so that spans move five times each at most, on average. Spans that
 * end together stay in one run: only their order says how they nest. */
static inline void
sl_post_order_add (SlPostOrder *nester, SlBuilder *builder, SlDraftThread *thread, SlPackedSpan span)
{
  if (G_UNLIKELY (nester->waiting.spans.len >= SL_POST_ORDER_RUN + nester->n_moved / 4)
      && span.end > sl_array_last (&nester->waiting.spans)->end)
    sl_post_order_flush (nester, builder, thread);
  sl_draft_row_add (&nester->waiting, span, -1);
}
