/* Drives the real window at 1920×1000 through a trace, for window.py.
 *
 *   window FILE                   prints a line once the trace is on screen
 *   window FILE FILTER OUTPUT     then prints a name, a tab and milliseconds for each measurement
 */
#include <math.h>
#include <stdlib.h>

#include "app/application.h"
#include "app/timeline/timeline-private.h"
#include "app/window/window-private.h"
#include "base/locale.h"
#include "query/filter/filter.h"
#include "stopwatch.h"

enum
{
  WIDTH = 1920,
  HEIGHT = 1000,
  N_DIVES = 3,
  FRAMES_PER_LEG = 60,
  N_FRAMES = N_DIVES * 2 * FRAMES_PER_LEG,
  BEFORE_CANCEL_MS = 100,
  IDLE_MS = 3000,
};

static void
report (const char *step, const char *figure, double milliseconds)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_print ("%s: %s\t%s\n", step, figure, g_ascii_dtostr (number, sizeof number, milliseconds));
}

static void
settle (SlWindow *window)
{
  do
    {
      while (sl_activity_is_busy (window->activity))
        g_main_context_iteration (NULL, TRUE);
      stopwatch_draw_frame (GTK_WIDGET (window));
    }
  while (sl_activity_is_busy (window->activity));
}

static void
finish_step (SlWindow *window, const char *step)
{
  settle (window);
  report (step, "time", stopwatch_elapsed ());
  report (step, "stall", stopwatch_longest_stall ());
}

static void
activate (SlWindow *window, const char *action, const char *text)
{
  g_action_group_activate_action (G_ACTION_GROUP (window), action, text ? g_variant_new_string (text) : NULL);
}

static void
measure_action (SlWindow *window, const char *step, const char *action, const char *text)
{
  stopwatch_start ();
  activate (window, action, text);
  finish_step (window, step);
}

