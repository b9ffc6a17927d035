#include "timeline/layout/overview.h"

#include <math.h>

#include "model/steps.h"
#include "timeline/layout/series.h"

enum
{
  ROW_WEIGHT = 8,        /* of a row with a span in a bin; a counter weighs 1 */
  DOUBLING_WEIGHT = 4,   /* more, each time that its spans there double */
  SQUEEZE = 500,         /* what fits in this part of the range is squeezed */
  EVENTS_PER_STRAY = 100 /* more strays than one in this many are no strays */
};

typedef struct
{
  SlRange range;
  double bin_length;
  int64_t steps[SL_OVERVIEW_BINS + 1]; /* the change from each bin to the next */
} Tally;

static int64_t
bin_of (const Tally *tally, int64_t time)
{
  double bin = (double) (time - tally->range.from) / tally->bin_length;

  return (int64_t) CLAMP (bin, 0, SL_OVERVIEW_BINS - 1);
}

/* The index of the first span that starts after this bin. */
static uint64_t
past_bin (const Tally *tally, const SlRow *row, int64_t bin)
{
  int64_t last_time = bin + 1 < SL_OVERVIEW_BINS
                          ? tally->range.from + (int64_t) ceil ((double) (bin + 1) * tally->bin_length) - 1
                          : tally->range.to;

  return sl_row_count_started (row, last_time);
}

static void
add_to_bins (Tally *tally, int64_t first, int64_t last, int64_t amount)
{
  tally->steps[first] += amount;
  tally->steps[last + 1] -= amount;
}

static void
tally_row (Tally *tally, const SlTrace *trace, const SlScope *matches, uint32_t index)
{
  const SlRow *row = &trace->rows.items[index];
  uint64_t at = sl_row_first_reaching (row, tally->range.from), end = sl_row_count_started (row, tally->range.to);

  while (at < end && (!matches || (at = sl_scope_next_in_row (matches, index, at, end)) < end))
    {
      int64_t bin = bin_of (tally, sl_row_start (row, at));
      uint64_t next = past_bin (tally, row, bin);

      next = MAX (next, at + 1);
      gboolean last_counts = !matches || sl_scope_matches (matches, sl_span_ref (index, next - 1));
      add_to_bins (tally, bin, last_counts ? bin_of (tally, sl_row_end (row, next - 1)) : bin, ROW_WEIGHT);
      add_to_bins (tally, bin, bin, matches ? 0 : (int64_t) (DOUBLING_WEIGHT * log2 ((double) (next - at))));
      at = next;
    }
}

static void
tally_counter (Tally *tally, const SlCounter *counter)
{
  int64_t first = counter->times[0], last = counter->times[counter->n_samples - 1];

  if (first <= tally->range.to && last >= tally->range.from)
    add_to_bins (tally, bin_of (tally, first), bin_of (tally, last), 1);
}

void
sl_overview_init (SlOverview *overview, const SlTrace *trace, const SlScope *matches, SlRange range, SlJob *job)
{
  Tally tally = { range, (double) MAX (range.to - range.from, 1) / SL_OVERVIEW_BINS };
  int64_t level = 0, highest = 1;

  trace = sl_trace_plain (trace);
  for (uint32_t row = 0; row < trace->rows.len && !sl_job_cancelled (job); row++)
    if (matches || trace->rows.items[row].kind != SL_KIND_TOTAL)
      tally_row (&tally, trace, matches, row);
  for (uint64_t i = 0; i < trace->counters.len && !matches; i++)
    tally_counter (&tally, &trace->counters.items[i]);
  for (uint32_t bin = 0; bin < SL_OVERVIEW_BINS; bin++)
    {
      level += tally.steps[bin];
      highest = MAX (highest, level);
      overview->bins[bin] = (float) level;
    }
  for (uint32_t bin = 0; bin < SL_OVERVIEW_BINS; bin++)
    overview->bins[bin] /= (float) highest;
  overview->range = range;
}

/* The spans that start in a window, and the counter samples in it. */
typedef struct
{
  uint64_t count;
  uint64_t n_leaving; /* of those, the spans that finish after it */
  SlRange extent;     /* of their times within it */
} Events;

static void
add_events (Events *events, uint64_t count, int64_t first, int64_t last)
{
  events->count += count;
  events->extent = (SlRange){ MIN (events->extent.from, first), MAX (events->extent.to, last) };
}

static void
add_row_events (Events *events, const SlRow *row, SlRange window)
{
  uint64_t first = sl_row_count_started (row, window.from - 1), end = sl_row_count_started (row, window.to);

  if (first == end || row->kind == SL_KIND_TOTAL)
    return;

  SlSpan last = sl_row_span (row, end - 1);
  add_events (events, end - first, sl_row_start (row, first), last.end > window.to ? last.start : last.end);
  events->n_leaving += last.end > window.to && !last.unfinished;
}

static Events
events_in (const SlTrace *trace, SlRange window)
{
  Events events = { .extent = { INT64_MAX, 0 } };

  trace = sl_trace_plain (trace);
  for (uint64_t i = 0; i < trace->rows.len; i++)
    add_row_events (&events, &trace->rows.items[i], window);
  for (uint64_t i = 0; i < trace->counters.len; i++)
    {
      const SlCounter *counter = &trace->counters.items[i];
      uint64_t first = sl_counter_count_until (counter, window.from - 1, 0);
      uint64_t end = sl_counter_count_until (counter, window.to, first);
      if (first < end)
        add_events (&events, end - first, counter->times[first], counter->times[end - 1]);
    }
  return events;
}

/* A window of the squeezed length to either side of the median event. */
static SlRange
window_at_median (const SlTrace *trace, SlRange range, uint64_t n_events)
{
  int64_t reach = (range.to - range.from) / SQUEEZE, low = range.from, high = range.to;

  while (high - low > reach / 8)
    {
      int64_t middle = low + (high - low) / 2;
      if (events_in (trace, (SlRange){ range.from, middle }).count * 2 < n_events)
        low = middle + 1;
      else
        high = middle;
    }
  return (SlRange){ low - MIN (reach, low - range.from), high + MIN (reach, range.to - high) };
}

SlRange
sl_first_view (const SlTrace *trace)
{
  SlRange range = { 0, trace->duration }, loaded = trace->excerpt.range;

  if (!sl_range_is_all (loaded) && loaded.from < MIN (loaded.to, range.to))
    return (SlRange){ loaded.from, MIN (loaded.to, range.to) };

  if (sl_trace_has_steps (trace) && sl_trace_build_range (trace).from < sl_trace_build_range (trace).to)
    return sl_trace_build_range (trace);

  uint64_t n_events = events_in (trace, range).count;

  while (range.to - range.from >= SQUEEZE)
    {
      Events rest = events_in (trace, window_at_median (trace, range, n_events));
      uint64_t n_kept = rest.count - rest.n_leaving;

      if (n_kept < 2 || n_events - n_kept > MAX (1, n_events / EVENTS_PER_STRAY) || rest.extent.from >= rest.extent.to)
        break;
      range = rest.extent;
    }
  return range;
}
