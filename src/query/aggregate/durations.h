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

/* How the durations are spread. */
typedef struct
{
  uint64_t unfinished; /* how many are of spans with no end; the caller counts them */
  int64_t min;
  SlWide squares;
  uint64_t squares_carry;
  union /* chosen by the count */
  {
    uint16_t few[SL_FEW_DURATIONS];
    uint16_t *list;
    SlStepCounts *counts;
  } steps;
} SlSpread;

/* All zeroes is empty. */
typedef struct
{
  uint64_t count;
  int64_t max;
  SlWide sum;
  SlSpread spread[]; /* one, or none where millions of sets can do without */
} SlDurations;

typedef struct
{
  int64_t from, to; /* durations, both included */
  uint64_t count;
} SlBin;

/* Adds `count` durations to a set that has no spread. Every other function needs one. */
static inline void
sl_durations_add_sum (SlDurations *durations, uint64_t count, SlWide sum, int64_t max)
{
  durations->count += count;
  durations->sum += sum;
  durations->max = MAX (durations->max, max);
}

void sl_durations_add (SlDurations *durations, int64_t duration);

/* The same for `n` durations, in a fraction of the time. */
void sl_durations_add_short (SlDurations *durations, const uint32_t *values, uint32_t n);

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
