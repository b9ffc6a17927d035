#include "cli/progress.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum
{
  FIRST_AFTER_MS = 400,
  EVERY_MS = 100,
};

struct SlProgressLine
{
  SlJob *job;
  const char *label;
  pthread_t thread;
  sem_t stop;
};

static gboolean
stops_within (SlProgressLine *progress, int64_t milliseconds)
{
  int64_t until = g_get_real_time () + milliseconds * 1000;
  struct timespec deadline = { until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000 };

  return sem_timedwait (&progress->stop, &deadline) == 0;
}

static gpointer
show_progress (gpointer data)
{
  SlProgressLine *progress = data;

  if (stops_within (progress, FIRST_AFTER_MS))
    return NULL;
  do
    {
      double fraction = sl_job_fraction (progress->job);

      if (fraction >= 0 && fraction < 1)
        fprintf (stderr, ERASE_LINE "%s %.0f%%", progress->label, 100 * fraction);
      else
        fprintf (stderr, ERASE_LINE "%s", progress->label);
    }
  while (!stops_within (progress, EVERY_MS));
  fputs (ERASE_LINE, stderr);
  return NULL;
}

static void
free_progress (SlProgressLine *progress)
{
  sem_destroy (&progress->stop);
  sl_job_unref (progress->job);
  g_free (progress);
}

SlProgressLine *
sl_progress_line_start (SlJob *job, const char *label)
{
  if (!isatty (STDERR_FILENO) || g_strcmp0 (g_getenv ("TERM"), "dumb") == 0)
    return NULL;

  SlProgressLine *progress = g_new0 (SlProgressLine, 1);
  progress->job = sl_job_ref (job);
  progress->label = label;
  sem_init (&progress->stop, 0, 0);
  if (pthread_create (&progress->thread, NULL, show_progress, progress) == 0)
    return progress;
  free_progress (progress);
  return NULL;
}

void
sl_progress_line_stop (SlProgressLine *progress)
{
  if (!progress)
    return;
  sem_post (&progress->stop);
  pthread_join (progress->thread, NULL);
  free_progress (progress);
}
