/* The colours of spans: calm, and readable under their text. */
#pragma once

#include <cairo.h>

#include "model/hue.h"

/* 0xRRGGBB */
typedef uint32_t SlColor;

enum
{
  SL_N_SWATCHES = 48,
};

/* A shade is a number that stands for a colour in either style. A label's own is the same in every run and version:
 * people learn the colours. */
uint8_t sl_label_shade (SlText label);
uint8_t sl_hue_shade (SlHue hue);

SlColor sl_palette_fill (uint8_t shade, gboolean dark);

/* The colour of text on any fill. */
SlColor sl_palette_ink (gboolean dark);

/* `a` with `share` (0 to 1) of `b` in it. */
SlColor sl_color_mix (SlColor a, SlColor b, double share);

void sl_color_set_source (cairo_t *cr, SlColor color, double alpha);
