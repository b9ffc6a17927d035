/* Loads Chrome trace JSON on all cores.
 *
 * The text is cut into chunks where an event seems to start. A worker scans its chunk as if that were true, as far as
 * it finds plain events. In file order, the document then confirms the guess, which holds if the chunk before left
 * nothing over, and reads the rest of the chunk itself. So the result never depends on where the cuts fall. */
#include "base/parallel.h"
#include "formats/chrome/reader.h"
#include "formats/loaders.h"

enum
{
  /* A chunk and its batch stay in a core's own cache. */
  DEFAULT_CHUNK_BYTES = 256 << 10,
};

static _Atomic uint32_t chunk_bytes = DEFAULT_CHUNK_BYTES;

void
sl_json_set_chunk_bytes (uint32_t bytes)
{
  chunk_bytes = bytes ? bytes : DEFAULT_CHUNK_BYTES;
}

typedef struct
{
  char *text;
  uint64_t length, offset;
  uint64_t scanned; /* the bytes that `batch` stands for */
  SlBatch batch;
  char apart[64]; /* keeps two workers' chunks off one cache line */
} Chunk;

typedef struct
{
  SlSource *source;
  SlJsonReader *reader;
  SlSink *sink;
  uint64_t chunk_bytes;
  Chunk *chunks; /* one for each slot */
  char *carried; /* what the last chunk left for the next */
  uint64_t n_carried, offset;
} Scanning;

/* The last place in the chunk's second half where one object ends and an event starts, else its end. */
static uint64_t
guess_boundary (const char *text, uint64_t length)
{
  SlLexer lexer = { text + length };
  const char *from = text + length / 2;

  for (const char *at = text + length; (at = memrchr (from, '{', at - from));)
    {
      const char *before = at;
      while (before > from && (before[-1] == ',' || g_ascii_isspace (before[-1])))
        before--;
      if (before > from && before[-1] == '}' && sl_looks_like_event (&lexer, at))
        return at - text;
    }
  return length;
}

static gboolean
fetch_chunk (uint32_t slot, gpointer data)
{
  Scanning *scanning = data;
  Chunk *chunk = &scanning->chunks[slot];
  GError *error = NULL;

  if (!chunk->text)
    chunk->text = g_malloc (scanning->chunk_bytes + SL_JSON_PADDING);
  memcpy (chunk->text, scanning->carried, scanning->n_carried);

  int64_t more = sl_source_read (scanning->source, chunk->text + scanning->n_carried,
                                 scanning->chunk_bytes - scanning->n_carried, &error);
  if (more < 0)
    return sl_sink_fail (scanning->sink, error);

  uint64_t length = scanning->n_carried + (uint64_t) more;
  memset (chunk->text + length, 0, SL_JSON_PADDING);
  chunk->length = length < scanning->chunk_bytes ? length : guess_boundary (chunk->text, length);
  chunk->offset = scanning->offset;
  scanning->offset += chunk->length;
  scanning->n_carried = length - chunk->length;
  memcpy (scanning->carried, chunk->text + chunk->length, scanning->n_carried);
  memset (chunk->text + chunk->length, 0, SL_JSON_PADDING);
  return length > 0;
}

static void
scan_chunk (uint32_t slot, gpointer data)
{
  Chunk *chunk = &((Scanning *) data)->chunks[slot];
  SlLexer lexer = { chunk->text + chunk->length };
  const char *at = chunk->text;

  sl_batch_begin (&chunk->batch, chunk->text, chunk->offset);
  while (*(at = sl_json_skip_filler (at, lexer.end)) == '{')
    {
      SlScan scan = sl_scan_event (&lexer, at, &chunk->batch);
      if (scan.outcome != SL_SCAN_EVENT && scan.outcome != SL_SCAN_EMPTY)
        break;
      at = scan.next;
    }
  sl_batch_seal (&chunk->batch);
  chunk->scanned = at - chunk->text;
}

static gboolean
merge_chunk (uint32_t slot, gpointer data)
{
  Scanning *scanning = data;
  Chunk *chunk = &scanning->chunks[slot];
  uint64_t done = sl_json_reader_expects_event (scanning->reader) ? chunk->scanned : 0;

  if (done > 0)
    sl_import_batch (scanning->reader->import, &chunk->batch);
  sl_json_reader_read (scanning->reader, (SlText){ chunk->text + done, chunk->length - done }, chunk->offset + done);
  return sl_sink_check (scanning->sink);
}

static void
read_chunks (SlSource *source, SlJsonReader *reader)
{
  static const SlPipeline steps = { fetch_chunk, scan_chunk, merge_chunk, .runs_ahead = TRUE };
  g_autofree Chunk *chunks = g_new0 (Chunk, sl_parallel_slots ());
  Scanning scanning = { source, reader, reader->import->sink, chunk_bytes, chunks };

  scanning.carried = g_malloc (scanning.chunk_bytes);
  sl_parallel_pipeline (&steps, &scanning);
  g_free (scanning.carried);
  for (uint32_t slot = 0; slot < sl_parallel_slots (); slot++)
    {
      g_free (chunks[slot].text);
      sl_batch_clear (&chunks[slot].batch);
    }
}

/* Gives the next byte that is not white space, or NUL. */
static char
take_visible (SlText *text)
{
  while (text->length > 0)
    {
      char byte = *text->bytes++;
      text->length--;
      if (!g_ascii_isspace (byte))
        return byte;
    }
  return '\0';
}

static char
take_first (SlText *head)
{
  if (head->length >= 3 && memcmp (head->bytes, "\xEF\xBB\xBF", 3) == 0)
    *head = (SlText){ head->bytes + 3, head->length - 3 };
  return take_visible (head);
}

/* A log that starts with "[INFO]" is not JSON. */
gboolean
sl_is_chrome_json (SlText head)
{
  char first = take_first (&head);

  if (first == '\0')
    return head.length == 0;

  char second = take_visible (&head);
  return (first == '[' && strchr ("{],", second)) || (first == '{' && strchr ("\"},", second))
         || (first == ',' && second == '{');
}

void
sl_load_chrome_json (SlSource *source, SlSink *sink)
{
  g_auto (SlImport) import = { 0 };
  g_auto (SlJsonReader) reader = { &import };

  sl_fields_prepare ();
  sl_import_init (&import, sink);
  read_chunks (source, &reader);
  if (!sl_sink_failed (sink))
    sl_json_reader_end (&reader);
  if (!sl_sink_failed (sink))
    sl_import_finish (&import);
}
