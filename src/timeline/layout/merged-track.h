/* A bundle is one or more tracks of the trace that never run at the same time, and so can be drawn as one. */
#pragma once

#include "timeline/layout/display-row.h"
#include "timeline/layout/grouping.h"

typedef struct
{
  SlStrip strip;
  uint8_t group;
} SlGroupStrip;

typedef struct
{
  SL_ARRAY (uint32_t) sources;    /* tracks of the trace, in order of time */
  SL_ARRAY (SlGroupStrip) strips; /* by group; within one, stack by stack from the top, then the instants */
  gboolean intact;                /* its one source is all of one group: use that track's own rows, not `strips` */
  uint8_t only_group;             /* of an intact bundle */
} SlBundle;

typedef SL_ARRAY (SlBundle) SlBundles;

void sl_bundles_add_single (SlBundles *bundles, uint32_t track);

/* Adds as few bundles as hold these tracks. It reorders `tracks`. */
void sl_bundles_add_packed (SlBundles *bundles, const SlTrace *trace, uint32_t *tracks, uint32_t n_tracks);

/* Fills in the strips, dyed by name: each group's spans, nested among themselves. */
gboolean sl_bundles_regroup (SlBundles *bundles, const SlGrouping *grouping, const uint8_t *name_shades, SlJob *job,
                             GError **error);

void sl_bundles_clear (SlBundles *bundles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlBundles, sl_bundles_clear)
