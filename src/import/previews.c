/* Shows the start of a trace while all of it loads.
 *
 * A preview is a second load of the same files that stops early, as if they were cut there. So it is right for every
 * format, though many can place their events only at the end. Each reads a part of what the whole load has read by
 * then, and they come ever more rarely, which keeps their cost to a share of the whole. */
#include <pthread.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "import/load.h"

enum
{
  FIRST_AFTER_US = 120000,
  LATER_BY = 3,    /* each comes so many times later than the one before */
  READ_ONE_IN = 4, /* of the bytes that the whole load has read */
  LEAST_BYTES = 4 << 20,
  ROOM_PER_BYTE = 16, /* a preview must not take the memory that the whole load is going to need */
};

typedef struct
{
  const char *const *paths;
  SlLoadOptions options;
  SlPreviewFunc on_preview;
  gpointer data;
  SlJob *whole;
  GCancellable *ended; /* the whole load has */
  SlTrace *latest;
} Previews;

/* Gives FALSE if the whole load ends first. */
static gboolean
wait_until (const Previews *previews, int64_t time)
{
  GPollFD end;

  if (!g_cancellable_make_pollfd (previews->ended, &end))
    return FALSE;
  while (g_get_monotonic_time () < time && !g_cancellable_is_cancelled (previews->ended))
    g_poll (&end, 1, (gint) CLAMP ((time - g_get_monotonic_time ()) / 1000, 1, INT32_MAX));
  g_cancellable_release_fd (previews->ended);
  return !g_cancellable_is_cancelled (previews->ended);
}

static void
show_preview (Previews *previews, uint64_t bytes)
{
  g_autoptr (SlJob) job = sl_job_new (previews->ended);

  sl_job_limit_reading (job, bytes);

  SlTrace *trace = sl_load_less (previews->paths, previews->options, job, NULL);
  if (!trace)
    return;
  sl_trace_unref (previews->latest);
  previews->latest = trace;
  if (!sl_job_cancelled (job))
    previews->on_preview (trace, previews->data);
}

static gpointer
show_previews (gpointer data)
{
  Previews *previews = data;
  int64_t start = g_get_monotonic_time ();
  uint64_t shown = 0;

  for (int64_t delay = FIRST_AFTER_US; wait_until (previews, start + delay);
       delay = (g_get_monotonic_time () - start) * LATER_BY)
    {
      uint64_t bytes
          = MAX (MIN (sl_job_done (previews->whole) / READ_ONE_IN, sl_memory_room () / ROOM_PER_BYTE), LEAST_BYTES);

      if (bytes < 2 * shown)
        continue;
      show_preview (previews, bytes);
      shown = bytes;
    }
  return NULL;
}

/* A pipe gives its bytes once. */
static gboolean
can_be_read_twice (const char *const *paths)
{
  struct stat status;

  for (; *paths; paths++)
    if (g_str_equal (*paths, "-") || stat (*paths, &status) != 0
        || !(S_ISREG (status.st_mode) || S_ISDIR (status.st_mode)))
      return FALSE;
  return TRUE;
}

SlTrace *
sl_load_with_previews (const char *const *paths, SlLoadOptions options, SlPreviewFunc on_preview, gpointer data,
                       SlJob *job, GError **error)
{
  g_autoptr (GCancellable) ended = g_cancellable_new ();
  Previews previews = { paths, options, on_preview, data, job, ended };
  pthread_t thread;
  gboolean has_thread = can_be_read_twice (paths) && pthread_create (&thread, NULL, show_previews, &previews) == 0;
  GError *failure = NULL;
  SlTrace *trace = sl_load_less (paths, previews.options, job, &failure);

  g_cancellable_cancel (ended);
  if (has_thread)
    pthread_join (thread, NULL);
  /* A format that is read backwards has nothing to give when it is stopped. */
  if (previews.latest && !sl_job_cancelled (job) && g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      g_error_free (failure);
      return previews.latest;
    }
  sl_trace_unref (previews.latest);
  if (failure)
    g_propagate_error (error, failure);
  return trace;
}
