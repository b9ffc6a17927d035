/* Takes in spans that were written as they ended, and puts them straight into rows. */
#include "import/sink-private.h"

static void
flush_ended (SlSink *sink, SlDraftTrack *draft)
{
  GError *error = NULL;

  if (!sink->failed && !sl_post_order_flush (&draft->post_order, draft->stacks.items, &draft->spans, sink->job, &error))
    sl_sink_fail (sink, error);
}

static void
add_forwards (SlSink *sink, SlDraftTrack *draft, const SlPackedSpan *spans, uint64_t n)
{
  for (uint64_t i = 0; i < n; i++)
    {
      if (G_UNLIKELY (sl_post_order_is_due (&draft->post_order, &spans[i])))
        flush_ended (sink, draft);
      sl_draft_row_add (&draft->post_order.waiting, spans[i], -1);
    }
}

/* They are packed while they are still in the cache. Packing looks at every row, so a deep stack waits longer. */
static void
add_backwards (SlSink *sink, SlDraftTrack *draft, const SlPackedSpan *spans, uint64_t n)
{
  const uint64_t least_to_pack = 2048;
  SlStack *stack = draft->stacks.items;
  GError *error = NULL;

  sl_stack_add_all_backwards (stack, spans, n, &draft->spans);
  if (!sl_stack_check_depth (stack, &error))
    sl_sink_fail (sink, error);
  stack->n_unpacked += n;
  if (stack->n_unpacked < least_to_pack + stack->rows.len || stack->rows.len == 0)
    return;
  sl_sink_cover (sink, stack->rows.items[0].spans.items[0].start, stack->rows.items[0].spans.items[0].end);
  sl_stack_pack (stack);
}

static SlSieve *
sieve_new (SlSink *sink)
{
  SlSieve sieve = { .last_end = INT64_MAX };

  for (SlReason reason = 0; reason < SL_N_REASONS; reason++)
    sieve.stand_ins[reason] = sl_sink_name (sink, sl_stand_in_name (reason), SL_TEXT (""));
  return g_memdup2 (&sieve, sizeof sieve);
}

/* The trace starts no sooner than the file's clock, and no later than any event so far. So `from` stands as it is. */
static void
sift_backwards (SlSink *sink, SlDraftTrack *draft, const SlPackedSpan *spans, uint64_t n)
{
  SlExcerpt excerpt = sink->excerpt;

  for (uint64_t i = 0; i < n; i++)
    sl_sink_cover (sink, spans[i].start, spans[i].end);
  excerpt.range.to += excerpt.range.to < SL_MAX_TIME ? sink->start : 0;
  draft->sieve = draft->sieve ? draft->sieve : sieve_new (sink);
  sl_array_reserve (&sink->sifted, n + 1);

  SlPackedSpan *end = sink->sifted.items + n + 1, *kept = end;
  if (sl_sieve_sift (draft->sieve, &excerpt, spans, n, &kept))
    add_backwards (sink, draft, kept, (uint64_t) (end - kept));
  else
    {
      sink->needs_all = TRUE;
      sl_sink_fail (sink, g_error_new_literal (G_IO_ERROR, G_IO_ERROR_FAILED, ""));
    }
}

static void
finish_sifting (SlSink *sink, SlDraftTrack *draft)
{
  SlPackedSpan last, *kept = &last + 1;

  sl_sieve_end_run (draft->sieve, &kept);
  add_backwards (sink, draft, kept, kept == &last);
  for (SlReason reason = 0; reason < SL_N_REASONS; reason++)
    sl_count_left_out (sink->file, reason, draft->sieve->n_left_out[reason]);
}

void
sl_sink_ended_spans (SlSink *sink, uint32_t track, const SlPackedSpan *spans, uint64_t n)
{
  SlDraftTrack *draft = &sink->tracks.items[track];

  sl_stacks_at (&draft->stacks, 0);
  draft->is_listed = TRUE;
  if (!(sink->rules & SL_RULE_BACKWARDS))
    add_forwards (sink, draft, spans, n);
  else if (sl_excerpt_is_whole (sink->excerpt))
    add_backwards (sink, draft, spans, n);
  else if (n > 0)
    sift_backwards (sink, draft, spans, n);
}

void
sl_sink_flush_ended (SlSink *sink)
{
  for (uint64_t i = 0; i < sink->tracks.len; i++)
    {
      SlDraftTrack *draft = &sink->tracks.items[i];

      if (draft->post_order.waiting.spans.len > 0)
        flush_ended (sink, draft);
      sl_draft_row_clear (&draft->post_order.waiting);
      if (draft->sieve)
        finish_sifting (sink, draft);
    }
}

gboolean
sl_sink_keeps_all (const SlSink *sink)
{
  return sl_excerpt_is_whole (sink->excerpt);
}
