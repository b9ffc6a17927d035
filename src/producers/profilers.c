/* The sampling profilers, each known by its format. */
#include "producers/producers.h"

const SlProducer sl_producer_perf = { "perf", "perf", .format = "perf", .first_pane = "flamegraph" };
const SlProducer sl_producer_pprof
    = { "pprof", "pprof", .format = "pprof", .named_after_file = TRUE, .has_no_pid = TRUE, .first_pane = "flamegraph" };
const SlProducer sl_producer_folded
    = { "folded", NULL, .format = "folded", .named_after_file = TRUE, .has_no_pid = TRUE, .first_pane = "flamegraph" };
const SlProducer sl_producer_speedscope = { "speedscope",           "speedscope",
                                            .format = "speedscope", .named_after_file = TRUE,
                                            .has_no_pid = TRUE,     .first_pane = "flamegraph" };
const SlProducer sl_producer_firefox
    = { "firefox-profiler", "Firefox Profiler", .format = "firefox", .first_pane = "flamegraph" };
