/* Leaves spans out as they come, from the last to the first, so that they never take memory. It knows the trace's start
 * only roughly, and stops at spans that are out of order. sl_loaded_file_trim() does the rest. */
#pragma once

#include "import/less/fate.h"

/* For one track. At the start, all but `stand_ins` is zeroes. */
typedef struct
{
  SlLabel stand_ins[2]; /* for spans outside the range, and for short ones */
  SL_ARRAY (int64_t) open; /* the starts of the kept spans around the last one */
  SlFate fate;             /* of the run of neighbours that are being left out, if any */
  int64_t run_start, run_length;
  int64_t last_end;
  gboolean has_begun, has_stopped;
  uint64_t n_left_out[2]; /* for sl_count_left_out() */
} SlSieve;

/* Takes `n` spans in the order of the file, and writes those to keep, with stand-ins, so that they end before `end`.
 * Gives their number, which is at most one more. `excerpt` is on the file's clock. No spans ends the track. */
uint64_t sl_sieve_run (SlSieve *sieve, SlExcerpt excerpt, const SlPackedSpan *spans, uint64_t n,
                       SlPackedSpan *end);
