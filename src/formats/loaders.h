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