static void
prepare (SlWindow *window, const char *action, const char *text)
{
  activate (window, action, text);
  settle (window);
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Each dive zooms from the whole trace down to a microsecond, pans there, and comes back up as it pans and scrolls. */
static void
measure_frames (SlWindow *window, const char *step)
{
  SlTimeline *timeline = sl_workspace_get_timeline (window->workspace);
  int64_t duration = sl_timeline_duration (timeline);
  int64_t height = timeline->arrangement->shelves[SL_SHELF_MAIN].height;
  double factor = pow (1000 / MAX ((double) duration, 1000), 1.0 / FRAMES_PER_LEG);
  double times[N_FRAMES];

  for (int32_t frame = 0; frame < N_FRAMES; frame++)
    {
      int32_t dive = frame / (2 * FRAMES_PER_LEG);
      gboolean down = frame / FRAMES_PER_LEG % 2 == 0;
      SlViewport viewport
          = sl_viewport_zoom (timeline->scene.viewport, down ? factor : 1 / factor, (dive + 0.5) / N_DIVES, duration);

      sl_motion_set (timeline->motion, sl_viewport_pan (viewport, down ? 0 : 0.1, duration));
      if (!down)
        sl_timeline_scroll_to (timeline, SL_SHELF_MAIN, height * frame / N_FRAMES);
      times[frame] = stopwatch_draw_frame (GTK_WIDGET (window));
    }
  qsort (times, N_FRAMES, sizeof *times, compare_doubles);
  report (step, "median", times[N_FRAMES / 2]);
  report (step, "p99", times[N_FRAMES * 99 / 100]);
}

/* Until the work has stopped and its memory is free, not only until the window has answered. */
static void
measure_cancel (SlWindow *window, const char *step, const char *action)
{
  stopwatch_wait (BEFORE_CANCEL_MS);
  stopwatch_start ();
  activate (window, action, NULL);
  sl_runner_drain ();
  settle (window);
  report (step, "time", stopwatch_elapsed ());
}

/* That of the first span of the longest row, which is a common one. */
static char *
filter_on_name (const SlTrace *trace)
{
  const SlRow *longest = trace->rows.items;

  for (const SlRow *row = longest; row < trace->rows.items + trace->rows.len; row++)
    longest = row->n_spans > longest->n_spans ? row : longest;
  return sl_filter_term ("name", sl_text (sl_trace_name (trace, sl_row_span (longest, 0))->name));
}

static void
measure_quick_answers (SlWindow *window)
{
  const SlTrace *trace = sl_document_get_trace (window->document);
  const SlTimeline *timeline = sl_workspace_get_timeline (window->workspace);
  g_autofree char *filter = filter_on_name (trace);

  stopwatch_start ();
  activate (window, "filter", filter);
  while (!timeline->layout->matches)
    g_main_context_iteration (NULL, TRUE);
  stopwatch_draw_frame (GTK_WIDGET (window));
  report ("filter on a name", "in the timeline", stopwatch_elapsed ());
  settle (window);
  prepare (window, "filter", "");

  stopwatch_start ();
  sl_document_select_range (window->document, (SlRange){ trace->duration / 10, trace->duration / 100 * 11 }, NULL);
  finish_step (window, "summary of a 1% range");
  prepare (window, "clear-range", NULL);
}

static void
measure_views (SlWindow *window, const char *filter)
{
  measure_frames (window, "frame");
  measure_quick_answers (window);
  measure_action (window, "filter", "filter", filter);
  measure_frames (window, "frame, filtered");
  prepare (window, "filter", "");
  measure_action (window, "regroup", "group-by", "cat");
  measure_frames (window, "frame, regrouped");
  prepare (window, "reset-view", NULL);
  measure_action (window, "summary", "summarise-by", "cat");
  prepare (window, "toggle-pane", NULL);
  measure_frames (window, "frame, panes hidden");
  measure_action (window, "spans", "pane", "spans");
  measure_action (window, "flamegraph", "pane", "flamegraph");
}

static void
measure_rest (SlWindow *window, const char *output)
{
  activate (window, "answer-chooser", output);
  activate (window, "save-selection", NULL);
  measure_cancel (window, "cancel an export", "cancel-job");
  activate (window, "answer-chooser", output);
  measure_action (window, "export", "export", NULL);

  /* Long enough for the export's toast to go. */
  stopwatch_wait (2 * IDLE_MS);
  report ("idle for 3 s", "CPU", stopwatch_wait (IDLE_MS));

  stopwatch_start ();
  gtk_window_destroy (GTK_WINDOW (window));
  stopwatch_wait (IDLE_MS);
  report ("close", "stall", stopwatch_longest_stall ());
}

static void
wait_for_spans (SlWindow *window)
{
  while (sl_activity_is_busy (window->activity)
         && !(window->workspace && sl_workspace_get_timeline (window->workspace)->layout))
    g_main_context_iteration (NULL, TRUE);
  stopwatch_draw_frame (GTK_WIDGET (window));
}

static SlWindow *
open_window (GApplication *application, const char *const *paths)
{
  SlWindow *window = sl_window_new (GTK_APPLICATION (application));

  gtk_window_set_default_size (GTK_WINDOW (window), WIDTH, HEIGHT);
  if (paths)
    sl_window_open (window, paths);
  gtk_window_present (GTK_WINDOW (window));
  stopwatch_attach (GTK_WIDGET (window));
  settle (window);
  return window;
}

int
main (int argc, char **argv)
{
  const char *const paths[] = { argv[1], NULL };

  sl_memory_init ();
  sl_locale_init ();
  g_return_val_if_fail (argc == 2 || argc == 4, 2);

  g_autoptr (GApplication) application = sl_application_new ();
  g_application_set_flags (application, G_APPLICATION_NON_UNIQUE);
  g_application_register (application, NULL, NULL);

  SlWindow *window = open_window (application, argc == 2 ? paths : NULL);
  if (argc == 2)
    {
      g_print ("shown\n");
      return window->document == NULL;
    }

  sl_window_open (window, paths);
  measure_cancel (window, "cancel a load", "cancel-loading");
  if (window->document)
    {
      gtk_window_destroy (GTK_WINDOW (window));
      window = open_window (application, NULL);
    }

  stopwatch_start ();
  sl_window_open (window, paths);
  wait_for_spans (window);
  report ("first spans on screen", "time", stopwatch_elapsed ());
  finish_step (window, "load");
  g_return_val_if_fail (window->document != NULL, 1);
  measure_views (window, argv[2]);
  measure_rest (window, argv[3]);
  sl_runner_drain ();
  return 0;
}
