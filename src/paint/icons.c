#include "paint/icons.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>

typedef struct
{
  double stroke; /* 0 fills the shape */
  uint32_t n_points;
  double points[11][2];
} Shape;

static const Shape shapes[SL_N_ICONS] = {
  [SL_ICON_INSTANT] = { 0, 4, { { 8, 2 }, { 12.5, 8 }, { 8, 14 }, { 3.5, 8 } } },
  [SL_ICON_INSTANT_HALO] = { 0, 4, { { 8, -1 }, { 14.8, 8 }, { 8, 17 }, { 1.2, 8 } } },
  [SL_ICON_OPEN] = { 1.6, 3, { { 4.5, 6.5 }, { 8, 10 }, { 11.5, 6.5 } } },
  [SL_ICON_CLOSED] = { 1.6, 3, { { 6.5, 4.5 }, { 10, 8 }, { 6.5, 11.5 } } },
  [SL_ICON_PIN] = { 0,
                    11,
                    { { 5, 2 },
                      { 11, 2 },
                      { 10, 4 },
                      { 10, 7 },
                      { 12.5, 10 },
                      { 8.9, 10 },
                      { 8, 15 },
                      { 7.1, 10 },
                      { 3.5, 10 },
                      { 6, 7 },
                      { 6, 4 } } },
  [SL_ICON_FLAG] = { 0, 5, { { 8, 3 }, { 16, 3 }, { 13.5, 6.5 }, { 16, 10 }, { 8, 10 } } },
};

void
sl_icon_draw (cairo_t *cr, SlIcon icon)
{
  const Shape *shape = &shapes[icon];

  for (uint32_t i = 0; i < shape->n_points; i++)
    cairo_line_to (cr, shape->points[i][0], shape->points[i][1]);
  cairo_set_line_width (cr, shape->stroke);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  if (shape->stroke > 0)
    cairo_stroke (cr);
  else
    cairo_fill (cr);
}

void
sl_arrow_draw (cairo_t *cr, double from_x, double from_y, double to_x, double to_y)
{
  const double head = 7, reach = CLAMP (fabs (to_x - from_x) / 2, 24, 160);
  const double lift = fabs (to_y - from_y) < 1 ? 16 : 0; /* an arrow along one row would hide in it */

  cairo_set_line_width (cr, 1.5);
  cairo_move_to (cr, from_x, from_y);
  cairo_curve_to (cr, from_x + reach, from_y + lift, to_x - reach, to_y + lift, to_x - head, to_y);
  cairo_stroke (cr);
  cairo_arc (cr, from_x, from_y, 2.5, 0, 2 * G_PI);
  cairo_move_to (cr, to_x, to_y);
  cairo_line_to (cr, to_x - head, to_y - 4);
  cairo_line_to (cr, to_x - head, to_y + 4);
  cairo_fill (cr);
}
