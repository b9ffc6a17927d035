/* Writes the stacks of a scope's main kind for a profiler's viewer, by the trace's metric. The caller commits the
 * output. */
#pragma once

#include "base/output.h"
#include "query/scope/scope.h"

/* It is not compressed, which pprof reads too. A sample's thread is its label `thread`. */
gboolean sl_pprof_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error);

/* A sampled profile for each track. */
gboolean sl_speedscope_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error);

#define SL_PPROF_ENDING ".pprof"
#define SL_SPEEDSCOPE_ENDING ".speedscope.json"
