/* The colours of spans: calm, the same for a label in every run, and readable under their text. */
#pragma once

#include <cairo.h>

#include "base/interner.h"

/* 0xRRGGBB */
typedef uint32_t SlColor;

enum
{
  SL_N_SWATCHES = 48,
};

/* Which of the colours a label gets, in either style. */
uint8_t sl_palette_swatch (SlText label);

SlColor sl_palette_fill (uint8_t swatch, gboolean dark);

/* The colour of text on any fill. */
SlColor sl_palette_ink (gboolean dark);

/* `a` with `share` (0 to 1) of `b` in it. */
SlColor sl_color_mix (SlColor a, SlColor b, double share);

void sl_color_set_source (cairo_t *cr, SlColor color, double alpha);

/* A number that stands for a label's colour. It is the same in every run and version: people learn the colours. */
uint8_t sl_label_shade (SlText label);
