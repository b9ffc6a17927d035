/* Statistics of a set of durations, in little memory and with the same result in whatever order they are added.
 *
 * Sums are integers wide enough never to overflow. For percentiles each duration is kept as one of 64 steps per
 * power of two, whose middle is within 0.8% of it. */
#pragma once

#include <glib.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 SlWide __attribute__ ((aligned (8)));

enum
{
  SL_FEW_DURATIONS = 4
};

typedef struct SlStepCounts SlStepCounts;

/* All zeroes is empty. */
typedef struct
{
  uint64_t count;
  int64_t min, max;
  SlWide sum, squares;
  uint64_t squares_carry;
  union /* chosen by `count` */
  {
    uint16_t few[SL_FEW_DURATIONS];
    uint16_t *list;
    SlStepCounts *counts;
  } steps;
} SlDurations;

typedef struct
{
  int64_t from, to; /* durations, both included */
  uint64_t count;
} SlBin;

void sl_durations_add (SlDurations *durations, int64_t duration);
void sl_durations_merge (SlDurations *durations, const SlDurations *other);
void sl_durations_clear (SlDurations *durations);

/* The rest need at least one duration. */
int64_t sl_durations_mean (const SlDurations *durations);

/* The standard deviation of the whole population. */
int64_t sl_durations_deviation (const SlDurations *durations);

/* The smallest duration that at least `percent` of them do not exceed. */
int64_t sl_durations_percentile (const SlDurations *durations, uint32_t percent);

/* An array of at most `max_bins` SlBin from the shortest duration to the longest, on a log scale. */
GArray *sl_durations_histogram (const SlDurations *durations, uint32_t max_bins);
