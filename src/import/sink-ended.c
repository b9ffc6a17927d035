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

/* The trace starts no later than any event so far, and no sooner than the file's clock. */
static void
sift_backwards (SlSink *sink, SlDraftTrack *draft, const SlPackedSpan *spans, uint64_t n)
{
  SlExcerpt excerpt = sink->excerpt;

  for (uint64_t i = 0; i < n; i++)
    sl_sink_cover (sink, spans[i].start, spans[i].end);
  excerpt.range.to += excerpt.range.to < SL_MAX_TIME ? sink->start : 0;
  if (!draft->sieve)
    {
      draft->sieve = g_new0 (SlSieve, 1);
      draft->sieve->stand_ins[0] = sl_sink_name (sink, SL_TEXT (SL_OUTSIDE_STAND_IN), SL_TEXT (""));
      draft->sieve->stand_ins[1] = sl_sink_name (sink, SL_TEXT (SL_SHORT_STAND_IN), SL_TEXT (""));
    }
  sl_array_reserve (&sink->sifted, n + 1);

  uint64_t n_kept = sl_sieve_run (draft->sieve, excerpt, spans, n, sink->sifted.items + n + 1);
  add_backwards (sink, draft, sink->sifted.items + n + 1 - n_kept, n_kept);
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
        {
          sift_backwards (sink, draft, NULL, 0);
          sl_count_left_out (sink->file, draft->sieve->n_left_out);
        }
    }
}

gboolean
sl_sink_keeps_all (const SlSink *sink)
{
  return sl_excerpt_is_whole (sink->excerpt);
}
