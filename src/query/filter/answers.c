#include "query/filter/answers.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"
#include "model/args.h"
#include "model/format.h"

enum
{
  TASK_SETS = 8192,
  CHECK_EVERY = 1 << 14,
};

typedef struct
{
  SlAnswer *answer;
  const SlTrace *trace;
  SlJob *job;
} Work;

static void
search_sets (uint64_t task, uint32_t worker, gpointer data)
{
  const Work *work = data;
  const SlAnswer *answer = work->answer;
  g_autoptr (GString) scratch = g_string_new (NULL);
  uint64_t end = sl_job_cancelled (work->job) ? 0 : MIN ((task + 1) * TASK_SETS, work->trace->arg_sets.len);

  for (uint64_t set = task * TASK_SETS; set < end; set++)
    {
      gboolean found = FALSE;
      SlArgsIter iter;
      SlValue key, value;

      sl_args_iter_init (&iter, work->trace, set);
      while (!found && sl_args_iter_next (&iter, &key, &value))
        found = sl_term_holds (sl_value_text (&value, scratch), &(SlTermUse){ answer->term, NULL, work->trace });
      answer->sets[set] = found;
    }
}

static void
mark_children (const Work *work, uint32_t row_index)
{
  const SlAnswer *answer = work->answer;
  const SlRow *row = &work->trace->rows.items[row_index], *below = row + 1;
  const uint64_t *marked = answer->under->rows[row_index];
  uint64_t *children = answer->under->rows[row_index + 1];
  uint64_t parent = 0;

  for (uint64_t i = 0; i < below->n_spans && (i % CHECK_EVERY != 0 || !sl_job_cancelled (work->job)); i++)
    {
      while (parent + 1 < row->n_spans && sl_row_start (row, parent + 1) <= sl_row_start (below, i))
        parent++;
      uint64_t is_under = sl_bits_get (marked, parent) | answer->values->ids[sl_row_span (row, parent).name];
      children[i / 64] |= is_under << (i % 64);
    }
}

/* An instant is under the spans that enclose it on its track, edges included. */
static void
mark_instants (const Work *work, uint32_t row_index, uint32_t instants_index)
{
  const SlAnswer *answer = work->answer;
  const SlRow *row = &work->trace->rows.items[row_index], *instants = &work->trace->rows.items[instants_index];

  for (uint64_t i = 0; i < row->n_spans && (i % CHECK_EVERY != 0 || !sl_job_cancelled (work->job)); i++)
    if (answer->values->ids[sl_row_span (row, i).name] && !sl_bits_get (answer->under->rows[row_index], i))
      sl_bits_set (answer->under->rows[instants_index], sl_row_first_reaching (instants, sl_row_start (row, i)),
                   sl_row_count_started (instants, sl_row_end (row, i)));
}

static void
mark_track (uint64_t task, uint32_t worker, gpointer data)
{
  const Work *work = data;
  const SlTrack *track = &work->trace->tracks.items[task];
  uint32_t end = track->first_row + track->n_rows;
  gboolean has_instants = track->n_rows > 0 && work->trace->rows.items[end - 1].kind == SL_KIND_INSTANT;

  for (uint32_t row = track->first_row; row < end - has_instants; row++)
    {
      if (sl_trace_row_has_children (work->trace, row))
        mark_children (work, row);
      if (has_instants)
        mark_instants (work, row, end - 1);
    }
}

static gboolean
test_values (Work *work, GError **error)
{
  SlAnswer *answer = work->answer;
  const SlTerm *term = answer->term;
  SlPatternBudget budget = { 0 };
  const SlTermUse use = { term, &budget, work->trace };

  if (term->pattern)
    sl_pattern_budget_init (&budget, work->job);
  answer->values = sl_key_values_new_tested (work->trace, term->key, sl_term_holds, &use, work->job, error);
  if (!answer->values || !budget.ran_out)
    return answer->values != NULL;

  g_autofree char *shown = sl_format_line (sl_text (term->text), 60);
  g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("The regular expression “%s” takes too many steps on this trace"),
               shown);
  return FALSE;
}

static gboolean
prepare (Work *work, GError **error)
{
  SlAnswer *answer = work->answer;
  const SlTrace *trace = work->trace;
  const SlTerm *term = answer->term;

  if (term->key && !test_values (work, error))
    return FALSE;
  for (uint32_t name = 0; term->key && answer->values->keyed_by == SL_KEYED_BY_NAME && name < trace->names.len; name++)
    sl_name_set_add (&answer->names[answer->values->ids[name]], name);
  if (term->subject == SL_SUBJECT_ARGUMENTS)
    {
      if (!sl_job_reserve (work->job, trace->arg_sets.len, error))
        return FALSE;
      answer->sets = sl_new (uint8_t, trace->arg_sets.len);
      sl_parallel_for ((trace->arg_sets.len + TASK_SETS - 1) / TASK_SETS, search_sets, work);
    }
  if (term->subject == SL_SUBJECT_ANCESTOR)
    {
      if (!(answer->under = sl_span_bits_new (trace, work->job, error)))
        return FALSE;
      sl_parallel_for (trace->tracks.len, mark_track, work);
    }
  return sl_job_check (work->job, error);
}

SlAnswers *
sl_answers_new (const SlTrace *trace, SlFilter *filter, SlJob *job, GError **error)
{
  g_autoptr (SlAnswers) answers = g_malloc0 (sizeof (SlAnswers) + filter->terms->len * sizeof (SlAnswer));

  answers->trace = trace;
  answers->filter = filter;
  for (uint32_t i = 0; i < filter->terms->len; i++)
    {
      answers->items[i].term = filter->terms->pdata[i];
      if (!prepare (&(Work){ &answers->items[i], trace, job }, error))
        return NULL;
    }
  return g_steal_pointer (&answers);
}

void
sl_answers_free (SlAnswers *answers)
{
  if (!answers)
    return;
  for (uint32_t i = 0; i < answers->filter->terms->len; i++)
    {
      sl_key_values_unref (answers->items[i].values);
      sl_span_bits_unref (answers->items[i].under);
      sl_free (answers->items[i].sets);
    }
  sl_filter_free (answers->filter);
  g_free (answers);
}
