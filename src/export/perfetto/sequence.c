#include "export/perfetto/sequence.h"

enum
{
  SEQUENCE_ID = 1,
  OWN_CLOCK = SL_PF_CLOCK_ID_FIRST_LOCAL,
  MAX_TABLE_BYTES = 16 << 20,
  BYTES_PER_ENTRY = 32, /* beside its text */
  N_SEEN_HASHES = 1 << 18,
  MIN_EVENTS_FOR_DEFAULTS = 1024, /* fewer would not repay interning their texts anew */
};

static const uint32_t table_fields[SL_N_INTERN_TABLES] = {
  [SL_INTERN_CATEGORY] = SL_PF_INTERNED_CATEGORY,
  [SL_INTERN_NAME] = SL_PF_INTERNED_NAME,
  [SL_INTERN_ANNOTATION_NAME] = SL_PF_INTERNED_ANNOTATION_NAME,
  [SL_INTERN_STRING] = SL_PF_INTERNED_STRING,
};

static void
add_clock (SlProtoWriter *out, uint32_t id, int64_t value)
{
  uint64_t clock = sl_proto_open (out, SL_PF_SNAPSHOT_CLOCK);

  sl_proto_add_varint (out, SL_PF_CLOCK_ID, id);
  sl_proto_add_varint (out, SL_PF_CLOCK_VALUE, (uint64_t) value);
  if (id == OWN_CLOCK)
    sl_proto_add_varint (out, SL_PF_CLOCK_INCREMENTAL, TRUE);
  sl_proto_close (out, clock);
}

/* Every snapshot is of the origin, since Perfetto refuses one in which the trace's clock has gone back. */
static void
add_snapshot (SlProtoWriter *out, int64_t origin)
{
  uint64_t snapshot = sl_proto_open (out, SL_PF_PACKET_CLOCK_SNAPSHOT);

  add_clock (out, SL_PF_CLOCK_ID_BOOT, origin);
  add_clock (out, OWN_CLOCK, origin);
  sl_proto_close (out, snapshot);
}

static void
add_defaults (SlProtoWriter *out, const SlSequence *sequence)
{
  uint64_t defaults = sl_proto_open (out, SL_PF_PACKET_DEFAULTS);

  sl_proto_add_varint (out, SL_PF_DEFAULTS_CLOCK, OWN_CLOCK);
  if (sequence->is_default)
    {
      uint64_t for_events = sl_proto_open (out, SL_PF_DEFAULTS_EVENT);

      sl_proto_add_varint (out, SL_PF_EVENT_TRACK, sequence->track);
      if (sequence->cpu_track != 0)
        sl_proto_add_varint (out, SL_PF_EVENT_EXTRA_TRACK, sequence->cpu_track);
      sl_proto_close (out, for_events);
    }
  sl_proto_close (out, defaults);
}

static void
reset_state (SlSequence *sequence)
{
  SlProtoWriter *out = sl_packets_open (sequence->packets, SEQUENCE_ID);

  sl_proto_add_varint (out, SL_PF_PACKET_FLAGS, SL_PF_FLAG_RESETS_STATE);
  add_defaults (out, sequence);
  add_snapshot (out, sequence->origin);
  sl_packets_close (sequence->packets);

  for (uint32_t i = 0; i < SL_N_INTERN_TABLES; i++)
    {
      g_clear_pointer (&sequence->tables[i], sl_interner_free);
      sequence->tables[i] = sl_interner_new ();
    }
  sequence->table_bytes = 0;
  sequence->time = sequence->cpu_time = 0;
}

void
sl_sequence_init (SlSequence *sequence, SlPackets *packets, int64_t origin)
{
  *sequence = (SlSequence){ .packets = packets, .origin = origin, .seen_hashes = sl_new0 (uint32_t, N_SEEN_HASHES) };
  reset_state (sequence);
}

void
sl_sequence_clear (SlSequence *sequence)
{
  for (uint32_t i = 0; i < SL_N_INTERN_TABLES; i++)
    sl_interner_free (sequence->tables[i]);
  sl_array_clear (&sequence->new_entries);
  sl_free (sequence->seen_hashes);
}

void
sl_sequence_use_track (SlSequence *sequence, uint64_t track, uint64_t cpu_track, uint64_t n_events)
{
  sequence->track = track;
  sequence->cpu_track = cpu_track;
  sequence->cpu_time = 0;
  sequence->cpu_is_described = FALSE;
  sequence->is_default = track != 0 && n_events >= MIN_EVENTS_FOR_DEFAULTS;
  if (sequence->is_default)
    reset_state (sequence);
}

