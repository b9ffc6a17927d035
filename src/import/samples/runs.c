#include "import/samples/runs.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/sort.h"
#include "import/nest/stack.h"

/* A sample of the chosen metric. Its place in the list says when it is. */
typedef struct
{
  uint32_t stack, index;
} Chosen;

typedef struct
{
  const SlRunRules *rules;
  const SlSampleList *list;
  SL_ARRAY (Chosen) chosen;
  SL_ARRAY (uint32_t) open; /* the calls of the last sample, outermost first */
  SlStack stack;
} Runner;

static int64_t
weight_of (const SlRunRules *rules, const SlSample *sample, gboolean *counts)
{
  int64_t weight;

  *counts = sl_sample_weight (&rules->trace->profile, sample, rules->metric, &weight);
  return rules->by_count ? sample->count : weight;
}

/* Gives whether any sample is of the metric. */
static gboolean
choose (Runner *runner)
{
  gboolean has_metric = FALSE;

  for (uint32_t i = 0; i < runner->list->samples.len; i++)
    {
      const SlSample *sample = &runner->list->samples.items[i];
      uint32_t stack = sl_transformed_stack (runner->rules->stacks, sample->stack);
      gboolean counts;
      int64_t weight = weight_of (runner->rules, sample, &counts);

      has_metric |= counts;
      if (counts && stack != SL_DROPPED
          && (!runner->rules->trace->profile.lacks_times || (weight != 0 && stack != SL_NONE)))
        *sl_array_add (&runner->chosen) = (Chosen){ stack, i };
    }
  return has_metric;
}

/* Makes `leaf` the open stack, and gives how many calls stay open. It costs a step for each that is new. */
static uint32_t
open_stack (Runner *runner, uint32_t leaf)
{
  const SlCall *calls = runner->rules->stacks->calls.items;
  uint32_t depth = leaf == SL_NONE ? 0 : calls[leaf].depth, n_shared = depth;

  sl_array_reserve (&runner->open, depth);
  for (; n_shared > 0 && (n_shared > runner->open.len || runner->open.items[n_shared - 1] != leaf);
       leaf = calls[leaf].caller)
    runner->open.items[--n_shared] = leaf;
  runner->open.len = depth;
  return n_shared;
}

static gboolean
gives_too_many (Runner *runner)
{
  double allowed = runner->rules->spans_allowed * (double) runner->chosen.len;
  uint64_t n_spans = 0;

  for (uint64_t i = 0; i < runner->chosen.len && (double) n_spans <= allowed; i++)
    {
      uint32_t n_shared = open_stack (runner, runner->chosen.items[i].stack);
      n_spans += runner->open.len - n_shared;
    }
  runner->open.len = 0;
  return (double) n_spans > allowed;
}

static gint
compare_stacks (gconstpointer one, gconstpointer other, gpointer ranks)
{
  uint32_t a = ((const Chosen *) one)->stack, b = ((const Chosen *) other)->stack;

  a = a == SL_NONE ? a : ((const uint32_t *) ranks)[a];
  b = b == SL_NONE ? b : ((const uint32_t *) ranks)[b];
  return (a > b) - (a < b);
}

static void
group_by_stack (Runner *runner, uint64_t how_many)
{
  for (uint64_t i = 0; i < runner->chosen.len; i += how_many)
    sl_sort_items (runner->chosen.items + i, MIN (how_many, runner->chosen.len - i), sizeof (Chosen), compare_stacks,
                   runner->rules->ranks);
}

/* Samples that keep leaving a deep stack would give spans by the product of their number and its depth. */
static gboolean
regroup (Runner *runner)
{
  uint64_t how_many = 1;

  while (how_many < runner->chosen.len && gives_too_many (runner) && !sl_job_cancelled (runner->rules->job))
    group_by_stack (runner, how_many *= 4);
  return how_many > 1;
}

static void
add_span (SlDraftRow *row, SlPackedSpan span)
{
  if (row->spans.len == SL_BLOCK_SPANS)
    {
      row->packed = row->packed ? row->packed : g_new0 (SlBlocks, 1);
      sl_blocks_append (row->packed, row->spans.items, SL_BLOCK_SPANS);
      row->spans.len = 0;
    }
  sl_draft_row_add (row, span, -1);
}

