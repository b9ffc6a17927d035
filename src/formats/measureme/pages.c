#include "formats/measureme/pages.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/parallel.h"

enum
{
  FILE_HEADER_BYTES = 8,
  PAGE_HEADER_BYTES = 5,
  USUAL_PAGE = 256 << 10, /* the most that measureme writes */
  LARGEST_PAGE = 16 << 20,
  /* A load of the first events alone still reads all names, unless it may read less than one part in so many. */
  WORTH_ALL_NAMES = 16,
};

static gboolean
read_file (const SlPages *pages, uint64_t offset, char *buffer, uint64_t size)
{
  GError *error = NULL;

  /* Names come first and events backwards, so a load that is stopped has nothing to give. */
  if (g_cancellable_set_error_if_cancelled (sl_job_read_cancellable (sl_sink_job (pages->sink)), &error))
    return sl_sink_fail (pages->sink, error);
  for (uint64_t done = 0; done < size;)
    {
      ssize_t length = pread (pages->fd, buffer + done, size - done, (off_t) (offset + done));
      if (length > 0)
        done += (uint64_t) length;
      else if (length == 0 || errno != EINTR)
        return sl_sink_fail (pages->sink,
                             g_error_new_literal (SL_ERROR, SL_ERROR_INPUT,
                                                  length ? g_strerror (errno) : _ ("it changed while it was read")));
    }
  sl_job_advance (sl_sink_job (pages->sink), size);
  return TRUE;
}

typedef struct
{
  SlStreamTag tag;
  uint64_t length;
  char bytes[USUAL_PAGE];
} Piece;

/* Going through the file from front to back. */
typedef struct
{
  SlPages *pages;
  SlSource *source;
  SlPageFollower follower;
  uint64_t offset, file_size;
  gboolean ended;
  SlStreamTag tag; /* of the page at hand */
  uint64_t page_left;
  Piece *pieces; /* one for each slot */
} Walk;

/* Gives the number of bytes that were there. With a regular file, a NULL buffer skips them. */
static uint64_t
take (Walk *walk, char *buffer, uint64_t size)
{
  GError *error = NULL;

  if (walk->pages->fd >= 0)
    {
      size = MIN (size, walk->file_size - walk->offset);
      size = !buffer || read_file (walk->pages, walk->offset, buffer, size) ? size : 0;
    }
  else
    {
      int64_t length = sl_source_read (walk->source, buffer, size, &error);
      size = length >= 0 || sl_sink_fail (walk->pages->sink, error) ? (uint64_t) length : 0;
    }
  walk->offset += size;
  return size;
}

static gboolean
read_header (Walk *walk)
{
  SlSink *sink = walk->pages->sink;
  char header[FILE_HEADER_BYTES];

  if (take (walk, header, sizeof header) < sizeof header)
    return sl_sink_fail (sink, g_error_new_literal (SL_ERROR, SL_ERROR_NOT_A_TRACE,
                                                    _ ("it is cut short, with no events before the cut")));

  uint32_t version = sl_read_u32 (header + 4);
  walk->pages->word = version == 8 ? 4 : 8;
  return version == 8 || version == 9
         || sl_sink_fail (
             sink, g_error_new (SL_ERROR, SL_ERROR_INPUT,
                                _ ("it is a measureme profile of version %u; versions 8 and 9 can be read"), version));
}

/* Gives FALSE after the last page. */
static gboolean
read_page_header (Walk *walk, SlStreamTag *tag, uint64_t *length)
{
  SlSink *sink = walk->pages->sink;
  SlNotePlace place = sl_place_in_file (walk->offset);
  char header[PAGE_HEADER_BYTES] = { 0 };

  if (walk->ended || !sl_sink_reserve (sink, 0))
    return FALSE;

  uint64_t found = take (walk, header, sizeof header);
  *tag = (uint8_t) header[0];
  *length = sl_read_u32 (header + 1);
  /* A crash leaves zeroes, which would read as empty pages of events. */
  if (found == sizeof header && *tag < SL_N_STREAMS && *length <= LARGEST_PAGE && (*length > 0 || *tag > 0))
    return TRUE;
  if (found > 0 || sl_source_was_cut (walk->source))
    sl_sink_note (sink, SL_NOTE_TRUNCATED, place, found == sizeof header ? _ ("a page is damaged") : NULL);
  return FALSE;
}

