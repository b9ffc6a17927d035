/* Drives the real window at 1920×1000 with the cairo renderer, and prints how long its frames and its stalls are.
 *
 *   xvfb-run -s '-screen 0 1920x1000x24' frame FILE [FILTER [KEY]]
 *
 * A frame runs from the frame clock's start to its end, so it has layout, drawing, GTK's rendering and the hand-over to
 * the X server in it. A stall is the time between two polls of the main loop. CPU time is the main thread's, which
 * other programs on the machine do not add to. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "app/application.h"
#include "app/timeline/timeline-private.h"
#include "app/window.h"
#include "base/locale.h"

enum
{
  WIDTH = 1920,
  HEIGHT = 1000,
  N_DIVES = 3,
  FRAMES_PER_LEG = 60,
};

/* In milliseconds. */
typedef struct
{
  double wall, cpu;
} Times;

static struct
{
  Times frame_began, woke, longest_stall;
  SL_ARRAY (double) walls, cpus;
  uint64_t n_frames;
} watch;

static double
read_clock (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return (double) time.tv_sec * 1e3 + (double) time.tv_nsec / 1e6;
}

static Times
since (Times then)
{
  return (Times){ read_clock (CLOCK_MONOTONIC) - then.wall, read_clock (CLOCK_THREAD_CPUTIME_ID) - then.cpu };
}

static Times
now (void)
{
  return since ((Times){ 0 });
}

static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  Times stall = since (watch.woke);

  watch.longest_stall = (Times){ MAX (watch.longest_stall.wall, stall.wall), MAX (watch.longest_stall.cpu, stall.cpu) };

  int result = g_poll (fds, n_fds, timeout < 0 ? 50 : MIN (timeout, 50));
  watch.woke = now ();
  return result;
}

static void
on_frame_begin (void)
{
  watch.frame_began = now ();
}

static void
on_frame_end (void)
{
  Times frame = since (watch.frame_began);

  *sl_array_add (&watch.walls) = frame.wall;
  *sl_array_add (&watch.cpus) = frame.cpu;
  watch.n_frames++;
}

static void
draw_frame (GtkWidget *widget)
{
  uint64_t before = watch.n_frames;

  gdk_frame_clock_request_phase (gtk_widget_get_frame_clock (widget), GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (watch.n_frames == before)
    g_main_context_iteration (NULL, TRUE);
}

static SlTimeline *
find_timeline (GtkWidget *window)
{
  GtkWidget *focus = gtk_root_get_focus (GTK_ROOT (window));

  return focus ? (SlTimeline *) gtk_widget_get_ancestor (focus, SL_TYPE_TIMELINE) : NULL;
}

static Times
begin_step (void)
{
  watch.longest_stall = (Times){ 0 };
  return watch.woke = now ();
}

static void
end_step (const char *name, Times began)
{
  g_main_context_iteration (NULL, FALSE);
  g_print ("%-8s took %6.0f ms   longest stall %6.1f ms (CPU %.1f)\n", name, since (began).wall,
           watch.longest_stall.wall, watch.longest_stall.cpu);
}

static void
settle (SlTimeline *timeline)
{
  while (sl_activity_is_busy (sl_document_get_activity (timeline->document)))
    g_main_context_iteration (NULL, TRUE);
  draw_frame (GTK_WIDGET (timeline));
}

static SlTimeline *
load (SlWindow *window, const char *path)
{
  Times began = begin_step ();
  SlTimeline *timeline;

  sl_window_open (window, (const char *const[]){ path, NULL });
  while (!(timeline = find_timeline (GTK_WIDGET (window))) && !sl_window_is_vacant (window))
    g_main_context_iteration (NULL, TRUE);
  if (timeline)
    settle (timeline);
  end_step ("load", began);
  return timeline;
}

static void
change_view (SlTimeline *timeline, const char *name, const char *filter, const char *group)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (timeline->document));
  Times began = begin_step ();

  sl_view_set (&view->filter, filter);
  sl_view_set (&view->group, group);
  sl_document_set_view (timeline->document, view);
  settle (timeline);
  end_step (name, began);
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
print_spread (const char *name, double *times, uint64_t count)
{
  qsort (times, count, sizeof *times, compare_doubles);
  g_print ("   %s p50 %5.2f  p99 %5.2f  max %5.2f ms", name, times[count / 2], times[count * 99 / 100],
           times[count - 1]);
}

