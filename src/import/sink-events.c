/* Takes events in. Nearly all are only listed here, and get their places when the sink is finished. */
#include "import/sink-private.h"

static inline void
cover (SlSink *sink, int64_t start, int64_t end)
{
  sink->start = MIN (sink->start, start);
  sink->end = MAX (sink->end, end);
}

void
sl_sink_cover (SlSink *sink, int64_t start, int64_t end)
{
  cover (sink, start, end);
}

static inline SlDraftTrack *
use_track (SlSink *sink, uint32_t track, int64_t time)
{
  cover (sink, time, time);
  sink->tracks.items[track].is_listed = TRUE;
  return &sink->tracks.items[track];
}

void
sl_sink_span (SlSink *sink, uint32_t track, int64_t start, int64_t end, SlLabel label, int64_t cpu)
{
  SlDraftTrack *draft = use_track (sink, track, start);

  if (G_UNLIKELY (end < start))
    {
      sl_sink_note (sink, SL_NOTE_NEGATIVE_DURATION, sl_place_on_track (track, start), NULL);
      end = start;
    }
  if (G_UNLIKELY (end == SL_MAX_TIME))
    label |= SL_UNFINISHED;
  else if (G_LIKELY (draft->info.type != SL_TRACK_TOTALS))
    sink->end = MAX (sink->end, end);
  draft->has_unfinished |= (label & SL_UNFINISHED) != 0;
  sl_draft_row_add (&draft->spans, (SlPackedSpan){ start, end, label }, cpu);
}

static inline void
add_mark (SlSink *sink, uint32_t track, SlMark mark, int64_t cpu)
{
  SlDraftTrack *draft = use_track (sink, track, mark.time);

  *sl_array_add (&draft->marks) = mark;
  if (cpu == SL_NO_TIME)
    return;
  while (draft->mark_cpu.len < draft->marks.len)
    *sl_array_add (&draft->mark_cpu) = SL_NO_TIME;
  *sl_array_last (&draft->mark_cpu) = cpu;
}

void
sl_sink_begin (SlSink *sink, uint32_t track, int64_t time, SlLabel label, int64_t cpu)
{
  add_mark (sink, track, (SlMark){ time, sl_label_name (label), FALSE, sl_label_args (label) }, cpu);
}

void
sl_sink_end (SlSink *sink, uint32_t track, int64_t time, SlLabel label, int64_t cpu)
{
  add_mark (sink, track, (SlMark){ time, sl_label_name (label), TRUE, sl_label_args (label) }, cpu);
}

void
sl_sink_instant (SlSink *sink, uint32_t track, int64_t time, SlLabel label, uint32_t thread)
{
  SlDraftRow *row = &use_track (sink, track, time)->instants;

  sl_draft_row_add (row, (SlPackedSpan){ time, time, label }, -1);
  if (thread == SL_NONE)
    return;
  sl_sink_touch (sink, thread);
  sl_draft_row_set_thread (row, thread);
}

static uint32_t
number_id (SlSink *sink, SlInterner *ids, const SlScopedId *id)
{
  char few[64];
  size_t length = sizeof id->space + id->text.length;
  char *key = length <= sizeof few ? few : g_string_set_size (sink->scratch, length)->str;

  memcpy (mempcpy (key, id->space, sizeof id->space), id->text.bytes, id->text.length);
  return sl_interner_add (ids, (SlText){ key, length });
}

uint32_t
sl_sink_async_id (SlSink *sink, SlScopedId id)
{
  return number_id (sink, sink->async_ids, &id);
}

uint32_t
sl_sink_flow_id (SlSink *sink, SlScopedId id)
{
  return number_id (sink, sink->flow_ids, &id);
}

void
sl_sink_async (SlSink *sink, SlAsyncEvent event)
{
  use_track (sink, event.thread, event.time);
  *sl_array_add (&sink->async) = event;
}

void
sl_sink_route_async (SlSink *sink, uint32_t id, uint32_t track)
{
  while (sink->async_routes.len <= id)
    *sl_array_add (&sink->async_routes) = SL_NONE;
  sink->async_routes.items[id] = track;
}

void
sl_sink_flow (SlSink *sink, SlFlowPoint point)
{
  if (point.track == SL_LAST_ASYNC)
    {
      *sl_array_add (&sink->async_points)
          = (SlEventPoint){ (uint32_t) sink->flow_points.len, (uint32_t) sink->async.len - 1 };
      point.track = sl_array_last (&sink->async)->thread;
    }

  SlDraftTrack *draft = use_track (sink, point.track, point.time);
  if (point.binding == SL_BIND_LAST_BEGIN || point.binding == SL_BIND_LAST_END)
    *sl_array_add (&draft->mark_points)
        = (SlEventPoint){ (uint32_t) sink->flow_points.len, (uint32_t) draft->marks.len - 1 };
  /* Until its mark finds a partner, a begin is unfinished and an end has no span of its own. */
  if (point.binding == SL_BIND_LAST_BEGIN)
    point.span_length = SL_LENGTH_UNFINISHED;
  else if (point.binding != SL_BIND_CLOSEST)
    {
      point.span_length = SL_NO_TIME;
      point.span_args = SL_NONE;
    }
  point.binding = point.binding == SL_BIND_LAST_END ? SL_BIND_ENCLOSING : MIN (point.binding, SL_BIND_OWN);
  *sl_array_add (&sink->flow_points) = point;
}

void
sl_sink_numbered_flow (SlSink *sink, const SlFlowPoint *point, uint64_t number)
{
  *sl_array_add (&sink->numbered_points) = (SlNumberedPoint){ number, (uint32_t) sink->flow_points.len };
  sl_sink_flow (sink, *point);
}

void
sl_sink_counter (SlSink *sink, uint32_t track, int64_t time, double value)
{
  SlDraftTrack *draft = use_track (sink, track, time);

  *sl_array_add (&draft->readings) = (SlReading){ time, value };
}

void
sl_sink_tally (SlSink *sink, uint32_t process, uint32_t name, uint64_t value)
{
  uint32_t index = sl_index_of (sink->tally_keys, (uint32_t[]){ process, name }, 2);

  if (index == sink->trace->tallies.len)
    *sl_array_add (&sink->trace->tallies) = (SlTally){ name, process };
  sink->trace->tallies.items[index].value += value;
  sl_sink_touch (sink, process);
}