static uint64_t
take_page (Walk *walk, char *buffer, uint64_t length)
{
  uint64_t found = take (walk, buffer, length);

  walk->ended = found < length;
  if (walk->ended)
    sl_sink_note (walk->pages->sink, SL_NOTE_TRUNCATED, sl_place_in_file (walk->offset), NULL);
  return found;
}

/* It leaves out the events past `allowed`, and with `all_names` nothing else. */
static void
list_pages (Walk *walk, uint64_t allowed, gboolean all_names)
{
  SlStreamTag tag;

  for (uint64_t length; read_page_header (walk, &tag, &length);)
    {
      SlStream *stream = &walk->pages->streams[tag];
      gboolean is_wanted = walk->offset <= allowed || (all_names && tag != SL_STREAM_EVENTS);

      if (length > 0 && is_wanted)
        *sl_array_add (&stream->pages) = (SlPage){ stream->length, walk->offset };
      length = take_page (walk, NULL, length);
      stream->length += is_wanted ? length : 0;
      if (is_wanted)
        continue;
      sl_source_set_stopped (walk->source);
      if (!all_names)
        return;
    }
}

static gboolean
check_stream (const SlPages *pages, SlStreamTag tag)
{
  static const char *const signatures[SL_N_STREAMS] = { "MMES", "MMSD", "MMSI" };
  char header[SL_STREAM_HEADER_BYTES];

  if (pages->streams[tag].length < sizeof header || pages->streams[tag].dropped > 0)
    return TRUE;
  return sl_pages_read (pages, tag, 0, header, sizeof header)
         && (memcmp (header, signatures[tag], 4) == 0
             || sl_sink_fail (pages->sink,
                              g_error_new (SL_ERROR, SL_ERROR_INPUT,
                                           _ ("it is damaged: a stream does not start with %s"), signatures[tag])));
}

/* The next page, or the next piece of a large one. */
static gboolean
unpack_piece (uint32_t slot, gpointer data)
{
  Walk *walk = data;
  Piece *piece = &walk->pieces[slot];

  while (walk->page_left == 0)
    if (!read_page_header (walk, &walk->tag, &walk->page_left))
      return FALSE;
  piece->tag = walk->tag;
  piece->length = take_page (walk, piece->bytes, MIN (walk->page_left, sizeof piece->bytes));
  walk->page_left = walk->ended ? 0 : walk->page_left - piece->length;
  return piece->length > 0;
}

static gboolean
join_piece (uint32_t slot, gpointer data)
{
  const Walk *walk = data;
  const Piece *piece = &walk->pieces[slot];
  SlStream *stream = &walk->pages->streams[piece->tag];

  if (!sl_sink_reserve (walk->pages->sink, piece->length))
    return FALSE;
  sl_array_reserve (&stream->bytes, stream->bytes.len + piece->length + SL_STREAM_PADDING);
  memcpy (stream->bytes.items + stream->bytes.len, piece->bytes, piece->length);
  stream->bytes.len += piece->length;
  stream->length += piece->length;
  if (!check_stream (walk->pages, piece->tag))
    return FALSE;
  walk->follower.on_page (walk->follower.data);
  return TRUE;
}

static void
after_piece (gpointer data)
{
  const Walk *walk = data;

  walk->follower.after_page (walk->follower.data);
}

static void
unpack_pages (Walk *walk)
{
  static const SlPipeline steps = { unpack_piece, NULL, join_piece, .runs_ahead = TRUE, .after_merge = after_piece };

  walk->pieces = g_new (Piece, sl_parallel_slots ());
  sl_parallel_pipeline (&steps, walk);
  g_clear_pointer (&walk->pieces, g_free);
}

