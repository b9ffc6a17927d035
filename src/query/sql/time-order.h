/* Numbers the items of several sorted runs by time, as Perfetto numbers its rows. An item is written like an SlSpanRef,
 * with its run in place of the row. Of those with the same time, an earlier run's come first. */
#pragma once

#include "base/job.h"
#include "model/trace.h"

typedef struct
{
  uint32_t n_runs, n_items;
  uint32_t *firsts; /* for each run and for their end, how many items come before it */
  uint32_t *places; /* for each id, its item's place when the runs are put end to end */
  uint32_t *ids;    /* the reverse */
} SlTimeOrder;

typedef struct
{
  uint64_t (*count) (const SlTrace *trace, uint32_t run);
  int64_t (*time) (const SlTrace *trace, SlSpanRef item);
} SlRunReader;

SlTimeOrder *sl_time_order_new (const SlTrace *trace, uint32_t n_runs, const SlRunReader *reader, SlJob *job,
                                GError **error);
void sl_time_order_free (SlTimeOrder *order);

/* That of all spans, so that parents come before their children. The trace keeps it. */
const SlTimeOrder *sl_trace_time_order (const SlTrace *trace, SlJob *job, GError **error);

SlSpanRef sl_time_order_item (const SlTimeOrder *order, uint32_t id);

/* SL_NONE for SL_NO_SPAN. */
static inline uint32_t
sl_time_order_id (const SlTimeOrder *order, SlSpanRef item)
{
  return item == SL_NO_SPAN ? SL_NONE : order->ids[order->firsts[sl_span_ref_row (item)] + sl_span_ref_index (item)];
}
