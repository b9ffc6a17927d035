/* Loads Perfetto's protobuf traces. Batches of packets are cut from the file one at a time, their events are decoded in
 * parallel, and then they are imported in order, since each packet depends on those before it. */
#include <glib/gi18n-lib.h>

#include "base/parallel.h"
#include "formats/loaders.h"
#include "formats/perfetto/events.h"
#include "formats/perfetto/metadata.h"
#include "formats/perfetto/stream.h"

typedef struct
{
  SlPfStream *stream;
  SlPfBatch *batches;
  SlPfImport import;
} Load;

static void
add_old_thread (SlPfImport *import, SlText descriptor, uint64_t offset)
{
  SlProtoField fields[SL_PF_THREAD_FIELDS];

  sl_proto_get_all (descriptor, fields, G_N_ELEMENTS (fields));
  import->sequence->thread = sl_pf_describe_thread (import->processes, SL_NONE, descriptor, offset);
  import->sequence->old_time = sl_pf_add_time (0, (int64_t) fields[SL_PF_THREAD_TIME_US].value, 1000);
  import->sequence->old_cpu = sl_pf_add_time (0, (int64_t) fields[SL_PF_THREAD_CPU_US].value, 1000);
}

static void
add_track (SlPfImport *import, SlText descriptor, uint64_t offset)
{
  uint32_t thread = sl_pf_describe_track (&import->tracks, descriptor, offset);
  SlText of_thread = sl_proto_get (descriptor, SL_PF_TRACK_THREAD).bytes;

  if (sl_proto_get (of_thread, SL_PF_THREAD_TIME_US).number)
    add_old_thread (import, of_thread, offset);
  if (thread != SL_NONE)
    import->sequence->thread = thread;
}

static void
count_other (SlSink *sink, uint32_t number, uint64_t offset)
{
  const char *kind = sl_pf_packet_kind (number);

  if (!kind)
    sl_pf_count_unsupported (sink, offset, "TracePacket", number, 1);
  else if (*kind)
    sl_sink_unsupported (sink, sl_place_in_file (offset), kind, 1);
}

static void
add_other (SlPfImport *import, const SlProtoField *field, uint64_t offset)
{
  switch (field->number)
    {
    case SL_PF_PACKET_TRACK:
      add_track (import, field->bytes, offset);
      break;
    case SL_PF_PACKET_THREAD:
      add_old_thread (import, field->bytes, offset);
      break;
    case SL_PF_PACKET_PROCESS:
      sl_pf_describe_process (import->processes, SL_NONE, field->bytes, offset);
      break;
    case SL_PF_PACKET_PROCESS_TREE:
      sl_pf_add_process_tree (import->processes, field->bytes, offset);
      break;
    case SL_PF_PACKET_FTRACE:
      sl_pf_ftrace_add (import->ftrace, field->bytes, offset);
      break;
    case SL_PF_PACKET_EXTENSIONS:
      sl_pf_schema_add (&import->schema, field->bytes);
      break;
    case SL_PF_PACKET_CHROME_EVENTS:
    case SL_PF_PACKET_CHROME_METADATA:
    case SL_PF_PACKET_SYSTEM_INFO:
      sl_pf_add_metadata (import->sink, field, offset);
      break;
    default:
      count_other (import->sink, field->number, offset);
    }
}

static void
add_others (SlPfImport *import, const SlPfPacket *packet)
{
  SlProtoField field;

  for (SlProtoReader reader = sl_proto_reader (packet->bytes); sl_proto_next (&reader, &field);)
    if (field.type == SL_WIRE_BYTES)
      add_other (import, &field, packet->offset);
}

/* After a loss only events are dropped: a descriptor is as good as before. */
static inline void
add_packet (SlPfImport *import, const SlPfPacket *packet)
{
  uint32_t flags = packet->flags;

  sl_pf_import_enter (import, packet);
  if (G_UNLIKELY (flags & SL_PF_HAS_OTHER))
    add_others (import, packet);

  const SlPfSequence *sequence = import->sequence;
  uint32_t clock = packet->clock ? packet->clock : sequence->clock;
  if (G_UNLIKELY ((flags & (SL_PF_HAS_EVENT | SL_PF_IS_BROKEN)) != SL_PF_HAS_EVENT))
    {
      if (flags & SL_PF_HAS_TIME)
        sl_pf_clocks_skip (import->clocks, sequence->id, clock, packet->time);
      if (flags & SL_PF_IS_BROKEN)
        sl_sink_note (import->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (packet->offset), _ ("a packet is damaged"));
    }
  else if (G_UNLIKELY (sequence->has_lost_state && (flags & SL_PF_NEEDS_STATE)))
    sl_sink_note (import->sink, SL_NOTE_LOST_DATA, sl_place_in_file (packet->offset), NULL);
  else
    sl_pf_add_event (import, packet,
                     flags & SL_PF_HAS_TIME ? sl_pf_clocks_read (import->clocks, sequence->id, clock, packet->time)
                                            : SL_NO_TIME);
}

static gboolean
fetch (uint32_t slot, gpointer data)
{
  const Load *load = data;

  return sl_pf_stream_next (load->stream, &load->batches[slot]);
}

static void
decode (uint32_t slot, gpointer data)
{
  sl_pf_batch_read_events (&((const Load *) data)->batches[slot]);
}

static gboolean
merge (uint32_t slot, gpointer data)
{
  Load *load = data;
  SlPfImport *import = &load->import;
  const SlPfBatch *batch = &load->batches[slot];

  for (uint64_t i = 0; i < batch->packets.len; i++)
    add_packet (import, &batch->packets.items[i]);
  return sl_sink_check (import->sink)
         && sl_sink_check_table (import->sink,
                                 import->interned.entries.len + import->tracks.all.len + import->n_generations);
}

void
sl_load_perfetto (SlSource *source, SlSink *sink)
{
  static const SlPipeline pipeline = { fetch, decode, merge, .runs_ahead = TRUE };
  Load load = { sl_pf_stream_new (source, sink), g_new0 (SlPfBatch, sl_parallel_slots ()) };

  sl_sink_add_rules (sink, SL_RULE_EXACT | SL_RULE_PAIR_BY_TIME | SL_RULE_MERGE_DEEPLY);
  sl_pf_import_init (&load.import, sink);
  sl_parallel_pipeline (&pipeline, &load);
  for (uint32_t slot = 0; slot < sl_parallel_slots (); slot++)
    sl_pf_batch_clear (&load.batches[slot]);
  g_free (load.batches);
  sl_pf_stream_free (load.stream);
  if (sl_sink_check (sink))
    sl_pf_import_finish (&load.import);
  sl_pf_import_clear (&load.import);
}
