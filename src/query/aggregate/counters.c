#include "query/aggregate/counters.h"

#include <float.h>
#include <glib/gi18n-lib.h>

SlSampleRange
sl_counter_samples_in (const SlCounter *counter, SlRange range)
{
  uint64_t first = sl_counter_count_until (counter, range.from - 1, 0);
  uint64_t end = sl_counter_count_until (counter, range.to, 0);
  gboolean held = first > 0 && (first == counter->n_samples || counter->times[first] > range.from);

  return range.from > range.to ? (SlSampleRange){ 0 } : (SlSampleRange){ first - held, end };
}

gboolean
sl_counter_stats (const SlCounter *counter, SlRange range, SlCounterStats *stats)
{
  SlSampleRange samples = sl_counter_samples_in (counter, range);
  const double *values = counter->values;

  if (samples.first == samples.end)
    return FALSE;

  uint64_t highest = samples.first;
  double min = values[samples.first], max = min;
  for (uint64_t i = samples.first + 1; i < samples.end; i++)
    {
      min = MIN (min, values[i]);
      if (values[i] > max)
        max = values[highest = i];
    }
  *stats = (SlCounterStats){
    .samples = samples.end - samples.first - (counter->times[samples.first] < range.from),
    .first = values[samples.first],
    .last = values[samples.end - 1],
    .min = min,
    .max = max,
    .max_time = MAX (counter->times[highest], range.from),
  };
  return TRUE;
}

gboolean
sl_counters_are_of_one_process (const SlTrace *trace)
{
  return trace->counters.len == 0
         || sl_trace_track (trace, trace->counters.items[0].track)->process
                == sl_trace_track (trace, sl_array_last (&trace->counters)->track)->process;
}

double
sl_counter_change (double before, double after)
{
  return CLAMP (after - before, -DBL_MAX, DBL_MAX);
}

static void
add_row (SlTable *table, const SlTrace *trace, const SlCounter *counter, const SlCounterStats *stats)
{
  const SlTrack *track = sl_trace_track (trace, counter->track);
  g_autoptr (GString) path = g_string_new (NULL);

  if (track->parent != track->process)
    sl_trace_track_path (trace, track->parent, path);

  const SlCell cells[] = {
    SL_CELL_TEXT (sl_trace_track (trace, track->process)->name),
    SL_CELL_TEXT (track->name),
    SL_CELL_TEXT (track->id),
    SL_CELL_TEXT (track->labels),
    SL_CELL_INTEGER (stats->samples),
    SL_CELL_NUMBER (stats->first),
    SL_CELL_NUMBER (stats->last),
    SL_CELL_NUMBER (stats->min),
    SL_CELL_NUMBER (stats->max),
    SL_CELL_NUMBER (sl_counter_change (stats->first, stats->last)),
    SL_CELL_TEXT (track->unit),
    SL_CELL_TEXT (path->str),
    SL_CELL_TEXT (sl_trace_track (trace, track->process)->id),
  };

  sl_table_add_row (table, cells, (SlTarget){ SL_NO_SPAN, { stats->max_time, stats->max_time }, SL_NONE });
}

SlTable *
sl_counter_table_new (const SlTrace *trace, SlRange range, SlJob *job, GError **error)
{
  const SlColumn columns[] = {
    { "process", N_ ("Process"), SL_COLUMN_TEXT, .minor = TRUE },
    { "counter", N_ ("Counter"), SL_COLUMN_TEXT },
    { "id", N_ ("Id"), SL_COLUMN_TEXT, .minor = TRUE },
    { "series", N_ ("Series"), SL_COLUMN_TEXT },
    { "samples", N_ ("Samples"), SL_COLUMN_COUNT, .minor = TRUE },
    { "first", N_ ("First"), SL_COLUMN_NUMBER },
    { "last", N_ ("Last"), SL_COLUMN_NUMBER },
    { "min", N_ ("Min"), SL_COLUMN_NUMBER },
    { "max", N_ ("Max"), SL_COLUMN_NUMBER },
    { "change", N_ ("Change"), SL_COLUMN_NUMBER },
    { "unit", N_ ("Unit"), SL_COLUMN_TEXT },
    { "under", N_ ("Under"), SL_COLUMN_TEXT, .minor = TRUE },
    { "pid", N_ ("Pid"), SL_COLUMN_TEXT, .minor = sl_counters_are_of_one_process (trace) },
  };
  /* Every series gets a row and those with a value are selected, so that a source row is a counter's index. */
  g_autoptr (SlTable) all = sl_table_new (trace, columns, G_N_ELEMENTS (columns));
  sl_autofree uint32_t *rows = sl_new (uint32_t, trace->counters.len + 1);
  uint64_t n_rows = 0;

  for (uint32_t i = 0; i < trace->counters.len; i++)
    {
      SlCounterStats stats = { 0 };

      if ((i % 4096 == 0 || sl_job_cancelled (job)) && !sl_job_check (job, error))
        return NULL;
      if (sl_counter_stats (&trace->counters.items[i], range, &stats))
        rows[n_rows++] = i;
      add_row (all, trace, &trace->counters.items[i], &stats);
    }
  return sl_table_select (all, g_steal_pointer (&rows), n_rows);
}
