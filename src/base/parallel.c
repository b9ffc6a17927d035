#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/memory.h"

/* These are pthreads, not GLib's: ThreadSanitizer cannot see GLib's futex locks, and GLib cannot size a stack. */

enum
{
  MAX_WORKERS = 64,
  STACK_BYTES = 1 << 20,
  ROOM_PER_WORKER = 64 << 20,
};

static _Atomic uint32_t worker_count;
static _Thread_local gboolean inside_task;

static uint32_t
default_workers (void)
{
  const char *wanted = g_getenv ("SPANLANE_THREADS");
  cpu_set_t cores;
  uint64_t count = wanted ? g_ascii_strtoull (wanted, NULL, 10) : 0;

  if (count == 0 && sched_getaffinity (0, sizeof cores, &cores) == 0)
    count = MIN ((uint64_t) CPU_COUNT (&cores), sl_memory_room () / ROOM_PER_WORKER);
  return (uint32_t) CLAMP (count, 1, MAX_WORKERS);
}

uint32_t
sl_parallel_workers (void)
{
  uint32_t unset = 0;

  if (worker_count == 0)
    atomic_compare_exchange_strong (&worker_count, &unset, default_workers ());
  return worker_count;
}

void
sl_parallel_set_workers (uint32_t workers)
{
  worker_count = MIN (workers, MAX_WORKERS);
}

typedef struct
{
  SlTaskFunc func;
  gpointer data;
  uint64_t n_tasks;
  _Atomic uint64_t next_task;
  _Atomic uint32_t next_worker;
} Loop;

static gpointer
run_tasks (gpointer data)
{
  Loop *loop = data;
  uint32_t worker = loop->next_worker++;
  gboolean was_inside = inside_task;

  inside_task = was_inside || loop->n_tasks > 1;
  for (uint64_t task = loop->next_task++; task < loop->n_tasks; task = loop->next_task++)
    loop->func (task, worker, loop->data);
  inside_task = was_inside;
  return NULL;
}

void
sl_parallel_for (uint64_t n_tasks, SlTaskFunc func, gpointer data)
{
  Loop loop = { .func = func, .data = data, .n_tasks = n_tasks };
  uint64_t workers = inside_task ? 1 : MIN (n_tasks, sl_parallel_workers ());
  pthread_t threads[MAX_WORKERS];
  pthread_attr_t attributes;
  uint32_t started = 0;

  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, STACK_BYTES);
  while (started + 1 < workers && pthread_create (&threads[started], &attributes, run_tasks, &loop) == 0)
    started++;
  pthread_attr_destroy (&attributes);
  run_tasks (&loop);
  while (started > 0)
    pthread_join (threads[--started], NULL);
}

typedef struct
{
  const SlPipeline *steps;
  gpointer data;
  pthread_mutex_t fetch_lock, turn_lock;
  pthread_cond_t turn_changed;
  uint64_t fetched;
  gboolean drained;
  _Atomic uint64_t merged;
  _Atomic gboolean stopped;
} Stream;

static gboolean
fetch_batch (Stream *stream, uint32_t worker, uint64_t *ticket)
{
  pthread_mutex_lock (&stream->fetch_lock);
  stream->drained = stream->drained || stream->stopped || !stream->steps->fetch (worker, stream->data);
  gboolean fetched = !stream->drained;
  *ticket = stream->fetched++;
  pthread_mutex_unlock (&stream->fetch_lock);
  return fetched;
}

static void
merge_in_turn (Stream *stream, uint32_t worker, uint64_t ticket)
{
  /* The turn usually comes sooner than a sleeping thread wakes. */
  for (int32_t tries = 0; tries < 200 && stream->merged != ticket; tries++)
    sched_yield ();
  pthread_mutex_lock (&stream->turn_lock);
  while (stream->merged != ticket)
    pthread_cond_wait (&stream->turn_changed, &stream->turn_lock);
  pthread_mutex_unlock (&stream->turn_lock);

  if (!stream->stopped && !stream->steps->merge (worker, stream->data))
    stream->stopped = TRUE;

  pthread_mutex_lock (&stream->turn_lock);
  stream->merged++;
  pthread_cond_broadcast (&stream->turn_changed);
  pthread_mutex_unlock (&stream->turn_lock);
}

static void
run_batches (uint64_t task, uint32_t worker, gpointer data)
{
  Stream *stream = data;
  uint64_t ticket;

  while (fetch_batch (stream, worker, &ticket))
    {
      stream->steps->work (worker, stream->data);
      merge_in_turn (stream, worker, ticket);
    }
}

void
sl_parallel_pipeline (const SlPipeline *pipeline, gpointer data)
{
  Stream stream = { .steps = pipeline,
                    .data = data,
                    .fetch_lock = PTHREAD_MUTEX_INITIALIZER,
                    .turn_lock = PTHREAD_MUTEX_INITIALIZER,
                    .turn_changed = PTHREAD_COND_INITIALIZER };

  sl_parallel_for (sl_parallel_workers (), run_batches, &stream);
}
