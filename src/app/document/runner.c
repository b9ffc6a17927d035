#include "app/document/runner.h"

#include <stdatomic.h>
#include <sys/resource.h>

enum
{
  /* A read from a pipe that nobody writes to may never end. */
  DRAIN_PATIENCE_SECONDS = 10,
  WORK_NICENESS = 10,
};

typedef struct
{
  SlRunner *runner; /* NULL once the request has been abandoned */
  const SlWork *work;
  gpointer data;
  SlTrace *trace;
  GCancellable *cancellable;
  SlJob *job;
} Request;

struct SlRunner
{
  GObject *document;     /* weak */
  SlTrace *const *trace; /* in the document */
  SlToastFunc toast;
  SlActivity *activity;
  gpointer owner;
  Request *current;
};

typedef struct
{
  gpointer data;
  GDestroyNotify free;
} Garbage;

/* Requests that run, and garbage that waits. */
static atomic_uint n_pending;

static void
free_garbage (gpointer data, gpointer unused)
{
  g_autofree Garbage *garbage = data;

  garbage->free (garbage->data);
  if (--n_pending == 0)
    g_main_context_wakeup (NULL);
}

void
sl_free_later (gpointer data, GDestroyNotify free_func)
{
  /* One thread, so that what borrows from a trace is freed before the trace. */
  static GThreadPool *pool;

  if (!data)
    return;
  if (!pool)
    pool = g_thread_pool_new (free_garbage, NULL, 1, FALSE, NULL);
  n_pending++;
  g_thread_pool_push (pool, g_memdup2 (&(Garbage){ data, free_func }, sizeof (Garbage)), NULL);
}

static void
free_request (Request *request)
{
  if (request->work->free)
    request->work->free (request->data);
  g_clear_pointer (&request->trace, sl_trace_unref);
  g_object_unref (request->cancellable);
  sl_job_unref (request->job);
  g_free (request);
}

/* Several requests about a trace run at once, each on all cores, just when the window has most to draw. So they give
 * way to it. That lasts for the thread's life and passes to its workers, which is why the thread is not from a pool. */
static gpointer
run_request (gpointer data)
{
  g_autoptr (GTask) task = data;
  Request *request = g_task_get_task_data (task);
  GError *error = NULL;

  if (request->trace)
    setpriority (PRIO_PROCESS, 0, getpriority (PRIO_PROCESS, 0) + WORK_NICENESS);

  gboolean succeeded = !g_cancellable_set_error_if_cancelled (request->cancellable, &error)
                       && request->work->run (request->data, request->job, &error);
  if (error)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, succeeded);
  return NULL;
}

static void
deliver (Request *request, GTask *task)
{
  SlRunner *runner = request->runner;
  g_autoptr (SlActivity) activity = g_object_ref (runner->activity);
  g_autoptr (GError) error = NULL;

  /* The owner may free the runner, or start it again. */
  runner->current = NULL;
  if (g_task_propagate_boolean (task, &error))
    request->work->done (runner->owner, request->data);
  else if (error && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      if (request->work->failed)
        request->work->failed (runner->owner, error);
      else if (runner->document)
        runner->toast (runner->document, error->message);
    }
  sl_activity_remove (activity, request->job);
}

static void
on_request_ended (GObject *source, GAsyncResult *result, gpointer data)
{
  Request *request = data;

  if (request->runner)
    deliver (request, G_TASK (result));
  sl_clear_later (&request, free_request);
  n_pending--;
}

SlRunner *
sl_runner_new (SlActivity *activity, gpointer owner)
{
  SlRunner *runner = g_new0 (SlRunner, 1);

  runner->activity = g_object_ref (activity);
  runner->owner = owner;
  return runner;
}

void
sl_runner_set_document (SlRunner *runner, GObject *document, SlTrace *const *trace, SlToastFunc toast)
{
  g_set_weak_pointer (&runner->document, document);
  runner->trace = trace;
  runner->toast = toast;
}

void
sl_runner_free (SlRunner *runner)
{
  if (!runner)
    return;
  sl_runner_cancel (runner);
  g_clear_weak_pointer (&runner->document);
  g_object_unref (runner->activity);
  g_free (runner);
}

static void
abandon (SlRunner *runner, Request *request)
{
  if (!request)
    return;
  request->runner = NULL;
  g_cancellable_cancel (request->cancellable);
  sl_activity_remove (runner->activity, request->job);
}

void
sl_runner_start_labelled (SlRunner *runner, const SlWork *work, gpointer data, const char *label)
{
  Request *previous = runner->current;
  Request *request = g_new (Request, 1);

  *request = (Request){ .runner = runner, .work = work, .data = data, .cancellable = g_cancellable_new () };
  request->job = sl_job_new (request->cancellable);
  if (runner->document)
    request->trace = sl_trace_ref (*runner->trace);
  runner->current = request;
  sl_activity_add (runner->activity, request->job, request->cancellable, label);
  abandon (runner, previous);

  GTask *task = g_task_new (NULL, request->cancellable, on_request_ended, request);
  n_pending++;
  g_task_set_task_data (task, request, NULL);

  GError *error = NULL;
  g_autoptr (GThread) thread = g_thread_try_new ("request", run_request, task, &error);
  if (!thread)
    {
      g_task_return_error (task, error);
      g_object_unref (task);
    }
}

void
sl_runner_start (SlRunner *runner, const SlWork *work, gpointer data)
{
  sl_runner_start_labelled (runner, work, data, NULL);
}

void
sl_runner_cancel (SlRunner *runner)
{
  abandon (runner, g_steal_pointer (&runner->current));
}

gboolean
sl_runner_is_busy (const SlRunner *runner)
{
  return runner->current != NULL;
}

SlJob *
sl_runner_get_job (const SlRunner *runner)
{
  return runner->current ? runner->current->job : NULL;
}

static gboolean
give_up (gpointer data)
{
  *(guint *) data = 0;
  return G_SOURCE_REMOVE;
}

void
sl_runner_drain (void)
{
  guint patience = g_timeout_add_seconds (DRAIN_PATIENCE_SECONDS, give_up, &patience);

  while (n_pending > 0 && patience != 0)
    g_main_context_iteration (NULL, TRUE);
  g_clear_handle_id (&patience, g_source_remove);
}
