/* The kernel's events: which thread ran on each CPU, and what programs printed. */
#pragma once

#include "formats/perfetto/clocks.h"
#include "formats/perfetto/processes.h"

typedef struct SlPfFtrace SlPfFtrace;

SlPfFtrace *sl_pf_ftrace_new (SlSink *sink, SlPfClocks *clocks, SlPfProcesses *processes);
void sl_pf_ftrace_free (SlPfFtrace *ftrace);

/* Takes an FtraceEventBundle. */
void sl_pf_ftrace_add (SlPfFtrace *ftrace, SlText message, uint64_t offset);

/* Gives the sink all the events, now that threads' processes are known. */
void sl_pf_ftrace_finish (SlPfFtrace *ftrace);
