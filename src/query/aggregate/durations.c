#include "query/aggregate/durations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum
{
  STEP_BITS = 6,
  OCTAVE_STEPS = 1 << STEP_BITS,
  N_OCTAVES = 64 - STEP_BITS,
  N_STEPS = N_OCTAVES * OCTAVE_STEPS,
  /* A longer list would be larger than the counts. */
  LONGEST_LIST = 1024,
  N_RECENT = 64,
};

/* The counts of some hundred groups do not fit the cache, and waiting for one on every span tripled a summary's time.
 * So steps are noted first, and counted N_RECENT at a time. */
struct SlStepCounts
{
  uint32_t n_recent;
  uint16_t recent[N_RECENT];
  uint32_t *octaves[N_OCTAVES]; /* a count per step, for the powers of two that have any */
};

typedef struct
{
  uint32_t step, count;
} Tally;

/* Durations below 128 have a step each. */
static inline uint32_t
step_of (int64_t duration)
{
  uint32_t shift = 63 - STEP_BITS - __builtin_clzll ((uint64_t) duration | OCTAVE_STEPS);

  return (shift << STEP_BITS) + (uint32_t) (duration >> shift);
}

static uint64_t
step_start (uint32_t step)
{
  /* NOLINTNEXTLINE(clang-analyzer-core.*): a step is at most N_STEPS */
  return step < OCTAVE_STEPS ? step : (uint64_t) (OCTAVE_STEPS + step % OCTAVE_STEPS) << (step / OCTAVE_STEPS - 1);
}

static int64_t
step_middle (const SlDurations *durations, uint32_t step)
{
  int64_t middle = (int64_t) (step_start (step) + (step_start (step + 1) - step_start (step)) / 2);

  return CLAMP (middle, durations->spread->min, durations->max);
}

static inline uint32_t *
count_of (SlStepCounts *counts, uint32_t step)
{
  uint32_t **octave = &counts->octaves[step / OCTAVE_STEPS];

  if (G_UNLIKELY (!*octave))
    *octave = g_new0 (uint32_t, OCTAVE_STEPS);
  return &(*octave)[step % OCTAVE_STEPS];
}

static void
count_steps (SlStepCounts *counts, const uint16_t steps[N_RECENT])
{
  uint32_t *places[N_RECENT];

  for (uint32_t i = 0; i < N_RECENT; i++)
    __builtin_prefetch (places[i] = count_of (counts, steps[i]), 1);
  for (uint32_t i = 0; i < N_RECENT; i++)
    ++*places[i];
}

/* Makes room for one more, when the count is a power of two. */
static void
grow (SlDurations *durations)
{
  if (durations->count == SL_FEW_DURATIONS)
    durations->spread->steps.list = memcpy (g_new (uint16_t, 2 * SL_FEW_DURATIONS), durations->spread->steps.few,
                                            sizeof durations->spread->steps.few);
  else if (durations->count < LONGEST_LIST)
    durations->spread->steps.list = g_renew (uint16_t, durations->spread->steps.list, 2 * durations->count);
  else
    {
      g_autofree uint16_t *list = durations->spread->steps.list;

      durations->spread->steps.counts = g_new0 (SlStepCounts, 1);
      for (uint32_t i = 0; i < LONGEST_LIST; i += N_RECENT)
        count_steps (durations->spread->steps.counts, list + i);
    }
}

static inline void
add_step (SlDurations *durations, uint32_t step)
{
  uint64_t n = durations->count;

  if (n <= LONGEST_LIST && n >= SL_FEW_DURATIONS && (n & (n - 1)) == 0)
    grow (durations);
  durations->count++;
  if (n < LONGEST_LIST)
    (n < SL_FEW_DURATIONS ? durations->spread->steps.few : durations->spread->steps.list)[n] = (uint16_t) step;
  else
    {
      SlStepCounts *counts = durations->spread->steps.counts;

      counts->recent[counts->n_recent] = (uint16_t) step;
      counts->n_recent = (counts->n_recent + 1) % N_RECENT;
      if (counts->n_recent == 0)
        count_steps (counts, counts->recent);
    }
}

static void
add_tally (SlDurations *durations, Tally tally)
{
  for (; tally.count > 0 && durations->count <= LONGEST_LIST; tally.count--)
    add_step (durations, tally.step);
  if (tally.count > 0)
    *count_of (durations->spread->steps.counts, tally.step) += tally.count;
  durations->count += tally.count;
}

void
sl_durations_add (SlDurations *durations, int64_t duration)
{
  SlWide square = (SlWide) (uint64_t) duration * (uint64_t) duration;

  durations->spread->min = durations->count == 0 ? duration : MIN (durations->spread->min, duration);
  durations->max = MAX (durations->max, duration);
  durations->sum += (uint64_t) duration;
  durations->spread->squares += square;
  durations->spread->squares_carry += durations->spread->squares < square;
  add_step (durations, step_of (duration));
}

static void
count_durations (SlStepCounts *counts, const uint32_t *values, uint32_t n)
{
  for (uint32_t i = 0; i < n; i++)
    ++*count_of (counts, step_of (values[i]));
}

void
sl_durations_add_short (SlDurations *durations, const uint32_t *values, uint32_t n)
{
  uint32_t least = UINT32_MAX, greatest = 0;
  uint64_t sum = 0, low_squares = 0, high_squares = 0;

  for (; n > 0 && durations->count <= LONGEST_LIST; n--)
    sl_durations_add (durations, *values++);
  if (n == 0)
    return;
  for (uint32_t i = 0; i < n; i++)
    {
      uint64_t square = (uint64_t) values[i] * values[i];

      least = MIN (least, values[i]);
      greatest = MAX (greatest, values[i]);
      sum += values[i];
      low_squares += (uint32_t) square;
      high_squares += square >> 32;
    }

  SlWide squares = ((SlWide) high_squares << 32) + low_squares;
  sl_durations_add_sum (durations, n, sum, greatest);
  durations->spread->min = MIN (durations->spread->min, least);
  durations->spread->squares += squares;
  durations->spread->squares_carry += durations->spread->squares < squares;
  count_durations (durations->spread->steps.counts, values, n);
}

