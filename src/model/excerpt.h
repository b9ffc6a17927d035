/* The part of a trace that is loaded.
 *
 * Neighbouring children that are left out give way to one stand-in, which starts with the first of them and lasts as
 * long as all together. So every span that is kept has its true self time. */
#pragma once

#include "model/range.h"

/* Scripts match these names, so they are not translated. */
#define SL_SHORT_STAND_IN "(short spans)"
#define SL_OUTSIDE_STAND_IN "(not loaded)"

typedef struct
{
  SlRange range;          /* spans that touch it are kept whole */
  int64_t shortest;       /* of the spans that are kept; instants are kept anyway */
  uint32_t run;           /* of those in a build's log, from 1; or 0 for the last */
  gboolean only_that_run; /* the traces of others are left out */
  int64_t shift;          /* of the files with samples against the others, or SL_SHIFT_TO_START */
} SlExcerpt;

/* They start when the others do. */
#define SL_SHIFT_TO_START INT64_MIN

#define SL_WHOLE_TRACE ((SlExcerpt){ SL_ALL_TIME, 0 })

static inline gboolean
sl_excerpt_is_whole (SlExcerpt excerpt)
{
  return sl_range_is_all (excerpt.range) && excerpt.shortest == 0;
}

static inline SlRange
sl_excerpt_cut (SlExcerpt excerpt, SlRange range)
{
  return (SlRange){ CLAMP (range.from, excerpt.range.from, excerpt.range.to),
                    CLAMP (range.to, excerpt.range.from, excerpt.range.to) };
}
