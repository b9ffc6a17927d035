/* Reads a scope's spans into a builder, on all cores. */
#pragma once

#include "query/calltree/call-builder.h"

/* A node's `total` is then the time of its spans, which includes their children's, or their number, which does not. */
SlCallBuilder *sl_call_collect (const SlScope *scope, const char *const *keys, SlWeight weight, gboolean comparing,
                                SlJob *job, GError **error);
