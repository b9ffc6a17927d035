/* Nests one thread's spans as they come, when each was written as it ended.
 *
 * A span's depth is known only when all its ancestors have come. So spans wait until there is a run of them, the run is
 * nested backwards, and what it encloses of the earlier runs moves down beneath it. The rows end up as if all had been
 * nested backwards at once. */
#pragma once

#include "base/job.h"
#include "import/nest/stack.h"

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

/* Adds the waiting spans to `stack`, and those that are out of order to `misfits`. */
gboolean sl_post_order_flush (SlPostOrder *nester, SlStack *stack, SlDraftRow *misfits, SlJob *job, GError **error);

/* Whether to flush before `next` is added to those waiting. A run that moved much is followed by a long one, so that
 * spans move five times each at most, on average. Spans that end together stay in one run: only their order says how
 * they nest. */
static inline gboolean
sl_post_order_is_due (const SlPostOrder *nester, const SlPackedSpan *next)
{
  return nester->waiting.spans.len >= SL_POST_ORDER_RUN + nester->n_moved / 4
         && next->end > sl_array_last (&nester->waiting.spans)->end;
}
