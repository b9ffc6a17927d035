/* What the parts that draw a scene share while they do. */
#pragma once

#include "timeline/draw/scene.h"
#include "timeline/draw/ticks.h"

typedef struct
{
  const SlScene *scene;
  const SlTheme *theme;
  SlDrawList *list;
  float left, right; /* of the plot */
  SlTicks ticks;
  uint32_t shift; /* of the buckets, which are one to two pixels wide where time allows */
  double bucket_width;
  SlSketch sketch;
  GString *scratch[3];
} SlDrawing;

/* A band across the plot that has the grid on it, ready for boxes. */
void sl_drawing_grid (SlDrawing *drawing, float top, float height);

/* Veils a part of the picture whose time has not been read. Its left side is the edge of what has. */
void sl_drawing_unread (SlDrawing *drawing, SlRect rect);

void sl_drawing_overview (SlDrawing *drawing);
void sl_drawing_ruler (SlDrawing *drawing);

/* Labels need the full height of a display row. */
void sl_drawing_display_row (SlDrawing *drawing, const SlDisplayRow *display_row, const SlColoring *coloring, float top,
                             float height);

void sl_drawing_counter (SlDrawing *drawing, const SlSlot *slot, float top);
void sl_drawing_header (SlDrawing *drawing, SlShelfType shelf, const SlSlot *slot);