static int
compare_tallies (const void *a, const void *b)
{
  return (int) ((const Tally *) a)->step - (int) ((const Tally *) b)->step;
}

/* Fills `tallies` in ascending order, and gives their number. A step may repeat. */
static uint32_t
read_tallies (const SlDurations *durations, Tally tallies[N_STEPS])
{
  uint32_t n = 0;

  if (durations->count <= LONGEST_LIST)
    {
      const uint16_t *list
          = durations->count <= SL_FEW_DURATIONS ? durations->spread->steps.few : durations->spread->steps.list;

      for (; n < durations->count; n++)
        tallies[n] = (Tally){ list[n], 1 };
      qsort (tallies, n, sizeof *tallies, compare_tallies);
      return n;
    }

  const SlStepCounts *counts = durations->spread->steps.counts;
  uint8_t recent[N_STEPS] = { 0 };
  for (uint32_t i = 0; i < counts->n_recent; i++)
    recent[counts->recent[i]]++;
  for (uint32_t step = step_of (durations->spread->min); step <= step_of (durations->max); step++)
    {
      const uint32_t *octave = counts->octaves[step / OCTAVE_STEPS];

      tallies[n] = (Tally){ step, recent[step] + (octave ? octave[step % OCTAVE_STEPS] : 0) };
      n += tallies[n].count > 0;
    }
  return n;
}

void
sl_durations_merge (SlDurations *durations, const SlDurations *other)
{
  Tally tallies[N_STEPS];

  if (other->count == 0)
    return;
  durations->spread->min
      = durations->count == 0 ? other->spread->min : MIN (durations->spread->min, other->spread->min);
  durations->max = MAX (durations->max, other->max);
  durations->sum += other->sum;
  durations->spread->unfinished += other->spread->unfinished;
  durations->spread->squares += other->spread->squares;
  durations->spread->squares_carry
      += other->spread->squares_carry + (durations->spread->squares < other->spread->squares);
  for (uint32_t i = 0, n = read_tallies (other, tallies); i < n; i++)
    add_tally (durations, tallies[i]);
}

void
sl_durations_clear (SlDurations *durations)
{
  if (durations->count > LONGEST_LIST)
    {
      for (uint32_t i = 0; i < N_OCTAVES; i++)
        g_free (durations->spread->steps.counts->octaves[i]);
      g_free (durations->spread->steps.counts);
    }
  else if (durations->count > SL_FEW_DURATIONS)
    g_free (durations->spread->steps.list);
}

int64_t
sl_durations_mean (const SlDurations *durations)
{
  return (int64_t) ((durations->sum + durations->count / 2) / durations->count);
}

int64_t
sl_durations_deviation (const SlDurations *durations)
{
  SlWide mean = durations->sum / durations->count;
  long double count = (long double) durations->count, variance;

  /* Squares around the whole part of the mean are exact, where floating point would cancel. They wrap only if the
   * spread is so large that it cannot. */
  if (ldexpl (1, 127) / count > powl ((long double) (durations->max - durations->spread->min), 2))
    variance = (long double) (durations->spread->squares - 2 * mean * durations->sum + durations->count * mean * mean)
                   / count
               - powl ((long double) (durations->sum % durations->count) / count, 2);
  else
    variance = (ldexpl ((long double) durations->spread->squares_carry, 128) + (long double) durations->spread->squares)
                   / count
               - powl ((long double) durations->sum / count, 2);
  return variance > 0 ? llroundl (sqrtl (variance)) : 0;
}

int64_t
sl_durations_percentile (const SlDurations *durations, uint32_t percent)
{
  uint64_t rank = (durations->count * percent + 99) / 100;
  Tally tallies[N_STEPS];

  if (rank <= 1)
    return durations->spread->min;
  for (uint32_t i = 0, n = rank < durations->count ? read_tallies (durations, tallies) : 0; i < n; i++)
    {
      if (rank <= tallies[i].count)
        return step_middle (durations, tallies[i].step);
      rank -= tallies[i].count;
    }
  return durations->max;
}

/* Bins end where steps do, so their counts are exact. */
static int64_t
bin_end (const SlDurations *durations, int64_t from, uint32_t bins_left)
{
  double start = (double) MAX (from, 1);
  double end = start * pow (((double) durations->max + 1) / start, 1.0 / bins_left) - 0.5;

  if (bins_left == 1 || end >= (double) durations->max)
    return durations->max;
  return (int64_t) MIN (step_start (step_of (MAX ((int64_t) end, from)) + 1) - 1, (uint64_t) durations->max);
}

GArray *
sl_durations_histogram (const SlDurations *durations, uint32_t max_bins)
{
  GArray *bins = g_array_new (FALSE, FALSE, sizeof (SlBin));
  Tally tallies[N_STEPS] = { 0 };
  uint32_t n = read_tallies (durations, tallies);
  SlBin bin = { .to = durations->spread->min - 1 };

  for (uint32_t i = 0; bins->len < max_bins && bin.to < durations->max;)
    {
      bin = (SlBin){ bin.to + 1, bin_end (durations, bin.to + 1, max_bins - bins->len), 0 };
      for (; i < n && tallies[i].step <= step_of (bin.to); i++)
        bin.count += tallies[i].count;
      g_array_append_val (bins, bin);
    }
  return bins;
}
