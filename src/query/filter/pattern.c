#include "query/filter/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

/* A step is one item of the pattern tried at one place. Each text has free steps in proportion to its length, so no
 * trace is too large for a sound pattern. Only the steps beyond those are charged to the budget. */
enum
{
  FREE_STEPS_PER_BYTE = 32,
  /* Ordinary patterns such as `<.*>$` are quadratic, which is harmless in a text as short as a name. */
  SHORT_TEXT_BYTES = 4096,
  FREE_STEPS_PER_SHORT_BYTE = 256,
  EXTRA_STEPS = 50 * 1000 * 1000,
  /* An item such as `a*` runs over many bytes, each far cheaper than a step. */
  BYTES_PER_STEP = 8,
  STEPS_PER_CHECK = 4096,
  MOST_HEAP_BYTES = 1 << 30,
};

struct SlPattern
{
  pcre2_code *code;
};

typedef struct
{
  SlPatternBudget *budget;
  uint64_t free_steps, unchecked_steps;
  size_t position;
} Attempt;

static void
refuse_pattern (int code, GError **error)
{
  PCRE2_UCHAR reason[256];

  pcre2_get_error_message (code, reason, sizeof reason);
  g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, (const char *) reason);
}

SlPattern *
sl_pattern_new (const char *text, GError **error)
{
  const uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C | PCRE2_AUTO_CALLOUT;
  pcre2_compile_context *context = pcre2_compile_context_create (NULL);
  PCRE2_SIZE offset;
  int mistake;

  pcre2_set_newline (context, PCRE2_NEWLINE_ANY);
  SlPattern pattern = { pcre2_compile ((PCRE2_SPTR) text, strlen (text), options, &mistake, &offset, context) };
  pcre2_compile_context_free (context);
  if (pattern.code)
    return g_memdup2 (&pattern, sizeof pattern);
  refuse_pattern (mistake, error);
  return NULL;
}

void
sl_pattern_free (SlPattern *pattern)
{
  if (pattern)
    pcre2_code_free (pattern->code);
  g_free (pattern);
}

void
sl_pattern_budget_init (SlPatternBudget *budget, const SlJob *job)
{
  /* PCRE2 grows its heap by copying, so it may hold half as much again. */
  uint64_t heap_bytes = sl_memory_room () / 4 / sl_parallel_workers ();

  *budget = (SlPatternBudget){ .job = job, .heap_kib = (uint32_t) (MIN (heap_bytes, MOST_HEAP_BYTES) / 1024) };
}

static gboolean
must_stop (const SlPatternBudget *budget)
{
  return budget->ran_out || sl_job_cancelled (budget->job);
}

static void
charge (Attempt *attempt)
{
  uint64_t covered = MIN (attempt->unchecked_steps, attempt->free_steps);
  uint64_t extra = attempt->unchecked_steps - covered;

  attempt->free_steps -= covered;
  attempt->unchecked_steps = 0;
  if (extra > 0 && atomic_fetch_add (&attempt->budget->extra_steps, extra) + extra > EXTRA_STEPS)
    attempt->budget->ran_out = TRUE;
}

static int
count_step (pcre2_callout_block *step, gpointer data)
{
  Attempt *attempt = data;
  size_t passed = step->current_position - MIN (attempt->position, step->current_position);

  attempt->position = step->current_position;
  attempt->unchecked_steps += 1 + passed / BYTES_PER_STEP;
  if (attempt->unchecked_steps < STEPS_PER_CHECK)
    return 0;
  charge (attempt);
  return must_stop (attempt->budget) ? PCRE2_ERROR_CALLOUT : 0;
}

static int
run (const SlPattern *pattern, SlText text, Attempt *attempt)
{
  pcre2_match_context *context = pcre2_match_context_create (NULL);
  pcre2_match_data *match = pcre2_match_data_create (1, NULL);

  pcre2_set_callout (context, count_step, attempt);
  pcre2_set_match_limit (context, UINT32_MAX);
  pcre2_set_heap_limit (context, attempt->budget->heap_kib);

  int result = pcre2_match (pattern->code, (PCRE2_SPTR) text.bytes, text.length, 0, PCRE2_NO_UTF_CHECK, match, context);
  pcre2_match_data_free (match);
  pcre2_match_context_free (context);
  return result;
}

gboolean
sl_pattern_matches (const SlPattern *pattern, SlText text, SlPatternBudget *budget)
{
  Attempt attempt
      = { budget, text.length * FREE_STEPS_PER_BYTE + MIN (text.length, SHORT_TEXT_BYTES) * FREE_STEPS_PER_SHORT_BYTE };

  if (must_stop (budget))
    return FALSE;

  int result = run (pattern, text, &attempt);
  if (result < 0 && result != PCRE2_ERROR_NOMATCH && result != PCRE2_ERROR_CALLOUT)
    budget->ran_out = TRUE;
  return result >= 0;
}
