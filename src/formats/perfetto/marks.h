/* Puts an event's begin, end, instant or state on its track, and its flows on that. */
#pragma once

#include "formats/perfetto/import.h"

typedef struct
{
  const SlPfPacket *packet;
  int64_t time, cpu;
  uint32_t track;  /* an index of SlPfTracks, or SL_NONE */
  uint32_t thread; /* the sink's, which takes the event if it has no track; or SL_NONE */
} SlPfEvent;

/* What an event became, for its flows to bind to. */
typedef struct
{
  uint32_t track; /* the sink's, or SL_NONE if flows have nothing to bind to */
  SlFlowBinding binding;
  SlLabel label;
  int64_t length; /* for SL_BIND_CLOSEST */
} SlPfMark;

#define SL_PF_NO_MARK ((SlPfMark){ SL_NONE })

static inline SlLabel
sl_pf_event_label (SlPfImport *import, const SlPfEvent *event)
{
  return sl_pf_labels_get (&import->labels, import->sink, event->packet);
}

/* The sink's track for it. */
static inline uint32_t
sl_pf_event_track (SlPfImport *import, const SlPfEvent *event, SlLabel label)
{
  if (G_LIKELY (event->track != SL_NONE))
    return sl_pf_track_events (&import->tracks, event->track, label);
  return event->thread != SL_NONE ? event->thread
                                  : sl_pf_track_events (&import->tracks, sl_pf_track (&import->tracks, 0), label);
}

/* It lacks its id and its direction. */
static inline SlFlowPoint
sl_pf_point_at (const SlPfEvent *event, SlPfMark mark)
{
  uint32_t name = sl_label_name (mark.label);

  return (SlFlowPoint){
    event->time,           event->time, mark.length, .track = mark.track, name, name, sl_label_args (mark.label),
    (uint8_t) mark.binding
  };
}

G_ALWAYS_INLINE static inline SlPfMark
sl_pf_add_mark (SlPfImport *import, const SlPfEvent *event, uint32_t type)
{
  SlLabel label = sl_pf_event_label (import, event);
  uint32_t index
      = event->track == SL_NONE && type == SL_PF_TYPE_STATE ? sl_pf_track (&import->tracks, 0) : event->track;
  uint32_t track = sl_pf_event_track (import, event, label);
  int64_t cpu = index == SL_NONE || import->tracks.all.items[index].may_have_cpu_time ? event->cpu : SL_NO_TIME;

  if (type == SL_PF_TYPE_BEGIN)
    sl_sink_begin (import->sink, track, event->time, label, cpu);
  else if (type == SL_PF_TYPE_END)
    sl_sink_end (import->sink, track, event->time, label, cpu);
  else if (type == SL_PF_TYPE_INSTANT)
    sl_sink_instant (import->sink, track, event->time, label, SL_NONE);
  else
    sl_pf_add_state (&import->tracks, index, event->time, label);

  SlFlowBinding binding = type == SL_PF_TYPE_BEGIN ? SL_BIND_LAST_BEGIN
                          : type == SL_PF_TYPE_END ? SL_BIND_LAST_END
                                                   : SL_BIND_CLOSEST;
  return (SlPfMark){ track, binding, label, type == SL_PF_TYPE_INSTANT ? SL_LENGTH_OF_INSTANT : SL_NO_TIME };
}