/* Each dive zooms from the whole trace down to a microsecond, pans there, and comes back up as it pans and scrolls. */
static void
measure_frames (SlTimeline *timeline)
{
  int64_t duration = sl_timeline_duration (timeline);
  int64_t height = timeline->arrangement->shelves[SL_SHELF_MAIN].height;
  double factor = pow (1000 / MAX ((double) duration, 1000), 1.0 / FRAMES_PER_LEG);

  watch.walls.len = watch.cpus.len = 0;
  for (int32_t frame = 0; frame < N_DIVES * 2 * FRAMES_PER_LEG; frame++)
    {
      int32_t dive = frame / (2 * FRAMES_PER_LEG);
      gboolean down = frame / FRAMES_PER_LEG % 2 == 0;
      SlViewport viewport
          = sl_viewport_zoom (timeline->scene.viewport, down ? factor : 1 / factor, (dive + 0.5) / N_DIVES, duration);

      sl_motion_set (timeline->motion, sl_viewport_pan (viewport, down ? 0 : 0.1, duration));
      if (!down)
        sl_timeline_scroll_to (timeline, SL_SHELF_MAIN, height * frame / (N_DIVES * 2 * FRAMES_PER_LEG));
      draw_frame (GTK_WIDGET (timeline));
    }
  g_print ("frames  ");
  print_spread ("wall", watch.walls.items, watch.walls.len);
  print_spread ("CPU", watch.cpus.items, watch.cpus.len);
  g_print ("\n");
}

static void
close_window (GtkWindow *window)
{
  Times began = begin_step ();

  gtk_window_destroy (window);
  while (since (began).wall < 300)
    g_main_context_iteration (NULL, TRUE);
  end_step ("close", began);
  sl_runner_drain ();
}

static SlWindow *
open_window (GApplication *application)
{
  SlWindow *window = sl_window_new (GTK_APPLICATION (application));

  gtk_window_set_default_size (GTK_WINDOW (window), WIDTH, HEIGHT);
  gtk_window_present (GTK_WINDOW (window));

  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  g_signal_connect (clock, "before-paint", on_frame_begin, NULL);
  g_signal_connect_after (clock, "after-paint", on_frame_end, NULL);
  draw_frame (GTK_WIDGET (window));
  return window;
}

int
main (int argc, char **argv)
{
  g_setenv ("GSK_RENDERER", "cairo", TRUE);
  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  g_setenv ("GTK_A11Y", "none", TRUE);
  sl_locale_init ();
  if (argc < 2)
    {
      g_printerr ("Usage: %s FILE [FILTER [KEY]]\n", argv[0]);
      return 2;
    }

  g_autoptr (GApplication) application = sl_application_new ();
  g_application_set_flags (application, G_APPLICATION_NON_UNIQUE);
  g_application_register (application, NULL, NULL);
  g_main_context_set_poll_func (NULL, timed_poll);

  SlWindow *window = open_window (application);
  SlTimeline *timeline = load (window, argv[1]);
  if (!timeline || !timeline->layout)
    {
      g_printerr ("%s did not open\n", argv[1]);
      return 1;
    }
  measure_frames (timeline);
  change_view (timeline, "filter", argc > 2 ? argv[2] : "detail:1", NULL);
  measure_frames (timeline);
  change_view (timeline, "unfilter", NULL, NULL);
  change_view (timeline, "regroup", NULL, argc > 3 ? argv[3] : "cat");
  measure_frames (timeline);
  close_window (GTK_WINDOW (window));
  return 0;
}
