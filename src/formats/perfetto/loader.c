/* Loads Perfetto's protobuf traces. Each packet depends on those before it, so batches cannot be read side by side.
 * They go through two steps instead, each in the order of the file: while one batch is decoded and labelled, an earlier
 * one is imported. */
#include <glib/gi18n-lib.h>

#include "base/parallel.h"
#include "formats/loaders.h"
#include "formats/perfetto/events.h"
#include "formats/perfetto/metadata.h"
#include "formats/perfetto/stream.h"

enum
{
  BATCHES_BETWEEN_CHECKS = 32, /* asking how much memory is left takes longer than importing a batch */
  MAX_HELD_BYTES = 16 << 20,
};

typedef struct
{
  SlPfBatch batch;
  SlPfNews news;
} Slot;

typedef struct
{
  SlPfStream *stream;
  SlPfLabeller *labeller;
  Slot *slots;
  SlPfImport import;
  uint64_t n_batches;

  /* The first batches wait for a snapshot of the clocks, which their times may need. */
  gboolean is_holding;
  SL_ARRAY (SlPfBatch) held;
  uint64_t held_bytes;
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
G_ALWAYS_INLINE static inline void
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
      if (flags & SL_PF_HAS_SAMPLES)
        sl_pf_import_samples (import, packet,
                              flags & SL_PF_HAS_TIME
                                  ? sl_pf_clocks_read (import->clocks, sequence->id, clock, packet->time)
                                  : SL_NO_TIME);
      else if (flags & SL_PF_HAS_TIME)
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

static void
add_batch (SlPfImport *import, const SlPfBatch *batch)
{
  for (uint64_t i = 0; i < batch->packets.len; i++)
    add_packet (import, &batch->packets.items[i]);
}

static gboolean
foresee_clocks (SlPfClocks *clocks, const SlPfBatch *batch)
{
  for (uint64_t i = 0; i < batch->packets.len; i++)
    {
      const SlPfPacket *packet = &batch->packets.items[i];
      if ((packet->flags & SL_PF_HAS_STATE)
          && sl_pf_clocks_foresee (clocks, sl_proto_get (packet->bytes, SL_PF_PACKET_CLOCK_SNAPSHOT).bytes))
        return TRUE;
    }
  return FALSE;
}

static void
release_held (Load *load)
{
  for (uint64_t i = 0; i < load->held.len; i++)
    {
      if (sl_sink_reserve (load->import.sink, 0))
        add_batch (&load->import, &load->held.items[i]);
      sl_pf_batch_clear (&load->held.items[i]);
    }
  sl_array_clear (&load->held);
  load->is_holding = FALSE;
}

/* Takes what the batch holds. */
static void
hold (Load *load, SlPfBatch *batch)
{
  sl_array_clear (&batch->labels);
  load->held_bytes += g_bytes_get_size (batch->window) + batch->packets.len * sizeof (SlPfPacket);
  *sl_array_add (&load->held) = *batch;
  *batch = (SlPfBatch){ 0 };
  if (foresee_clocks (load->import.clocks, sl_array_last (&load->held)) || load->held_bytes > MAX_HELD_BYTES)
    release_held (load);
}

static gboolean
fetch (uint32_t index, gpointer data)
{
  const Load *load = data;
  Slot *slot = &load->slots[index];

  if (!sl_pf_stream_next (load->stream, &slot->batch))
    return FALSE;
  sl_pf_labeller_read (load->labeller, slot->batch.packets.items, slot->batch.packets.len, &slot->news);
  return TRUE;
}

static gboolean
merge (uint32_t index, gpointer data)
{
  Load *load = data;
  SlPfImport *import = &load->import;
  Slot *slot = &load->slots[index];

  if (!sl_sink_reserve (import->sink, slot->news.bytes.len))
    return FALSE;
  sl_pf_labels_add (&import->labels, import->sink, &slot->news);
  if (load->is_holding)
    hold (load, &slot->batch);
  else
    add_batch (import, &slot->batch);
  return ++load->n_batches % BATCHES_BETWEEN_CHECKS != 0
         || (sl_sink_check (import->sink)
             && sl_sink_check_table (import->sink, 2 * import->tracks.all.len + import->labels.args.len / 4));
}

static void
read_all (Load *load, SlSource *source, SlSink *sink)
{
  static const SlPipeline pipeline = { fetch, NULL, merge, .runs_ahead = TRUE };

  load->stream = sl_pf_stream_new (source, sink);
  load->labeller = sl_pf_labeller_new (sink);
  load->slots = g_new0 (Slot, sl_parallel_slots ());
  sl_parallel_pipeline (&pipeline, load);
  release_held (load);
  if (!sl_sink_failed (sink))
    sl_pf_labeller_finish (load->labeller, load->import.labels.args.items);
  for (uint32_t i = 0; i < sl_parallel_slots (); i++)
    {
      sl_pf_batch_clear (&load->slots[i].batch);
      sl_pf_news_clear (&load->slots[i].news);
    }
  g_free (load->slots);
  sl_pf_labeller_free (load->labeller);
  sl_pf_stream_free (load->stream);
}

void
sl_load_perfetto (SlSource *source, SlSink *sink)
{
  Load load = { .is_holding = TRUE };

  sl_sink_add_rules (sink, SL_RULE_EXACT | SL_RULE_PAIR_BY_TIME | SL_RULE_MERGE_DEEPLY);
  sl_pf_import_init (&load.import, sink);
  read_all (&load, source, sink);
  if (sl_sink_check (sink))
    sl_pf_import_finish (&load.import);
  sl_pf_import_clear (&load.import);
}
