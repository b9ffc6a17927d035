/* Makes display rows and builds their indexes. */
#include "base/parallel.h"
#include "timeline/layout/display-row-draft.h"

enum
{
  LEAVES_PER_TASK = 8192,
  PREFETCH_AHEAD = 32,
};

SlDisplayRow
sl_display_row_of_row (const SlTrace *trace, uint32_t row)
{
  const SlRow *rows = trace->rows.items;

  return (SlDisplayRow){
    .rows = rows, .row = row, .n_spans = rows[row].n_spans, .instants = rows[row].kind == SL_KIND_INSTANT
  };
}

SlDisplayRow
sl_display_row_borrow (const SlDisplayRow *display_row, const SlColoring *coloring)
{
  SlDisplayRow borrowed = *display_row;
  gboolean is_recolored = coloring->labels || coloring->own_name_shades;

  borrowed.owns_refs = borrowed.owns_extents = borrowed.owns_tints = FALSE;
  borrowed.tints = is_recolored || coloring->matches ? NULL : display_row->tints;
  borrowed.unfiltered = !is_recolored && coloring->matches && !display_row->refs ? display_row->tints : NULL;
  return borrowed;
}

void
sl_display_row_clear (SlDisplayRow *display_row)
{
  if (display_row->owns_refs)
    sl_free (display_row->refs);
  if (display_row->owns_extents)
    {
      sl_free (display_row->extents);
      sl_free (display_row->fills);
    }
  if (display_row->owns_tints)
    sl_free (display_row->tints);
}

typedef struct
{
  SlDisplayRow *display_row;
  uint64_t first_leaf;
} Task;

typedef struct
{
  SL_ARRAY (Task) tasks;
  const SlColoring *coloring;
  SlJob *job;
} Build;

static void
read_leaf (const SlDisplayRow *display_row, uint64_t first, SlSpan spans[SL_LEAF_SIZE])
{
  if (!display_row->refs)
    sl_row_read (&display_row->rows[display_row->row], first, SL_LEAF_SIZE, spans);
  else
    for (uint64_t i = first; i < first + SL_LEAF_SIZE; i++)
      {
        sl_display_row_prefetch (display_row, MIN (i + PREFETCH_AHEAD, display_row->n_spans - 1));
        spans[i - first] = sl_display_row_span (display_row, i);
      }
}

static void
fill_leaf (SlDisplayRow *display_row, const SlColoring *coloring, uint64_t leaf)
{
  uint64_t first = leaf << SL_LEAF_SHIFT;
  SlSpan spans[SL_LEAF_SIZE];
  SlTint best = 0;
  int64_t covered = 0;

  read_leaf (display_row, first, spans);
  for (uint32_t i = 0; i < SL_LEAF_SIZE; i++)
    {
      SlTint tint = sl_coloring_tint (coloring, sl_display_row_ref (display_row, first + i), spans[i]);
      best = MAX (best, tint);
      /* NOLINTNEXTLINE(clang-analyzer-core.*): a leaf is full */
      covered += spans[i].end - spans[i].start;
    }
  display_row->tints[leaf] = best;
  if (!display_row->owns_extents)
    return;
  display_row->extents[leaf] = (SlRange){ spans[0].start, spans[SL_LEAF_SIZE - 1].end };
  display_row->fills[leaf] = sl_fill_of ((double) covered, display_row->extents[leaf]);
}

/* The nodes just above some leaves. */
static void
filter_nodes (SlDisplayRow *display_row, const SlColoring *coloring, uint64_t first_leaf, uint64_t end_leaf)
{
  const uint32_t size = SL_FANOUT * SL_LEAF_SIZE;

  for (uint64_t i = first_leaf / SL_FANOUT; i < end_leaf / SL_FANOUT; i++)
    display_row->tints[i] = sl_display_row_filter_tint (display_row, coloring,
                                                        (display_row->n_spans >> SL_LEAF_SHIFT) + i, i * size, size);
}

/* How many of the first nodes have no tint of their own. */
static uint64_t
n_tintless (const SlDisplayRow *display_row)
{
  return display_row->unfiltered ? display_row->n_spans >> SL_LEAF_SHIFT : 0;
}

static void
fill_leaves (uint64_t index, uint32_t worker, gpointer data)
{
  const Build *build = data;
  const Task *task = &build->tasks.items[index];
  uint64_t end = MIN (task->first_leaf + LEAVES_PER_TASK, task->display_row->n_spans >> SL_LEAF_SHIFT);

  if (sl_job_cancelled (build->job))
    return;
  if (task->display_row->unfiltered)
    filter_nodes (task->display_row, build->coloring, task->first_leaf, end);
  else
    for (uint64_t leaf = task->first_leaf; leaf < end; leaf++)
      fill_leaf (task->display_row, build->coloring, leaf);
  sl_job_advance (build->job, (end - task->first_leaf) << SL_LEAF_SHIFT);
}

