/* Loads a measureme profile.
 *
 * Spans are written as they end, so the events are read from the last to the first: parents then come before their
 * children, and each span goes straight into its row. Workers decode batches, and merge them in that order. */
#include <glib/gi18n-lib.h>

#include "base/parallel.h"
#include "load/build/forecast.h"
#include "load/formats.h"
#include "load/measureme/decode.h"
#include "load/measureme/metadata.h"
#include "model/args.h"

enum
{
  RECORDS_PER_BATCH = 4096,
  RECENT_SETS = 1 << 12,
};

typedef struct
{
  SlDecoder *decoder;
  char *bytes;
  uint64_t first, n_records;
} Batch;

typedef struct
{
  SlBuilder *builder;
  SlPages *pages;
  SlStringTable *strings;
  Batch *batches; /* one for each slot */
  uint64_t n_unread;

  GHashTable *threads; /* from a thread's id to one more than its index */
  uint32_t last_id, last_thread;
  SlInterner *copied_sets;
  SL_ARRAY (uint32_t) copied_ids; /* the trace's id for each of those */
  SlInterner *expanded;           /* addresses */
  SL_ARRAY (uint32_t) expanded_ids;
  GString *text;
  const char *recent_sets[RECENT_SETS]; /* in the string table, by a hash of their address */
  uint32_t recent_ids[RECENT_SETS];
  SL_ARRAY (uint32_t) tallies; /* by name: one more than the index, or 0 */
  SlForecast forecast;
} Loader;

static gboolean
fetch_batch (uint32_t slot, gpointer data)
{
  Loader *loader = data;
  Batch *batch = &loader->batches[slot];
  uint64_t size = sl_record_bytes (loader->pages->word);

  if (loader->n_unread == 0)
    return FALSE;
  batch->n_records = MIN (loader->n_unread, RECORDS_PER_BATCH);
  batch->first = loader->n_unread -= batch->n_records;
  batch->bytes = batch->bytes ? batch->bytes : g_malloc (batch->n_records * size);
  if (loader->pages->fd >= 0)
    return TRUE;

  /* Events in memory are copied here, one batch at a time, so that their memory can go as the rows grow. */
  uint64_t position = SL_STREAM_HEADER_BYTES + batch->first * size;
  sl_pages_read (loader->pages, SL_STREAM_EVENTS, position, batch->bytes, batch->n_records * size);
  sl_pages_drop_from (loader->pages, SL_STREAM_EVENTS, position);
  return TRUE;
}

static void
decode_batch (uint32_t slot, gpointer data)
{
  const Loader *loader = data;
  Batch *batch = &loader->batches[slot];
  uint64_t size = sl_record_bytes (loader->pages->word);
  gboolean read = loader->pages->fd < 0
                  || sl_pages_read (loader->pages, SL_STREAM_EVENTS, SL_STREAM_HEADER_BYTES + batch->first * size,
                                    batch->bytes, batch->n_records * size);

  batch->decoder = batch->decoder ? batch->decoder : sl_decoder_new (loader->strings);
  sl_decoder_run (batch->decoder, batch->bytes, read ? batch->n_records : 0);
}

static void
switch_thread (Loader *loader, uint32_t id)
{
  SlBuilder *builder = loader->builder;
  uint32_t known = GPOINTER_TO_UINT (g_hash_table_lookup (loader->threads, GUINT_TO_POINTER (id)));

  if (known == 0)
    {
      g_autofree char *tid = g_strdup_printf ("%u", id);
      known = 1 + sl_builder_thread (builder, sl_text (builder->processes.items[0].info.pid), sl_text (tid));
      g_hash_table_insert (loader->threads, GUINT_TO_POINTER (id), GUINT_TO_POINTER (known));
      builder->threads.items[known - 1].has_events = TRUE;
      sl_stacks_at (&builder->threads.items[known - 1].stacks, 0);
    }
  loader->last_id = id;
  loader->last_thread = known - 1;
}

static uint32_t
add_set (SlTrace *trace, const char *stored)
{
  *sl_array_add (&trace->arg_sets) = stored;
  return (uint32_t) trace->arg_sets.len - 1;
}

