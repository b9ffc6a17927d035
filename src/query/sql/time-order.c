#include "query/sql/time-order.h"

#include "base/sort.h"

typedef struct
{
  const SlTrace *trace;
  const SlRunReader *reader;
  const SlTimeOrder *order;
} Sorting;

static SlSpanRef
item_at (const SlTimeOrder *order, uint32_t place)
{
  uint32_t run = 0;

  for (uint32_t left = order->n_runs, half; left > 1; left -= half)
    {
      half = left / 2;
      run += order->firsts[run + half] <= place ? half : 0;
    }
  return sl_span_ref (run, place - order->firsts[run]);
}

SlSpanRef
sl_time_order_item (const SlTimeOrder *order, uint32_t id)
{
  return item_at (order, order->places[id]);
}

static uint64_t
time_at (uint32_t place, gconstpointer data)
{
  const Sorting *sorting = data;

  return (uint64_t) sorting->reader->time (sorting->trace, item_at (sorting->order, place));
}

SlTimeOrder *
sl_time_order_new (const SlTrace *trace, uint32_t n_runs, const SlRunReader *reader, SlJob *job, GError **error)
{
  SlTimeOrder *order = g_new0 (SlTimeOrder, 1);
  uint64_t n_items = 0;

  order->n_runs = n_runs;
  order->firsts = sl_new0 (uint32_t, n_runs + 1);
  for (uint32_t run = 0; run < n_runs; run++)
    order->firsts[run + 1] = (uint32_t) (n_items += reader->count (trace, run));
  order->n_items = (uint32_t) n_items;
  if (!(order->places = sl_order_new (n_items, job, error))
      || !sl_sort (order->places, n_items, time_at, &(Sorting){ trace, reader, order }, job, error)
      || !sl_job_reserve (job, n_items * sizeof *order->ids, error))
    {
      sl_time_order_free (order);
      return NULL;
    }
  order->ids = sl_new (uint32_t, n_items + 1);
  for (uint32_t id = 0; id < n_items; id++)
    order->ids[order->places[id]] = id;
  return order;
}

void
sl_time_order_free (SlTimeOrder *order)
{
  if (!order)
    return;
  sl_free (order->firsts);
  sl_free (order->places);
  sl_free (order->ids);
  g_free (order);
}

static uint64_t
count_spans (const SlTrace *trace, uint32_t row)
{
  return trace->rows.items[row].n_spans;
}

static int64_t
start_of (const SlTrace *trace, SlSpanRef ref)
{
  return sl_row_start (sl_trace_row (trace, ref), sl_span_ref_index (ref));
}

/* Takes `order`, which may be NULL, and gives the one that the slot has then. */
static const SlTimeOrder *
keep (SlCacheSlot *slot, SlTimeOrder *order)
{
  pthread_mutex_lock (&slot->lock);
  slot->data = slot->data ? slot->data : g_steal_pointer (&order);
  slot->free_data = (GDestroyNotify) sl_time_order_free;

  const SlTimeOrder *kept = slot->data;
  pthread_mutex_unlock (&slot->lock);
  sl_time_order_free (order);
  return kept;
}

/* It is worked out with no lock held, so that no job waits for another. */
const SlTimeOrder *
sl_trace_time_order (const SlTrace *trace, SlJob *job, GError **error)
{
  static const SlRunReader rows = { count_spans, start_of };
  const SlTimeOrder *known = keep (trace->order_cache, NULL);
  SlTimeOrder *made = known ? NULL : sl_time_order_new (trace, (uint32_t) trace->rows.len, &rows, job, error);

  return made ? keep (trace->order_cache, made) : known;
}
