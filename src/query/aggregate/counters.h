/* How counters moved over a range of time: the whole trace, a selection, or the run of one span.
 *
 * A value holds until the next, so a range that starts between two samples starts with the earlier one's value. */
#pragma once

#include "query/table/table.h"

typedef struct
{
  uint64_t first, end;
} SlSampleRange;

/* The samples that give the series its values in the range. The first may be from before it. */
SlSampleRange sl_counter_samples_in (const SlCounter *counter, SlRange range);

typedef struct
{
  uint64_t samples; /* those within the range */
  double first, last, min, max;
  int64_t max_time; /* when it first has its maximum */
} SlCounterStats;

/* FALSE if the series has no value yet at the end of the range. */
gboolean sl_counter_stats (const SlCounter *counter, SlRange range, SlCounterStats *stats);

/* `after` less `before`, kept finite. */
double sl_counter_change (double before, double after);

/* A row for each series that has a value in the range; for one span, pass its start and end. A row's
 * sl_table_source_row() is its index in the trace's counters, and it leads to the moment of its maximum. */
SlTable *sl_counter_table_new (const SlTrace *trace, SlRange range, SlJob *job, GError **error);

gboolean sl_counters_are_of_one_process (const SlTrace *trace);
