/* The stretch of time in view. A whole origin and a small fraction keep single nanoseconds apart even near 2^63. */
#pragma once

#include "query/view/view.h"

typedef struct
{
  int64_t origin;  /* the time at the left edge, rounded down */
  double fraction; /* what the rounding took, from 0 to 1 */
  double length;
} SlViewport;

/* Viewports stay within 0 and `duration`, and are at least a few units long. */
SlViewport sl_viewport_of (SlRange range, int64_t duration);

/* The same with a margin at each side. */
SlViewport sl_viewport_around (SlRange range, int64_t duration);

/* Moves by `share` of its length. */
SlViewport sl_viewport_pan (SlViewport viewport, double share, int64_t duration);

/* Multiplies the length, keeping the time at `anchor` in its place: 0 is the left edge and 1 the right. */
SlViewport sl_viewport_zoom (SlViewport viewport, double factor, double anchor, int64_t duration);

/* The same stretch in a trace whose times are `shift` greater, as far as that trace has it. */
SlViewport sl_viewport_carry (SlViewport viewport, int64_t shift, int64_t duration);

/* A step of a flight that zooms at an even pace. `progress` runs from 0 to 1. */
SlViewport sl_viewport_between (SlViewport from, SlViewport to, double progress, int64_t duration);

/* The time at a share of the width, rounded to the nearest and never below 0. */
int64_t sl_viewport_time (const SlViewport *viewport, double share);

/* The whole times that enclose the viewport. One that keeps in step with another run may start before 0, but they do
 * not. */
SlRange sl_viewport_range (const SlViewport *viewport);

static inline double
sl_viewport_share (const SlViewport *viewport, int64_t time)
{
  return ((double) (time - viewport->origin) - viewport->fraction) / viewport->length;
}

static inline gboolean
sl_viewport_equal (const SlViewport *a, const SlViewport *b)
{
  return a->origin == b->origin && a->fraction == b->fraction && a->length == b->length;
}
