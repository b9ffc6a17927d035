#include "formats/measureme/backwards.h"

#include "base/budget.h"
#include "base/file-cache.h"
#include "base/parallel.h"
#include "formats/measureme/naming.h"
#include "import/sink-bulk.h"

enum
{
  BATCH_RECORDS = 4 * SL_RECORDS_PER_BATCH,
};

typedef struct
{
  SlDecoder *decoder;
  char *bytes;
  SlRuns runs;
  uint64_t first, n_records;
} Batch;

typedef struct
{
  SlStringTable *strings;
  SlEvents *events;
  SlNamer *namer;
  Batch *batches; /* one for each slot */
  uint64_t n_unread;
  gboolean outgrows_cache;
} Reader;

static gboolean
fetch_batch (uint32_t slot, gpointer data)
{
  Reader *reader = data;
  Batch *batch = &reader->batches[slot];

  batch->n_records = MIN (reader->n_unread, BATCH_RECORDS);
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
    {
      batch->decoder = sl_decoder_new (reader->strings);
      batch->bytes = g_malloc (n * size);
    }
  if (!read_events (reader, SL_STREAM_HEADER_BYTES + batch->first * size, batch->bytes, n * size))
    n = batch->n_records = 0;
  sl_runs_read (&batch->runs, batch->bytes, n, word);
  sl_decoder_run (batch->decoder, (SlIdPairs){ batch->bytes, n, (uint32_t) size, word });
}

static gboolean
merge_batch (uint32_t slot, gpointer data)
{
  const Reader *reader = data;
  Batch *batch = &reader->batches[slot];

  if (!sl_namer_apply (reader->namer, batch->decoder, batch->runs.labels.items))
    return FALSE;
  sl_events_add_spans (reader->events, &batch->runs);
  for (uint64_t i = batch->runs.odd.len; i-- > 0;)
    {
      const SlOddRecord *odd = &batch->runs.odd.items[i];

      sl_events_add_odd (reader->events, odd, batch->runs.labels.items[odd->record]);
    }
  return sl_sink_check (reader->events->sink);
}

/* A range to load counts from the trace's start, which is about where the file's first span is. */
static void
cover_first_span (const Reader *reader)
{
  const uint64_t most_tried = 64;
  uint32_t word = reader->strings->word;
  uint64_t size = sl_record_bytes (word), n = MIN (reader->n_unread, most_tried);
  g_autofree char *records = g_malloc (n * size);

  if (n == 0 || !sl_pages_read (reader->strings->pages, SL_STREAM_EVENTS, SL_STREAM_HEADER_BYTES, records, n * size))
    return;
  sl_job_expect (sl_sink_job (reader->events->sink), n * size);
  for (uint64_t i = 0; i < n; i++)
    {
      SlRecordTimes times = sl_record_times (records + i * size, word);

      if (sl_record_is_span (times))
        sl_sink_cover (reader->events->sink, times.start, times.end);
    }
}

void
sl_measureme_read_backwards (SlStringTable *strings, SlEvents *events)
{
  static const SlPipeline steps = { fetch_batch, decode_batch, merge_batch, .runs_ahead = TRUE };
  Reader reader = { strings, events, sl_namer_new (strings), g_new0 (Batch, sl_parallel_slots ()),
                    sl_pages_count_records (strings->pages, SL_STREAM_EVENTS, sl_record_bytes (strings->word)) };

  reader.outgrows_cache
      = reader.n_unread * (sl_record_bytes (strings->word) + SL_USUAL_SPAN_BYTES) > sl_budget_room ().in_machine;
  sl_sink_add_rules (events->sink, SL_RULE_BACKWARDS);
  cover_first_span (&reader);
  if (sl_sink_reserve (events->sink, sl_sink_keeps_all (events->sink) ? reader.n_unread * SL_USUAL_SPAN_BYTES : 0))
    sl_parallel_pipeline (&steps, &reader);
  for (Batch *batch = reader.batches; batch < reader.batches + sl_parallel_slots (); batch++)
    {
      sl_decoder_free (batch->decoder);
      g_free (batch->bytes);
      sl_runs_clear (&batch->runs);
    }
  g_free (reader.batches);
  sl_namer_free (reader.namer);
}
