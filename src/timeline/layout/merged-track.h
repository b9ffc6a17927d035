/* A merged track is one or more tracks of the trace that never run at the same time, and so can be drawn as one. */
#pragma once

#include "timeline/layout/display-row.h"
#include "timeline/layout/grouping.h"

typedef struct
{
  SlDisplayRow display_row;
  uint8_t group;
} SlGroupDisplayRow;

typedef struct
{
  SL_ARRAY (uint32_t) sources;               /* tracks of the trace, in order of time */
  SL_ARRAY (SlGroupDisplayRow) display_rows; /* by group; within one, stack by stack from the top, then the instants */
  gboolean intact;    /* its one source is all of one group: use that track's own rows, not `display_rows` */
  uint8_t only_group; /* of an intact merged track */
} SlMergedTrack;

typedef SL_ARRAY (SlMergedTrack) SlMergedTracks;

void sl_merged_tracks_add_single (SlMergedTracks *merged_tracks, uint32_t track);

/* Adds as few merged tracks as hold these tracks. It reorders `tracks`. */
void sl_merged_tracks_add_packed (SlMergedTracks *merged_tracks, const SlTrace *trace, uint32_t *tracks,
                                  uint32_t n_tracks);

/* Fills in the display rows, coloured by name: each group's spans, nested among themselves. */
gboolean sl_merged_tracks_regroup (SlMergedTracks *merged_tracks, const SlGrouping *grouping,
                                   const uint8_t *name_shades, SlJob *job, GError **error);

void sl_merged_tracks_clear (SlMergedTracks *merged_tracks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlMergedTracks, sl_merged_tracks_clear)
