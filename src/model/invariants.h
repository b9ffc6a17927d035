/* What holds of every loaded trace, as assertions. */
#pragma once

#include "model/trace.h"

/* It reads every span. sl_load() calls it when SPANLANE_CHECK is set, as it is in the tests and the fuzzers. */
void sl_trace_assert_invariants (const SlTrace *trace);
