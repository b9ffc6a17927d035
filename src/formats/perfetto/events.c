#include "formats/perfetto/events.h"

#include <glib/gi18n-lib.h>

#include "formats/perfetto/legacy.h"

static void
note_bad (const SlPfImport *import, const SlPfEvent *event, const char *cause)
{
  sl_sink_note (import->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (event->packet->offset), cause);
}

/* Microseconds, either as they are or since the last event that had a delta. */
static int64_t
read_old_time (const SlProtoField *delta, const SlProtoField *absolute, int64_t *last)
{
  if (delta->number)
    return *last = sl_pf_add_time (*last, (int64_t) delta->value, 1000);
  return absolute->number ? sl_pf_add_time (0, (int64_t) absolute->value, 1000) : SL_NO_TIME;
}

static void
take_old_times (SlPfImport *import, SlPfEvent *event)
{
  SlProtoField fields[SL_PF_EVENT_CPU_US + 1];
  const SlProtoField *delta = &fields[SL_PF_EVENT_DELTA_US], *absolute = &fields[SL_PF_EVENT_TIME_US];

  sl_proto_get_all (event->packet->event, fields, G_N_ELEMENTS (fields));
  event->cpu
      = read_old_time (&fields[SL_PF_EVENT_CPU_DELTA_US], &fields[SL_PF_EVENT_CPU_US], &import->sequence->old_cpu);
  if (delta->number || absolute->value)
    event->time = sl_pf_clocks_convert (import->clocks, SL_PF_CLOCK_ID_MONOTONIC,
                                        read_old_time (delta, absolute, &import->sequence->old_time));
}

static inline void
add_value (SlPfImport *import, SlPfEvent *event, uint32_t track, SlWireType type, uint64_t value)
{
  uint32_t generation = event->packet->generation;

  if (type == SL_WIRE_FIXED64)
    {
      sl_pf_add_double_value (&import->tracks, track, generation, event->time, sl_proto_double (value));
      return;
    }

  int64_t cpu = sl_pf_add_value (&import->tracks, track, generation, event->time, (int64_t) value);
  event->cpu = cpu != SL_NO_TIME ? cpu : event->cpu;
}

/* If the event lists their tracks, it does so in place of the defaults. */
static void
add_extra_values (SlPfImport *import, SlPfEvent *event, SlWireType type)
{
  gboolean doubles = type == SL_WIRE_FIXED64;
  const SlPfTrackList *defaults = doubles ? &import->sequence->double_counters : &import->sequence->counters;
  SlText bytes = event->packet->event;
  SlProtoNumbers values
      = sl_proto_numbers (bytes, doubles ? SL_PF_EVENT_EXTRA_DOUBLE_VALUE : SL_PF_EVENT_EXTRA_VALUE, type);
  SlProtoNumbers uuids
      = sl_proto_numbers (bytes, doubles ? SL_PF_EVENT_EXTRA_DOUBLE_TRACK : SL_PF_EVENT_EXTRA_TRACK, SL_WIRE_VARINT);
  gboolean lists_tracks = sl_proto_get (bytes, uuids.number).number != 0;
  uint64_t value, uuid;

  for (uint64_t i = 0; sl_proto_next_number (&values, &value); i++)
    if (lists_tracks ? sl_proto_next_number (&uuids, &uuid) : i < defaults->len)
      add_value (import, event, lists_tracks ? sl_pf_track (&import->tracks, uuid) : defaults->items[i], type, value);
    else
      note_bad (import, event, _ ("a counter’s value has no track"));
}

static inline void
add_extras (SlPfImport *import, SlPfEvent *event)
{
  const SlPfTrackList *defaults = &import->sequence->counters;

  if (G_LIKELY (!(event->packet->flags & SL_PF_HAS_MORE_EXTRAS) && defaults->len > 0))
    {
      add_value (import, event, defaults->items[0], SL_WIRE_VARINT, event->packet->extra);
      return;
    }
  add_extra_values (import, event, SL_WIRE_VARINT);
  add_extra_values (import, event, SL_WIRE_FIXED64);
}

