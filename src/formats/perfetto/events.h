/* What a TrackEvent becomes. */
#pragma once

#include "formats/perfetto/import.h"

/* The packet's sequence is at hand. `time` is the packet's, or SL_NO_TIME. */
void sl_pf_add_event (SlPfImport *import, const SlPfPacket *packet, int64_t time);
