/* A filter's terms, answered once for each distinct name, argument set, thread or row of a trace. It never changes. */
#pragma once

#include "query/filter/filter-term.h"
#include "query/filter/filter.h"
#include "query/filter/span-bits.h"
#include "query/keys/key-values.h"

typedef struct
{
  const SlTerm *term;
  SlKeyValues *values; /* for a key or an ancestor's name */
  SlNameSet names[2];  /* where those go by name: the names that fail, and those that pass */
  uint8_t *sets;       /* for any argument */
  SlSpanBits *under;
} SlAnswer;

typedef struct
{
  const SlTrace *trace;
  SlFilter *filter;
  SlAnswer items[]; /* for each term, in the order of their steps */
} SlAnswers;

/* Takes `filter`, which must not be empty. */
SlAnswers *sl_answers_new (const SlTrace *trace, SlFilter *filter, SlJob *job, GError **error);
void sl_answers_free (SlAnswers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlAnswers, sl_answers_free)
