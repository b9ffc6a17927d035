/* A trace's stack samples, as they were recorded.
 *
 * The spans of kind `sample` are derived from them: one for each run of samples that share a frame. What such a span
 * counts for is not its length, but the weight of the samples that start in it. */
#pragma once

#include "base/memory.h"
#include "model/packed-span.h"
#include "model/track.h"

/* Every profile has this metric, whether it lists it or not. Scripts match these names. */
#define SL_METRIC_SAMPLES "samples"
#define SL_METRIC_TIME "time"

typedef struct
{
  const char *name, *unit;
  gboolean is_length; /* a sample weighs as much as it lasts, and a range can cut it */
} SlMetric;

/* A stack: a frame on top of an earlier stack. */
typedef struct
{
  SlLabel label;
  uint32_t caller; /* or SL_NONE */
  uint32_t depth;  /* from 1 */
} SlCall;

typedef SL_ARRAY (SlCall) SlCalls;

typedef struct
{
  int64_t value;
  uint32_t metric;
} SlSampleWeight;

typedef struct
{
  int64_t time, end; /* both 0 in a profile without times */
  int64_t count;     /* of the samples that it stands for */
  uint32_t stack;    /* or SL_NONE */
  uint32_t run;      /* above 0 if it lasts until the next of that number */
  uint32_t first_weight, n_weights;
} SlSample;

typedef struct
{
  uint32_t track;
  SL_ARRAY (SlSample) samples; /* by time */
} SlSampleList;

typedef struct
{
  SL_ARRAY (SlMetric) metrics;
  uint32_t usual_metric;
  gboolean lacks_times;
  SlCalls calls;
  SL_ARRAY (SlSampleWeight) weights;
  SL_ARRAY (SlSampleList) lists; /* by track */
} SlProfile;

void sl_profile_clear (SlProfile *profile);

/* SL_NONE if it has none of that name. */
uint32_t sl_profile_find_metric (const SlProfile *profile, const char *name);

/* FALSE if the sample is not of this metric. */
gboolean sl_sample_weight (const SlProfile *profile, const SlSample *sample, uint32_t metric, int64_t *weight);

/* The weight of all samples, or for SL_NONE their number. */
int64_t sl_profile_total (const SlProfile *profile, uint32_t metric);

/* For sums of times and weights: they stop at the end of their range instead of wrapping. */
static inline int64_t
sl_time_add (int64_t a, int64_t b)
{
  int64_t sum;

  return G_LIKELY (!__builtin_add_overflow (a, b, &sum)) ? sum : b < 0 ? -INT64_MAX : INT64_MAX;
}

/* The samples that one track's spans were derived from. All zeroes is none. */
typedef struct
{
  uint64_t n;
  int64_t *times;            /* strictly ascending */
  int64_t *weights, *counts; /* n + 1 running sums each */
  gboolean is_length;
} SlSampleSums;

void sl_sample_sums_clear (SlSampleSums *sums);

/* The weight, or the number, of the samples from `from` until before `to`. `near` makes the next call quick if that
 * starts no earlier; it is 0 at first. */
int64_t sl_samples_between (const SlSampleSums *sums, gboolean counts, int64_t from, int64_t to, uint64_t *near);
