/* Paints a draw list: straight into pixels for the screen, or through cairo for vector files. */
#pragma once

#include "base/job.h"
#include "paint/list.h"

/* Opaque pixels in cairo's ARGB32 layout, with no padding between rows. */
typedef struct
{
  uint32_t *pixels;
  int32_t width, height;
  int32_t top; /* the picture's row that comes first, where the image is a strip of it */
} SlImage;

/* Keeps letters and labels from frame to frame. It stays on the thread that made it. */
typedef struct SlPainter SlPainter;

/* `scale` is the number of image pixels to one of the list's. */
SlPainter *sl_painter_new (const char *font_family, double scale);
SlPainter *sl_painter_ref (SlPainter *painter);
void sl_painter_unref (SlPainter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlPainter, sl_painter_unref)

void sl_painter_paint (SlPainter *painter, const SlDrawList *list, const SlImage *image);

/* Stops early if the job is cancelled. */
void sl_paint_vectors (const SlDrawList *list, const char *font_family, cairo_t *cr, SlJob *job);
