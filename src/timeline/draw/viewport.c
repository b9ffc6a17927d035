#include "timeline/draw/viewport.h"

#include <math.h>

#define MIN_LENGTH 4.0
#define MARGIN 0.08

/* `time` + `offset`, which is whole, held between 0 and the greatest time. */
static int64_t
add_time (int64_t time, double offset)
{
  int64_t sum;

  if (offset <= -0x1p63)
    return 0;
  if (offset >= 0x1p63 || __builtin_add_overflow (time, (int64_t) offset, &sum))
    return INT64_MAX;
  return MAX (sum, 0);
}

static double
limit_length (double length, int64_t duration)
{
  double longest = (double) MAX (duration, 1);

  return CLAMP (length, MIN (MIN_LENGTH, longest), longest);
}

/* A viewport whose left edge is `offset` after `origin`. */
static SlViewport
place (int64_t origin, double offset, double length, int64_t duration)
{
  SlViewport viewport = { add_time (origin, floor (offset)), offset - floor (offset), length };

  if (length >= (double) duration || offset < -(double) origin)
    return (SlViewport){ .length = length };
  if ((double) (duration - viewport.origin) - viewport.fraction < length)
    return (SlViewport){ add_time (duration, -ceil (length)), ceil (length) - length, length };
  return viewport;
}

static SlViewport
centre (SlRange range, double factor, int64_t duration)
{
  double inner = (double) (range.to - range.from), length = limit_length (inner * factor, duration);

  return place (range.from, (inner - length) / 2, length, duration);
}

SlViewport
sl_viewport_of (SlRange range, int64_t duration)
{
  return centre (range, 1, duration);
}

SlViewport
sl_viewport_around (SlRange range, int64_t duration)
{
  return centre (range, 1 + 2 * MARGIN, duration);
}

SlViewport
sl_viewport_pan (SlViewport viewport, double share, int64_t duration)
{
  return place (viewport.origin, viewport.fraction + share * viewport.length, viewport.length, duration);
}

SlViewport
sl_viewport_zoom (SlViewport viewport, double factor, double anchor, int64_t duration)
{
  double length = limit_length (viewport.length * factor, duration);

  return place (viewport.origin, viewport.fraction + anchor * (viewport.length - length), length, duration);
}

SlViewport
sl_viewport_carry (SlViewport viewport, int64_t shift, int64_t duration)
{
  int64_t origin;

  if (__builtin_add_overflow (viewport.origin, shift, &origin))
    origin = duration;
  return place (CLAMP (origin, 0, duration), viewport.fraction, limit_length (viewport.length, duration), duration);
}

SlViewport
sl_viewport_between (SlViewport from, SlViewport to, double progress, int64_t duration)
{
  if (progress >= 1)
    return to;

  /* Measured from the shorter of the two, where a rounding error would show. */
  gboolean inward = to.length < from.length;
  SlViewport near = inward ? to : from, far = inward ? from : to;
  double outward = inward ? 1 - progress : progress;
  double length = near.length * pow (far.length / near.length, outward);
  double moved = far.length > near.length * 1.01 ? (length - near.length) / (far.length - near.length) : outward;
  double distance = (double) (far.origin - near.origin) + far.fraction - near.fraction;

  return place (near.origin, near.fraction + moved * distance, length, duration);
}

int64_t
sl_viewport_time (const SlViewport *viewport, double share)
{
  return add_time (viewport->origin, round (viewport->fraction + share * viewport->length));
}

SlRange
sl_viewport_range (const SlViewport *viewport)
{
  return (SlRange){ MAX (viewport->origin, 0),
                    add_time (viewport->origin, ceil (viewport->fraction + viewport->length)) };
}
