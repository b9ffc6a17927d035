#include "import/nest/spare-pages.h"

enum
{
  SPANS_PER_PERIOD = 1 << 16,
  /* The stretches of two periods overlap, as a row's pace varies. */
  PERIODS_AHEAD = 2,
  LEAST_PACE = 128,
  /* A short trace would leave most of the pages unused. */
  FIRST_PERIOD = 4,
};

gboolean
sl_spare_pages_count (SlSparePages *spare, uint64_t n)
{
  spare->n_spans += n;
  return spare->n_spans > spare->period_end;
}

gboolean
sl_spare_pages_start_period (SlSparePages *spare, uint64_t n)
{
  spare->stretches.len = 0;
  spare->period_end = spare->n_spans + SPANS_PER_PERIOD;
  return spare->n_spans > FIRST_PERIOD * SPANS_PER_PERIOD && n <= SPANS_PER_PERIOD;
}

void
sl_spare_pages_offer (SlSparePages *spare, SlStack *stack)
{
  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    {
      SlDraftRow *row = &stack->rows.items[depth];
      uint64_t pace = row->spans.len / (spare->n_spans / SPANS_PER_PERIOD);

      if (pace < LEAST_PACE)
        continue;
      /* The spans that closed the last period are still to come too. */
      sl_array_reserve (&row->spans, row->spans.len + MAX (2 * SPANS_PER_PERIOD, (1 + PERIODS_AHEAD) * pace));
      *sl_array_add (&spare->stretches) = (SlStretch){ row->spans.items + row->spans.len + pace, PERIODS_AHEAD * pace };
    }
}

void
sl_spare_pages_prepare (SlSparePages *spare)
{
  if (pthread_mutex_trylock (&spare->lock) != 0)
    return;
  for (uint64_t i = 0; i < spare->stretches.len; i++)
    sl_memory_prepare (spare->stretches.items[i].first, spare->stretches.items[i].n * sizeof (SlPackedSpan));
  spare->stretches.len = 0;
  pthread_mutex_unlock (&spare->lock);
}
