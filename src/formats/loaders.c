#include "formats/loaders.h"

const SlLoader sl_loaders[] = {
  { "measureme", .signature = "MMPD", .load = sl_load_measureme },
  { "ninja", .recognises = sl_is_ninja_log, .load = sl_load_ninja_log },
  { "cargo", .recognises = sl_is_cargo_timings, .load = sl_load_cargo_timings },
  { "perfetto", .recognises = sl_is_perfetto, .load = sl_load_perfetto },
  { "chrome", .recognises = sl_is_chrome_json, .load = sl_load_chrome_json },
  { "swift", .recognises = sl_may_have_swift_counters, .load = sl_load_swift_counters, .only_if_named = TRUE },
  { 0 },
};
