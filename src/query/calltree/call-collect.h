/* Reads a scope's spans into a builder, on all cores. */
#pragma once

#include "query/calltree/call-builder.h"

/* A node's `total` is then the time of its spans, which includes their children's, or their number, which does not. */
SlCallBuilder *sl_call_collect (const SlScope *scope, const char *const *keys, SlWeight weight, gboolean comparing,
                                SlJob *job, GError **error);

/* Which of those two it is. A number of samples adds up as time does. */
static inline SlWeight
sl_collected_weight (const SlScope *scope, SlWeight weight)
{
  return scope->trace->metric.name && sl_scope_main_kind (scope) == SL_KIND_SAMPLE ? SL_WEIGHT_TIME : weight;
}
