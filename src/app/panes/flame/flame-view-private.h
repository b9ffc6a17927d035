/* What the drawing and the input of SlFlameView share. */
#pragma once

#include "app/panes/flame/flame-view.h"
#include "app/widgets/canvas.h"
#include "flame/flame-picture.h"

struct _SlFlameView
{
  GtkWidget parent_instance;
  SlCanvas *canvas;
  GtkPopover *menu;
  GMenuModel *frame_menu;
  GtkAdjustment *vertical; /* in the picture's units, which large text makes larger than the widget's */

  const SlFlameGraph *graph;
  SlFlameRow rows; /* those that have boxes at this width */

  /* Both are places, not frames, so that they outlast a new graph or a new width. */
  int32_t cursor_level;
  double cursor_share;
  gboolean has_pointer;
  double pointer_x, pointer_y;
};

/* These need a graph. */
SlFlamePicture sl_flame_view_picture (SlFlameView *self);
GdkRectangle sl_flame_view_bounds (SlFlameView *self, const SlFlameFrame *frame);
void sl_flame_view_set_cursor (SlFlameView *self, const SlFlameFrame *frame);

gboolean sl_flame_view_box_at (SlFlameView *self, double x, double y, SlFlameBox *box);

/* Redraws the outlines, and emits "pointed". */
void sl_flame_view_repoint (SlFlameView *self);

/* Binds the callbacks of the template, and the keys. */
void sl_flame_view_bind_input (GtkWidgetClass *widget_class);
