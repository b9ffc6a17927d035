/* Each term is first answered once per distinct name, argument set, thread or row. Then the filter's steps run on
 * blocks of a row, 64 spans to a word. */
#include "query/filter/matches.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"
#include "model/args.h"
#include "model/format.h"
#include "query/filter/filter-term.h"
#include "query/keys/key-values.h"

enum
{
  BLOCK_WORDS = 16,
  TASK_WORDS = 1024,
  TASK_SETS = 8192,
  CHECK_EVERY = 1 << 14,
};

typedef struct
{
  const SlTerm *term;
  const SlTrace *trace;
  SlJob *job;
  SlKeyValues *values; /* for a key or an ancestor's name */
  uint8_t *sets;       /* for any argument */
  SlSpanBits *under;
} Answer;

typedef struct
{
  const SlTrace *trace;
  const SlFilter *filter;
  SlJob *job;
  Answer *answers;
  SlSpanBits *matches;
} Search;

typedef struct
{
  uint64_t words[BLOCK_WORDS];
} Bits;

typedef struct
{
  uint32_t row, n_spans;
  uint64_t first; /* a multiple of 64 */
} Block;

static void
search_sets (uint64_t task, uint32_t worker, gpointer data)
{
  const Answer *answer = data;
  g_autoptr (GString) scratch = g_string_new (NULL);
  uint64_t end = sl_job_cancelled (answer->job) ? 0 : MIN ((task + 1) * TASK_SETS, answer->trace->arg_sets.len);

  for (uint64_t set = task * TASK_SETS; set < end; set++)
    {
      gboolean found = FALSE;
      SlArgsIter iter;
      SlValue key, value;

      sl_args_iter_init (&iter, answer->trace, set);
      while (!found && sl_args_iter_next (&iter, &key, &value))
        found = sl_term_holds (sl_value_text (&value, scratch), &(SlTermUse){ answer->term });
      answer->sets[set] = found;
    }
}

static void
mark_children (const Answer *answer, uint32_t row_index)
{
  const SlRow *row = &answer->trace->rows.items[row_index], *below = row + 1;
  const uint64_t *marked = answer->under->rows[row_index];
  uint64_t *children = answer->under->rows[row_index + 1];
  uint64_t parent = 0;

  for (uint64_t i = 0; i < below->n_spans && (i % CHECK_EVERY != 0 || !sl_job_cancelled (answer->job)); i++)
    {
      while (parent + 1 < row->n_spans && sl_row_start (row, parent + 1) <= sl_row_start (below, i))
        parent++;
      uint64_t is_under = sl_bits_get (marked, parent) | answer->values->ids[sl_row_span (row, parent).name];
      children[i / 64] |= is_under << (i % 64);
    }
}

/* An instant is under the spans that enclose it on its track, edges included. */
static void
mark_instants (const Answer *answer, uint32_t row_index, uint32_t instants_index)
{
  const SlRow *row = &answer->trace->rows.items[row_index], *instants = &answer->trace->rows.items[instants_index];

  for (uint64_t i = 0; i < row->n_spans && (i % CHECK_EVERY != 0 || !sl_job_cancelled (answer->job)); i++)
    if (answer->values->ids[sl_row_span (row, i).name] && !sl_bits_get (answer->under->rows[row_index], i))
      sl_bits_set (answer->under->rows[instants_index], sl_row_first_reaching (instants, sl_row_start (row, i)),
                   sl_row_count_started (instants, sl_row_end (row, i)));
}

static void
mark_track (uint64_t task, uint32_t worker, gpointer data)
{
  const Answer *answer = data;
  const SlTrack *track = &answer->trace->tracks.items[task];
  uint32_t end = track->first_row + track->n_rows;
  gboolean has_instants = track->n_rows > 0 && answer->trace->rows.items[end - 1].kind == SL_KIND_INSTANT;

  for (uint32_t row = track->first_row; row < end - has_instants; row++)
    {
      if (sl_trace_row_has_children (answer->trace, row))
        mark_children (answer, row);
      if (has_instants)
        mark_instants (answer, row, end - 1);
    }
}

static gboolean
test_values (Answer *answer, GError **error)
{
  const SlTerm *term = answer->term;
  SlPatternBudget budget = { 0 };
  const SlTermUse use = { term, &budget };

  if (term->pattern)
    sl_pattern_budget_init (&budget, answer->job);
  answer->values = sl_key_values_new_tested (answer->trace, term->key, sl_term_holds, &use, answer->job, error);
  if (!answer->values || !budget.ran_out)
    return answer->values != NULL;

  g_autofree char *shown = sl_format_line (sl_text (term->text), 60);
  g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("The regular expression “%s” takes too many steps on this trace"),
               shown);
  return FALSE;
}

static gboolean
prepare (Answer *answer, GError **error)
{
  const SlTrace *trace = answer->trace;
  const SlTerm *term = answer->term;

  if (term->key && !test_values (answer, error))
    return FALSE;
  if (term->subject == SL_SUBJECT_ARGUMENTS)
    {
      if (!sl_job_reserve (answer->job, trace->arg_sets.len, error))
        return FALSE;
      answer->sets = sl_new (uint8_t, trace->arg_sets.len);
      sl_parallel_for ((trace->arg_sets.len + TASK_SETS - 1) / TASK_SETS, search_sets, answer);
    }
  if (term->subject == SL_SUBJECT_ANCESTOR)
    {
      if (!(answer->under = sl_span_bits_new (trace, answer->job, error)))
        return FALSE;
      sl_parallel_for (trace->tracks.len, mark_track, answer);
    }
  return sl_job_check (answer->job, error);
}

