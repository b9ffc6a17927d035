/* Applies a filter to every span of a trace. Others use it through a scope. */
#pragma once

#include "query/filter/filter.h"
#include "query/filter/span-bits.h"

/* The filter must not be empty. */
SlSpanBits *sl_matches_find (const SlTrace *trace, const SlFilter *filter, SlJob *job, GError **error);
