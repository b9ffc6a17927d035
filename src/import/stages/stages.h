/* The stages that sl_sink_finish() runs. A stage that fails says so through sl_sink_fail(). */
#pragma once

#include "import/sink-private.h"

/* The first says how long samples last, and the second moves them into the trace, once it has its tracks. */
void sl_stage_sample_times (SlSink *sink);
void sl_stage_profile (SlSink *sink);

/* These fill stacks side by side, and each frees the events that it has used. */
void sl_stage_spans (SlSink *sink, uint32_t track, SlPairer *pairer);
void sl_stage_lanes (SlSink *sink, SlPairer *pairer);

/* Makes a track of each lane. */
void sl_stage_lane_tracks (SlSink *sink);

/* Moves the instants and the counter values of tracks that join another to their owners. */
void sl_stage_join_points (SlSink *sink);

/* Puts every row in order of time, counted from the trace's start. */
void sl_stage_seal (SlSink *sink);

/* Moves the stacks of tracks that join another to their owners. */
void sl_stage_join_stacks (SlSink *sink);

/* These move the tracks into the trace, named and in the order to show them, and then their rows and counters. */
void sl_stage_tree (SlSink *sink);
void sl_stage_rows (SlSink *sink);

/* Binds flow points to the trace's spans, and joins them into edges. */
void sl_stage_edges (SlSink *sink);

/* ---- What stages share ---- */

/* Notes each placed span that was set apart. */
void sl_note_overlaps (SlSink *sink, const SlLoose *spans, uint64_t n);

/* Adds placed spans to their stacks' rows. */
void sl_fill_stacks (SlSink *sink, const SlLoose *spans, uint64_t n, gboolean with_threads, SlStacks *stacks);

/* Where a draft's events are in the trace, or SL_NONE. */
static inline uint32_t
sl_final_track (const SlSink *sink, uint32_t draft)
{
  return draft == SL_NONE ? SL_NONE : sink->tracks.items[sink->tracks.items[draft].owner].final_index;
}

/* Memory for one span that is sorted and nested, until it is in its row. */
#define SL_BYTES_TO_NEST (2 * sizeof (SlLoose) + sizeof (SlPackedSpan))

/* Long loops ask sl_sink_reserve() once in so many steps. */
static inline gboolean
sl_stage_may_go_on (SlSink *sink, uint64_t step)
{
  return G_LIKELY ((step + 1) % 16384 != 0) || sl_sink_reserve (sink, 0);
}
