#include "formats/perfetto/import.h"

#include "formats/perfetto/tree.h"

void
sl_pf_import_init (SlPfImport *import, SlSink *sink)
{
  *import = (SlPfImport){ sink, sl_pf_clocks_new (sink) };
  sl_pf_labels_init (&import->labels, sink);
  import->processes = sl_pf_processes_new (sink);
  sl_pf_tracks_init (&import->tracks, sink, import->processes);
  import->ftrace = sl_pf_ftrace_new (sink, import->clocks, import->processes);
  import->samples = sl_samples_new (sink);
  import->scratch = g_string_new (NULL);
}

void
sl_pf_import_clear (SlPfImport *import)
{
  for (uint64_t i = 0; i < import->sequences.len; i++)
    {
      sl_array_clear (&import->sequences.items[i].counters);
      sl_array_clear (&import->sequences.items[i].double_counters);
    }
  sl_array_clear (&import->sequences);
  sl_pair_index_clear (&import->sequence_keys);
  g_string_free (import->scratch, TRUE);
  sl_pf_stacks_clear (&import->stacks);
  sl_samples_free (import->samples);
  sl_pf_ftrace_free (import->ftrace);
  sl_pf_tracks_clear (&import->tracks);
  sl_pf_processes_free (import->processes);
  sl_pf_labels_clear (&import->labels);
  sl_pf_clocks_free (import->clocks);
}

/* Gives TRUE if it is new. */
static gboolean
find_sequence (SlPfImport *import, uint32_t id)
{
  uint32_t index = sl_pair_index_add (&import->sequence_keys, id, 0);
  gboolean is_new = index == import->sequences.len;

  if (is_new)
    *sl_array_add (&import->sequences) = (SlPfSequence){ id,
                                                         .track = SL_NONE,
                                                         .thread = SL_NONE,
                                                         .old_time = SL_NO_TIME,
                                                         .old_cpu = SL_NO_TIME,
                                                         .generation = import->n_generations++ };
  import->sequence = &import->sequences.items[index];
  return is_new;
}

static void
list_tracks (SlPfImport *import, SlText defaults, uint32_t number, SlPfTrackList *list)
{
  SlProtoNumbers uuids = sl_proto_numbers (defaults, number, SL_WIRE_VARINT);
  uint64_t uuid;

  for (list->len = 0; sl_proto_next_number (&uuids, &uuid);)
    *sl_array_add (list) = sl_pf_track (&import->tracks, uuid);
}

static void
set_defaults (SlPfImport *import, SlText defaults)
{
  SlPfSequence *sequence = import->sequence;
  SlText of_events = sl_proto_get (defaults, SL_PF_DEFAULTS_EVENT).bytes;
  uint64_t uuid = sl_proto_get (of_events, SL_PF_EVENT_TRACK).value;

  sequence->clock = (uint32_t) sl_proto_get (defaults, SL_PF_DEFAULTS_CLOCK).value;
  sequence->track = uuid ? sl_pf_track (&import->tracks, uuid) : SL_NONE;
  list_tracks (import, of_events, SL_PF_EVENT_EXTRA_TRACK, &sequence->counters);
  list_tracks (import, of_events, SL_PF_EVENT_EXTRA_DOUBLE_TRACK, &sequence->double_counters);
}

static void
reset (SlPfImport *import)
{
  import->sequence->has_lost_state = FALSE;
  import->sequence->generation = import->n_generations++;
  set_defaults (import, SL_TEXT (""));
}

/* Writers mark the start of each sequence as a loss, so that alone is not worth a note. */
static void
lose_state (SlPfImport *import, const SlPfPacket *packet, gboolean is_new)
{
  if (packet->flags & SL_PF_IS_FIRST)
    return;
  import->sequence->has_lost_state = TRUE;
  import->sequence->old_time = import->sequence->old_cpu = SL_NO_TIME;
  if (!is_new)
    sl_sink_note (import->sink, SL_NOTE_LOST_DATA, sl_place_in_file (packet->offset), NULL);
}

