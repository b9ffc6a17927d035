#include "formats/loaders.h"

const SlLoader sl_loaders[] = {
  { "measureme", .signature = "MMPD", .load = sl_load_measureme },
  { "ninja", .recognises = sl_is_ninja_log, .load = sl_load_ninja_log },
  { "cargo", .recognises = sl_is_cargo_timings, .load = sl_load_cargo_timings },
  { "perfetto", .recognises = sl_is_perfetto, .load = sl_load_perfetto },
  { "pprof", .recognises = sl_is_pprof, .load = sl_load_pprof },
  { "speedscope", .recognises = sl_is_speedscope, .load = sl_load_speedscope },
  { "firefox", .recognises = sl_is_firefox_profile, .load = sl_load_firefox_profile },
  { "chrome", .recognises = sl_is_chrome_json, .load = sl_load_chrome_json },
  { "perf", .recognises = sl_is_perf_script, .load = sl_load_perf_script },
  { "folded", .recognises = sl_is_folded, .load = sl_load_folded },
  { "folded", .recognises = sl_may_be_folded, .load = sl_load_folded, .only_if_named = TRUE },
  { "swift", .recognises = sl_may_have_swift_counters, .load = sl_load_swift_counters, .only_if_named = TRUE },
  { 0 },
};
