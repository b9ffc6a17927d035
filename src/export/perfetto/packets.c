#include "export/perfetto/packets.h"

#include "base/parallel.h"

enum
{
  BATCH_BYTES = 256 * 1024,
  MAX_COMPRESSED_BYTES = 500 * 1000, /* Perfetto asks that a packet of compressed ones stay under 512 KB */
  ZLIB_LEVEL = 1,                    /* the default makes the file a fifth smaller, and takes three times the work */
};

void
sl_packets_init (SlPackets *packets, SlOutput *output, SlJob *job)
{
  *packets = (SlPackets){ .output = output, .job = job, .out = &packets->batches[0].plain };
}

void
sl_packets_clear (SlPackets *packets)
{
  for (uint32_t i = 0; i < SL_PACKETS_BATCHES; i++)
    {
      sl_array_clear (&packets->batches[i].plain);
      sl_array_clear (&packets->batches[i].compressed);
    }
}

/* FALSE if the result would pass the limit. */
static gboolean
append_deflated (SlProtoWriter *out, SlText plain)
{
  g_autoptr (GZlibCompressor) zlib = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, ZLIB_LEVEL);
  gsize n_read = 0, n_written = 0;

  sl_array_reserve (out, out->len + MAX_COMPRESSED_BYTES);

  GConverterResult result
      = g_converter_convert (G_CONVERTER (zlib), plain.bytes, plain.length, out->items + out->len, MAX_COMPRESSED_BYTES,
                             G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL);
  out->len += n_written;
  return result == G_CONVERTER_FINISHED;
}

static void
compress_batch (uint64_t task, uint32_t worker, gpointer data)
{
  SlPacketBatch *batch = &((SlPackets *) data)->batches[task];
  SlProtoWriter *out = &batch->compressed;
  uint64_t packet = sl_proto_open (out, SL_PF_TRACE_PACKET), field = sl_proto_open (out, SL_PF_PACKET_ZLIB);
  gboolean fits = append_deflated (out, sl_proto_written (&batch->plain));

  sl_proto_close (out, field);
  sl_proto_close (out, packet);
  if (!fits)
    out->len = 0;
}

/* A batch that one huge packet has stretched gives its memory back. */
static void
write_batch (SlPackets *packets, SlPacketBatch *batch)
{
  SlText bytes = sl_proto_written (batch->compressed.len > 0 ? &batch->compressed : &batch->plain);

  if (!packets->stopped)
    sl_output_write (packets->output, bytes.bytes, bytes.length);
  if (batch->plain.len > UINT64_C (2) * BATCH_BYTES)
    sl_array_clear (&batch->plain);
  batch->plain.len = batch->compressed.len = 0;
}

static void
write_batches (SlPackets *packets, gboolean compresses)
{
  uint32_t n_batches = packets->n_full + (packets->out->len > 0);

  if (compresses && !packets->stopped)
    sl_parallel_for (n_batches, compress_batch, packets);
  for (uint32_t i = 0; i < n_batches; i++)
    write_batch (packets, &packets->batches[i]);
  packets->n_full = 0;
  packets->out = &packets->batches[0].plain;
  packets->stopped = packets->stopped || sl_output_failed (packets->output) || sl_job_cancelled (packets->job);
}

void
sl_packets_flush (SlPackets *packets)
{
  write_batches (packets, TRUE);
}

void
sl_packets_flush_plain (SlPackets *packets)
{
  write_batches (packets, FALSE);
}

void
sl_packets_close (SlPackets *packets)
{
  sl_proto_close (packets->out, packets->start);
  if (G_LIKELY (packets->out->len < BATCH_BYTES))
    return;
  if (packets->n_full + 1 == SL_PACKETS_BATCHES || packets->out->len > UINT64_C (2) * BATCH_BYTES)
    sl_packets_flush (packets);
  else
    packets->out = &packets->batches[++packets->n_full].plain;
}
