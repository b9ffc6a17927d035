#include "stopwatch.h"

#include <time.h>

static double started, woke, longest_stall, frame_began, last_frame;
static uint64_t n_frames;

static double
read_clock (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return (double) time.tv_sec * 1e3 + (double) time.tv_nsec / 1e6;
}

static double
now (void)
{
  return read_clock (CLOCK_MONOTONIC);
}

static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  longest_stall = stopwatch_longest_stall ();

  int result = g_poll (fds, n_fds, timeout);
  woke = now ();
  return result;
}

static void
on_frame_begin (void)
{
  frame_began = now ();
}

static void
on_frame_end (void)
{
  last_frame = now () - frame_began;
  n_frames++;
}

void
stopwatch_attach (GtkWidget *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (window);

  g_signal_connect (clock, "before-paint", on_frame_begin, NULL);
  g_signal_connect_after (clock, "after-paint", on_frame_end, NULL);
  g_main_context_set_poll_func (NULL, timed_poll);
}

double
stopwatch_draw_frame (GtkWidget *window)
{
  uint64_t before = n_frames;

  gdk_frame_clock_request_phase (gtk_widget_get_frame_clock (window), GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (n_frames == before)
    g_main_context_iteration (NULL, TRUE);
  return last_frame;
}

void
stopwatch_start (void)
{
  longest_stall = 0;
  started = woke = now ();
}

double
stopwatch_elapsed (void)
{
  return now () - started;
}

double
stopwatch_longest_stall (void)
{
  double stall = now () - woke;

  return MAX (longest_stall, stall);
}

static void
set_flag (gpointer data)
{
  *(gboolean *) data = TRUE;
}

double
stopwatch_wait (uint32_t milliseconds)
{
  double cpu_before = read_clock (CLOCK_PROCESS_CPUTIME_ID);
  gboolean over = FALSE;

  g_timeout_add_once (milliseconds, set_flag, &over);
  while (!over)
    g_main_context_iteration (NULL, TRUE);
  return read_clock (CLOCK_PROCESS_CPUTIME_ID) - cpu_before;
}
