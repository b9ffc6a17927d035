#include "app/timeline/motion.h"

#include <math.h>

enum
{
  MAX_HISTORY = 200,
};

/* In seconds. */
#define EASING 0.05     /* in which a step covers two thirds of what is left */
#define HOLD_DELAY 0.12 /* a shorter press is a tap */
#define FLIGHT 0.22
#define REST 0.7 /* a pause this long ends a move */
#define LONGEST_FRAME 0.05

struct SlMotion
{
  GtkWidget *widget;
  int64_t duration;
  SlMovedFunc moved;
  SlViewport viewport;
  GArray *history;
  double anchor;

  double zoom_left, pan_left; /* of the steps under way */
  double zoom_speed, pan_speed, held_for;
  gboolean flying;
  SlViewport takeoff, goal;
  double flown_for;

  guint tick;
  int64_t last_frame, last_move;
};

SlMotion *
sl_motion_new (GtkWidget *widget, int64_t duration, SlMovedFunc moved)
{
  SlMotion *motion = g_new0 (SlMotion, 1);

  *motion = (SlMotion){ widget,
                        duration,
                        moved,
                        sl_viewport_of ((SlRange){ 0, duration }, duration),
                        g_array_new (FALSE, FALSE, sizeof (SlViewport)),
                        .anchor = 0.5 };
  return motion;
}

void
sl_motion_free (SlMotion *motion)
{
  if (motion->tick)
    gtk_widget_remove_tick_callback (motion->widget, motion->tick);
  g_array_unref (motion->history);
  g_free (motion);
}

static void
move_to (SlMotion *motion, SlViewport viewport)
{
  motion->viewport = viewport;
  motion->moved (motion->widget, viewport);
}

SlViewport
sl_motion_get_goal (const SlMotion *motion)
{
  return motion->flying ? motion->goal : motion->viewport;
}

static void
remember (SlMotion *motion)
{
  GArray *history = motion->history;
  SlViewport here = sl_motion_get_goal (motion);

  if (history->len > 0 && sl_viewport_equal (&here, &g_array_index (history, SlViewport, history->len - 1)))
    return;
  if (history->len == MAX_HISTORY)
    g_array_remove_index (history, 0);
  g_array_append_val (history, here);
}

/* Steps in quick succession are one move, and only its start is remembered. */
static void
continue_move (SlMotion *motion)
{
  int64_t now = g_get_monotonic_time ();

  if ((double) (now - motion->last_move) > REST * G_USEC_PER_SEC)
    remember (motion);
  motion->last_move = now;
  motion->flying = FALSE;
}

static void
advance (SlMotion *motion, double zoom, double pan)
{
  SlViewport zoomed = sl_viewport_zoom (motion->viewport, exp2 (-zoom), motion->anchor, motion->duration);

  continue_move (motion);
  move_to (motion, sl_viewport_pan (zoomed, pan, motion->duration));
}

static double
take_share (double *left, double share)
{
  double taken = fabs (*left) < 0.002 ? *left : *left * share;

  *left -= taken;
  return taken;
}

static void
fly_on (SlMotion *motion, double seconds)
{
  motion->flown_for += seconds;
  motion->flying = motion->flown_for < FLIGHT;
  move_to (motion, sl_viewport_between (motion->takeoff, motion->goal, 1 - pow (1 - motion->flown_for / FLIGHT, 3),
                                        motion->duration));
}

