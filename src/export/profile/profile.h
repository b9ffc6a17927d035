/* Writes the stacks of one kind of span for a profiler's viewer. `kind` is as for sl_scope_of_kind(). The caller
 * commits the output. */
#pragma once

#include "base/output.h"
#include "query/scope/scope.h"

/* With all the trace's metrics, and compressed with gzip. A sample's labels are its own, `thread`, `pid` and `tid`. */
gboolean sl_pprof_write (const SlScope *scope, const char *kind, SlOutput *output, SlJob *job, GError **error);

/* A sampled profile for each track, by the trace's metric. */
gboolean sl_speedscope_write (const SlScope *scope, const char *kind, SlOutput *output, SlJob *job, GError **error);

#define SL_PPROF_ENDING ".pprof"
#define SL_SPEEDSCOPE_ENDING ".speedscope.json"
