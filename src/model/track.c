#include "model/track.h"

const char *
sl_track_type_name (SlTrackType type)
{
  static const char *const names[SL_N_TRACK_TYPES] = {
    "global-instants", "instants", "cpu",     "async", "track",   "thread",
    "samples",         "totals",   "counter", "slot",  "process", "query",
  };

  return names[type];
}
