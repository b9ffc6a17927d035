/* Adds the tracks of queries to a trace. */
#pragma once

#include "model/trace.h"

/* An extension of `plain` with the tracks of `extra`, which has the same start. It takes that one's counters. */
SlTrace *sl_trace_extend (const SlTrace *plain, SlTrace *extra);