/* It has no name, since Perfetto knows a thread's CPU clock by the one that it gives it. */
static void
describe_cpu_track (SlSequence *sequence)
{
  SlProtoWriter *out = sl_packets_open (sequence->packets, SEQUENCE_ID);
  uint64_t track = sl_proto_open (out, SL_PF_PACKET_TRACK);

  sl_proto_add_varint (out, SL_PF_TRACK_UUID, sequence->cpu_track);
  sl_proto_add_varint (out, SL_PF_TRACK_PARENT, sequence->track);

  uint64_t counter = sl_proto_open (out, SL_PF_TRACK_COUNTER);
  sl_proto_add_varint (out, SL_PF_COUNTER_TYPE, SL_PF_COUNTS_THREAD_TIME);
  sl_proto_add_varint (out, SL_PF_COUNTER_INCREMENTAL, TRUE);
  sl_proto_close (out, counter);
  sl_proto_close (out, track);
  sl_packets_close (sequence->packets);
  sequence->cpu_is_described = TRUE;
}

/* An increment cannot be negative, so an earlier time is given in full, on the trace's clock. */
static void
add_time (SlSequence *sequence, SlProtoWriter *out, int64_t time)
{
  if (G_UNLIKELY (time < sequence->time))
    {
      sl_proto_add_varint (out, SL_PF_PACKET_CLOCK, SL_PF_CLOCK_ID_BOOT);
      sl_proto_add_varint (out, SL_PF_PACKET_TIME, (uint64_t) (sequence->origin + time));
      return;
    }
  sl_proto_add_varint (out, SL_PF_PACKET_TIME, (uint64_t) (time - sequence->time));
  sequence->time = time;
  sequence->latest = MAX (sequence->latest, time);
}

SlProtoWriter *
sl_sequence_open_event (SlSequence *sequence, uint32_t type, int64_t time)
{
  if (G_UNLIKELY (sequence->table_bytes > MAX_TABLE_BYTES))
    reset_state (sequence);

  SlProtoWriter *out = sl_packets_open (sequence->packets, SEQUENCE_ID);
  sl_proto_add_varint (out, SL_PF_PACKET_FLAGS, SL_PF_FLAG_NEEDS_STATE);
  add_time (sequence, out, time);
  sequence->event = sl_proto_open (out, SL_PF_PACKET_EVENT);
  sl_proto_add_varint (out, SL_PF_EVENT_TYPE, type);
  if (!sequence->is_default)
    sl_proto_add_varint (out, SL_PF_EVENT_TRACK, sequence->track);
  return out;
}

SlProtoWriter *
sl_sequence_open_timed_event (SlSequence *sequence, uint32_t type, int64_t time, int64_t cpu_time)
{
  if (cpu_time < 0 || sequence->cpu_track == 0)
    return sl_sequence_open_event (sequence, type, time);
  if (!sequence->cpu_is_described)
    describe_cpu_track (sequence);

  SlProtoWriter *out = sl_sequence_open_event (sequence, type, time);
  if (!sequence->is_default)
    sl_proto_add_varint (out, SL_PF_EVENT_EXTRA_TRACK, sequence->cpu_track);
  sl_proto_add_varint (out, SL_PF_EVENT_EXTRA_VALUE, (uint64_t) (cpu_time - sequence->cpu_time));
  sequence->cpu_time = cpu_time;
  return out;
}

void
sl_sequence_close_event (SlSequence *sequence)
{
  SlProtoWriter *out = sequence->packets->out;

  sl_proto_close (out, sequence->event);
  if (sequence->new_entries.len > 0)
    sl_proto_add_bytes (out, SL_PF_PACKET_INTERNED, sl_proto_written (&sequence->new_entries));
  sequence->new_entries.len = 0;
  sl_packets_close (sequence->packets);
}

static uint32_t
intern_hashed (SlSequence *sequence, SlInternTable table, SlText text, uint32_t hash)
{
  uint32_t n_known = sl_interner_count (sequence->tables[table]);
  uint32_t id = sl_interner_add_hashed (sequence->tables[table], text, hash);

  if (G_UNLIKELY (id == n_known))
    {
      uint64_t entry = sl_proto_open (&sequence->new_entries, table_fields[table]);

      sl_proto_add_varint (&sequence->new_entries, SL_PF_ENTRY_IID, id);
      sl_proto_add_bytes (&sequence->new_entries, SL_PF_ENTRY_TEXT, text);
      sl_proto_close (&sequence->new_entries, entry);
      sequence->table_bytes += text.length + BYTES_PER_ENTRY;
    }
  return id;
}

uint32_t
sl_sequence_intern (SlSequence *sequence, SlInternTable table, SlText text)
{
  return text.length > 0 ? intern_hashed (sequence, table, text, sl_text_hash (text)) : 0;
}

/* Two texts that share a slot only cost room: either is interned too early, or written out once more. */
uint32_t
sl_sequence_intern_value (SlSequence *sequence, SlText text)
{
  uint32_t hash = sl_text_hash (text), *seen = &sequence->seen_hashes[hash % N_SEEN_HASHES];
  gboolean repeats = *seen == hash;

  *seen = hash;
  return repeats && text.length > 0 ? intern_hashed (sequence, SL_INTERN_STRING, text, hash) : 0;
}
