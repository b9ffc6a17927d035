#include "formats/perfetto/stream.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"

enum
{
  WINDOW_BYTES = 96 << 10,
  MAX_BATCH_PACKETS = 8192,
  MAX_HEADER_BYTES = 20,
};

/* The file, or what a packet of the level before unpacks to. */
typedef struct
{
  SlSource *source, *packed;
  GBytes *window;
  SlProtoReader rest;  /* of the window */
  uint64_t bytes_read; /* up to the window's end */
  gboolean is_drained;
} Level;

struct SlPfStream
{
  SlSink *sink;
  Level levels[1 + SL_MAX_CONTAINER_DEPTH];
  uint32_t n_levels;
  uint64_t packed_offset, bytes_unpacked; /* of the file's packet that is being unpacked */
};

SlPfStream *
sl_pf_stream_new (SlSource *source, SlSink *sink)
{
  SlPfStream *stream = g_new0 (SlPfStream, 1);

  stream->sink = sink;
  stream->levels[stream->n_levels++] = (Level){ source, .rest = sl_proto_reader (SL_TEXT ("")) };
  return stream;
}

static void
leave_level (SlPfStream *stream)
{
  Level *level = &stream->levels[--stream->n_levels];

  g_clear_pointer (&level->window, g_bytes_unref);
  if (!level->packed)
    return;
  sl_source_free (level->source);
  sl_source_free (level->packed);
}

void
sl_pf_stream_free (SlPfStream *stream)
{
  while (stream->n_levels > 0)
    leave_level (stream);
  g_free (stream);
}

static uint64_t
offset_of (const SlPfStream *stream, const Level *level)
{
  return level->packed ? stream->packed_offset : level->bytes_read - (uint64_t) (level->rest.end - level->rest.at);
}

static void
give_up_level (SlPfStream *stream, const Level *level, const char *cause)
{
  SlNotePlace place = sl_place_in_file (offset_of (stream, level));

  if (level->packed)
    sl_sink_note (stream->sink, SL_NOTE_LOST_DATA, place,
                  _ ("compressed packets are damaged, and any number of their events may be missing"));
  else
    sl_sink_note (stream->sink, SL_NOTE_TRUNCATED, place, cause);
  leave_level (stream);
}

static void
enter_level (SlPfStream *stream, const SlPfPacket *packet, GBytes *window)
{
  if (stream->n_levels == G_N_ELEMENTS (stream->levels))
    {
      sl_sink_fail (stream->sink,
                    g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("it is packed more often than the limit of %d times"),
                                 SL_MAX_CONTAINER_DEPTH));
      return;
    }

  SlProtoField zstd = sl_proto_get (packet->bytes, SL_PF_PACKET_ZSTD);
  SlText data = zstd.number ? zstd.bytes : sl_proto_get (packet->bytes, SL_PF_PACKET_ZLIB).bytes;
  if (data.length == 0)
    return;

  const char *start = g_bytes_get_data (window, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new_from_bytes (window, (gsize) (data.bytes - start), data.length);
  g_autoptr (GZlibDecompressor) zlib = zstd.number ? NULL : g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  SlSource *packed = sl_source_from_bytes (bytes);
  SlSource *source
      = zlib ? sl_source_convert (packed, G_CONVERTER (zlib), TRUE, NULL) : sl_source_unzstd (packed, NULL);

  if (stream->n_levels == 1)
    stream->bytes_unpacked = 0;
  stream->packed_offset = packet->offset;
  stream->levels[stream->n_levels++] = (Level){ source, packed, .rest = sl_proto_reader (SL_TEXT ("")) };
}

static void
refuse_size (SlSink *sink)
{
  sl_sink_fail (sink, g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("a packet unpacks to more than the limit of %d MiB"),
                                   SL_MAX_EVENT_MIB));
}

