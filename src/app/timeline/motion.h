/* Moves a viewport: at once, in eased steps, steadily while a key is held, or in a flight; and remembers the way back.
 *
 * It asks for frames only while something moves. */
#pragma once

#include <gtk/gtk.h>

#include "timeline/draw/viewport.h"

typedef struct SlMotion SlMotion;

typedef void (*SlMovedFunc) (GtkWidget *widget, SlViewport viewport);

/* The widget gives the frame clock. Free the motion before the widget goes. */
SlMotion *sl_motion_new (GtkWidget *widget, int64_t duration, SlMovedFunc moved);
void sl_motion_free (SlMotion *motion);

/* For another trace, whose times are `shift` greater. Whatever is under way goes on. */
void sl_motion_carry (SlMotion *motion, int64_t shift, int64_t duration);

/* Goes there at once and leaves the history alone. */
void sl_motion_reset (SlMotion *motion, SlViewport viewport);

/* Goes there at once, as part of a drag or a pinch. */
void sl_motion_set (SlMotion *motion, SlViewport viewport);

void sl_motion_fly (SlMotion *motion, SlViewport viewport);

/* Where the viewport is, or where its flight ends. */
SlViewport sl_motion_get_goal (const SlMotion *motion);

/* `zoom` is in halvings of the length, and `pan` in lengths. */
void sl_motion_step (SlMotion *motion, double zoom, double pan);

/* The same for each second from now on, until both are 0. */
void sl_motion_hold (SlMotion *motion, double zoom, double pan);

/* The share of the width that stays in place while zooming. */
void sl_motion_set_anchor (SlMotion *motion, double anchor);

/* Flies to where the viewport last rested. FALSE if it has not moved yet. */
gboolean sl_motion_go_back (SlMotion *motion);
