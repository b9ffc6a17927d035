/* The words around a picture's tracks. Each function draws from `top` down, and gives the y below what it drew. */
#pragma once

#include "timeline/draw/scene.h"

/* The title, and under it the time in view, the filter and the selected span. */
float sl_picture_draw_title (const SlScene *scene, const char *title, float top, SlDrawList *list);

/* Says how many tracks do not fit, if any. */
float sl_picture_draw_remainder (const SlScene *scene, float top, SlDrawList *list);

/* The notes of the marks that are in view. */
float sl_picture_draw_notes (const SlScene *scene, float top, SlDrawList *list);