gboolean
sl_pages_open (SlPages *pages, SlSource *source, SlSink *sink, SlPageFollower follower)
{
  Walk walk = { pages, source, follower };
  uint64_t allowed = sl_job_bytes_allowed (sl_sink_job (sink));

  *pages = (SlPages){ sink, sl_source_file (source, &walk.file_size) };
  if (!read_header (&walk))
    return FALSE;
  if (pages->fd >= 0)
    list_pages (&walk, allowed, allowed >= walk.file_size / WORTH_ALL_NAMES);
  else
    unpack_pages (&walk);
  return !sl_sink_failed (sink) && check_stream (pages, SL_STREAM_EVENTS) && check_stream (pages, SL_STREAM_STRINGS)
         && check_stream (pages, SL_STREAM_INDEX);
}

void
sl_pages_clear (SlPages *pages)
{
  for (SlStreamTag tag = 0; tag < SL_N_STREAMS; tag++)
    {
      sl_array_clear (&pages->streams[tag].pages);
      sl_array_clear (&pages->streams[tag].bytes);
    }
}

static uint64_t
page_at (const SlStream *stream, uint64_t position)
{
  uint64_t low = 0, high = stream->pages.len;

  while (high - low > 1)
    {
      uint64_t middle = low + (high - low) / 2;
      *(stream->pages.items[middle].position <= position ? &low : &high) = middle;
    }
  return low;
}

static uint64_t
offset_in_file (const SlPage *page, uint64_t position)
{
  return page->file_offset + position - page->position;
}

gboolean
sl_pages_read (const SlPages *pages, SlStreamTag tag, uint64_t position, char *buffer, uint64_t size)
{
  const SlStream *stream = &pages->streams[tag];

  if (pages->fd < 0 && size > 0)
    memcpy (buffer, stream->bytes.items + (position - stream->dropped), size);
  for (uint64_t index = page_at (stream, position), done = 0; pages->fd >= 0 && done < size; index++)
    {
      const SlPage *page = &stream->pages.items[index];
      uint64_t page_end = index + 1 < stream->pages.len ? page[1].position : stream->length;
      uint64_t length = MIN (size - done, page_end - (position + done));
      if (!read_file (pages, offset_in_file (page, position + done), buffer + done, length))
        return FALSE;
      done += length;
    }
  return TRUE;
}

uint64_t
sl_pages_file_offset (const SlPages *pages, SlStreamTag tag, uint64_t position)
{
  const SlStream *stream = &pages->streams[tag];

  return offset_in_file (&stream->pages.items[page_at (stream, position)], position);
}

void
sl_pages_drop_before (SlPages *pages, SlStreamTag tag, uint64_t position)
{
  SlStream *stream = &pages->streams[tag];

  stream->bytes.len = stream->length - position;
  memmove (stream->bytes.items, stream->bytes.items + (position - stream->dropped), stream->bytes.len);
  stream->dropped = position;
}

char *
sl_pages_steal (SlPages *pages, SlStreamTag tag)
{
  pages->streams[tag].bytes.len = pages->streams[tag].bytes.capacity = 0;
  return g_steal_pointer (&pages->streams[tag].bytes.items);
}

static uint64_t
body_length (const SlStream *stream)
{
  return stream->length - MIN (stream->length, SL_STREAM_HEADER_BYTES);
}

uint64_t
sl_pages_count_records (const SlPages *pages, SlStreamTag tag, uint64_t record_bytes)
{
  return body_length (&pages->streams[tag]) / record_bytes;
}

void
sl_pages_note_cut_record (const SlPages *pages, SlStreamTag tag, uint64_t record_bytes)
{
  if (body_length (&pages->streams[tag]) % record_bytes != 0)
    sl_sink_note (pages->sink, SL_NOTE_TRUNCATED, sl_place_in_file (SL_NO_OFFSET), NULL);
}
