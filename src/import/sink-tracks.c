/* The sink's tree of tracks. */
#include "import/sink-private.h"

uint32_t
sl_sink_add_track (SlSink *sink, uint32_t parent, SlTrackType type, SlText name, SlText id)
{
  uint32_t index = (uint32_t) sink->tracks.len;
  SlTrack above
      = parent == SL_NONE ? (SlTrack){ .process = SL_NONE, .thread = SL_NONE } : sink->tracks.items[parent].info;
  SlTrack info = { .type = type,
                   .name = sl_trace_keep (sink->trace, name),
                   .id = sl_trace_keep (sink->trace, id),
                   .labels = "",
                   .unit = "",
                   .parent = parent,
                   .process = type == SL_TRACK_PROCESS ? index : above.process,
                   .thread = type == SL_TRACK_THREAD ? index : above.thread,
                   .counter = SL_NONE };

  sink->n_threads += type == SL_TRACK_THREAD;
  *sl_array_add (&sink->tracks) = (SlDraftTrack){ info, .owner = index, .final_index = SL_NONE };
  return index;
}

/* `more` tells apart tracks that agree in all the rest. */
static uint32_t
find_or_add (SlSink *sink, uint32_t parent, SlTrackType type, SlText name, SlText id, uint32_t more)
{
  SlInterner *texts = sink->trace->texts;
  const uint32_t key[] = { parent, type, sl_interner_add (texts, name), sl_interner_add (texts, id), more };
  uint32_t index = sl_index_of (sink->track_keys, key, G_N_ELEMENTS (key));

  if (index == sink->keyed_tracks.len)
    *sl_array_add (&sink->keyed_tracks) = sl_sink_add_track (sink, parent, type, name, id);
  return sink->keyed_tracks.items[index];
}

uint32_t
sl_sink_track (SlSink *sink, uint32_t parent, SlTrackType type, SlText name, SlText id)
{
  return find_or_add (sink, parent, type, name, id, 0);
}

uint32_t
sl_sink_process (SlSink *sink, SlText pid)
{
  return sl_sink_track (sink, SL_NONE, SL_TRACK_PROCESS, SL_TEXT (""), pid);
}

uint32_t
sl_sink_thread (SlSink *sink, SlText pid, SlText tid)
{
  return sl_sink_track (sink, sl_sink_process (sink, pid), SL_TRACK_THREAD, SL_TEXT (""), tid);
}

uint32_t
sl_sink_counter_track (SlSink *sink, uint32_t parent, SlText name, SlText id, SlText series)
{
  uint32_t text = sl_interner_add (sink->trace->texts, series);
  uint32_t track = find_or_add (sink, parent, SL_TRACK_COUNTER, name, id, text);

  sink->tracks.items[track].info.labels = sl_interner_get (sink->trace->texts, text).bytes;
  return track;
}

uint32_t
sl_sink_samples_track (SlSink *sink, uint32_t thread)
{
  uint32_t track = find_or_add (sink, sink->tracks.items[thread].info.parent, SL_TRACK_SAMPLES, SL_TEXT (""),
                                SL_TEXT (""), thread);

  sink->tracks.items[track].info.thread = thread;
  return track;
}

void
sl_sink_join (SlSink *sink, uint32_t track, uint32_t owner)
{
  g_return_if_fail (sink->tracks.items[owner].owner == owner);
  sink->tracks.items[track].owner = owner;
  sink->has_joins = TRUE;
}

void
sl_sink_touch (SlSink *sink, uint32_t track)
{
  sink->tracks.items[track].is_listed = TRUE;
}

const SlTrack *
sl_sink_get_track (const SlSink *sink, uint32_t track)
{
  return &sink->tracks.items[track].info;
}

uint32_t
sl_sink_count_tracks (const SlSink *sink)
{
  return (uint32_t) sink->tracks.len;
}

void
sl_sink_set_text (SlSink *sink, uint32_t track, SlTrackText which, SlText text)
{
  SlTrack *info = &sink->tracks.items[track].info;
  const char **fields[] = { &info->name, &info->id, &info->labels, &info->unit };

  *fields[which] = sl_trace_keep (sink->trace, text);
}

void
sl_sink_order_children (SlSink *sink, uint32_t track, SlChildOrder order)
{
  *(track == SL_NONE ? &sink->root_order : &sink->tracks.items[track].child_order) = order;
}

void
sl_sink_set_rank (SlSink *sink, uint32_t track, int64_t rank)
{
  sink->tracks.items[track].rank = rank;
}