static void
fill_node (SlDisplayRow *display_row, uint64_t node, uint64_t first_child)
{
  SlTint best = 0;

  for (uint64_t child = first_child; child < first_child + SL_FANOUT; child++)
    best = MAX (best, display_row->tints[child - n_tintless (display_row)]);
  display_row->tints[node - n_tintless (display_row)] = best;
  if (!display_row->owns_extents)
    return;

  SlRange *extents = display_row->extents;
  double covered = 0;
  for (uint64_t child = first_child; child < first_child + SL_FANOUT; child++)
    covered += (double) (extents[child].to - extents[child].from) * display_row->fills[child] / SL_FULL;
  extents[node] = (SlRange){ extents[first_child].from, extents[first_child + SL_FANOUT - 1].to };
  display_row->fills[node] = sl_fill_of (covered, extents[node]);
}

static void
fill_upper_levels (SlDisplayRow *display_row, SlJob *job)
{
  SlLevels levels;

  sl_levels_init (&levels, display_row->n_spans);
  for (int32_t level = display_row->unfiltered ? 2 : 1; level < levels.count && !sl_job_cancelled (job); level++)
    for (uint64_t i = 0; i < levels.first[level + 1] - levels.first[level]; i++)
      fill_node (display_row, levels.first[level] + i, levels.first[level - 1] + i * SL_FANOUT);
}

static void
finish_display_row (uint64_t index, uint32_t worker, gpointer data)
{
  const Build *build = data;

  if (build->tasks.items[index].first_leaf == 0)
    fill_upper_levels (build->tasks.items[index].display_row, build->job);
}

SlDisplayRow
sl_display_row_from_draft (const SlTrace *trace, const SlDisplayRowDraft *draft)
{
  SlDisplayRow display_row = { .rows = trace->rows.items,
                               .refs = draft->refs.items,
                               .n_spans = draft->refs.len,
                               .instants = sl_trace_row (trace, draft->refs.items[0])->kind == SL_KIND_INSTANT,
                               .owns_refs = TRUE,
                               .owns_extents = TRUE,
                               .owns_tints = TRUE };
  SlLevels levels;

  sl_levels_init (&levels, display_row.n_spans);
  display_row.extents = sl_renew (SlRange, draft->extents.items, levels.first[levels.count]);
  display_row.fills = sl_renew (uint8_t, draft->fills.items, levels.first[levels.count]);
  display_row.tints = sl_renew (SlTint, draft->tints.items, levels.first[levels.count]);
  fill_upper_levels (&display_row, NULL);
  return display_row;
}

static gboolean
needs_index (const SlDisplayRow *display_row)
{
  return !display_row->tints && display_row->n_spans >= SL_LEAF_SIZE;
}

static void
plan_display_row (Build *build, SlDisplayRow *display_row)
{
  SlLevels levels;

  sl_levels_init (&levels, display_row->n_spans);
  display_row->tints = sl_new (SlTint, levels.first[levels.count] - n_tintless (display_row));
  display_row->owns_tints = TRUE;
  display_row->owns_extents = !display_row->extents;
  if (display_row->owns_extents)
    {
      display_row->extents = sl_new (SlRange, levels.first[levels.count]);
      display_row->fills = sl_new (uint8_t, levels.first[levels.count]);
    }
  for (uint64_t leaf = 0; leaf < display_row->n_spans >> SL_LEAF_SHIFT; leaf += LEAVES_PER_TASK)
    *sl_array_add (&build->tasks) = (Task){ display_row, leaf };
  sl_job_expect (build->job, display_row->n_spans);
}

gboolean
sl_display_rows_index (SlDisplayRow *display_rows, uint64_t n_display_rows, const SlColoring *coloring, SlJob *job,
                       GError **error)
{
  Build build = { .coloring = coloring, .job = job };
  uint64_t bytes = 0;

  for (uint64_t i = 0; i < n_display_rows; i++)
    if (needs_index (&display_rows[i]))
      bytes += display_rows[i].n_spans / 12 * (sizeof (SlTint) + (display_rows[i].extents ? 0 : sizeof (SlRange) + 1));
  if (!sl_job_reserve (job, bytes, error))
    return FALSE;

  for (uint64_t i = 0; i < n_display_rows; i++)
    if (needs_index (&display_rows[i]))
      plan_display_row (&build, &display_rows[i]);
  sl_parallel_for (build.tasks.len, fill_leaves, &build);
  sl_parallel_for (build.tasks.len, finish_display_row, &build);
  sl_array_clear (&build.tasks);
  return sl_job_check (job, error);
}
