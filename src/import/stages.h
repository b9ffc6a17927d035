/* The stages of sl_builder_finish(). A stage that fails says so through sl_builder_fail(). */
#pragma once

#include "import/builder.h"

/* Sorts each thread's samples, and ends them with an empty one: the last lasts as long as the one before. */
void sl_build_sample_times (SlBuilder *builder);

/* These run side by side, and each frees the events that it has used. */
void sl_build_thread (SlBuilder *builder, uint32_t thread, SlPairer *pairer);
void sl_build_empties (SlBuilder *builder, uint32_t thread);
void sl_build_samples (SlBuilder *builder, uint32_t thread, const uint32_t *frame_depths);
void sl_build_lanes (SlBuilder *builder, SlPairer *pairer);

/* The number of shown frames from the outermost to each frame. Cuts loops among the parents. */
uint32_t *sl_build_frame_depths (SlBuilder *builder);

/* These move processes, threads and counters, then tracks and rows, into the trace. */
void sl_build_owners (SlBuilder *builder);
void sl_build_tracks (SlBuilder *builder);

/* Fails the load if the stack is deeper than the limit. */
void sl_build_check_depth (SlBuilder *builder, const SlStack *stack);

/* Binds flows to the trace's spans. */
void sl_build_flows (SlBuilder *builder);

/* Notes each placed span that was set apart. */
void sl_build_note_overlaps (SlBuilder *builder, const SlLoose *spans, uint64_t n);

/* Adds placed spans to their stacks' rows. */
void sl_build_rows (SlBuilder *builder, const SlLoose *spans, uint64_t n, gboolean with_threads, SlStacks *stacks);

/* Memory for one span that is sorted and nested, until it is in its row. */
#define SL_BYTES_TO_NEST (2 * sizeof (SlLoose) + sizeof (SlPackedSpan))

/* Long loops ask sl_builder_reserve() once in so many steps. */
static inline gboolean
sl_build_may_go_on (SlBuilder *builder, uint64_t step)
{
  return G_LIKELY ((step + 1) % 16384 != 0) || sl_builder_reserve (builder, 0);
}
