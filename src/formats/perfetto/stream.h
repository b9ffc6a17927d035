/* Cuts a file into batches of whole packets, and unpacks the compressed ones on the way. It holds one window of the
 * file, which grows with the bytes that arrive and never by what a length claims. */
#pragma once

#include "formats/perfetto/packet.h"

typedef struct SlPfStream SlPfStream;

typedef struct
{
  GBytes *window; /* that the packets lie in */
  SL_ARRAY (SlPfPacket) packets;
  SL_ARRAY (char) labels;
} SlPfBatch;

SlPfStream *sl_pf_stream_new (SlSource *source, SlSink *sink);
void sl_pf_stream_free (SlPfStream *stream);

/* Gives FALSE when there is no more. It may run while another thread calls the sink. */
gboolean sl_pf_stream_next (SlPfStream *stream, SlPfBatch *batch);

void sl_pf_batch_clear (SlPfBatch *batch);
