/* Finds the times, tracks and spans of one trace in another that was read from the same files. */
#pragma once

#include "model/trace.h"

typedef struct
{
  SlTrace *from, *to;
  int64_t shift; /* what a time gains, so that it keeps its place on the file's own clock */
  gboolean is_same_run;
  uint32_t *tracks; /* for each track of `from`, its index in `to` or SL_NONE */
} SlCarry;

/* It costs a step per track. Any thread may call it. */
SlCarry *sl_carry_new (const SlTrace *from, const SlTrace *to);
void sl_carry_free (SlCarry *carry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCarry, sl_carry_free)

/* Never below 0, but it may lie past the end. */
int64_t sl_carry_time (const SlCarry *carry, int64_t time);
SlRange sl_carry_range (const SlCarry *carry, SlRange range);

/* The span with the same track, start and name, or SL_NO_SPAN. Its depth and its end may have changed. */
SlSpanRef sl_carry_span (const SlCarry *carry, SlSpanRef ref);

/* Those of an array of uint32_t tracks that are still there. */
GArray *sl_carry_tracks (const SlCarry *carry, const GArray *tracks);
