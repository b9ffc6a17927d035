/* Android's atrace: slices and counters that programs print into the kernel's trace, as in "B|pid|name". */
#pragma once

#include "formats/perfetto/processes.h"

typedef struct SlPfAtrace SlPfAtrace;

SlPfAtrace *sl_pf_atrace_new (SlSink *sink, SlPfProcesses *processes);
void sl_pf_atrace_free (SlPfAtrace *atrace);

/* Takes any printed line. */
void sl_pf_atrace_add (SlPfAtrace *atrace, int64_t time, int32_t tid, SlText text, uint64_t offset);

/* A thread's process may be known only at the end, so the lines reach the sink only here. */
void sl_pf_atrace_finish (SlPfAtrace *atrace);
