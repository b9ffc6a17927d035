/* The shape of a whole trace: where it is busy, where a filter matches, and which part of it to show first. */
#pragma once

#include "query/scope/scope.h"

enum
{
  SL_OVERVIEW_BINS = 1024,
};

typedef struct
{
  SlRange range;
  float bins[SL_OVERVIEW_BINS]; /* from 0 to 1, and 0 only where there is nothing */
} SlOverview;

/* Each row adds to the bins that it has spans in, and more the more spans those are. With `matches`, only the spans
 * that match count. The cost follows bins, not spans. */
void sl_overview_init (SlOverview *overview, const SlTrace *trace, const SlScope *matches, SlRange range, SlJob *job);

/* The whole trace, unless a few stray times would squeeze the rest into a pixel or two: then the rest. */
SlRange sl_first_view (const SlTrace *trace);
