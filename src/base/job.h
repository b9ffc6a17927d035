/* Cancellation, progress and the memory check for one piece of long work.
 *
 * Every function is thread-safe and takes NULL for work that nobody watches. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

typedef struct SlJob SlJob;

SlJob *sl_job_new (GCancellable *cancellable);
SlJob *sl_job_ref (SlJob *job);
void sl_job_unref (SlJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlJob, sl_job_unref)

/* For GIO calls; may be NULL. */
GCancellable *sl_job_cancellable (const SlJob *job);

/* Cheap enough for inner loops: call it every few thousand spans. */
gboolean sl_job_cancelled (const SlJob *job);

/* Asks a load to end with what it has read. Unlike cancelling, that gives a result. */
void sl_job_stop (SlJob *job);

/* Makes a load stop by itself once it has read about so many bytes. Call it before the load starts. */
void sl_job_limit_reading (SlJob *job, uint64_t bytes);

/* How much more a load may read: 0 once it is stopped, and UINT64_MAX with no limit. */
uint64_t sl_job_bytes_allowed (const SlJob *job);

/* It is cancelled when the job is cancelled or stopped, so it ends a read that waits. May be NULL. */
GCancellable *sl_job_read_cancellable (const SlJob *job);

/* Fails with G_IO_ERROR_CANCELLED, or with SL_ERROR_LIMIT if memory is nearly gone. Call it once for every few
 * megabytes allocated. */
gboolean sl_job_check (SlJob *job, GError **error);

/* The same, and also fails unless `bytes` more can be had from base/memory.h, which may put them in the file. */
gboolean sl_job_reserve (SlJob *job, uint64_t bytes, GError **error);

/* The same, for what only the heap can hold: a GString, GLib's containers, another library's memory. */
gboolean sl_job_reserve_heap (SlJob *job, uint64_t bytes, GError **error);

/* From this size on, the copies of one text matter to the memory check. */
#define SL_LONG_TEXT_BYTES (UINT64_C (1) << 18)

/* For each text in an inner loop: it asks only where `bytes`, the size of the copies to be made, is large. */
static inline gboolean
sl_job_reserve_text (SlJob *job, uint64_t bytes, GError **error)
{
  return bytes < SL_LONG_TEXT_BYTES || sl_job_reserve_heap (job, bytes, error);
}

/* Progress is counted in any one unit. The watcher polls it. */
void sl_job_expect (SlJob *job, uint64_t more_units);
void sl_job_advance (SlJob *job, uint64_t units);

uint64_t sl_job_done (const SlJob *job);

/* From 0 to 1, or negative while the amount of work is unknown, as it is when work goes on past what was expected. */
double sl_job_fraction (const SlJob *job);
