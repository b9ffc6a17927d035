/* Loads that end early: stopped ones, and the previews of a long one. */
#include <glib/gstdio.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "describe.h"
#include "import/load.h"
#include "support.h"

static SlTrace *
load_up_to (const char *path, uint64_t bytes, GError **error)
{
  g_autoptr (SlJob) job = sl_job_new (NULL);

  sl_job_limit_reading (job, bytes);
  return sl_load ((const char *const[]){ path, NULL }, job, error);
}

static uint64_t
count_spans (const SlTrace *trace)
{
  uint64_t count = 0;

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    count += trace->span_counts[kind];
  return count;
}

static void
test_start_of (gconstpointer name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", "traces", name, NULL);
  g_autoptr (SlJob) job = sl_job_new (NULL);
  g_autoptr (SlTrace) whole = sl_load ((const char *const[]){ path, NULL }, job, NULL);
  g_autoptr (SlTrace) all = load_up_to (path, 3 * sl_job_done (job), NULL);
  g_autoptr (SlTrace) start = load_up_to (path, sl_job_done (job) / 3, NULL);
  g_autofree char *notes = describe_notes (start);
  g_autoptr (GError) error = NULL;

  g_assert_true (whole->unread == SL_UNREAD_NONE && all->unread == SL_UNREAD_NONE && all->read_share == 1);
  assert_same_trace (whole, all);
  g_assert_cmpint (start->unread, ==, SL_UNREAD_END);
  g_assert_true (start->read_share > 0.2 && start->read_share < 0.6);
  g_assert_true (count_spans (start) > 0 && count_spans (start) < count_spans (whole));
  g_assert_cmpstr (notes, ==, "");
  g_assert_null (load_up_to (path, 3, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static gpointer
stop_once_read (gpointer job)
{
  while (sl_job_done (job) == 0)
    g_usleep (1000);
  sl_job_stop (job);
  return NULL;
}

/* The writer keeps the pipe open, so only stopping can end the load. */
static void
test_stopping_ends_a_wait (void)
{
  static const char text[]
      = "[{\"ph\":\"B\",\"name\":\"a\",\"ts\":0},{\"ph\":\"X\",\"name\":\"b\",\"ts\":1,\"dur\":2},{\"ph";
  g_autoptr (SlJob) job = sl_job_new (NULL);
  pthread_t stopper;
  int ends[2];

  g_assert_cmpint (pipe (ends), ==, 0);
  g_assert_cmpint (write (ends[1], text, strlen (text)), ==, strlen (text));
  g_assert_cmpint (pthread_create (&stopper, NULL, stop_once_read, job), ==, 0);

  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", ends[0]);
  g_autoptr (SlTrace) trace = sl_load ((const char *const[]){ path, NULL }, job, NULL);
  g_autofree char *rows = describe_rows (trace);
  g_assert_cmpstr (rows, ==, "Thread 0 0: a 0-3?\nThread 0 1: b 1-3");
  g_assert_true (trace->unread == SL_UNREAD_END && trace->notes.len == 0);
  pthread_join (stopper, NULL);
  close (ends[0]);
  close (ends[1]);
}

typedef struct
{
  SlJob *job;
  uint64_t n_spans;
} Watcher;

static void
stop_at_preview (SlTrace *preview, gpointer data)
{
  Watcher *watcher = data;

  g_assert_cmpint (preview->unread, ==, SL_UNREAD_END);
  watcher->n_spans = count_spans (preview);
  sl_job_stop (watcher->job);
}

/* An event, and then a hole that would take hours to read. */
static void
test_preview_of_a_long_load (void)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp (NULL, &path, NULL);
  g_autoptr (SlJob) job = sl_job_new (NULL);
  Watcher watcher = { job };

  g_assert_cmpint (dprintf (fd, "[{\"ph\":\"X\",\"ts\":0,\"dur\":1},"), >, 0);
  g_assert_cmpint (ftruncate (fd, INT64_C (1) << 40), ==, 0);

  g_autoptr (SlTrace) trace = sl_load_with_previews (
      (const char *const[]){ path, NULL }, (SlLoadOptions){ SL_WHOLE_TRACE }, stop_at_preview, &watcher, job, NULL);
  close (fd);
  g_unlink (path);
  g_assert_cmpuint (watcher.n_spans, ==, 1);
  g_assert_true (trace->unread == SL_UNREAD_END && count_spans (trace) == 1);
}

int
main (int argc, char **argv)
{
  static const char *const names[] = { "miri-shaped.json", "cmake.json.gz", "clang-build", "rustc.mm_profdata" };

  g_test_init (&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strconcat ("/stopping/start-of/", names[i], NULL);
      g_test_add_data_func (path, names[i], test_start_of);
    }
  g_test_add_func ("/stopping/ends-a-wait", test_stopping_ends_a_wait);
  g_test_add_func ("/stopping/preview-of-a-long-load", test_preview_of_a_long_load);
  return g_test_run ();
}
