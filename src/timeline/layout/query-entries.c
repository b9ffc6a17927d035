#include "timeline/layout/query-entries.h"

#include <glib/gi18n-lib.h>

#include "query/sql/query-tracks.h"

gboolean
sl_outline_add_query_track (SlOutlineBuilder *builder, const SlAddedTrack *added, SlJob *job, GError **error)
{
  const SlTrace *trace = builder->outline->zoom_index->trace;
  uint32_t top = sl_trace_find_query_track (trace, added), end = top == SL_NONE ? 0 : trace->tracks.items[top].after;
  const char *remark = sl_trace_track (trace, top)->labels;
  SlEntryName name = { "added", added->title, added->title,
                       *remark          ? remark
                       : top == SL_NONE ? _ ("no result yet")
                       : end == top + 1 ? _ ("no rows")
                                        : NULL };
  g_auto (SlGrouping) grouping = { 0 };

  if (!sl_grouping_init (&grouping, trace, NULL, NULL, job, error))
    return FALSE;
  sl_outline_open (builder, added->split_column ? SL_ENTRY_HEADING : SL_ENTRY_SPANS, &name);
  for (uint32_t i = top + 1; i < end; i++)
    {
      const SlTrack *track = &trace->tracks.items[i];
      g_auto (SlMergedTracks) merged = { 0 };

      if (track->n_rows > 0)
        sl_merged_tracks_add_single (&merged, i);
      if (!sl_merged_tracks_regroup (&merged, &grouping, builder->outline->zoom_index->name_shades, job, error))
        return FALSE;

      SlEntry *entry = added->split_column ? sl_outline_open (builder, SL_ENTRY_SPANS,
                                                              &(SlEntryName){ "value", track->name, track->name })
                                           : sl_array_last (&builder->outline->entries);
      entry->usual_depth = SL_LANE_DEPTH;
      if (track->counter != SL_NONE)
        sl_entry_show_counter (entry, trace, track);
      else
        sl_outline_take_display_rows (builder, merged.items, 0);
      if (added->split_column)
        sl_outline_close (builder);
    }
  sl_outline_close (builder);
  return TRUE;
}
