/* The round times that the ruler names and the grid marks. */
#pragma once

#include "model/trace.h"
#include "timeline/draw/viewport.h"

typedef struct
{
  int64_t first, step; /* the first is at or before the left edge */
  uint32_t count;
  int64_t base; /* far into a trace, ticks are named by their distance from this; else it is 0 */
} SlTicks;

SlTicks sl_ticks_new (const SlViewport *viewport, double width);

static inline int64_t
sl_ticks_time (const SlTicks *ticks, uint32_t index)
{
  return ticks->first + index * ticks->step;
}

char *sl_ticks_label (const SlTicks *ticks, const SlTrace *trace, uint32_t index);
