/* The colours of the timeline around its spans, light and dark. */
#pragma once

#include "paint/palette.h"

typedef struct
{
  gboolean dark;
  SlColor plot, header, heading; /* backgrounds */
  SlColor grid, line;
  SlColor text, faint_text;
  SlColor accent, accent_text; /* the second is for text on the first */
  SlColor match, mark;
} SlTheme;

const SlTheme *sl_theme_get (gboolean dark);
