/* Bars for the durations of a group of spans, or a dot for each of a few, with the shortest and the longest below them.
 *
 * The signal "picked" (gint64 shortest, gint64 longest) comes after a click or a drag. At the two ends of the axis
 * these are 0 and INT64_MAX. */
#pragma once

#include <gtk/gtk.h>

#include "query/aggregate/summary.h"

enum
{
  SL_HISTOGRAM_BINS = 32,
};

#define SL_TYPE_HISTOGRAM (sl_histogram_get_type ())
G_DECLARE_FINAL_TYPE (SlHistogram, sl_histogram, SL, HISTOGRAM, GtkWidget)

/* `bins` has from one to SL_HISTOGRAM_BINS of SlBin. The trace gives times their unit. */
void sl_histogram_show (SlHistogram *self, const SlTrace *trace, const GArray *bins);
