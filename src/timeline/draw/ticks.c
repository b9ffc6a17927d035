#include "timeline/draw/ticks.h"

#include "model/format.h"

enum
{
  LEAST_SPACING = 90,
  MOST_FIGURES = 100000, /* a label with more is hard to tell from the next */
  BASE_SPAN = 1000,
};

SlTicks
sl_ticks_new (const SlViewport *viewport, double width)
{
  static const int64_t multiples[] = { 1, 2, 5 };
  double least = viewport->length * LEAST_SPACING / width;
  SlRange range = sl_viewport_range (viewport);
  SlTicks ticks = { .step = 1 };
  int64_t decade = 1;

  for (uint32_t i = 1; (double) ticks.step < least && ticks.step < INT64_MAX / 3; i++)
    {
      decade *= i % 3 == 0 ? 10 : 1;
      ticks.step = decade * multiples[i % 3];
    }
  ticks.first = range.from - range.from % ticks.step;
  ticks.count = (uint32_t) ((range.to - ticks.first) / ticks.step) + 1;
  if (ticks.first / decade >= MOST_FIGURES)
    ticks.base = ticks.first - ticks.first % (decade * BASE_SPAN);
  return ticks;
}

char *
sl_ticks_label (const SlTicks *ticks, const SlTrace *trace, uint32_t index)
{
  g_autofree char *moment = sl_format_moment (trace, sl_ticks_time (ticks, index) - ticks->base, ticks->step);

  return g_strconcat (ticks->base > 0 ? "+" : "", moment, NULL);
}
