#include "import/nest/forecast.h"

#include <stdatomic.h>

enum
{
  SPANS_PER_PERIOD = 1 << 16,
  /* A forecast is for the period that starts so many from now. */
  PERIODS_AHEAD = 2,
  LEAST_SPANS = 256,
};

typedef struct
{
  uintptr_t start;
  uint64_t bytes;
} Stretch;

/* Where each row will be written if it keeps its pace. The stretches of two periods overlap, as the pace varies. */
static void
add_stretches (GArray *stretches, const SlStack *stack, uint64_t n_periods)
{
  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    {
      const SlDraftRow *row = &stack->rows.items[depth];
      uint64_t pace = row->spans.len / n_periods;
      uint64_t from = row->spans.len + pace, to = MIN (from + PERIODS_AHEAD * pace, row->spans.capacity);

      if (to >= from + LEAST_SPANS)
        g_array_append_vals (stretches,
                             &(Stretch){ (uintptr_t) &row->spans.items[from], (to - from) * sizeof (SlPackedSpan) }, 1);
    }
}

void
sl_forecast_update (SlForecast *forecast, const SlBuilder *builder, uint64_t n_added, uint64_t n_left)
{
  forecast->n_spans += n_added;
  if (forecast->n_spans - forecast->n_at_last < SPANS_PER_PERIOD || n_left < (PERIODS_AHEAD + 1) * SPANS_PER_PERIOD
      || forecast->stretches)
    return;

  GArray *stretches = g_array_new (FALSE, FALSE, sizeof (Stretch));
  for (const SlDraftThread *thread = builder->threads.items; thread < builder->threads.items + builder->threads.len;
       thread++)
    if (thread->stacks.len > 0)
      add_stretches (stretches, thread->stacks.items, forecast->n_spans / SPANS_PER_PERIOD);
  forecast->n_at_last = forecast->n_spans;
  forecast->stretches = stretches;
}

void
sl_forecast_act (SlForecast *forecast)
{
  g_autoptr (GArray) stretches = atomic_exchange (&forecast->stretches, NULL);

  for (guint i = 0; stretches && i < stretches->len; i++)
    sl_memory_prepare (g_array_index (stretches, Stretch, i).start, g_array_index (stretches, Stretch, i).bytes);
}
