#include "timeline/layout/job-slots.h"

#include <glib/gi18n-lib.h>

#include "base/algorithms/graph.h"
#include "model/steps.h"

enum
{
  MOST_SPANS = 100 * 1000 * 1000, /* each gets a reference */
  ROWS_IN_ALL = 10,               /* that the slots share at first */
};

gboolean
sl_shows_job_slots (const SlTrace *trace)
{
  return sl_trace_has_steps (trace) && sl_trace_n_spans (trace) <= MOST_SPANS;
}

/* From each slot to the main threads of its steps' traces. Those of the run that have no step hang on the build. */
static SlGraph
find_threads (const SlTrace *trace, uint32_t build)
{
  const SlTrack *tracks = trace->tracks.items;
  SlArcs arcs = { 0 };

  for (uint32_t i = 0; i < trace->tracks.len; i = tracks[i].after)
    {
      const SlProducer *producer = trace->files.items[tracks[i].file].producer;
      uint32_t thread = sl_trace_busiest_thread (trace, i, tracks[i].after);
      SlSpanRef step = sl_trace_step_of (trace, i);

      if (step != SL_NO_SPAN)
        *sl_array_add (&arcs) = (SlArc){ sl_trace_row (trace, step)->track, thread };
      else if (thread != SL_NONE && producer->is_compiler && !*tracks[i].labels
               && g_strcmp0 (tracks[i].name, producer->probe) != 0)
        *sl_array_add (&arcs) = (SlArc){ build, thread };
    }

  SlGraph threads = sl_graph_new ((uint32_t) trace->tracks.len, &arcs, FALSE);
  sl_array_clear (&arcs);
  return threads;
}

static void
add_entry (SlOutlineBuilder *builder, const SlEntryName *name, SlMergedTrack *merged, uint64_t n_merged, uint32_t depth)
{
  sl_outline_open (builder, SL_ENTRY_SPANS, name)->usual_depth = depth;
  for (uint64_t i = 0; i < n_merged; i++)
    sl_outline_take_display_rows (builder, &merged[i], 0);
  sl_outline_close (builder);
}

gboolean
sl_outline_add_job_slots (SlOutlineBuilder *builder, SlJob *job, GError **error)
{
  const SlZoomIndex *index = builder->outline->zoom_index;
  const SlTrace *trace = index->trace;
  uint32_t build = sl_trace_build_process (trace), end = trace->tracks.items[build].after;
  uint32_t depth = MAX (ROWS_IN_ALL / sl_trace_count_tracks (trace, SL_TRACK_SLOT), 1);
  g_auto (SlGraph) threads = find_threads (trace, build);
  sl_autofree uint64_t *ends = sl_new0 (uint64_t, end); /* of each track's merged tracks */
  g_auto (SlMergedTracks) merged = { 0 };
  const SlGrouping all = { trace };

  for (uint32_t i = build; i < end; ends[i++] = merged.len)
    {
      if (trace->tracks.items[i].n_rows > 0)
        sl_merged_tracks_add_single (&merged, i);
      sl_merged_tracks_add_packed (&merged, trace, threads.neighbours + threads.starts[i],
                                   threads.starts[i + 1] - threads.starts[i]);
    }
  if (!sl_merged_tracks_regroup (&merged, &all, index->name_shades, job, error))
    return FALSE;
  for (uint32_t i = build + 1; i < end; i++)
    if (ends[i] > ends[i - 1])
      add_entry (builder,
                 &(SlEntryName){ sl_track_type_name (trace->tracks.items[i].type), trace->tracks.items[i].name,
                                 trace->tracks.items[i].name },
                 merged.items + ends[i - 1], ends[i] - ends[i - 1], depth);
  for (uint64_t i = 0; i < ends[build]; i++)
    add_entry (builder, &(SlEntryName){ "stepless", NULL, _ ("With no step") }, &merged.items[i], 1, 1);
  return TRUE;
}
