/* The filter's steps run twice on each block of a row: on its summary, and if that leaves a match possible, on its
 * spans, 64 to a word. */
#include "query/filter/matches.h"

#include "base/bits.h"
#include "base/parallel.h"

enum
{
  BLOCK_WORDS = SL_BLOCK_SPANS / 64,
  TASK_WORDS = 1024,
  GLIMPSE_STEPS = 2048, /* about a screen's pixels */
};

typedef struct
{
  const SlAnswers *answers;
  SlJob *job;
  SlSpanBits *matches;
  SlRange range; /* of a glimpse */
} Search;

/* What some spans may do. */
typedef enum
{
  MAY_FAIL = 1 << 0,
  MAY_PASS = 1 << 1,
} Outlook;

/* A place on the stack of a filter's steps. */
typedef struct
{
  Outlook outlook;
  uint64_t words[BLOCK_WORDS];
} Operand;

/* Neighbours within one block. */
typedef struct
{
  const SlTrace *trace;
  SlSpanRef first;
  uint32_t n;
  const SlBlockSummary *summary;
} Spans;

static Outlook
judge_term (const SlAnswer *answer, const Spans *spans)
{
  const SlTerm *term = answer->term;

  if (term->subject == SL_SUBJECT_DURATION || term->subject == SL_SUBJECT_SELF)
    return MAY_FAIL | (spans->summary->longest >= term->shortest ? MAY_PASS : 0);
  if (term->subject == SL_SUBJECT_KEY && answer->values->keyed_by == SL_KEYED_BY_ROW)
    return sl_key_values_of (answer->values, spans->first) ? MAY_PASS : MAY_FAIL;
  if (term->subject == SL_SUBJECT_KEY && answer->values->keyed_by == SL_KEYED_BY_NAME)
    return (sl_name_sets_meet (&spans->summary->names, &answer->names[FALSE]) ? MAY_FAIL : 0)
           | (sl_name_sets_meet (&spans->summary->names, &answer->names[TRUE]) ? MAY_PASS : 0);
  return MAY_FAIL | MAY_PASS;
}

static Outlook
judge (const SlAnswers *answers, const Spans *spans, Operand *top)
{
  const SlAnswer *answer = answers->items;

  for (uint64_t i = 0; i < answers->filter->steps.len; i++)
    {
      SlFilterStep step = answers->filter->steps.items[i];

      if (step == SL_STEP_TERM)
        (++top)->outlook = judge_term (answer++, spans);
      else if (step == SL_STEP_NOT)
        top->outlook = (top->outlook & MAY_PASS ? MAY_FAIL : 0) | (top->outlook & MAY_FAIL ? MAY_PASS : 0);
      else
        {
          Outlook either = top[-1].outlook | top->outlook, both = top[-1].outlook & top->outlook;

          (--top)->outlook = both | (either & (step == SL_STEP_AND ? MAY_FAIL : MAY_PASS));
        }
    }
  return top->outlook;
}

static void
test_times (const SlTerm *term, const Spans *spans, const SlSpan *read, uint8_t *holds)
{
  int64_t times[SL_BLOCK_SPANS];

  if (term->subject == SL_SUBJECT_SELF)
    sl_self_times (spans->trace, spans->first, spans->n, SL_ALL_TIME, times);
  else
    for (uint32_t i = 0; i < spans->n; i++)
      times[i] = read[i].end - read[i].start;
  for (uint32_t i = 0; i < spans->n; i++)
    holds[i] = (times[i] >= term->shortest) & (times[i] <= term->longest);
}

static void
test_whole_spans (const SlAnswer *answer, const Spans *spans, uint8_t *restrict holds)
{
  SlSpan read[SL_BLOCK_SPANS];

  sl_row_read (sl_trace_row (spans->trace, spans->first), sl_span_ref_index (spans->first), spans->n, read);
  if (answer->sets)
    for (uint32_t i = 0; i < spans->n; i++)
      holds[i] = answer->sets[read[i].args];
  else if (answer->values)
    for (uint32_t i = 0; i < spans->n; i++)
      holds[i] = (uint8_t) sl_key_values_of_span (answer->values, spans->first + i, read[i]);
  else
    test_times (answer->term, spans, read, holds);
}

static void
test_term (const SlAnswer *answer, const Spans *spans, uint64_t *words)
{
  uint64_t first = sl_span_ref_index (spans->first);
  Outlook outlook = judge_term (answer, spans);
  uint8_t holds[SL_BLOCK_SPANS];

  memset (holds, outlook == MAY_PASS, sizeof holds);
  if (answer->under)
    for (uint32_t i = 0; i < spans->n; i++)
      holds[i] = (uint8_t) sl_bits_get (answer->under->rows[sl_span_ref_row (spans->first)], first + i);
  else if (outlook == (MAY_FAIL | MAY_PASS) && answer->values && answer->values->keyed_by == SL_KEYED_BY_NAME)
    sl_row_map_names (sl_trace_row (spans->trace, spans->first), first, spans->n, answer->values->ids, holds);
  else if (outlook == (MAY_FAIL | MAY_PASS))
    test_whole_spans (answer, spans, holds);
  for (uint32_t w = 0; w < BLOCK_WORDS; w++)
    words[w] = sl_gather_bits (holds + 64 * w);
}