static void
add_counter (SlPfImport *import, SlPfEvent *event)
{
  SlProtoField field, value = { 0 };

  for (SlProtoReader reader = sl_proto_reader (event->packet->event); sl_proto_next (&reader, &field);)
    if (field.number == SL_PF_EVENT_VALUE || field.number == SL_PF_EVENT_DOUBLE_VALUE)
      value = field;
  if (event->track == SL_NONE)
    note_bad (import, event, _ ("a counter’s value has no track"));
  else if (value.number == 0)
    note_bad (import, event, _ ("a counter has no values"));
  else if (value.type == SL_WIRE_FIXED64)
    add_value (import, event, event->track, value.type, value.value);
  else
    sl_pf_add_reading (&import->tracks, event->track, event->packet->generation, event->time, (int64_t) value.value);
}

static void
add_flows (SlPfImport *import, const SlPfEvent *event, SlPfMark mark)
{
  SlFlowPoint point = sl_pf_point_at (event, mark);
  SlProtoField field;

  point.arrives = TRUE;
  for (SlProtoReader reader = sl_proto_reader (event->packet->event); sl_proto_next (&reader, &field);)
    {
      gboolean is_old = field.number == SL_PF_EVENT_OLD_FLOW || field.number == SL_PF_EVENT_OLD_ENDING_FLOW;
      SlProtoReader packed = sl_proto_reader (field.bytes);

      if (!is_old && field.number != SL_PF_EVENT_FLOW && field.number != SL_PF_EVENT_ENDING_FLOW)
        continue;
      point.leaves = field.number == SL_PF_EVENT_FLOW || field.number == SL_PF_EVENT_OLD_FLOW;
      point.closes = !point.leaves;
      point.may_be_alone = point.leaves;
      if (field.type != SL_WIRE_BYTES)
        sl_sink_numbered_flow (import->sink, &point, field.value);
      while (sl_proto_number (&packed, is_old ? SL_WIRE_VARINT : SL_WIRE_FIXED64, &field.value))
        sl_sink_numbered_flow (import->sink, &point, field.value);
    }
}

G_ALWAYS_INLINE static inline SlPfMark
add_by_type (SlPfImport *import, SlPfEvent *event)
{
  uint32_t type = event->packet->type;

  if (type == SL_PF_TYPE_COUNTER)
    add_counter (import, event);
  else if (G_UNLIKELY (type == 0))
    note_bad (import, event, _ ("an event has no type"));
  else if (G_UNLIKELY (type > SL_PF_TYPE_STATE))
    sl_pf_count_unsupported (import->sink, event->packet->offset, "TrackEvent.Type", type, 1);
  else
    return sl_pf_add_mark (import, event, type);
  return SL_PF_NO_MARK;
}

static void
add_with_flows (SlPfImport *import, SlPfEvent *event)
{
  gboolean is_legacy = (event->packet->flags & SL_PF_HAS_LEGACY) != 0;
  SlPfMark mark
      = is_legacy && sl_pf_read_legacy (import, event) ? sl_pf_add_legacy (import, event) : add_by_type (import, event);

  if (mark.track == SL_NONE)
    return;
  add_flows (import, event, mark);
  if (is_legacy)
    sl_pf_add_bound_flow (import, event, mark);
}

void
sl_pf_add_event (SlPfImport *import, const SlPfPacket *packet, int64_t time)
{
  SlPfEvent event = { packet, time, SL_NO_TIME, import->sequence->track, import->sequence->thread };

  if (G_UNLIKELY (packet->flags & SL_PF_HAS_OLD_TIMES))
    take_old_times (import, &event);
  if (G_UNLIKELY (event.time == SL_NO_TIME))
    {
      if (import->sequence->has_lost_state)
        sl_sink_note (import->sink, SL_NOTE_LOST_DATA, sl_place_in_file (packet->offset), NULL);
      else
        note_bad (import, &event, _ ("an event has no valid time, or no snapshot of its clock comes before it"));
      return;
    }
  if (packet->flags & SL_PF_HAS_TRACK)
    event.track = packet->track ? sl_pf_track (&import->tracks, packet->track) : SL_NONE;
  if (packet->flags & (SL_PF_HAS_EXTRA | SL_PF_HAS_MORE_EXTRAS))
    add_extras (import, &event);
  if ((packet->flags & SL_PF_HAS_TRACK) && !(packet->flags & SL_PF_HAS_LEGACY))
    event.thread = SL_NONE;
  if (packet->flags & (SL_PF_HAS_FLOWS | SL_PF_HAS_LEGACY))
    add_with_flows (import, &event);
  else
    add_by_type (import, &event);
}