static uint32_t
keep_copied_set (Loader *loader, const char *stored)
{
  SlText set = { stored, (const char *) rawmemchr (stored, (uint8_t) SL_ARGS_END) + 1 - stored };
  uint32_t copy = sl_interner_add (loader->copied_sets, set) - 1;

  if (copy == loader->copied_ids.len)
    *sl_array_add (&loader->copied_ids)
        = add_set (loader->builder->trace, sl_interner_get (loader->copied_sets, copy + 1).bytes);
  return loader->copied_ids.items[copy];
}

/* Equal sets need not share an id, so recent ones are enough to remember. */
static inline uint32_t
set_id (Loader *loader, const char *stored)
{
  SlTrace *trace = loader->builder->trace;
  uint64_t address = (uintptr_t) stored - (uintptr_t) loader->strings->data;

  if (G_UNLIKELY (address >= loader->strings->length))
    return keep_copied_set (loader, stored);

  uint64_t slot = address * 0x9e3779b97f4a7c15 >> 52;
  if (loader->recent_sets[slot] != stored)
    {
      loader->recent_sets[slot] = stored;
      loader->recent_ids[slot] = add_set (trace, stored);
    }
  return loader->recent_ids[slot];
}

static uint32_t
expanded_set_id (Loader *loader, const char *stored)
{
  uint64_t address = (uint64_t) (stored - loader->strings->data);
  uint32_t index = sl_interner_add (loader->expanded, (SlText){ (const char *) &address, sizeof address }) - 1;

  if (index == loader->expanded_ids.len)
    {
      sl_string_expand (loader->strings, address, loader->text);
      *sl_array_add (&loader->expanded_ids)
          = keep_copied_set (loader, g_string_append_c (loader->text, SL_ARGS_END)->str);
    }
  return loader->expanded_ids.items[index];
}

static void
add_to_tally (Loader *loader, uint32_t name, uint64_t value)
{
  SlTrace *trace = loader->builder->trace;

  while (loader->tallies.len <= name)
    *sl_array_add (&loader->tallies) = 0;
  if (loader->tallies.items[name] == 0)
    {
      *sl_array_add (&trace->tallies) = (SlTally){ name };
      loader->tallies.items[name] = (uint32_t) trace->tallies.len;
    }
  trace->tallies.items[loader->tallies.items[name] - 1].value += value;
}

static SlDraftThread *
thread_with_id (Loader *loader, uint32_t id)
{
  if (id != loader->last_id || loader->last_thread == SL_NONE)
    switch_thread (loader, id);
  return &loader->builder->threads.items[loader->last_thread];
}

/* A span that is out of order waits among the thread's complete spans, and the whole thread is then nested by time. */
static void
add_spans (SlDraftThread *thread, const SlSpan *spans, uint64_t n)
{
  while ((n = sl_stack_add_backwards (&thread->stacks.items[0], spans, NULL, n)) > 0)
    sl_draft_row_add (&thread->spans, spans[--n], -1);
}

static inline gboolean
is_plain_span (const SlSpan *record)
{
  return record->start <= record->end && record->end < SL_INTEGER_MARK;
}

static void
add_other (Loader *loader, SlSpan record, uint32_t thread_id)
{
  if (record.end == SL_INTEGER_MARK)
    {
      add_to_tally (loader, record.name, (uint64_t) record.start);
      return;
    }

  SlDraftThread *thread = thread_with_id (loader, thread_id);
  gboolean is_instant = record.end == SL_INSTANT_MARK;
  record.end = record.start;
  sl_builder_cover (loader->builder, record.start, record.end);
  sl_draft_row_add (is_instant ? &thread->instants : &thread->spans, record, -1);
  if (!is_instant)
    sl_builder_note (loader->builder, SL_NOTE_NEGATIVE_DURATION, sl_place_on_thread (loader->last_thread, record.start),
                     NULL);
}

/* Adds the plain spans of one thread that come last among the first `to` records, and gives the number left. */
static uint64_t
add_run (Loader *loader, const SlDecoder *decoder, uint64_t to)
{
  const SlSpan *records = decoder->records.items;
  const uint32_t *threads = decoder->threads.items;
  int64_t start = INT64_MAX, end = 0;
  uint64_t from = to;

  for (; from > 0 && threads[from - 1] == threads[to - 1] && is_plain_span (&records[from - 1]); from--)
    {
      start = MIN (start, records[from - 1].start);
      end = MAX (end, records[from - 1].end);
    }
  sl_builder_cover (loader->builder, start, end);
  add_spans (thread_with_id (loader, threads[to - 1]), records + from, to - from);
  return from;
}