/* Starts a new window with the rest of the old one, which batches may still be using. */
static void
refill (SlPfStream *stream, Level *level)
{
  uint64_t kept = (uint64_t) (level->rest.end - level->rest.at), wanted = MAX (kept, WINDOW_BYTES);
  g_autoptr (GError) error = NULL;

  /* A large packet is copied for its label, and can take several times its size as text. */
  if (kept > WINDOW_BYTES && !sl_sink_reserve_heap (stream->sink, 4 * (kept + wanted)))
    return;

  char *bytes = g_malloc (kept + wanted);
  int64_t length = sl_source_read (level->source, mempcpy (bytes, level->rest.at, kept), wanted, &error);
  uint64_t added = (uint64_t) MAX (length, 0);

  g_clear_pointer (&level->window, g_bytes_unref);
  level->window = g_bytes_new_take (bytes, kept + added);
  level->rest = sl_proto_reader ((SlText){ bytes, kept + added });
  level->bytes_read += added;
  level->is_drained = added < wanted;
  stream->bytes_unpacked += level->packed ? added : 0;
  if (level->packed && g_error_matches (error, SL_ERROR, SL_ERROR_INPUT))
    give_up_level (stream, level, NULL);
  else if (error)
    sl_sink_fail (stream->sink, g_steal_pointer (&error));
  else if (stream->bytes_unpacked > SL_MAX_EVENT_BYTES)
    refuse_size (stream->sink);
}

/* Whether more bytes could not make a field of the rest. */
static gboolean
is_damaged (SlProtoReader rest)
{
  gboolean has_header = rest.end - rest.at >= MAX_HEADER_BYTES;
  SlProtoField field;

  return sl_proto_header (&rest, &field) ? field.value > SL_MAX_EVENT_BYTES : has_header;
}

/* The window holds no more whole packets. */
static void
move_on (SlPfStream *stream, Level *level)
{
  if (is_damaged (level->rest))
    give_up_level (stream, level, _ ("it is damaged there, and the rest cannot be read"));
  else if (!level->is_drained)
    refill (stream, level);
  else if (!sl_proto_is_done (&level->rest) || sl_source_was_cut (level->source))
    give_up_level (stream, level, NULL);
  else
    leave_level (stream);
}

/* Stops after a compressed packet. Gives FALSE if there was not one packet to take. */
static gboolean
take_packets (SlPfStream *stream, Level *level, SlPfBatch *batch)
{
  uint64_t offset = offset_of (stream, level);
  SlProtoField field;

  while (batch->packets.len < MAX_BATCH_PACKETS && sl_proto_next (&level->rest, &field))
    {
      SlPfPacket *packet = sl_array_add (&batch->packets);
      sl_pf_packet_read (packet, field.bytes, offset);
      if (G_UNLIKELY (field.number != SL_PF_TRACE_PACKET || field.type != SL_WIRE_BYTES))
        packet->flags = SL_PF_IS_BROKEN;
      if (G_UNLIKELY (packet->flags & SL_PF_IS_PACKED))
        {
          enter_level (stream, packet, level->window);
          break;
        }
      offset = offset_of (stream, level);
    }
  return batch->packets.len > 0;
}

static void
read_events (SlPfBatch *batch)
{
  sl_array_reserve (&batch->labels, g_bytes_get_size (batch->window));

  char *room = batch->labels.items;
  for (SlPfPacket *packet = batch->packets.items; packet <= sl_array_last (&batch->packets); packet++)
    if (packet->flags & SL_PF_HAS_EVENT)
      {
        sl_pf_packet_read_event (packet, room);
        room += packet->label_bytes.length;
      }
  /* Hashing a label right after it is copied would wait for the copy. */
  for (SlPfPacket *packet = batch->packets.items; packet <= sl_array_last (&batch->packets); packet++)
    if (packet->label_bytes.length > 0)
      packet->label_hash = sl_text_hash (packet->label_bytes);
}

gboolean
sl_pf_stream_next (SlPfStream *stream, SlPfBatch *batch)
{
  g_clear_pointer (&batch->window, g_bytes_unref);
  batch->packets.len = 0;
  while (stream->n_levels > 0 && !sl_sink_failed (stream->sink))
    {
      Level *level = &stream->levels[stream->n_levels - 1];
      if (take_packets (stream, level, batch))
        {
          batch->window = g_bytes_ref (level->window);
          read_events (batch);
          return TRUE;
        }
      move_on (stream, level);
    }
  return FALSE;
}

void
sl_pf_batch_clear (SlPfBatch *batch)
{
  g_clear_pointer (&batch->window, g_bytes_unref);
  sl_array_clear (&batch->packets);
  sl_array_clear (&batch->labels);
}
