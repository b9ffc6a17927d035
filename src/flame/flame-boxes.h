/* The boxes that a flamegraph has at a given width: its frames, with those too narrow to see merged. */
#pragma once

#include "flame/flame-graph.h"

typedef struct
{
  SlFlameFrame frame;
  uint32_t index; /* of the frame in its graph, or SL_NONE for a merged one */
} SlFlameBox;

/* An array of SlFlameBox, from left to right. `min_width` is a share of the picture's width. */
GArray *sl_flame_boxes_new (const SlFlameGraph *graph, uint32_t row, double min_width);

/* The rows that have boxes. */
SlFlameRow sl_flame_boxes_rows (const SlFlameGraph *graph, double min_width);

/* The index of the box that `x` is in, or else of the nearest. There must be at least one. */
uint32_t sl_flame_boxes_nearest (const GArray *boxes, double x);

/* The zoom that spreads a box over the whole width. */
SlFlameZoom sl_flame_box_zoom (const SlFlameGraph *graph, const SlFlameBox *box);
