#include "paint/theme.h"

const SlTheme *
sl_theme_get (gboolean dark)
{
  static const SlTheme themes[] = {
    { .plot = 0xffffff,
      .header = 0xfafafa,
      .heading = 0xf0f0f2,
      .grid = 0xf1f1f3,
      .line = 0xe0e0e3,
      .text = 0x2e2e33,
      .faint_text = 0x6b6b73,
      .accent = 0x1c71d8,
      .accent_text = 0xffffff,
      .match = 0xe66100,
      .mark = 0x9141ac },
    { .dark = TRUE,
      .plot = 0x1e1e1e,
      .header = 0x242424,
      .heading = 0x2e2e30,
      .grid = 0x28282a,
      .line = 0x3a3a3d,
      .text = 0xf2f2f2,
      .faint_text = 0xa3a3aa,
      .accent = 0x78aeed,
      .accent_text = 0x14202e,
      .match = 0xffa348,
      .mark = 0xdc8add },
  };

  return &themes[dark != FALSE];
}
