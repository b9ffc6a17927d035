#include "timeline/layout/series.h"

#include <float.h>

#include "timeline/layout/levels.h"

static const SlBounds no_bounds = { DBL_MAX, -DBL_MAX };

static SlBounds
join (SlBounds a, SlBounds b)
{
  return (SlBounds){ MIN (a.min, b.min), MAX (a.max, b.max) };
}

double
sl_series_value (const SlSeries *series, uint64_t sample)
{
  const SlCounter *counter = series->counter;

  if (series->rate_per == 0)
    return counter->values[sample];
  if (sample + 1 == counter->n_samples || counter->times[sample + 1] == counter->times[sample])
    return 0;

  double change = counter->values[sample + 1] - counter->values[sample];
  double rate = change / (double) (counter->times[sample + 1] - counter->times[sample]) * series->rate_per;
  return CLAMP (rate, -DBL_MAX, DBL_MAX);
}

static SlBounds
sample_bounds (const SlSeries *series, uint64_t sample)
{
  double value = sl_series_value (series, sample);

  return (SlBounds){ value, value };
}

static SlBounds
children_bounds (const SlSeries *series, const SlLevels *levels, int32_t level, uint64_t node)
{
  SlBounds bounds = no_bounds;

  if (level == 0)
    for (uint64_t i = 0; i < SL_LEAF_SIZE; i++)
      bounds = join (bounds, sample_bounds (series, node * SL_LEAF_SIZE + i));
  else
    for (uint64_t i = 0; i < SL_FANOUT; i++)
      bounds = join (bounds, series->nodes[levels->first[level - 1] + node * SL_FANOUT + i]);
  return bounds;
}

void
sl_series_init (SlSeries *series, const SlCounter *counter, double rate_per)
{
  SlLevels levels;

  sl_levels_init (&levels, counter->n_samples);
  *series = (SlSeries){ .counter = counter, .rate_per = rate_per };
  series->nodes = sl_new (SlBounds, levels.first[levels.count]);
  for (int32_t level = 0; level < levels.count; level++)
    for (uint64_t i = 0; i < levels.first[level + 1] - levels.first[level]; i++)
      series->nodes[levels.first[level] + i] = children_bounds (series, &levels, level, i);
  series->bounds = sl_series_bounds (series, 0, counter->n_samples);
}

void
sl_series_clear (SlSeries *series)
{
  sl_free (series->nodes);
}

SlBounds
sl_series_bounds (const SlSeries *series, uint64_t first, uint64_t end)
{
  SlBounds bounds = no_bounds;
  SlLevels levels;

  sl_levels_init (&levels, series->counter->n_samples);
  for (uint64_t at = first; at < end;)
    {
      int32_t level = sl_level_at (at, end);
      bounds
          = join (bounds, level < 0 ? sample_bounds (series, at) : series->nodes[sl_levels_node (&levels, level, at)]);
      at += level < 0 ? 1 : UINT64_C (1) << sl_level_shift (level);
    }
  return bounds;
}
