/* Turns a thread's stack samples into spans: a frame lasts while sample after sample has it. */
#include <glib/gi18n-lib.h>

#include "import/stages.h"

enum
{
  DEPTH_UNKNOWN = UINT32_MAX,
  DEPTH_PENDING = UINT32_MAX - 1,
};

/* Afterwards a frame's parent is the nearest one that is shown. */
static void
settle_frame (SlFrame *frames, uint32_t *depths, uint32_t frame)
{
  uint32_t parent = frames[frame].parent;

  if (parent != SL_NONE && frames[parent].name == SL_NONE)
    parent = frames[frame].parent = frames[parent].parent;
  depths[frame] = (parent == SL_NONE ? 0 : depths[parent]) + (frames[frame].name != SL_NONE);
}

uint32_t *
sl_build_frame_depths (SlBuilder *builder)
{
  SlFrame *frames = builder->frames.items;
  uint32_t *depths = memset (sl_new (uint32_t, builder->frames.len), 0xFF, builder->frames.len * sizeof *depths);
  SL_ARRAY (uint32_t) path = { 0 };

  for (uint32_t first = 0; first < builder->frames.len; first++)
    {
      for (uint32_t frame = first; frame != SL_NONE && depths[frame] == DEPTH_UNKNOWN; frame = frames[frame].parent)
        {
          depths[frame] = DEPTH_PENDING;
          *sl_array_add (&path) = frame;
          if (frames[frame].parent != SL_NONE && depths[frames[frame].parent] == DEPTH_PENDING)
            {
              frames[frame].parent = SL_NONE;
              sl_builder_note (builder, SL_NOTE_BAD_EVENT, sl_place_in_file (SL_NO_OFFSET),
                               _ ("a stack frame is its own ancestor"));
            }
        }
      while (path.len > 0)
        settle_frame (frames, depths, path.items[--path.len]);
    }
  sl_array_clear (&path);
  return depths;
}

typedef struct
{
  SlBuilder *builder;
  const uint32_t *depths;
  SlStack *stack;
  SL_ARRAY (uint32_t) open; /* the frames of the last sample, outermost first */
  uint64_t n_spans;
} Sampler;

static gboolean
is_open (const Sampler *sampler, uint32_t frame)
{
  uint32_t depth = sampler->depths[frame];

  /* NOLINTNEXTLINE(clang-analyzer-core.*): depths start at 1 */
  return depth <= sampler->open.len && sampler->open.items[depth - 1] == frame;
}

/* Costs a step for each span that ends or starts, not for each frame of the stack. */
static gboolean
switch_to (Sampler *sampler, uint32_t leaf, int64_t time)
{
  const SlFrame *frames = sampler->builder->frames.items;
  uint32_t shared = leaf = leaf != SL_NONE && frames[leaf].name == SL_NONE ? frames[leaf].parent : leaf;

  while (shared != SL_NONE && !is_open (sampler, shared))
    shared = frames[shared].parent;

  uint32_t n_shared = shared == SL_NONE ? 0 : sampler->depths[shared];
  for (uint64_t depth = n_shared; depth < sampler->open.len; depth++)
    sl_array_last (&sampler->stack->rows.items[depth].spans)->end = time;

  uint32_t n_open = leaf == SL_NONE ? 0 : sampler->depths[leaf];
  sl_array_reserve (&sampler->open, n_open);
  sampler->open.len = n_open;
  for (uint32_t frame = leaf; frame != shared; frame = frames[frame].parent)
    sampler->open.items[sampler->depths[frame] - 1] = frame;
  for (uint32_t depth = n_shared; depth < n_open; depth++)
    {
      const SlFrame *frame = &frames[sampler->open.items[depth]];
      sl_draft_row_add (sl_stack_row (sampler->stack, depth),
                        (SlPackedSpan){ time, time, frame->name, FALSE, frame->args }, -1);
      if (!sl_build_may_go_on (sampler->builder, sampler->n_spans++))
        return FALSE;
    }
  return TRUE;
}

static void
nest_sample_spans (SlBuilder *builder, SlDraftThread *thread)
{
  uint64_t n = thread->sample_spans.spans.len;

  if (!sl_builder_reserve (builder, n * SL_BYTES_TO_NEST))
    return;

  g_autofree SlLoose *loose = sl_new (SlLoose, n);
  for (uint64_t i = 0; i < n; i++)
    loose[i] = (SlLoose){ thread->sample_spans.spans.items[i], .cpu = -1, .rank = (uint32_t) i,
                          .closing = (uint32_t) (n - i) };
  sl_draft_row_clear (&thread->sample_spans);
  sl_loose_sort (loose, n);
  sl_nest (loose, n, (SlNestRules){ 0 });
  sl_build_rows (builder, loose, n, FALSE, &thread->sample_stacks);
}

void
sl_build_samples (SlBuilder *builder, uint32_t thread, const uint32_t *frame_depths)
{
  SlDraftThread *draft = &builder->threads.items[thread];

  if (draft->sample_spans.spans.len > 0)
    nest_sample_spans (builder, draft);
  if (draft->samples.len == 0)
    return;

  Sampler sampler = { builder, frame_depths, sl_stacks_at (&draft->sample_stacks, draft->sample_stacks.len) };
  for (uint64_t i = 0; i < draft->samples.len; i++)
    if (!switch_to (&sampler, draft->samples.items[i].frame, draft->samples.items[i].time))
      break;
  sl_array_clear (&sampler.open);
  sl_array_clear (&draft->samples);
}

static gint
compare_samples (gconstpointer a, gconstpointer b, gpointer data)
{
  int64_t first = ((const SlSample *) a)->time, second = ((const SlSample *) b)->time;

  return (first > second) - (first < second);
}

/* The last sample of a profile lasts as long as the one before, unless the next profile starts first. */
static void
end_profiles (SlBuilder *builder, SlDraftThread *thread)
{
  uint64_t n = thread->samples.len;

  g_qsort_with_data (thread->samples.items, (gint) n, sizeof (SlSample), compare_samples, NULL);
  for (uint64_t i = 0; i < n; i++)
    {
      const SlSample *sample = &thread->samples.items[i];
      if (i + 1 < n && sample[1].run == sample->run)
        continue;

      int64_t interval = i > 0 && sample[-1].run == sample->run ? sample->time - sample[-1].time : 0;
      int64_t end = sample->time + MIN (interval, SL_MAX_TIME - 1 - sample->time);
      sl_builder_cover (builder, thread->samples.items[0].time, i + 1 < n ? sample->time : end);
      if (i + 1 == n || (end < sample[1].time && (interval > 0 || i == 0)))
        *sl_array_add (&thread->samples) = (SlSample){ end, SL_NONE };
    }
  if (thread->samples.len > n + 1)
    g_qsort_with_data (thread->samples.items, (gint) thread->samples.len, sizeof (SlSample), compare_samples, NULL);
}

void
sl_build_sample_times (SlBuilder *builder)
{
  for (SlDraftThread *thread = builder->threads.items; thread < builder->threads.items + builder->threads.len; thread++)
    if (thread->samples.len > 0 && sl_builder_reserve (builder, thread->samples.len * sizeof (SlSample)))
      end_profiles (builder, thread);
}
