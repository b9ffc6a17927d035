/* A counter's values or their rate of change, with an index of minima and maxima so that no spike is lost. */
#pragma once

#include "model/trace.h"

typedef struct
{
  double min, max;
} SlBounds;

typedef struct
{
  const SlCounter *counter;
  double rate_per; /* 0 for the values themselves; else the rate is per this much time */
  SlBounds bounds; /* of all samples */
  SlBounds *nodes;
} SlSeries;

void sl_series_init (SlSeries *series, const SlCounter *counter, double rate_per);
void sl_series_clear (SlSeries *series);

/* What holds from a sample until the next. */
double sl_series_value (const SlSeries *series, uint64_t sample);

/* Of the samples from `first` up to, and without, `end`. There is at least one. */
SlBounds sl_series_bounds (const SlSeries *series, uint64_t first, uint64_t end);
