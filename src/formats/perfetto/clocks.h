/* Brings all of a trace's clocks onto one.
 *
 * The first snapshot or event chooses that one. A snapshot ties each of its clocks to the one among them that is the
 * fewest such steps away from it. */
#pragma once

#include "formats/perfetto/values.h"

typedef struct SlPfClocks SlPfClocks;

SlPfClocks *sl_pf_clocks_new (SlSink *sink);
void sl_pf_clocks_free (SlPfClocks *clocks);

void sl_pf_clocks_add_snapshot (SlPfClocks *clocks, uint32_t sequence, SlText snapshot, uint64_t offset);

/* Takes a snapshot ahead of its turn, without the clocks of its sequence. Gives FALSE, and does nothing, unless it
 * names the trace's clock or ties two that all sequences share. */
gboolean sl_pf_clocks_foresee (SlPfClocks *clocks, SlText snapshot);

/* A packet's time, from its timestamp on clock `id`, which may be 0. It is SL_NO_TIME if it is out of range, or if
 * nothing ties that clock to the trace's. An incremental clock moves on. */
int64_t sl_pf_clocks_read (SlPfClocks *clocks, uint32_t sequence, uint32_t id, uint64_t timestamp);

/* The same for a packet whose time is not wanted. */
void sl_pf_clocks_skip (SlPfClocks *clocks, uint32_t sequence, uint32_t id, uint64_t timestamp);

/* For a time whose clock is only implied: if nothing ties that clock to the trace's, the time stays as it is. A
 * later snapshot that shows this to be wrong makes a note. */
int64_t sl_pf_clocks_convert (SlPfClocks *clocks, uint32_t id, int64_t time);
