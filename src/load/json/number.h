/* Reads decimal text exactly: a double cannot hold 1760000000000000.100. */
#pragma once

#include "model/args.h"

/* The number times 10^`scale`, to the nearest integer. Fails for other text, and from SL_MAX_TIME up. */
gboolean sl_decimal_parse (SlText text, int32_t scale, int64_t *result);

/* Microseconds, quoted or not, as nanoseconds. */
gboolean sl_json_time (const SlValue *value, int64_t *nanoseconds);

/* An id as text, so that 7, 7.0 and "7" are the same; null is 0. The result may point into `scratch`. */
SlText sl_json_id (const SlValue *value, GString *scratch);

/* Adds a list of [name, factor] pairs to the trace's scales, as far as the factors rise from 1. */
void sl_json_read_scales (SlTrace *trace, const SlValue *pairs);