static gboolean
is_stepping (const SlMotion *motion)
{
  return motion->zoom_left != 0 || motion->pan_left != 0 || motion->zoom_speed != 0 || motion->pan_speed != 0;
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  SlMotion *motion = data;
  int64_t now = gdk_frame_clock_get_frame_time (clock);
  double seconds = motion->last_frame ? (double) (now - motion->last_frame) / G_USEC_PER_SEC : 1 / 60.0;
  double share = 1 - exp (-seconds / EASING), held = MIN (seconds, LONGEST_FRAME);

  motion->last_frame = now;
  motion->held_for += held;
  if (motion->held_for > HOLD_DELAY)
    {
      motion->zoom_left += motion->zoom_speed * held;
      motion->pan_left += motion->pan_speed * held;
    }
  if (motion->flying)
    fly_on (motion, seconds);
  else if (motion->zoom_left != 0 || motion->pan_left != 0)
    advance (motion, take_share (&motion->zoom_left, share), take_share (&motion->pan_left, share));
  if (motion->flying || is_stepping (motion))
    return G_SOURCE_CONTINUE;
  motion->tick = 0;
  return G_SOURCE_REMOVE;
}

static void
start_ticking (SlMotion *motion)
{
  if (motion->tick)
    return;
  motion->last_frame = 0;
  motion->tick = gtk_widget_add_tick_callback (motion->widget, on_tick, motion, NULL);
}

static gboolean
may_animate (const SlMotion *motion)
{
  gboolean enabled;

  g_object_get (gtk_widget_get_settings (motion->widget), "gtk-enable-animations", &enabled, NULL);
  return enabled && gtk_widget_get_mapped (motion->widget);
}

void
sl_motion_reset (SlMotion *motion, SlViewport viewport)
{
  motion->zoom_left = motion->pan_left = 0;
  motion->flying = FALSE;
  move_to (motion, viewport);
}

void
sl_motion_carry (SlMotion *motion, int64_t shift, int64_t duration)
{
  SlViewport *history = (SlViewport *) motion->history->data;

  motion->duration = duration;
  for (guint i = 0; i < motion->history->len; i++)
    history[i] = sl_viewport_carry (history[i], shift, duration);
  motion->takeoff = sl_viewport_carry (motion->takeoff, shift, duration);
  motion->goal = sl_viewport_carry (motion->goal, shift, duration);
  move_to (motion, sl_viewport_carry (motion->viewport, shift, duration));
}

void
sl_motion_set (SlMotion *motion, SlViewport viewport)
{
  continue_move (motion);
  sl_motion_reset (motion, viewport);
}

static void
take_off (SlMotion *motion, SlViewport viewport)
{
  motion->last_move = 0;
  sl_motion_reset (motion, may_animate (motion) ? motion->viewport : viewport);
  if (sl_viewport_equal (&motion->viewport, &viewport))
    return;
  motion->flying = TRUE;
  motion->takeoff = motion->viewport;
  motion->goal = viewport;
  motion->flown_for = 0;
  start_ticking (motion);
}

void
sl_motion_fly (SlMotion *motion, SlViewport viewport)
{
  remember (motion);
  take_off (motion, viewport);
}

void
sl_motion_step (SlMotion *motion, double zoom, double pan)
{
  if (!may_animate (motion))
    {
      advance (motion, zoom, pan);
      return;
    }
  continue_move (motion);
  motion->zoom_left += zoom;
  motion->pan_left += pan;
  start_ticking (motion);
}

void
sl_motion_hold (SlMotion *motion, double zoom, double pan)
{
  if (motion->zoom_speed == 0 && motion->pan_speed == 0)
    motion->held_for = 0;
  motion->zoom_speed = zoom;
  motion->pan_speed = pan;
  if (is_stepping (motion))
    start_ticking (motion);
}

void
sl_motion_set_anchor (SlMotion *motion, double anchor)
{
  motion->anchor = CLAMP (anchor, 0, 1);
}

gboolean
sl_motion_go_back (SlMotion *motion)
{
  SlViewport here = sl_motion_get_goal (motion);

  while (motion->history->len > 0)
    {
      SlViewport last = g_array_index (motion->history, SlViewport, motion->history->len - 1);
      g_array_set_size (motion->history, motion->history->len - 1);
      if (!sl_viewport_equal (&last, &here))
        {
          take_off (motion, last);
          return TRUE;
        }
    }
  return FALSE;
}
