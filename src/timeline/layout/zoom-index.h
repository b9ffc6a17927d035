/* All that the timeline works out once for a trace, whatever the view. It never changes, and threads share it. */
#pragma once

#include "timeline/layout/display-row.h"
#include "timeline/layout/overview.h"
#include "timeline/layout/series.h"

typedef struct
{
  SlTrace *trace;
  uint8_t *name_shades;
  SlStrip *strips;          /* for each row, dyed by name with no filter */
  SlSeries *values, *rates; /* for each counter; rates are per second, or per unit where that is not time */
  SlProfile first, whole;   /* of the first view, and of the whole trace */
} SlAtlas;

SlAtlas *sl_atlas_new (const SlTrace *trace, SlJob *job, GError **error);
SlAtlas *sl_atlas_ref (const SlAtlas *atlas);
void sl_atlas_unref (SlAtlas *atlas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlAtlas, sl_atlas_unref)
