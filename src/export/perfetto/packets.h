/* Gathers a trace's packets into batches, compresses those on all cores, and writes them in order. */
#pragma once

#include "base/job.h"
#include "base/output.h"
#include "base/protobuf/perfetto-fields.h"
#include "base/protobuf/writer.h"

enum
{
  SL_PACKETS_BATCHES = 16
};

typedef struct
{
  SlProtoWriter plain;
  SlProtoWriter compressed; /* one packet, or empty where `plain` is to be written */
} SlPacketBatch;

typedef struct
{
  SlOutput *output;
  SlJob *job;
  gboolean stopped; /* by a failed write or a cancel */
  SlProtoWriter *out;
  uint64_t start; /* of the open packet in `out` */
  uint32_t n_full;
  SlPacketBatch batches[SL_PACKETS_BATCHES];
} SlPackets;

void sl_packets_init (SlPackets *packets, SlOutput *output, SlJob *job);
void sl_packets_clear (SlPackets *packets);

/* Gives where to add the packet's other fields, until it is closed. */
static inline SlProtoWriter *
sl_packets_open (SlPackets *packets, uint32_t sequence)
{
  packets->start = sl_proto_open (packets->out, SL_PF_TRACE_PACKET);
  sl_proto_add_varint (packets->out, SL_PF_PACKET_SEQUENCE, sequence);
  return packets->out;
}

void sl_packets_close (SlPackets *packets);

/* Writes all closed packets. */
void sl_packets_flush (SlPackets *packets);

/* The same without compressing them. Programs recognise a trace by its first packet, so that one is left plain. */
void sl_packets_flush_plain (SlPackets *packets);
