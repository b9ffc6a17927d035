#include "base/job.h"

#include <stdatomic.h>

#include "base/budget.h"
#include "base/memory.h"

enum
{
  /* Asking the kernel takes some 20 µs. No work allocates more than a few megabytes in this time. */
  RECHECK_US = 2000,
};

struct SlJob
{
  GCancellable *cancellable;
  GCancellable *reading;
  gulong handler; /* on `cancellable` */
  uint64_t read_limit;
  _Atomic uint64_t expected, done;
};

static void
end_reading (GCancellable *cancellable, gpointer reading)
{
  g_cancellable_cancel (reading);
}

SlJob *
sl_job_new (GCancellable *cancellable)
{
  SlJob *job = g_atomic_rc_box_new0 (SlJob);

  g_set_object (&job->cancellable, cancellable);
  job->reading = g_cancellable_new ();
  job->read_limit = UINT64_MAX;
  if (cancellable)
    job->handler
        = g_cancellable_connect (cancellable, G_CALLBACK (end_reading), g_object_ref (job->reading), g_object_unref);
  return job;
}

SlJob *
sl_job_ref (SlJob *job)
{
  return job ? g_atomic_rc_box_acquire (job) : NULL;
}

static void
clear_job (gpointer data)
{
  SlJob *job = data;

  g_cancellable_disconnect (job->cancellable, job->handler);
  g_clear_object (&job->cancellable);
  g_clear_object (&job->reading);
}

void
sl_job_unref (SlJob *job)
{
  if (job)
    g_atomic_rc_box_release_full (job, clear_job);
}

GCancellable *
sl_job_cancellable (const SlJob *job)
{
  return job ? job->cancellable : NULL;
}

gboolean
sl_job_cancelled (const SlJob *job)
{
  return job && g_cancellable_is_cancelled (job->cancellable);
}

void
sl_job_stop (SlJob *job)
{
  if (job)
    g_cancellable_cancel (job->reading);
}

void
sl_job_limit_reading (SlJob *job, uint64_t bytes)
{
  job->read_limit = bytes;
}

uint64_t
sl_job_bytes_allowed (const SlJob *job)
{
  if (job && g_cancellable_is_cancelled (job->reading))
    return 0;
  return !job || job->read_limit == UINT64_MAX ? UINT64_MAX : job->read_limit - MIN (job->done, job->read_limit);
}

GCancellable *
sl_job_read_cancellable (const SlJob *job)
{
  return job ? job->reading : NULL;
}

gboolean
sl_job_check (SlJob *job, GError **error)
{
  return sl_job_reserve (job, 0, error);
}

static gboolean
reserve (SlJob *job, uint64_t in_blocks, uint64_t in_heap, GError **error)
{
  static _Atomic int64_t fine_until;
  int64_t now = g_get_monotonic_time ();

  if (job && g_cancellable_set_error_if_cancelled (job->cancellable, error))
    return FALSE;
  if (in_blocks + in_heap < SL_HEADROOM / 16 && now < fine_until)
    return TRUE;
  if (!sl_memory_check (in_blocks, in_heap, error))
    return FALSE;
  fine_until = now + RECHECK_US;
  return TRUE;
}

gboolean
sl_job_reserve (SlJob *job, uint64_t bytes, GError **error)
{
  return reserve (job, bytes, 0, error);
}

gboolean
sl_job_reserve_heap (SlJob *job, uint64_t bytes, GError **error)
{
  return reserve (job, 0, bytes, error);
}

void
sl_job_expect (SlJob *job, uint64_t more_units)
{
  if (job)
    job->expected += more_units;
}

void
sl_job_advance (SlJob *job, uint64_t units)
{
  if (job)
    job->done += units;
}

uint64_t
sl_job_done (const SlJob *job)
{
  return job ? job->done : 0;
}

double
sl_job_fraction (const SlJob *job)
{
  uint64_t expected = job ? job->expected : 0;
  uint64_t done = sl_job_done (job);

  return done >= expected ? -1 : (double) done / (double) expected;
}
