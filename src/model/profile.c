#include "model/profile.h"

void
sl_profile_clear (SlProfile *profile)
{
  for (uint64_t i = 0; i < profile->lists.len; i++)
    sl_array_clear (&profile->lists.items[i].samples);
  sl_array_clear (&profile->lists);
  sl_array_clear (&profile->metrics);
  sl_array_clear (&profile->calls);
  sl_array_clear (&profile->weights);
}

uint32_t
sl_profile_find_metric (const SlProfile *profile, const char *name)
{
  for (uint32_t i = 0; i < profile->metrics.len; i++)
    if (g_strcmp0 (profile->metrics.items[i].name, name) == 0)
      return i;
  return SL_NONE;
}

gboolean
sl_sample_weight (const SlProfile *profile, const SlSample *sample, uint32_t metric, int64_t *weight)
{
  *weight = sample->end - sample->time;
  if (profile->metrics.items[metric].is_length)
    return sample->run > 0;
  for (uint32_t i = sample->first_weight; i < sample->first_weight + sample->n_weights; i++)
    if (profile->weights.items[i].metric == metric)
      {
        *weight = profile->weights.items[i].value;
        return TRUE;
      }
  return FALSE;
}

int64_t
sl_profile_total (const SlProfile *profile, uint32_t metric)
{
  int64_t total = 0;

  for (uint64_t list = 0; list < profile->lists.len; list++)
    for (uint64_t i = 0; i < profile->lists.items[list].samples.len; i++)
      {
        const SlSample *sample = &profile->lists.items[list].samples.items[i];
        int64_t weight = sample->count;

        if (metric == SL_NONE || sl_sample_weight (profile, sample, metric, &weight))
          total = sl_time_add (total, weight);
      }
  return total;
}

void
sl_sample_sums_clear (SlSampleSums *sums)
{
  sl_free (sums->times);
  sl_free (sums->weights);
  sl_free (sums->counts);
  *sums = (SlSampleSums){ 0 };
}

/* The number of samples before `time`, given that it is at least `known`. */
static uint64_t
count_before (const SlSampleSums *sums, int64_t time, uint64_t known)
{
  uint64_t low = known, high = known;

  for (uint64_t step = 1; high < sums->n && sums->times[high] < time; step *= 2)
    {
      low = high + 1;
      high = MIN (high + step, sums->n);
    }
  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      if (sums->times[middle] < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* The last of them may last beyond `time`. */
static int64_t
weight_before (const SlSampleSums *sums, uint64_t n, int64_t time)
{
  if (!sums->is_length || n == 0 || (n < sums->n && sums->times[n] == time))
    return sums->weights[n];
  return MIN (sums->weights[n], sums->weights[n - 1] + time - sums->times[n - 1]);
}

int64_t
sl_samples_between (const SlSampleSums *sums, gboolean counts, int64_t from, int64_t to, uint64_t *near)
{
  uint64_t first = *near = count_before (sums, from, *near), end = count_before (sums, to, first);

  return counts ? sums->counts[end] - sums->counts[first]
                : weight_before (sums, end, to) - weight_before (sums, first, from);
}
