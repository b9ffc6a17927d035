#include "import/less/sieve.h"

typedef struct
{
  SlSieve *sieve;
  SlExcerpt excerpt;
  SlPackedSpan *kept;   /* the earliest so far */
} Sifting;

static void
end_run (Sifting *sifting)
{
  SlSieve *sieve = sifting->sieve;

  if (sieve->fate != SL_FATE_KEPT && sl_fate_needs_stand_in (sieve->fate, sieve->open.len, sieve->run_length))
    *--sifting->kept = (SlPackedSpan){ sieve->run_start, sieve->run_start + sieve->run_length, sieve->stand_ins[sieve->fate >= SL_FATE_SHORT] };
  sieve->fate = SL_FATE_KEPT;
  sieve->run_length = 0;
}

/* Whether the span ends too late to come now, or crosses the start of one that came before. */
static gboolean
is_out_of_order (const SlSieve *sieve, SlPackedSpan span)
{
  int64_t edge = sieve->fate != SL_FATE_KEPT ? sieve->run_start
                 : sieve->open.len > 0       ? *sl_array_last (&sieve->open)
                                             : span.end;

  return (sieve->has_begun && span.end > sieve->last_end) || (span.start < edge && span.end > edge);
}

static void
sift (Sifting *sifting, SlPackedSpan span)
{
  SlSieve *sieve = sifting->sieve;
  SlFate fate = sl_fate_of (&sifting->excerpt, 0, span.start, span.end);

  sieve->n_left_out[fate >= SL_FATE_SHORT] += fate != SL_FATE_KEPT;
  sieve->last_end = span.end;
  sieve->has_begun = TRUE;
  /* A span of no length is placed by time, apart from the others. One inside the run is part of the run's time. */
  if (span.start == span.end && fate == SL_FATE_KEPT)
    *--sifting->kept = span;
  if (span.start == span.end || (sieve->fate != SL_FATE_KEPT && fate != SL_FATE_KEPT && span.start >= sieve->run_start))
    return;

  if (fate != sieve->fate || (sieve->open.len > 0 && *sl_array_last (&sieve->open) > span.start))
    end_run (sifting);
  while (sieve->open.len > 0 && *sl_array_last (&sieve->open) > span.start)
    sieve->open.len--;
  sieve->fate = fate;
  if (fate == SL_FATE_KEPT)
    {
      *--sifting->kept = span;
      *sl_array_add (&sieve->open) = span.start;
      return;
    }
  sieve->run_start = span.start;
  sieve->run_length += span.end - span.start;
}

uint64_t
sl_sieve_run (SlSieve *sieve, SlExcerpt excerpt, const SlPackedSpan *spans, uint64_t n, SlPackedSpan *end)
{
  Sifting sifting = { sieve, excerpt, end };

  if (n == 0)
    end_run (&sifting);
  for (; n > 0 && !sieve->has_stopped && !is_out_of_order (sieve, spans[n - 1]); n--)
    sift (&sifting, spans[n - 1]);
  if (n > 0)
    {
      sieve->has_stopped = TRUE;
      end_run (&sifting);
      memcpy (sifting.kept -= n, spans, n * sizeof *spans);
    }
  return (uint64_t) (end - sifting.kept);
}
