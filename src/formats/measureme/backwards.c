#include "formats/measureme/backwards.h"

#include "base/file-cache.h"
#include "base/parallel.h"
#include "formats/measureme/naming.h"
#include "import/nest/forecast.h"
#include "import/stages.h"

typedef struct
{
  SlDecoder *decoder;
  char *bytes;
  SlPackedSpan *records;
  uint32_t *threads;
  uint64_t first, n_records;
} Batch;

typedef struct
{
  SlStringTable *strings;
  SlSink *sink;
  SlNamer *namer;
  Batch *batches; /* one for each slot */
  uint64_t n_unread;
  SlForecast forecast;
  gboolean outgrows_cache;
} Reader;

static gboolean
fetch_batch (uint32_t slot, gpointer data)
{
  Reader *reader = data;
  Batch *batch = &reader->batches[slot];

  batch->n_records = MIN (reader->n_unread, SL_RECORDS_PER_BATCH);
  batch->first = reader->n_unread -= batch->n_records;
  return batch->n_records > 0;
}

static gboolean
read_events (const Reader *reader, uint64_t position, char *buffer, uint64_t size)
{
  const SlPages *pages = reader->strings->pages;
  uint64_t from = sl_pages_file_offset (pages, SL_STREAM_EVENTS, position);
  uint64_t to = sl_pages_file_offset (pages, SL_STREAM_EVENTS, position + size);

  sl_cache_advise (pages->fd, sl_cache_advice_backwards (from, to), reader->outgrows_cache);
  return sl_pages_read (pages, SL_STREAM_EVENTS, position, buffer, size);
}

static void
decode_batch (uint32_t slot, gpointer data)
{
  const Reader *reader = data;
  Batch *batch = &reader->batches[slot];
  uint32_t word = reader->strings->word;
  uint64_t size = sl_record_bytes (word), n = batch->n_records;

  /* No later batch is larger. */
  if (!batch->decoder)
    *batch = (Batch){ sl_decoder_new (reader->strings),
                      g_malloc (n * size),
                      g_new (SlPackedSpan, n),
                      g_new (uint32_t, n),
                      batch->first,
                      n };
  if (!read_events (reader, SL_STREAM_HEADER_BYTES + batch->first * size, batch->bytes, n * size))
    n = batch->n_records = 0;

  const char *record = batch->bytes;
  SlPackedSpan *records = batch->records;
  uint32_t *threads = batch->threads;
  for (uint64_t i = 0; i < n; i++, record += size)
    {
      SlPackedSpan times = sl_record_times (record, word);
      records[i].start = times.start;
      records[i].end = times.end;
      threads[i] = sl_record_thread (record, word);
    }
  sl_decoder_run (batch->decoder, (SlIdPairs){ batch->bytes, n, (uint32_t) size, word });
}

/* Adds the spans of one thread that come last among the first `to` records, and gives the number left. */
static uint64_t
add_run (SlSink *sink, const Batch *batch, uint64_t to)
{
  const SlPackedSpan *records = batch->records;
  const uint32_t *threads = batch->threads;
  SlDraftThread *thread = sl_sink_thread (sink, threads[to - 1]);
  int64_t start = INT64_MAX, end = 0;
  uint64_t from = to;

  for (; from > 0 && threads[from - 1] == threads[to - 1] && sl_record_is_span (&records[from - 1]); from--)
    {
      start = MIN (start, records[from - 1].start);
      end = MAX (end, records[from - 1].end);
    }
  sl_builder_cover (sink->builder, start, end);
  sl_draft_thread_add_backwards (thread, &thread->stacks.items[0], records + from, to - from);
  sl_build_check_depth (sink->builder, &thread->stacks.items[0]);
  return from;
}

static gboolean
merge_batch (uint32_t slot, gpointer data)
{
  Reader *reader = data;
  const Batch *batch = &reader->batches[slot];

  if (!sl_namer_apply (reader->namer, batch->decoder, batch->records))
    return FALSE;
  for (uint64_t left = batch->n_records; left > 0;)
    if (sl_record_is_span (&batch->records[left - 1]))
      left = add_run (reader->sink, batch, left);
    else
      {
        left--;
        sl_sink_add_other (reader->sink, batch->records[left], batch->threads[left]);
      }
  sl_forecast_update (&reader->forecast, reader->sink->builder, batch->n_records, batch->first);
  return sl_builder_check (reader->sink->builder);
}

static void
prepare_rows (gpointer data)
{
  sl_forecast_act (&((Reader *) data)->forecast);
}

void
sl_measureme_read_backwards (SlStringTable *strings, SlSink *sink)
{
  static const SlPipeline steps
      = { fetch_batch, decode_batch, merge_batch, .runs_ahead = TRUE, .after_merge = prepare_rows };
  Reader reader = { strings, sink, sl_namer_new (strings), g_new0 (Batch, sl_parallel_slots ()),
                    sl_pages_count_records (strings->pages, SL_STREAM_EVENTS, sl_record_bytes (strings->word)) };

  reader.outgrows_cache
      = reader.n_unread * (sl_record_bytes (strings->word) + sizeof (SlPackedSpan)) > sl_memory_room ();
  sink->builder->backwards = TRUE;
  if (sl_builder_reserve (sink->builder, reader.n_unread * sizeof (SlPackedSpan)))
    sl_parallel_pipeline (&steps, &reader);
  for (const Batch *batch = reader.batches; batch < reader.batches + sl_parallel_slots (); batch++)
    {
      sl_decoder_free (batch->decoder);
      g_free (batch->bytes);
      g_free (batch->records);
      g_free (batch->threads);
    }
  g_free (reader.batches);
  sl_namer_free (reader.namer);
}
