/* Names that tell apart what a trace calls the same, and the names of spans that only wait. */
#pragma once

#include "model/trace.h"

/* For the code that fills a trace: sets each track's `full_name`. */
void sl_trace_name_tracks_fully (SlTrace *trace);

static inline gboolean
sl_track_has_namesake (const SlTrack *track)
{
  return track->full_name != track->name;
}

gboolean sl_trace_has_namesakes (const SlTrace *trace, SlTrackType type);

/* "typeck (hashing)" for one of the producer's asides, "(anonymous) a.js:4" for such a function, and else the name. It
 * may point into `scratch`. */
SlText sl_full_name (const SlTrace *trace, const SlName *name, GString *scratch);

/* Whether any span's full name is not its name. */
gboolean sl_trace_has_asides (const SlTrace *trace);

/* Whether spans with this full name are idle or waiting. */
gboolean sl_is_waiting (const SlTrace *trace, SlText full_name);

/* The item in the source that a detail is about, or nothing. `detail` may point into `scratch`, and so may the result.
 */
SlText sl_item_of (const SlTrace *trace, SlText detail, GString *scratch);

/* A text as people are to read it. `text` may point into `scratch`, and so may the result. */
SlText sl_respell (const SlTrace *trace, SlText text, GString *scratch);
