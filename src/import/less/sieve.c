#include "import/less/sieve.h"

void
sl_sieve_end_run (SlSieve *sieve, SlPackedSpan **kept)
{
  if (sieve->fate != SL_FATE_KEPT && sl_fate_needs_stand_in (sieve->fate, sieve->open.len, sieve->run_length))
    *--*kept = (SlPackedSpan){ sieve->run_start, sieve->run_start + sieve->run_length,
                               sieve->stand_ins[sl_fate_reason (sieve->fate)] };
  sieve->fate = SL_FATE_KEPT;
  sieve->run_length = 0;
}

static inline gboolean
crosses (SlPackedSpan span, int64_t time)
{
  return span.start < time && span.end > time;
}

/* For a span that has a length, and is not inside the run. */
static gboolean
place (SlSieve *sieve, SlPackedSpan span, SlFate fate, SlPackedSpan **kept)
{
  if (fate != sieve->fate || (sieve->open.len > 0 && *sl_array_last (&sieve->open) > span.start))
    sl_sieve_end_run (sieve, kept);
  for (; sieve->open.len > 0 && *sl_array_last (&sieve->open) > span.start; sieve->open.len--)
    if (crosses (span, *sl_array_last (&sieve->open)))
      return FALSE;
  sieve->fate = fate;
  if (fate == SL_FATE_KEPT)
    {
      *--*kept = span;
      *sl_array_add (&sieve->open) = span.start;
      return TRUE;
    }
  sieve->run_start = span.start;
  sieve->run_length += span.end - span.start;
  return TRUE;
}

gboolean
sl_sieve_sift (SlSieve *sieve, const SlExcerpt *excerpt, const SlPackedSpan *spans, uint64_t n, SlPackedSpan **kept)
{
  while (n-- > 0)
    {
      SlPackedSpan span = spans[n];
      SlFate fate = sl_fate_of (excerpt, 0, span.start, span.end);
      gboolean has_run = sieve->fate != SL_FATE_KEPT;

      if (span.end > sieve->last_end || (has_run && crosses (span, sieve->run_start)))
        return FALSE;
      sieve->last_end = span.end;
      sieve->n_left_out[sl_fate_reason (fate)] += fate != SL_FATE_KEPT;
      /* A span of no length is placed by time, apart from the others. One inside the run is part of the run's time. */
      if (span.start == span.end && fate == SL_FATE_KEPT)
        *--*kept = span;
      else if (span.start < span.end && !(has_run && span.start >= sieve->run_start)
               && !place (sieve, span, fate, kept))
        return FALSE;
    }
  return TRUE;
}
