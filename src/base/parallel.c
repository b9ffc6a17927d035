#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/budget.h"

/* These are pthreads, not GLib's: ThreadSanitizer cannot see GLib's futex locks, and GLib cannot size a stack. */

enum
{
  MAX_WORKERS = 64,
  STACK_BYTES = 1 << 20,
  HEAP_PER_WORKER = 32 << 20,
  ADDRESSES_PER_WORKER = 64 << 20,
  SLOTS_PER_WORKER = 3,
  LOCK_SPINS = 1000,
  CHANGE_YIELDS = 200,
};

static _Atomic uint32_t worker_count;
static _Thread_local gboolean inside_task;

static uint64_t
workers_with_room (void)
{
  SlRoom room = sl_budget_room ();

  return MIN (room.in_heap / HEAP_PER_WORKER, room.in_address_space / ADDRESSES_PER_WORKER);
}

static uint32_t
default_workers (void)
{
  const char *wanted = g_getenv ("SPANLANE_THREADS");
  cpu_set_t cores;
  uint64_t count = wanted ? g_ascii_strtoull (wanted, NULL, 10) : 0;

  if (count == 0 && sched_getaffinity (0, sizeof cores, &cores) == 0)
    count = MIN ((uint64_t) CPU_COUNT (&cores), workers_with_room ());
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

uint32_t
sl_parallel_slots (void)
{
  return SLOTS_PER_WORKER * sl_parallel_workers ();
}

/* Batch n uses slot n % n_slots. No worker waits for its turn to merge: whoever is free merges what is ready. */
typedef struct
{
  const SlPipeline *steps;
  gpointer data;
  uint32_t n_slots;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  _Atomic uint64_t changes;
  uint64_t fetched, merged;
  gboolean fetching, merging, drained, stopped;
  gboolean ready[SLOTS_PER_WORKER * MAX_WORKERS];
} Stream;

/* Waking a thread takes longer than most steps, above all in a virtual machine, so both waits spin first. */
static void
lock_stream (Stream *stream)
{
  for (int32_t spins = 0; spins < LOCK_SPINS; spins++)
    if (pthread_mutex_trylock (&stream->lock) == 0)
      return;
  pthread_mutex_lock (&stream->lock);
}

static void
await_change (Stream *stream)
{
  uint64_t seen = stream->changes;

  pthread_mutex_unlock (&stream->lock);
  for (int32_t yields = 0; yields < CHANGE_YIELDS && stream->changes == seen; yields++)
    sched_yield ();
  lock_stream (stream);
  if (stream->changes == seen)
    pthread_cond_wait (&stream->changed, &stream->lock);
}

static void
announce (Stream *stream)
{
  stream->changes++;
  pthread_cond_broadcast (&stream->changed);
}

static void
merge_next (Stream *stream)
{
  uint32_t slot = (uint32_t) (stream->merged % stream->n_slots);

  stream->merging = TRUE;
  pthread_mutex_unlock (&stream->lock);
  gboolean go_on = stream->steps->merge (slot, stream->data);
  lock_stream (stream);
  stream->merging = stream->ready[slot] = FALSE;
  stream->stopped = !go_on;
  stream->merged++;
  announce (stream);
  if (!stream->steps->after_merge)
    return;

  pthread_mutex_unlock (&stream->lock);
  stream->steps->after_merge (stream->data);
  lock_stream (stream);
}

static void
fetch_and_work (Stream *stream)
{
  uint32_t slot = (uint32_t) (stream->fetched % stream->n_slots);

  stream->fetching = TRUE;
  pthread_mutex_unlock (&stream->lock);
  gboolean found = stream->steps->fetch (slot, stream->data);
  lock_stream (stream);
  stream->fetching = FALSE;
  stream->drained = !found;
  stream->fetched += found;
  announce (stream);
  if (!found)
    return;
  if (stream->steps->work)
    {
      pthread_mutex_unlock (&stream->lock);
      stream->steps->work (slot, stream->data);
      lock_stream (stream);
    }
  stream->ready[slot] = TRUE;
}

static void
run_batches (uint64_t task, uint32_t worker, gpointer data)
{
  Stream *stream = data;

  lock_stream (stream);
  while (!stream->stopped)
    if (!stream->merging && stream->ready[stream->merged % stream->n_slots])
      merge_next (stream);
    else if (stream->drained)
      break;
    else if (!stream->fetching && stream->fetched - stream->merged < stream->n_slots)
      fetch_and_work (stream);
    else
      await_change (stream);
  pthread_mutex_unlock (&stream->lock);
}

void
sl_parallel_pipeline (const SlPipeline *pipeline, gpointer data)
{
  uint32_t n_slots = pipeline->runs_ahead ? sl_parallel_slots () : sl_parallel_workers ();
  Stream stream = { pipeline, data, inside_task || sl_parallel_workers () == 1 ? 1 : n_slots, PTHREAD_MUTEX_INITIALIZER,
                    PTHREAD_COND_INITIALIZER };

  sl_parallel_for (sl_parallel_workers (), run_batches, &stream);
}
