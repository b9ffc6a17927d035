/* One term of a filter, and the test of a value against it. */
#pragma once

#include "query/filter/pattern.h"
#include "query/keys/key.h"

typedef enum
{
  SL_SUBJECT_KEY,
  SL_SUBJECT_ARGUMENTS, /* the value of any argument */
  SL_SUBJECT_ANCESTOR,  /* the name of any span around it */
  SL_SUBJECT_DURATION,
  SL_SUBJECT_SELF,
} SlSubject;

typedef enum
{
  SL_TEST_EQUAL,
  SL_TEST_CONTAINS,
  SL_TEST_REGEX,
  SL_TEST_PRESENT,
  SL_TEST_LESS,
  SL_TEST_AT_MOST,
  SL_TEST_GREATER,
  SL_TEST_AT_LEAST,
} SlTest;

typedef struct
{
  SlSubject subject;
  SlKey *key; /* for a key, and `name` for an ancestor */
  SlTest test;
  char *text; /* case-folded for SL_TEST_CONTAINS */
  size_t length;
  gboolean ascii;
  SlPattern *pattern;
  long double number;
  int64_t shortest, longest; /* the times that pass, both included */
} SlTerm;

/* Takes `key`. Fails if `value` is not the time, number or regular expression that the test needs. */
SlTerm *sl_term_new (SlSubject subject, SlKey *key, SlTest test, const char *value, GError **error);
void sl_term_free (SlTerm *term);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlTerm, sl_term_free)

/* One use of a term, on the values of one trace. */
typedef struct
{
  const SlTerm *term;
  SlPatternBudget *budget; /* for SL_TEST_REGEX */
  const SlTrace *trace;
} SlTermUse;

/* An SlTextTest whose data is an SlTermUse. */
gboolean sl_term_holds (SlText text, gconstpointer data);
