/* The loader of each format, and how it tells its files from others. */
#pragma once

#include "import/sink.h"

gboolean sl_is_chrome_json (SlText head);
void sl_load_chrome_json (SlSource *source, SlSink *sink);

void sl_load_measureme (SlSource *source, SlSink *sink);

void sl_load_ninja_log (SlSource *source, SlSink *sink);
gboolean sl_is_ninja_log (SlText head);

gboolean sl_is_cargo_timings (SlText head);
void sl_load_cargo_timings (SlSource *source, SlSink *sink);

gboolean sl_is_perfetto (SlText head);
void sl_load_perfetto (SlSource *source, SlSink *sink);

gboolean sl_may_have_swift_counters (SlText head);
void sl_load_swift_counters (SlSource *source, SlSink *sink);

gboolean sl_is_pprof (SlText head);
void sl_load_pprof (SlSource *source, SlSink *sink);

gboolean sl_is_speedscope (SlText head);
void sl_load_speedscope (SlSource *source, SlSink *sink);

gboolean sl_is_firefox_profile (SlText head);
void sl_load_firefox_profile (SlSource *source, SlSink *sink);

gboolean sl_is_perf_script (SlText head);
void sl_load_perf_script (SlSource *source, SlSink *sink);

/* The second takes lines that have no stack of two frames too. */
gboolean sl_is_folded (SlText head);
gboolean sl_may_be_folded (SlText head);
void sl_load_folded (SlSource *source, SlSink *sink);
