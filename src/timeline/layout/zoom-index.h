/* All that the timeline works out once for a trace, whatever the view. It never changes, and threads share it. */
#pragma once

#include "timeline/layout/display-row.h"
#include "timeline/layout/overview.h"
#include "timeline/layout/series.h"

typedef struct
{
  SlTrace *trace;
  uint8_t *name_shades;
  SlDisplayRow *display_rows; /* for each row, coloured by name with no filter */
  SlSeries *values, *rates;   /* for each counter; rates are per second, or per unit where that is not time */
  SlOverview first, whole;    /* of the first view, and of the whole trace */
} SlZoomIndex;

SlZoomIndex *sl_zoom_index_new (const SlTrace *trace, SlJob *job, GError **error);
SlZoomIndex *sl_zoom_index_ref (const SlZoomIndex *zoom_index);
void sl_zoom_index_unref (SlZoomIndex *zoom_index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlZoomIndex, sl_zoom_index_unref)
