/* Finds the spans that flow points belong to. It costs a step for each point and each span, however many rows. */
#pragma once

#include "import/sink.h"
#include "model/trace.h"

/* `order` lists `n` of `points` that have this track and one binding, and is sorted here. Their `span_time` counts from
 * the trace's start. Each gets its span, or SL_NO_SPAN, at its own index in `spans`. */
void sl_bind_points (const SlTrace *trace, uint32_t track, const SlFlowPoint *points, uint32_t *order, uint64_t n,
                     SlSpanRef *spans);
