/* Applies a filter to the spans of a trace. Others use it through a scope. */
#pragma once

#include "query/filter/answers.h"

SlSpanBits *sl_matches_find (const SlAnswers *answers, SlJob *job, GError **error);

/* Only enough of them to draw a range: in each row, some of those in each pixel's time, and all that are wider. */
SlSpanBits *sl_matches_glimpse (const SlAnswers *answers, SlRange range, SlJob *job, GError **error);
