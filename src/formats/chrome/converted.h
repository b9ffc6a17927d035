/* The member "spanlane", in which `spanlane-cli convert` writes what Chrome's format has no place for. */
#pragma once

#include "import/sink.h"

/* All zeroes is a file with no such header. */
typedef struct
{
  gboolean is_present;
  SL_ARRAY (uint32_t) tracks; /* the sink's, for each that the header lists */
} SlConverted;

void sl_converted_read (SlConverted *converted, SlSink *sink, const SlValue *header);

/* The track with this number, counted from 1, or SL_NONE. */
static inline uint32_t
sl_converted_track (const SlConverted *converted, uint64_t number)
{
  return number - 1 < converted->tracks.len ? converted->tracks.items[number - 1] : SL_NONE;
}

/* The member "spanlane_samples", which follows the header. Their tracks' spans are derived from them again. */
void sl_converted_read_samples (const SlConverted *converted, SlSink *sink, const SlValue *profile);
