/* Names tracks and spans so that they are found again in another load of the trace, or in the next run's. */
#pragma once

#include "model/trace.h"

/* What follows the type in a track's id, or NULL. */
const char *sl_track_id_name (const SlTrace *trace, const SlTrack *track);

/* An id for each track, such as "process:app/thread#2:worker". */
GStrv sl_track_ids_new (const SlTrace *trace);

/* The ascending uint32_t indexes of the tracks that have spans and are among `wanted`, or NULL if there are none. */
GArray *sl_track_ids_find (const SlTrace *trace, const char *const *ids, const GPtrArray *wanted);

/* It owns its strings. All zeroes is no span. */
typedef struct
{
  char *track, *name;
  int64_t start;
  uint32_t depth;
  char *detail; /* for people: its first part, or NULL */
} SlSpanAddress;

/* `ids` are the trace's. `ref` may be SL_NO_SPAN. */
SlSpanAddress sl_span_address_new (const SlTrace *trace, const char *const *ids, SlSpanRef ref);
SlSpanAddress sl_span_address_copy (const SlSpanAddress *address);
void sl_span_address_clear (SlSpanAddress *address);

/* A span with that start and name, on that track and at that depth if there is one; or SL_NO_SPAN. */
SlSpanRef sl_span_address_find (const SlSpanAddress *address, const SlTrace *trace, const char *const *ids);

/* A span that no other run is likely to have at the same time, or SL_NO_SPAN. */
SlSpanRef sl_trace_witness (const SlTrace *trace);
