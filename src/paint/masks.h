/* Text and icons as coverage masks, ready to blend into pixels.
 *
 * Zooming brings hundreds of new labels into one frame, and Pango takes tens of microseconds for each. So ASCII is put
 * together from one mask per letter. Other text needs shaping: it is laid out whole, once, and kept. */
#pragma once

#include <pango/pangocairo.h>

#include "paint/list.h"

/* In device pixels. */
typedef struct
{
  int32_t left, top; /* from the pen's position at the top of the line */
  int32_t width, height, stride;
  int32_t advance;
  uint8_t coverage[];
} SlMask;

typedef struct SlMasks SlMasks;

SlMasks *sl_masks_new (const char *family, double scale);
void sl_masks_free (SlMasks *masks);

int32_t sl_masks_line_height (SlMasks *masks, SlFont font);

/* Masks last until the next sl_masks_trim(). */
const SlMask *sl_masks_letter (SlMasks *masks, SlFont font, char letter);
const SlMask *sl_masks_text (SlMasks *masks, SlFont font, SlText text);
const SlMask *sl_masks_icon (SlMasks *masks, SlIcon icon);

/* Forgets the shaped texts if there are too many. */
void sl_masks_trim (SlMasks *masks);

PangoFontDescription *sl_font_describe (SlFont font, const char *family, double scale);