static void
test (const SlAnswers *answers, const Spans *spans, Operand *top)
{
  const SlAnswer *answer = answers->items;

  for (uint64_t i = 0; i < answers->filter->steps.len; i++)
    {
      SlFilterStep step = answers->filter->steps.items[i];

      if (step == SL_STEP_TERM)
        test_term (answer++, spans, (++top)->words);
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
}

/* Sets the bits of a row from `first` on that are set among the first `n` of `words`. */
static void
set_bits (uint64_t *row, uint64_t first, const uint64_t *words, uint32_t n)
{
  for (uint32_t done = 0; done < n; done += 64, first += 64)
    {
      uint64_t word = *words++ & UINT64_MAX >> (64 - MIN (n - done, 64));
      uint64_t carried = first % 64 == 0 ? 0 : word >> (64 - first % 64);

      row[first / 64] |= word << first % 64;
      if (carried != 0)
        row[first / 64 + 1] |= carried;
    }
}

/* Marks the matches from index `first` to the end of its block, or to `end` if that is sooner, and gives where that is.
 */
static uint64_t
match_block (const Search *search, uint32_t row, uint64_t first, uint64_t end, Operand *stack)
{
  const SlTrace *trace = search->answers->trace;
  uint64_t block_end;
  const SlBlockSummary *summary = sl_row_summary (&trace->rows.items[row], first, &block_end);
  const Spans spans = { trace, sl_span_ref (row, first), (uint32_t) (MIN (end, block_end) - first), summary };

  if (judge (search->answers, &spans, stack) & MAY_PASS)
    {
      test (search->answers, &spans, stack);
      set_bits (search->matches->rows[row], first, stack[1].words, spans.n);
    }
  return first + spans.n;
}

static Operand *
stack_new (const Search *search)
{
  return g_new0 (Operand, search->answers->filter->terms->len + 1);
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
  g_autofree Operand *stack = stack_new (search);

  for (uint32_t row = row_of_word (search->matches, word); word < end; word = rows[++row])
    {
      uint64_t n_spans = MIN ((uint64_t) (end - rows[row]) * 64, search->answers->trace->rows.items[row].n_spans);

      for (uint64_t at = (uint64_t) (word - rows[row]) * 64; at < n_spans && !sl_job_cancelled (search->job);)
        at = match_block (search, row, at, n_spans, stack);
    }
}

SlSpanBits *
sl_matches_find (const SlAnswers *answers, SlJob *job, GError **error)
{
  g_autoptr (SlSpanBits) matches = sl_span_bits_new (answers->trace, job, error);

  if (!matches)
    return NULL;
  sl_parallel_for ((matches->rows[matches->n_rows] - matches->rows[0] + TASK_WORDS - 1) / TASK_WORDS, match_words,
                   &(Search){ answers, job, matches });
  return sl_job_check (job, error) ? g_steal_pointer (&matches) : NULL;
}

/* After a match it goes on with the last span that starts in the same step of time, as only that can be wider. */
static void
glimpse_row (uint64_t index, uint32_t worker, gpointer data)
{
  const Search *search = data;
  const SlRow *row = &search->answers->trace->rows.items[index];
  int64_t step = (search->range.to - search->range.from) / GLIMPSE_STEPS + 1;
  uint64_t at = sl_row_first_reaching (row, search->range.from), end = sl_row_count_started (row, search->range.to);
  g_autofree Operand *stack = stack_new (search);

  while (at < end && !sl_job_cancelled (search->job))
    {
      uint64_t next = match_block (search, (uint32_t) index, at, end, stack);
      uint64_t match = sl_bits_last (search->matches->rows[index], at, next);

      at = next;
      if (match == next)
        continue;

      uint64_t started = sl_row_count_started (row, (sl_row_start (row, match) / step + 1) * step - 1);
      at = MAX (at, started - 1);
    }
}

SlSpanBits *
sl_matches_glimpse (const SlAnswers *answers, SlRange range, SlJob *job, GError **error)
{
  g_autoptr (SlSpanBits) matches = sl_span_bits_new (answers->trace, job, error);

  if (!matches)
    return NULL;
  sl_parallel_for (matches->n_rows, glimpse_row, &(Search){ answers, job, matches, range });
  return sl_job_check (job, error) ? g_steal_pointer (&matches) : NULL;
}
