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
    *sl_array_add (&import->sequences)
        = (SlPfSequence){ id, .track = SL_NONE, .thread = SL_NONE, .old_time = SL_NO_TIME, .old_cpu = SL_NO_TIME };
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
