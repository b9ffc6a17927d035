/* A stretch of a trace's time. */
#pragma once

#include "model/row.h"

/* Times from the trace's start, both included. */
typedef struct
{
  int64_t from, to;
} SlRange;

#define SL_ALL_TIME ((SlRange){ 0, INT64_MAX })

static inline gboolean
sl_range_is_all (SlRange range)
{
  return range.from <= 0 && range.to == INT64_MAX;
}

/* A span that only touches a range is outside it, unless the span has no length. */
static inline gboolean
sl_range_holds (SlRange range, SlSpan span)
{
  return span.start == span.end ? span.start >= range.from && span.start <= range.to
                                : span.start < range.to && span.end > range.from;
}

/* The part of a span that is in a range. */
static inline int64_t
sl_range_overlap (SlRange range, SlSpan span)
{
  return MAX (MIN (span.end, range.to) - MAX (span.start, range.from), 0);
}
