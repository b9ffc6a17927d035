/* Leaves spans out as they come, from the last to the first, so that they never take memory. The trace's start is not
 * known yet, so it is given a range that may be too wide. sl_loaded_file_trim() does the rest. */
#pragma once

#include "import/less/fate.h"

/* For one track. */
typedef struct
{
  SlLabel stand_ins[SL_N_REASONS];
  SL_ARRAY (int64_t) open; /* the starts of the kept spans around the last one */
  SlFate fate;             /* of the run of neighbours that are being left out, if any */
  int64_t run_start, run_length;
  int64_t last_end; /* INT64_MAX at first */
  uint64_t n_left_out[SL_N_REASONS];
} SlSieve;

/* Takes `n` spans in the order of the file, and writes those to keep, with stand-ins, before `*kept`, which it moves
 * back by at most `n` + 1. Gives FALSE at a span that is out of order: what it belongs with may be gone. */
gboolean sl_sieve_sift (SlSieve *sieve, const SlExcerpt *excerpt, const SlPackedSpan *spans, uint64_t n,
                        SlPackedSpan **kept);

/* At the track's end, writes the stand-in that may still be due. */
void sl_sieve_end_run (SlSieve *sieve, SlPackedSpan **kept);
