/* Turns the visible rows of a flamegraph into a draw list. Lengths are in logical pixels. */
#pragma once

#include "flame/flame-boxes.h"
#include "paint/list.h"

enum
{
  SL_FLAME_ROW_HEIGHT = 21,
  SL_FLAME_MARGIN = 6,
};

typedef struct
{
  const SlFlameGraph *graph;
  double width, height;
  double root_y; /* of the root's row, which scrolling moves */
  gboolean dark;
  SlColor backdrop;
} SlFlamePicture;

/* For sl_flame_boxes_new(). */
double sl_flame_picture_min_width (const SlFlamePicture *picture);

SlRect sl_flame_picture_rect (const SlFlamePicture *picture, const SlFlameFrame *frame);

/* The way back: the level at `y`, which the graph may not have, and the share of the width at `x`. */
int32_t sl_flame_picture_level_at (const SlFlamePicture *picture, double y);
double sl_flame_picture_share_at (const SlFlamePicture *picture, double x);

/* The boxes of a level, as from sl_flame_boxes_new(). There are none if the graph does not have it. */
GArray *sl_flame_picture_boxes (const SlFlamePicture *picture, int32_t level);

void sl_flame_picture_draw (const SlFlamePicture *picture, SlDrawList *list);