static gboolean
merge_batch (uint32_t slot, gpointer data)
{
  Loader *loader = data;
  SlDecoder *decoder = loader->batches[slot].decoder;
  SlSpan *records = decoder->records.items;

  for (uint64_t i = 0, n = decoder->records.len; i < n; i++)
    records[i].name
        = sl_local_ids_index (&decoder->names, decoder->names_of.items[i], sl_builder_name, loader->builder);
  for (uint64_t i = 0; i < decoder->args.len; i++)
    {
      SlRecordArgs args = decoder->args.items[i];
      records[args.record].args
          = args.unexpanded ? expanded_set_id (loader, args.stored) : set_id (loader, args.stored);
    }
  for (uint64_t left = decoder->records.len; left > 0;)
    if (is_plain_span (&records[left - 1]))
      left = add_run (loader, decoder, left);
    else
      {
        left--;
        add_other (loader, records[left], decoder->threads.items[left]);
      }
  sl_forecast_update (&loader->forecast, loader->builder, decoder->records.len, loader->batches[slot].first);
  return sl_builder_check (loader->builder)
         && sl_builder_reserve (loader->builder, 24 * (loader->copied_ids.len + loader->expanded_ids.len));
}

static void
prepare_rows (gpointer data)
{
  sl_forecast_act (&((Loader *) data)->forecast);
}

static void
load_events (SlPages *pages, SlStringTable *strings)
{
  static const SlPipeline steps
      = { fetch_batch, decode_batch, merge_batch, .runs_ahead = TRUE, .after_merge = prepare_rows };
  SlBuilder *builder = pages->builder;
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);
  g_autoptr (SlInterner) expanded = sl_interner_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree Batch *batches = g_new0 (Batch, sl_parallel_slots ());
  Loader loader = { builder,
                    pages,
                    strings,
                    batches,
                    sl_pages_count_records (pages, SL_STREAM_EVENTS, sl_record_bytes (pages->word)),
                    threads,
                    .last_thread = SL_NONE,
                    .copied_sets = sl_interner_new (),
                    .expanded = expanded,
                    .text = text };

  sl_pages_note_cut_record (pages, SL_STREAM_EVENTS, sl_record_bytes (pages->word));
  if (pages->fd < 0 || sl_builder_reserve (builder, loader.n_unread * sizeof (SlSpan)))
    sl_parallel_pipeline (&steps, &loader);
  for (uint32_t slot = 0; slot < sl_parallel_slots (); slot++)
    {
      sl_decoder_free (batches[slot].decoder);
      g_free (batches[slot].bytes);
    }
  sl_array_clear (&loader.copied_ids);
  sl_array_clear (&loader.expanded_ids);
  sl_array_clear (&loader.tallies);
  sl_trace_keep_sets (builder->trace, loader.copied_sets);
  g_ptr_array_add (builder->trace->arg_stores, g_bytes_ref (strings->store));
}

static void
load_streams (SlPages *pages, SlSource *source, SlBuilder *builder)
{
  g_autoptr (SlStringTable) strings = sl_string_table_load (pages, source, builder);
  SlNotePlace nowhere = sl_place_in_file (SL_NO_OFFSET);

  if (!strings)
    return;
  sl_measureme_read_metadata (strings);
  load_events (pages, strings);
  if (builder->threads.len > 0 && (strings->has_lost_strings || pages->streams[SL_STREAM_INDEX].length == 0))
    sl_builder_note (builder, SL_NOTE_TRUNCATED, nowhere, _ ("the names of some events were never written"));
  if (strings->has_bad_text)
    sl_builder_note (builder, SL_NOTE_BAD_TEXT, nowhere, _ ("the string table"));
}

SlPart *
sl_load_measureme (SlSource *source, SlJob *job, GError **error)
{
  g_autoptr (SlBuilder) builder = sl_builder_new (job);
  g_auto (SlPages) pages = { 0 };

  load_streams (&pages, source, builder);
  return sl_builder_finish (builder, error);
}
