/* Gets the pages of growing rows ready ahead of the one thread that writes them. Fresh pages can cost that thread more
 * than all the rest of its work, and any other can wait for them in its place. */
#pragma once

#include "import/builder.h"

/* All zeroes is the start. */
typedef struct
{
  uint64_t n_spans, n_at_last;
  _Atomic (GArray *) stretches;
} SlForecast;

/* For the writer, when it has added `n_added` spans to the threads' stacks and expects `n_left` more. */
void sl_forecast_update (SlForecast *forecast, const SlBuilder *builder, uint64_t n_added, uint64_t n_left);

/* For any thread, after each update. */
void sl_forecast_act (SlForecast *forecast);
