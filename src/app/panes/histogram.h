/* Bars for the durations of a group of spans, with the shortest and the longest below them. */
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
