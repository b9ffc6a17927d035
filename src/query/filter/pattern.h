/* A user's regular expression, matched within a budget of steps.
 *
 * It uses PCRE2, the library under GRegex, directly: GRegex can neither count a match's steps nor stop one. */
#pragma once

#include "base/interner.h"
#include "base/job.h"

/* It never changes, and threads share it. */
typedef struct SlPattern SlPattern;

/* For matching one pattern against many texts, from any threads. Whether it runs out does not depend on their order. */
typedef struct
{
  const SlJob *job;
  uint32_t heap_kib; /* for each match to backtrack in */
  _Atomic uint64_t extra_steps;
  _Atomic gboolean ran_out;
} SlPatternBudget;

/* A mistake is an SL_ERROR_USAGE with PCRE2's words for it. */
SlPattern *sl_pattern_new (const char *text, GError **error);
void sl_pattern_free (SlPattern *pattern);

void sl_pattern_budget_init (SlPatternBudget *budget, const SlJob *job);

/* The result means nothing once the budget has run out or its job is cancelled, and then comes at once. */
gboolean sl_pattern_matches (const SlPattern *pattern, SlText text, SlPatternBudget *budget);
