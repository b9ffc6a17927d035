/* Once all descriptors are known, puts each track that has events in its place in the sink's tree. */
#pragma once

#include "formats/perfetto/tracks.h"

void sl_pf_place_tracks (SlPfTracks *tracks);
