/* The track tree as descriptors, and the uuids that events refer to them by.
 *
 * Spans on one descriptor must nest, so each further stack of a track has a descriptor of its own. */
#pragma once

#include "export/parts.h"
#include "export/perfetto/packets.h"

/* 0 is Perfetto's own track for the whole trace. */
static inline uint64_t
sl_uuid_of_track (uint32_t track)
{
  return (uint64_t) track + 1;
}

/* Where the events go of the stack that starts at `top_row`, or of that row of instants. */
uint64_t sl_uuid_of_stack (const SlTrace *trace, uint32_t top_row);

/* One for that stack's CPU clock, which is not described here. It is 0 unless the stack is a thread's. */
uint64_t sl_uuid_of_cpu_clock (const SlTrace *trace, uint32_t top_row);

void sl_perfetto_write_tracks (SlPackets *packets, const SlTrace *trace, const SlExportParts *parts);
