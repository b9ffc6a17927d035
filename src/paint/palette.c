#include "paint/palette.h"

enum
{
  N_SHADES = 240, /* palettes of many sizes divide it evenly */
  SHADED_BYTES = 256,
};

/* Even steps round the Oklch hue circle, alternating between two lightnesses: 0.84 and 0.77, or 0.50 and 0.44. */
static const SlColor fills[2][SL_N_SWATCHES] = {
  { 0xf7b7bf, 0xeb9b9e, 0xf8b8b2, 0xea9e8e, 0xf6bba6, 0xe7a27f, 0xf2be9c, 0xe0a774, 0xebc395, 0xd6ad6d,
    0xe1c792, 0xc9b36b, 0xd6cc93, 0xbab970, 0xc8d199, 0xa9be79, 0xbad5a1, 0x97c387, 0xadd8ad, 0x85c697,
    0xa0daba, 0x74c8a8, 0x96dbc8, 0x67c8b9, 0x90dbd5, 0x61c7c9, 0x8ed9e2, 0x64c4d8, 0x92d7ed, 0x6ec1e4,
    0x9ad3f5, 0x7dbcec, 0xa6cffa, 0x8eb6f1, 0xb3cafc, 0x9fb1f1, 0xc0c6fb, 0xb0abee, 0xcdc1f7, 0xc0a6e7,
    0xdabef0, 0xcda1dc, 0xe4bae6, 0xd99ecf, 0xedb8da, 0xe29cbf, 0xf3b7cd, 0xe89baf },
  { 0x885159, 0x7b3d41, 0x89524d, 0x7a3f33, 0x885442, 0x784226, 0x845738, 0x734719, 0x7f5b30, 0x6c4c0f,
    0x77602d, 0x63510b, 0x6d642e, 0x585513, 0x626834, 0x4a5a1f, 0x556c3d, 0x3a5d2d, 0x476f48, 0x28603b,
    0x397054, 0x0d6149, 0x2b7161, 0x056056, 0x21716d, 0x075f61, 0x206f78, 0x065d6b, 0x276d81, 0x015b77,
    0x336a88, 0x20577d, 0x41668d, 0x335381, 0x4e628e, 0x434f81, 0x5b5e8d, 0x504a7f, 0x665a8a, 0x5c4679,
    0x705783, 0x664371, 0x79547b, 0x6e4067, 0x805271, 0x743e5b, 0x855165, 0x783d4e },
};

/* In the order of SlHue. The distinct ones differ in lightness too, so that they stay apart without red, green or blue.
 */
static const SlColor hue_fills[2][SL_N_HUES] = {
  { 0, 0x87c3fc, 0xd98a42, 0x69a47c, 0xcbc479, 0xf298bf, 0x8feffb, 0xd9f09c, 0xb486da, 0xf0766e, 0xd4d4d8 },
  { 0, 0x013766, 0x73512e, 0x397e64, 0x4c3f0c, 0x630a3d, 0x0a5864, 0x6a7a1b, 0x674d9c, 0xa52a26, 0x45454a },
};

uint8_t
sl_label_shade (SlText label)
{
  uint32_t hash = 2166136261u;

  for (size_t i = 0; i < MIN (label.length, SHADED_BYTES); i++)
    hash = (hash ^ (uint8_t) label.bytes[i]) * 16777619u;
  return (uint8_t) ((hash ^ hash >> 15) % N_SHADES);
}

uint8_t
sl_hue_shade (SlHue hue)
{
  return (uint8_t) (N_SHADES + hue);
}

SlColor
sl_palette_fill (uint8_t shade, gboolean dark)
{
  return shade < N_SHADES ? fills[dark != FALSE][shade % SL_N_SWATCHES] : hue_fills[dark != FALSE][shade - N_SHADES];
}

SlColor
sl_palette_ink (gboolean dark)
{
  return dark ? 0xffffff : 0x1d1d22;
}

SlColor
sl_color_mix (SlColor a, SlColor b, double share)
{
  uint32_t of_b = (uint32_t) (share * 256), of_a = 256 - of_b;
  uint32_t red_blue = ((a & 0xff00ff) * of_a + (b & 0xff00ff) * of_b) >> 8;
  uint32_t green = ((a & 0x00ff00) * of_a + (b & 0x00ff00) * of_b) >> 8;

  return (red_blue & 0xff00ff) | (green & 0x00ff00);
}

void
sl_color_set_source (cairo_t *cr, SlColor color, double alpha)
{
  cairo_set_source_rgba (cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0, alpha);
}
