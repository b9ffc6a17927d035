#include "formats/measureme/forwards.h"

#include "formats/measureme/late-names.h"
#include "import/nest/post-order.h"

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
  SlSink *sink;
  uint64_t n_taken; /* records */

  pthread_mutex_t queue_lock;
  GQueue batches;

  pthread_mutex_t reading; /* held for the rest, and for the sink */
  SlLateNames names;
  SL_ARRAY (SlPostOrder) nesters; /* one for each thread */
  SlDraftRow integers;
};

SlForwards *
sl_forwards_new (SlStringTable *strings, SlSink *sink)
{
  SlForwards *forwards = g_new (SlForwards, 1);

  *forwards
      = (SlForwards){ strings, sink, .queue_lock = PTHREAD_MUTEX_INITIALIZER, .reading = PTHREAD_MUTEX_INITIALIZER };
  sl_late_names_init (&forwards->names, strings);
  return forwards;
}

void
sl_forwards_free (SlForwards *forwards)
{
  for (uint64_t i = 0; i < forwards->nesters.len; i++)
    sl_draft_row_clear (&forwards->nesters.items[i].waiting);
  sl_array_clear (&forwards->nesters);
  sl_draft_row_clear (&forwards->integers);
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
  sl_job_expect (pages->builder->job, n);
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

static inline void
add_span (SlForwards *forwards, SlPackedSpan span, uint32_t thread_id)
{
  SlSink *sink = forwards->sink;
  SlDraftThread *thread = sl_sink_thread (sink, thread_id);

  while (G_UNLIKELY (forwards->nesters.len <= sink->last_thread))
    *sl_array_add (&forwards->nesters) = (SlPostOrder){ 0 };
  sl_builder_cover (sink->builder, span.start, span.end);
  sl_post_order_add (&forwards->nesters.items[sink->last_thread], sink->builder, thread, span);
}

static void
read_batch (SlForwards *forwards, const Batch *batch)
{
  uint32_t word = forwards->strings->pages->word;
  const char *record = batch->bytes;

  for (uint64_t i = 0; i < batch->n_records; i++, record += sl_record_bytes (word))
    {
      SlPackedSpan event = sl_record_times (record, word);

      sl_late_names_pack (&forwards->names, &event, sl_read_word (record, word), sl_read_word (record + word, word));
      if (sl_record_is_span (&event))
        add_span (forwards, event, sl_record_thread (record, word));
      else if (event.end == SL_INTEGER_MARK)
        sl_draft_row_add (&forwards->integers, event, -1);
      else
        sl_sink_add_other (forwards->sink, event, sl_record_thread (record, word));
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
  for (Batch *batch; sl_builder_check (forwards->sink->builder) && (batch = next_batch (forwards)); g_free (batch))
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
  SlBuilder *builder = forwards->sink->builder;

  take_records (forwards, 1);
  read_queue (forwards);
  for (uint64_t i = 0; i < forwards->nesters.len; i++)
    {
      sl_post_order_flush (&forwards->nesters.items[i], builder, &builder->threads.items[i]);
      sl_draft_row_clear (&forwards->nesters.items[i].waiting);
    }
  if (!sl_late_names_apply (&forwards->names, &forwards->integers))
    return;
  /* Backwards, so that tallies are in the same order however the file is read. */
  for (uint64_t i = forwards->integers.spans.len; i-- > 0;)
    sl_sink_add_other (forwards->sink, forwards->integers.spans.items[i], 0);
}
