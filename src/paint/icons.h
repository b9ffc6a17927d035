/* The small shapes of the timeline, drawn with cairo in the current source. */
#pragma once

#include <cairo.h>

typedef enum
{
  SL_ICON_INSTANT,
  SL_ICON_INSTANT_HALO,
  SL_ICON_OPEN,
  SL_ICON_CLOSED,
  SL_ICON_PIN,
  SL_ICON_FLAG,
  SL_N_ICONS,
} SlIcon;

enum
{
  SL_ICON_SIZE = 16,
};

/* Fills the square from the origin to SL_ICON_SIZE. */
void sl_icon_draw (cairo_t *cr, SlIcon icon);

/* A curve with a dot at its start and a head at its end. */
void sl_arrow_draw (cairo_t *cr, double from_x, double from_y, double to_x, double to_y);
