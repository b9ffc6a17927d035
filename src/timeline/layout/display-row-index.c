/* Makes strips and builds their indexes. */
#include "base/parallel.h"
#include "timeline/layout/display-row-draft.h"

enum
{
  LEAVES_PER_TASK = 8192,
  PREFETCH_AHEAD = 32,
};

SlStrip
sl_strip_of_row (const SlTrace *trace, uint32_t row)
{
  const SlRow *rows = trace->rows.items;

  return (
      SlStrip){ .rows = rows, .row = row, .n_spans = rows[row].n_spans, .instants = rows[row].kind == SL_KIND_INSTANT };
}

SlStrip
sl_strip_borrow (const SlStrip *strip, gboolean same_dye)
{
  SlStrip borrowed = *strip;

  borrowed.owns_refs = borrowed.owns_extents = borrowed.owns_tints = FALSE;
  borrowed.tints = same_dye ? strip->tints : NULL;
  return borrowed;
}

void
sl_strip_clear (SlStrip *strip)
{
  if (strip->owns_refs)
    g_free (strip->refs);
  if (strip->owns_extents)
    g_free (strip->extents);
  if (strip->owns_tints)
    g_free (strip->tints);
}

typedef struct
{
  SlStrip *strip;
  uint64_t first_leaf;
} Task;

typedef struct
{
  SL_ARRAY (Task) tasks;
  const SlDye *dye;
  SlJob *job;
} Build;

static void
fill_leaf (SlStrip *strip, const SlDye *dye, uint64_t leaf)
{
  uint64_t first = leaf << SL_LEAF_SHIFT, last = first + SL_LEAF_SIZE - 1;
  gboolean prefetch = strip->refs && last + PREFETCH_AHEAD < strip->n_spans;
  SlTint best = 0;

  for (uint64_t i = first; i <= last; i++)
    {
      if (prefetch)
        __builtin_prefetch (sl_strip_span (strip, i + PREFETCH_AHEAD));
      SlTint tint = sl_dye_tint (dye, sl_strip_ref (strip, i), sl_strip_span (strip, i));
      best = MAX (best, tint);
    }
  strip->tints[leaf] = best;
  if (strip->owns_extents)
    strip->extents[leaf] = (SlRange){ sl_strip_span (strip, first)->start, sl_strip_span (strip, last)->end };
}

static void
fill_leaves (uint64_t index, uint32_t worker, gpointer data)
{
  const Build *build = data;
  const Task *task = &build->tasks.items[index];
  uint64_t end = MIN (task->first_leaf + LEAVES_PER_TASK, task->strip->n_spans >> SL_LEAF_SHIFT);

  if (sl_job_cancelled (build->job))
    return;
  for (uint64_t leaf = task->first_leaf; leaf < end; leaf++)
    fill_leaf (task->strip, build->dye, leaf);
  sl_job_advance (build->job, (end - task->first_leaf) << SL_LEAF_SHIFT);
}

static void
fill_node (SlStrip *strip, uint64_t node, uint64_t first_child)
{
  SlTint best = 0;

  for (uint64_t child = first_child; child < first_child + SL_FANOUT; child++)
    best = MAX (best, strip->tints[child]);
  strip->tints[node] = best;
  if (strip->owns_extents)
    strip->extents[node]
        = (SlRange){ strip->extents[first_child].from, strip->extents[first_child + SL_FANOUT - 1].to };
}

static void
fill_upper_levels (SlStrip *strip, SlJob *job)
{
  SlLevels levels;

  sl_levels_init (&levels, strip->n_spans);
  for (int32_t level = 1; level < levels.count && !sl_job_cancelled (job); level++)
    for (uint64_t i = 0; i < levels.first[level + 1] - levels.first[level]; i++)
      fill_node (strip, levels.first[level] + i, levels.first[level - 1] + i * SL_FANOUT);
}

static void
finish_strip (uint64_t index, uint32_t worker, gpointer data)
{
  const Build *build = data;

  if (build->tasks.items[index].first_leaf == 0)
    fill_upper_levels (build->tasks.items[index].strip, build->job);
}

SlStrip
sl_strip_from_draft (const SlTrace *trace, const SlStripDraft *draft)
{
  SlStrip strip = { .rows = trace->rows.items,
                    .refs = draft->refs.items,
                    .n_spans = draft->refs.len,
                    .instants = sl_trace_row (trace, draft->refs.items[0])->kind == SL_KIND_INSTANT,
                    .owns_refs = TRUE,
                    .owns_extents = TRUE,
                    .owns_tints = TRUE };
  SlLevels levels;

  sl_levels_init (&levels, strip.n_spans);
  strip.extents = g_renew (SlRange, draft->extents.items, levels.first[levels.count]);
  strip.tints = g_renew (SlTint, draft->tints.items, levels.first[levels.count]);
  fill_upper_levels (&strip, NULL);
  return strip;
}

static gboolean
needs_index (const SlStrip *strip)
{
  return !strip->tints && strip->n_spans >= SL_LEAF_SIZE;
}

static void
plan_strip (Build *build, SlStrip *strip)
{
  SlLevels levels;

  sl_levels_init (&levels, strip->n_spans);
  strip->tints = sl_new (SlTint, levels.first[levels.count]);
  strip->owns_tints = TRUE;
  strip->owns_extents = !strip->extents;
  if (strip->owns_extents)
    strip->extents = sl_new (SlRange, levels.first[levels.count]);
  for (uint64_t leaf = 0; leaf < strip->n_spans >> SL_LEAF_SHIFT; leaf += LEAVES_PER_TASK)
    *sl_array_add (&build->tasks) = (Task){ strip, leaf };
  sl_job_expect (build->job, strip->n_spans);
}

gboolean
sl_strips_index (SlStrip *strips, uint64_t n_strips, const SlDye *dye, SlJob *job, GError **error)
{
  Build build = { .dye = dye, .job = job };
  uint64_t bytes = 0;

  for (uint64_t i = 0; i < n_strips; i++)
    if (needs_index (&strips[i]))
      bytes += strips[i].n_spans / 12 * (sizeof (SlTint) + (strips[i].extents ? 0 : sizeof (SlRange)));
  if (!sl_job_reserve (job, bytes, error))
    return FALSE;

  for (uint64_t i = 0; i < n_strips; i++)
    if (needs_index (&strips[i]))
      plan_strip (&build, &strips[i]);
  sl_parallel_for (build.tasks.len, fill_leaves, &build);
  sl_parallel_for (build.tasks.len, finish_strip, &build);
  sl_array_clear (&build.tasks);
  return sl_job_check (job, error);
}
