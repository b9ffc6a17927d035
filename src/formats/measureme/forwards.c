#include "formats/measureme/forwards.h"

#include <pthread.h>

#include "formats/measureme/late-names.h"

enum
{
  MOST_QUEUED = 128, /* batches, of about 256 KiB */
};

typedef struct
{
  uint64_t n_records;
  char bytes[];
} Batch;

struct SlForwards
{
  SlStringTable *strings;
  SlEvents *events;
  uint64_t n_taken; /* records */

  pthread_mutex_t queue_lock;
  GQueue batches;

  pthread_mutex_t reading; /* held for the rest, and for the events */
  SlLateNames names;
  SlRuns runs;
  SL_ARRAY (uint64_t) integer_tokens;
  SL_ARRAY (int64_t) integers;
};

SlForwards *
sl_forwards_new (SlStringTable *strings, SlEvents *events)
{
  SlForwards *forwards = g_new (SlForwards, 1);

  *forwards
      = (SlForwards){ strings, events, .queue_lock = PTHREAD_MUTEX_INITIALIZER, .reading = PTHREAD_MUTEX_INITIALIZER };
  sl_late_names_init (&forwards->names, strings);
  return forwards;
}

void
sl_forwards_free (SlForwards *forwards)
{
  sl_runs_clear (&forwards->runs);
  sl_array_clear (&forwards->integer_tokens);
  sl_array_clear (&forwards->integers);
  sl_late_names_clear (&forwards->names);
  g_queue_clear_full (&forwards->batches, g_free);
  g_free (forwards);
}

/* Queues the records that have come, if there are that many. Nesting stalls at times, and unpacking then goes on. */
static void
take_records (SlForwards *forwards, uint64_t least)
{
  SlPages *pages = forwards->strings->pages;
  uint64_t size = sl_record_bytes (pages->word), position = SL_STREAM_HEADER_BYTES + forwards->n_taken * size;
  uint64_t n = sl_pages_count_records (pages, SL_STREAM_EVENTS, size) - forwards->n_taken;

  if (n < least)
    return;

  Batch *batch = g_malloc (sizeof (Batch) + n * size);
  batch->n_records = n;
  sl_pages_read (pages, SL_STREAM_EVENTS, position, batch->bytes, n * size);
  sl_pages_drop_before (pages, SL_STREAM_EVENTS, position + n * size);
  forwards->n_taken += n;
  /* Progress counts packed bytes, and naming an event takes about as long as unpacking one of those. */
  sl_job_expect (sl_sink_job (pages->sink), n);
  pthread_mutex_lock (&forwards->queue_lock);
  g_queue_push_tail (&forwards->batches, batch);
  pthread_mutex_unlock (&forwards->queue_lock);
}

static void
on_page (gpointer data)
{
  SlForwards *forwards = data;

  sl_string_table_follow (forwards->strings);
  take_records (forwards, SL_RECORDS_PER_BATCH);
}

static void
read_batch (SlForwards *forwards, const Batch *batch)
{
  uint32_t word = forwards->strings->pages->word;
  const char *record = batch->bytes;
  SlRuns *runs = &forwards->runs;

  sl_runs_read (runs, batch->bytes, batch->n_records, word);
  for (uint64_t i = 0; i < batch->n_records; i++, record += sl_record_bytes (word))
    runs->labels.items[i]
        = sl_late_names_token (&forwards->names, sl_read_word (record, word), sl_read_word (record + word, word));
  sl_events_add_spans (forwards->events, runs);
  for (uint64_t i = 0; i < runs->odd.len; i++)
    {
      const SlOddRecord *odd = &runs->odd.items[i];

      if (odd->times.end == SL_INTEGER_MARK)
        {
          *sl_array_add (&forwards->integer_tokens) = runs->labels.items[odd->record];
          *sl_array_add (&forwards->integers) = odd->times.start;
        }
      else
        sl_events_add_odd (forwards->events, odd, runs->labels.items[odd->record]);
    }
}

static Batch *
next_batch (SlForwards *forwards)
{
  pthread_mutex_lock (&forwards->queue_lock);
  Batch *batch = g_queue_pop_head (&forwards->batches);
  pthread_mutex_unlock (&forwards->queue_lock);
  return batch;
}

static gboolean
is_far_behind (SlForwards *forwards)
{
  pthread_mutex_lock (&forwards->queue_lock);
  uint32_t n_queued = forwards->batches.length;
  pthread_mutex_unlock (&forwards->queue_lock);
  return n_queued > MOST_QUEUED;
}

/* If another thread is at it, this one goes back to unpacking, unless the queue is full. */
static void
read_queue (gpointer data)
{
  SlForwards *forwards = data;

  if (is_far_behind (forwards))
    pthread_mutex_lock (&forwards->reading);
  else if (pthread_mutex_trylock (&forwards->reading) != 0)
    return;
  for (Batch *batch; sl_sink_check (forwards->events->sink) && (batch = next_batch (forwards)); g_free (batch))
    read_batch (forwards, batch);
  pthread_mutex_unlock (&forwards->reading);
}

SlPageFollower
sl_forwards_follower (SlForwards *forwards)
{
  return (SlPageFollower){ on_page, read_queue, forwards };
}

void
sl_forwards_finish (SlForwards *forwards)
{
  take_records (forwards, 1);
  read_queue (forwards);
  if (!sl_late_names_resolve (&forwards->names, forwards->integer_tokens.items, forwards->integers.len))
    return;
  /* Backwards, so that tallies are in the same order however the file is read. */
  for (uint64_t i = forwards->integers.len; i-- > 0;)
    sl_events_add_integer (forwards->events, forwards->integer_tokens.items[i], forwards->integers.items[i]);
}
