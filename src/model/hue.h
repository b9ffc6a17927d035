/* The colours that have names: a trace asks for them with `cname`, and the user with a view. */
#pragma once

#include "base/interner.h"

typedef enum
{
  SL_HUE_NONE,
  /* These are told apart also by colour-blind people. */
  SL_HUE_BLUE,
  SL_HUE_ORANGE,
  SL_HUE_GREEN,
  SL_HUE_YELLOW,
  SL_HUE_PINK,
  SL_HUE_CYAN,
  SL_HUE_LIME,
  SL_HUE_PURPLE,

  SL_HUE_RED,
  SL_HUE_GREY,
  SL_N_HUES,
} SlHue;

#define SL_N_DISTINCT_HUES SL_HUE_PURPLE

/* "blue" and so on, and the same translated for a menu. */
const char *sl_hue_name (SlHue hue);
const char *sl_hue_title (SlHue hue);

/* SL_HUE_NONE for any other text. */
SlHue sl_hue_find (const char *name);

/* Chrome's colour names are numbered from 1 to below 64. Any other text is 0. */
uint8_t sl_cname_find (SlText text);
const char *sl_cname_text (uint8_t cname);
SlHue sl_cname_hue (uint8_t cname);
