/* Turns a thread's stack samples into spans: a frame lasts while sample after sample has it. */
#include "base/sort.h"
#include "import/stages/stages.h"

typedef struct
{
  SlSink *sink;
  SlStack *stack;
  SL_ARRAY (uint32_t) open; /* the calls of the last sample, outermost first */
  uint64_t n_spans;
} Sampler;

static gboolean
is_open (const Sampler *sampler, uint32_t call)
{
  uint32_t depth = sampler->sink->calls.items[call].depth;

  /* NOLINTNEXTLINE(clang-analyzer-core.*): depths start at 1 */
  return depth <= sampler->open.len && sampler->open.items[depth - 1] == call;
}

/* Costs a step for each span that ends or starts, not for each call of the stack. */
static gboolean
switch_to (Sampler *sampler, uint32_t leaf, int64_t time)
{
  const SlCall *calls = sampler->sink->calls.items;
  uint32_t shared = leaf;

  while (shared != SL_NONE && !is_open (sampler, shared))
    shared = calls[shared].caller;

  uint32_t n_shared = shared == SL_NONE ? 0 : calls[shared].depth;
  for (uint64_t depth = n_shared; depth < sampler->open.len; depth++)
    sl_array_last (&sampler->stack->rows.items[depth].spans)->end = time;

  uint32_t n_open = leaf == SL_NONE ? 0 : calls[leaf].depth;
  sl_array_reserve (&sampler->open, n_open);
  sampler->open.len = n_open;
  for (uint32_t call = leaf; call != shared; call = calls[call].caller)
    sampler->open.items[calls[call].depth - 1] = call;
  for (uint32_t depth = n_shared; depth < n_open; depth++)
    {
      sl_draft_row_add (sl_stack_row (sampler->stack, depth),
                        (SlPackedSpan){ time, time, calls[sampler->open.items[depth]].label }, -1);
      if (!sl_stage_may_go_on (sampler->sink, sampler->n_spans++))
        return FALSE;
    }
  return TRUE;
}

void
sl_stage_samples (SlSink *sink, uint32_t track)
{
  SlDraftTrack *draft = &sink->tracks.items[track];

  if (draft->samples.len == 0)
    return;

  Sampler sampler = { sink, sl_stacks_at (&draft->stacks, draft->stacks.len) };
  for (uint64_t i = 0; i < draft->samples.len; i++)
    if (!switch_to (&sampler, draft->samples.items[i].stack, draft->samples.items[i].time))
      break;
  draft->is_listed |= sampler.n_spans > 0;
  sl_array_clear (&sampler.open);
  sl_array_clear (&draft->samples);
}

static gint
compare_samples (gconstpointer a, gconstpointer b, gpointer data)
{
  int64_t first = ((const SlSample *) a)->time, second = ((const SlSample *) b)->time;

  return (first > second) - (first < second);
}

/* The last sample of a run lasts as long as the one before, unless the next run starts first. */
static void
end_runs (SlSink *sink, SlDraftTrack *track)
{
  uint64_t n = track->samples.len;

  sl_sort_items (track->samples.items, n, sizeof (SlSample), compare_samples, NULL);
  for (uint64_t i = 0; i < n; i++)
    {
      const SlSample *sample = &track->samples.items[i];
      if (i + 1 < n && sample[1].run == sample->run)
        continue;

      int64_t interval = i > 0 && sample[-1].run == sample->run ? sample->time - sample[-1].time : 0;
      int64_t end = sample->time + MIN (interval, SL_MAX_TIME - 1 - sample->time);
      sl_sink_cover (sink, track->samples.items[0].time, i + 1 < n ? sample->time : end);
      if (i + 1 == n || (end < sample[1].time && (interval > 0 || i == 0)))
        *sl_array_add (&track->samples) = (SlSample){ end, SL_NONE };
    }
  if (track->samples.len > n + 1)
    sl_sort_items (track->samples.items, track->samples.len, sizeof (SlSample), compare_samples, NULL);
}

void
sl_stage_sample_times (SlSink *sink)
{
  for (uint64_t i = 0; i < sink->tracks.len; i++)
    if (sink->tracks.items[i].samples.len > 0
        && sl_sink_reserve (sink, sink->tracks.items[i].samples.len * sizeof (SlSample)))
      end_runs (sink, &sink->tracks.items[i]);
}
