/* A widget that shows a draw list, and paints it again only when told that it has changed. */
#pragma once

#include <gtk/gtk.h>

#include "paint/list.h"

#define SL_TYPE_CANVAS (sl_canvas_get_type ())
G_DECLARE_FINAL_TYPE (SlCanvas, sl_canvas, SL, CANVAS, GtkWidget)

/* Fills an empty list so that it covers the canvas, or leaves it empty. */
typedef void (*SlCanvasDrawFunc) (SlDrawList *list, gpointer data);

void sl_canvas_set_draw_func (SlCanvas *self, SlCanvasDrawFunc draw, gpointer data);
void sl_canvas_invalidate (SlCanvas *self);

/* A veil over one rectangle of the list, which costs no repainting. An empty rectangle removes it. */
void sl_canvas_set_highlight (SlCanvas *self, SlRect rect, SlColor color);

/* The widget's pixels to one of the list's: 1, or more where the user has asked for large text. */
double sl_canvas_get_unit (SlCanvas *self);
