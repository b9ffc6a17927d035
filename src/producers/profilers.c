/* The sampling profilers, each known by its format. */
#include "producers/producers.h"

static gboolean
is_perf (const SlClues *clues)
{
  return g_str_equal (clues->format, "perf");
}

static gboolean
is_pprof (const SlClues *clues)
{
  return g_str_equal (clues->format, "pprof");
}

static gboolean
is_folded (const SlClues *clues)
{
  return g_str_equal (clues->format, "folded");
}

static gboolean
is_speedscope (const SlClues *clues)
{
  return g_str_equal (clues->format, "speedscope");
}

static gboolean
is_firefox (const SlClues *clues)
{
  return g_str_equal (clues->format, "firefox");
}

const SlProducer sl_producer_perf = { "perf", "perf", is_perf, .first_pane = "flamegraph" };
const SlProducer sl_producer_pprof
    = { "pprof", "pprof", is_pprof, .named_after_file = TRUE, .has_no_pid = TRUE, .first_pane = "flamegraph" };
const SlProducer sl_producer_folded
    = { "folded", NULL, is_folded, .named_after_file = TRUE, .has_no_pid = TRUE, .first_pane = "flamegraph" };
const SlProducer sl_producer_speedscope = { "speedscope",       "speedscope",
                                            is_speedscope,      .named_after_file = TRUE,
                                            .has_no_pid = TRUE, .first_pane = "flamegraph" };
const SlProducer sl_producer_firefox
    = { "firefox-profiler", "Firefox Profiler", is_firefox, .first_pane = "flamegraph" };