static void
add_state (SlPfImport *import, const SlPfPacket *packet)
{
  SlPfSequence *sequence = import->sequence;
  SlProtoField field;

  for (SlProtoReader reader = sl_proto_reader (packet->bytes); sl_proto_next (&reader, &field);)
    if (field.number == SL_PF_PACKET_DEFAULTS)
      set_defaults (import, field.bytes);
    else if (field.number == SL_PF_PACKET_CLOCK_SNAPSHOT)
      sl_pf_clocks_add_snapshot (import->clocks, sequence->id, field.bytes, packet->offset);
}

void
sl_pf_import_enter (SlPfImport *import, const SlPfPacket *packet)
{
  gboolean is_new
      = (!import->sequence || import->sequence->id != packet->sequence) && find_sequence (import, packet->sequence);

  if (G_UNLIKELY (packet->flags & SL_PF_FOLLOWS_LOSS))
    lose_state (import, packet, is_new);
  if (G_UNLIKELY (packet->flags & SL_PF_RESETS))
    reset (import);
  if (G_UNLIKELY (packet->flags & SL_PF_HAS_STATE))
    add_state (import, packet);
  if (G_UNLIKELY (packet->flags & SL_PF_HAS_DEFINITIONS))
    sl_pf_stacks_intern (&import->stacks, import->sequence->generation,
                         sl_proto_get (packet->bytes, SL_PF_PACKET_INTERNED).bytes);
}

static void
add_perf_sample (SlPfImport *import, SlText sample, SlNotePlace place)
{
  SlProtoField pid = sl_proto_get (sample, SL_PF_PERF_PID);

  if (sl_proto_get (sample, SL_PF_PERF_RECORDS_LOST).value > 0)
    sl_sink_note (import->sink, SL_NOTE_LOST_DATA, place, NULL);
  if (pid.number == 0)
    return;
  place.track = sl_pf_thread (import->processes, sl_pf_process (import->processes, (int32_t) pid.value),
                              (int32_t) sl_proto_get (sample, SL_PF_PERF_TID).value);
  sl_pf_add_sample (&import->stacks, import->sink, import->sequence->generation,
                    sl_proto_get (sample, SL_PF_PERF_CALLSTACK).value, place);
}

/* Its times count on from that of the sequence's thread descriptor, on the monotonic clock. */
static void
add_streamed_samples (SlPfImport *import, SlText profile, SlNotePlace place)
{
  SlProtoNumbers iids = sl_proto_numbers (profile, SL_PF_STREAMING_CALLSTACK, SL_WIRE_VARINT);
  SlProtoNumbers deltas = sl_proto_numbers (profile, SL_PF_STREAMING_DELTA_US, SL_WIRE_VARINT);
  SlPfSequence *sequence = import->sequence;
  const uint32_t monotonic = 3;

  place.track = sequence->thread;
  for (uint64_t iid, delta; sl_proto_next_number (&iids, &iid);)
    {
      sequence->old_time = sl_proto_next_number (&deltas, &delta)
                               ? sl_pf_add_time (sequence->old_time, (int64_t) delta, 1000)
                               : SL_NO_TIME;
      place.time = sequence->old_time == SL_NO_TIME
                       ? SL_NO_TIME
                       : sl_pf_clocks_convert (import->clocks, monotonic, sequence->old_time);
      sl_pf_add_sample (&import->stacks, import->sink, sequence->generation, iid, place);
    }
}

void
sl_pf_import_samples (SlPfImport *import, const SlPfPacket *packet, int64_t time)
{
  add_perf_sample (import, sl_proto_get (packet->bytes, SL_PF_PACKET_PERF_SAMPLE).bytes,
                   (SlNotePlace){ packet->offset, time, SL_NONE });
  add_streamed_samples (import, sl_proto_get (packet->bytes, SL_PF_PACKET_STREAMING_PROFILE).bytes,
                        sl_place_in_file (packet->offset));
}

void
sl_pf_import_finish (SlPfImport *import)
{
  sl_pf_ftrace_finish (import->ftrace);
  sl_pf_place_tracks (&import->tracks);
  sl_pf_processes_finish (import->processes);
  if (sl_sink_check (import->sink))
    sl_samples_finish (import->samples);
}
