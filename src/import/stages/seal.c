/* Puts rows and counter values in order of time, counted from the trace's start, on all cores. */
#include "base/merge-sort.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "import/stages/stages.h"

typedef struct
{
  SlDraftRow *row; /* NULL for the instants and the values of `track` */
  SlDraftTrack *track;
  gboolean backwards;
} Task;

typedef struct
{
  SlSink *sink;
  SL_ARRAY (Task) tasks;
} Sealing;

static inline gboolean
is_earlier (uint32_t a, uint32_t b, gconstpointer spans)
{
  return ((const SlPackedSpan *) spans)[a].start < ((const SlPackedSpan *) spans)[b].start;
}

/* Those at one time keep the file's order. Gives TRUE if the row is left in reverse. */
static gboolean
order_instants (SlSink *sink, SlDraftRow *row)
{
  gboolean backwards = (sink->rules & SL_RULE_BACKWARDS) != 0;
  uint64_t n = row->spans.len, falls = 0, rises = 0;

  for (uint64_t i = 1; i < n; i++)
    {
      falls += row->spans.items[i].start < row->spans.items[i - 1].start;
      rises += row->spans.items[i].start > row->spans.items[i - 1].start;
    }
  if ((backwards ? rises + row->threads.len : falls) == 0)
    return backwards;
  if (!sl_sink_reserve (sink, n * SL_BYTES_TO_NEST))
    return FALSE;

  sl_autofree uint32_t *order = sl_new (uint32_t, n);
  SlDraftRow sorted = { 0 };
  for (uint64_t i = 0; i < n; i++)
    order[i] = (uint32_t) (backwards ? n - 1 - i : i);
  sl_merge_sort (order, n, is_earlier, row->spans.items);
  sl_array_reserve (&sorted.spans, n);
  for (uint64_t i = 0; i < n; i++)
    sl_draft_row_copy (&sorted, row, order[i]);
  sl_draft_row_clear (row);
  *row = sorted;
  return FALSE;
}

static gint
compare_readings (gconstpointer a, gconstpointer b, gpointer data)
{
  int64_t first = ((const SlReading *) a)->time, second = ((const SlReading *) b)->time;

  return (first > second) - (first < second);
}

static void
seal_points (SlSink *sink, SlDraftTrack *track)
{
  gboolean in_order = TRUE;

  sl_draft_row_seal (&track->instants, order_instants (sink, &track->instants), sink->start);
  for (uint64_t i = 0; i < track->readings.len; i++)
    {
      track->readings.items[i].time -= sink->start;
      in_order &= i == 0 || track->readings.items[i - 1].time <= track->readings.items[i].time;
    }
  if (!in_order && sl_sink_reserve (sink, track->readings.len * sizeof (SlReading)))
    sl_sort_items (track->readings.items, track->readings.len, sizeof (SlReading), compare_readings, NULL);
}

static void
seal_one (uint64_t index, uint32_t worker, gpointer data)
{
  const Sealing *sealing = data;
  Task task = sealing->tasks.items[index];

  if (sl_job_cancelled (sealing->sink->job) && !sl_sink_reserve (sealing->sink, 0))
    return;
  if (task.row)
    sl_draft_row_seal (task.row, task.backwards, sealing->sink->start);
  else
    seal_points (sealing->sink, task.track);
}

static void
add_stack (Sealing *sealing, SlStack *stack)
{
  GError *error = NULL;

  if (!sl_stack_check_depth (stack, &error))
    sl_sink_fail (sealing->sink, error);
  for (uint64_t depth = 0; depth < stack->rows.len && sl_stage_may_go_on (sealing->sink, sealing->tasks.len); depth++)
    *sl_array_add (&sealing->tasks) = (Task){ &stack->rows.items[depth], NULL, stack->backwards };
  stack->backwards = FALSE;
}

void
sl_stage_seal (SlSink *sink)
{
  Sealing sealing = { sink };

  for (uint64_t i = 0; i < sink->tracks.len && !sink->failed; i++)
    {
      SlDraftTrack *track = &sink->tracks.items[i];

      if (track->instants.spans.len + track->readings.len > 0)
        *sl_array_add (&sealing.tasks) = (Task){ NULL, track };
      for (uint64_t stack = 0; stack < track->stacks.len && !sink->failed; stack++)
        add_stack (&sealing, &track->stacks.items[stack]);
    }
  if (!sink->failed)
    sl_parallel_for (sealing.tasks.len, seal_one, &sealing);
  sl_array_clear (&sealing.tasks);
}