/* The calls that are left end at `end`, and the new ones start at `start`. */
static void
switch_to (Runner *runner, uint32_t leaf, int64_t end, int64_t start)
{
  uint64_t n_before = runner->open.len;
  uint32_t n_shared = open_stack (runner, leaf);

  for (uint64_t depth = n_shared; depth < n_before; depth++)
    sl_array_last (&runner->stack.rows.items[depth].spans)->end = end;
  for (uint32_t depth = n_shared; depth < runner->open.len; depth++)
    add_span (sl_stack_row (&runner->stack, depth),
              (SlPackedSpan){ start, start, runner->rules->stacks->calls.items[runner->open.items[depth]].label });
}

static gint
compare_indexes (gconstpointer a, gconstpointer b, gpointer data)
{
  return (*(const uint32_t *) a > *(const uint32_t *) b) - (*(const uint32_t *) a < *(const uint32_t *) b);
}

/* The samples whose times the chosen ones take. They are their own, unless they have been regrouped. */
static uint32_t *
list_places (const Runner *runner, gboolean is_regrouped)
{
  uint32_t *places = sl_new (uint32_t, runner->chosen.len);

  for (uint64_t i = 0; i < runner->chosen.len; i++)
    places[i] = runner->chosen.items[i].index;
  if (is_regrouped)
    sl_sort_items (places, runner->chosen.len, sizeof *places, compare_indexes, NULL);
  return places;
}

/* Timers are never exact, so a sample reaches the next unless most of one is missing between them. */
static gboolean
reaches (const SlSample *sample, int64_t next)
{
  return next - sample->end <= (sample->run > 0 ? 0 : (sample->end - sample->time) / 4 * 3);
}

/* Without times, a sample is as long as its weight. No two start together, so each is in the spans of its own stack. */
static gboolean
lay_out (Runner *runner, SlRuns *runs)
{
  const SlSample *samples = runner->list->samples.items;
  gboolean has_times = !runner->rules->trace->profile.lacks_times, counts;
  sl_autofree uint32_t *places = list_places (runner, runs->is_regrouped);
  SlSampleSums *sums = &runs->sums;
  int64_t end = 0, size = 0;

  for (uint64_t i = 0; i < sums->n; i++)
    {
      const SlSample *sample = &samples[runner->chosen.items[i].index], *place = &samples[places[i]];
      int64_t weight = weight_of (runner->rules, sample, &counts);
      int64_t start = sums->times[i] = !has_times ? end
                                       : i > 0    ? MAX (place->time, sums->times[i - 1] + 1)
                                                  : place->time;

      size = sl_time_add (size, MAX (ABS (weight), sample->count));
      if (size >= SL_MAX_TIME || start >= SL_MAX_TIME - 1)
        {
          g_set_error_literal (&runs->error, SL_ERROR, SL_ERROR_LIMIT,
                               _ ("a thread’s samples weigh more than the limit of 2⁶²"));
          return FALSE;
        }
      if (i % 64 == 0 && !sl_job_check (runner->rules->job, &runs->error))
        return FALSE;
      if (has_times && i > 0 && !reaches (&samples[places[i - 1]], start) && end < start)
        switch_to (runner, SL_NONE, end, end);
      switch_to (runner, runner->chosen.items[i].stack, start, start);
      sums->weights[i + 1] = sums->weights[i] + weight;
      sums->counts[i + 1] = sums->counts[i] + sample->count;
      end = has_times ? MAX (place->end, start + (start > place->time)) : start + ABS (weight);
    }
  switch_to (runner, SL_NONE, end, end);
  return TRUE;
}

void
sl_find_runs (const SlRunRules *rules, const SlSampleList *list, SlRuns *runs)
{
  Runner runner = { rules, list };

  runs->has_metric = choose (&runner);
  if (rules->trace->profile.lacks_times)
    group_by_stack (&runner, runner.chosen.len);
  else
    runs->is_regrouped = regroup (&runner);

  uint64_t n = runner.chosen.len;
  runs->sums = (SlSampleSums){ n, sl_new (int64_t, n + 1), sl_new0 (int64_t, n + 1), sl_new0 (int64_t, n + 1),
                               !rules->by_count && rules->trace->profile.metrics.items[rules->metric].is_length };
  if (lay_out (&runner, runs))
    for (uint32_t depth = 0; depth < runner.stack.rows.len; depth++)
      {
        *sl_array_add (&runs->rows) = (SlRow){ .track = list->track, .depth = depth, .kind = SL_KIND_SAMPLE };
        sl_draft_row_hand_over (&runner.stack.rows.items[depth], sl_array_last (&runs->rows));
      }
  sl_stack_clear (&runner.stack);
  sl_array_clear (&runner.chosen);
  sl_array_clear (&runner.open);
}
