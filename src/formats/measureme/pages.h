/* The three streams of a measureme file, which is their pages interleaved, for reading at any position. */
#pragma once

#include "base/source.h"
#include "import/sink.h"

typedef enum
{
  SL_STREAM_EVENTS,
  SL_STREAM_STRINGS,
  SL_STREAM_INDEX,
  SL_N_STREAMS,
} SlStreamTag;

enum
{
  SL_STREAM_HEADER_BYTES = 8,
  SL_STREAM_PADDING = 32,
};

typedef struct
{
  uint64_t position; /* in its stream */
  uint64_t file_offset;
} SlPage;

typedef struct
{
  uint64_t length;
  SL_ARRAY (SlPage) pages;
  /* If the file can be read only once: the stream from `dropped` on, and room for SL_STREAM_PADDING more. */
  SL_ARRAY (char) bytes;
  uint64_t dropped;
} SlStream;

typedef struct
{
  SlSink *sink;
  int fd;        /* −1 if the streams are in memory */
  uint32_t word; /* the size of an id or an address: 8 in version 9, 4 in version 8 */
  SlStream streams[SL_N_STREAMS];
} SlPages;

/* What other threads do while the next page is unpacked. */
typedef struct
{
  void (*on_page) (gpointer data);    /* one at a time, when the streams have grown; unpacking soon waits for it */
  void (*after_page) (gpointer data); /* in parallel, and nothing waits for it; it must leave the streams alone */
  gpointer data;
} SlPageFollower;

/* A source that can be read only once is read to its end, with `follower`. Failures here and below go to the sink.
 */
gboolean sl_pages_open (SlPages *pages, SlSource *source, SlSink *sink, SlPageFollower follower);
void sl_pages_clear (SlPages *pages);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlPages, sl_pages_clear)

/* Thread-safe. The bytes lie within the stream. */
gboolean sl_pages_read (const SlPages *pages, SlStreamTag tag, uint64_t position, char *buffer, uint64_t size);

/* Where a position of a stream that is not empty, or its end, lies in a regular file. */
uint64_t sl_pages_file_offset (const SlPages *pages, SlStreamTag tag, uint64_t position);

/* Says that nothing before `position` of a stream in memory is read again. */
void sl_pages_drop_before (SlPages *pages, SlStreamTag tag, uint64_t position);

/* Hands over the bytes of a stream that is in memory, to be freed with sl_free(). */
char *sl_pages_steal (SlPages *pages, SlStreamTag tag);

/* The number of whole records after a stream's header. */
uint64_t sl_pages_count_records (const SlPages *pages, SlStreamTag tag, uint64_t record_bytes);
void sl_pages_note_cut_record (const SlPages *pages, SlStreamTag tag, uint64_t record_bytes);

static inline uint32_t
sl_read_u32 (const char *bytes)
{
  uint32_t value;

  memcpy (&value, bytes, sizeof value);
  return GUINT32_FROM_LE (value);
}

static inline uint64_t
sl_read_word (const char *bytes, uint32_t word)
{
  return word == 4 ? sl_read_u32 (bytes) : sl_read_u32 (bytes) | (uint64_t) sl_read_u32 (bytes + 4) << 32;
}