static void
test_times (const Answer *answer, Block block, SlCursor spans, uint8_t *holds)
{
  int64_t times[BLOCK_WORDS * 64];

  if (answer->term->subject == SL_SUBJECT_SELF)
    sl_self_times (answer->trace, sl_span_ref (block.row, block.first), block.n_spans, SL_ALL_TIME, times);
  else
    for (uint32_t i = 0; i < block.n_spans; i++)
      {
        SlSpan span = sl_cursor_next (&spans);
        times[i] = span.end - span.start;
      }
  for (uint32_t i = 0; i < block.n_spans; i++)
    holds[i] = (times[i] >= answer->term->shortest) & (times[i] <= answer->term->longest);
}

/* A byte of 0 or 1 for each span. */
static void
test_spans (const Answer *answer, Block block, uint8_t *restrict holds)
{
  SlSpanRef first = sl_span_ref (block.row, block.first);
  SlCursor spans = sl_trace_cursor (answer->trace, first, block.n_spans);

  if (answer->sets)
    for (uint32_t i = 0; i < block.n_spans; i++)
      holds[i] = answer->sets[sl_cursor_next (&spans).args];
  else if (!answer->values)
    test_times (answer, block, spans, holds);
  else if (answer->values->keyed_by == SL_KEYED_BY_ROW)
    memset (holds, (int) sl_key_values_of (answer->values, first), block.n_spans);
  else
    for (uint32_t i = 0; i < block.n_spans; i++)
      holds[i] = (uint8_t) sl_key_values_of_span (answer->values, first + i, sl_cursor_next (&spans));
}

static void
answer_block (const Answer *answer, Block block, Bits *bits)
{
  uint32_t n_words = (block.n_spans + 63) / 64;
  uint8_t holds[BLOCK_WORDS * 64];

  *bits = (Bits){ 0 };
  if (answer->under)
    {
      memcpy (bits->words, answer->under->rows[block.row] + block.first / 64, n_words * sizeof (uint64_t));
      return;
    }
  test_spans (answer, block, holds);
  memset (holds + block.n_spans, 0, n_words * 64 - block.n_spans);
  for (uint32_t i = 0; i < block.n_spans; i += 8)
    {
      uint64_t eight;
      memcpy (&eight, holds + i, sizeof eight);
      /* The product gathers the low bit of each byte in its top byte. */
      bits->words[i / 64] |= (GUINT64_FROM_LE (eight) * 0x0102040810204080 >> 56) << (i % 64);
    }
}

static void
match_block (const Search *search, Block block, Bits *stack)
{
  const Answer *answer = search->answers;
  Bits *top = stack;

  for (uint64_t i = 0; i < search->filter->steps.len; i++)
    {
      SlFilterStep step = search->filter->steps.items[i];

      if (step == SL_STEP_TERM)
        answer_block (answer++, block, ++top);
      else if (step == SL_STEP_NOT)
        for (uint32_t w = 0; w < BLOCK_WORDS; w++)
          top->words[w] = ~top->words[w];
      else
        {
          top--;
          for (uint32_t w = 0; w < BLOCK_WORDS; w++)
            top->words[w] = step == SL_STEP_AND ? top->words[w] & top[1].words[w] : top->words[w] | top[1].words[w];
        }
    }
  if (block.n_spans % 64 != 0)
    top->words[block.n_spans / 64] &= ~(UINT64_MAX << (block.n_spans % 64));
  memcpy (search->matches->rows[block.row] + block.first / 64, top, (block.n_spans + 63) / 64 * sizeof (uint64_t));
}

static uint32_t
row_of_word (const SlSpanBits *bits, const uint64_t *word)
{
  uint32_t low = 0, high = bits->n_rows;

  while (high - low > 1)
    {
      uint32_t middle = low + (high - low) / 2;
      *(bits->rows[middle] <= word ? &low : &high) = middle;
    }
  return low;
}

static void
match_words (uint64_t task, uint32_t worker, gpointer data)
{
  const Search *search = data;
  uint64_t *const *rows = search->matches->rows;
  const uint64_t *word = rows[0] + task * TASK_WORDS;
  const uint64_t *end = word + MIN (TASK_WORDS, rows[search->matches->n_rows] - word);
  g_autofree Bits *stack = g_new (Bits, search->filter->terms->len + 1);

  for (uint32_t row = row_of_word (search->matches, word); word < end && !sl_job_cancelled (search->job);)
    {
      uint64_t n_words = MIN (BLOCK_WORDS, MIN (end, rows[row + 1]) - word);
      uint64_t first = (word - rows[row]) * 64;

      match_block (search, (Block){ row, MIN (n_words * 64, search->trace->rows.items[row].n_spans - first), first },
                   stack);
      word += n_words;
      row += word == rows[row + 1];
    }
}

SlSpanBits *
sl_matches_find (const SlTrace *trace, const SlFilter *filter, SlJob *job, GError **error)
{
  g_autoptr (SlSpanBits) matches = sl_span_bits_new (trace, job, error);
  g_autofree Answer *answers = g_new0 (Answer, filter->terms->len);
  gboolean ready = matches != NULL;

  for (uint32_t i = 0; i < filter->terms->len && ready; i++)
    {
      answers[i] = (Answer){ .term = filter->terms->pdata[i], .trace = trace, .job = job };
      ready = prepare (&answers[i], error);
    }
  if (ready)
    sl_parallel_for ((matches->rows[matches->n_rows] - matches->rows[0] + TASK_WORDS - 1) / TASK_WORDS, match_words,
                     &(Search){ trace, filter, job, answers, matches });
  for (uint32_t i = 0; i < filter->terms->len; i++)
    {
      sl_key_values_unref (answers[i].values);
      sl_span_bits_unref (answers[i].under);
      sl_free (answers[i].sets);
    }
  return ready && sl_job_check (job, error) ? g_steal_pointer (&matches) : NULL;
}
