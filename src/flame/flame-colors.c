#include "flame/flame-colors.h"

#include <math.h>

static const struct
{
  SlColor neutral, less, more, match;
} styles[2] = {
  { .neutral = 0xdedee2, .less = 0x5ea9f0, .more = 0xf7963a, .match = 0xffd83d },
  { .neutral = 0x4b4b52, .less = 0x1763b8, .more = 0xb05400, .match = 0x8f7000 },
};

SlColor
sl_flame_change_color (double change, gboolean dark)
{
  return sl_color_mix (styles[dark].neutral, change < 0 ? styles[dark].less : styles[dark].more, fabs (change));
}

SlColor
sl_flame_match_color (gboolean dark)
{
  return styles[dark].match;
}

/* Half and double are the ends. The root brings out a change of a tenth, which is worth seeing. */
static double
change_of (SlDiffTotals runs)
{
  double share = (double) (runs.after - runs.before) / (double) MAX (MAX (runs.after, runs.before), 1);

  return copysign (sqrt (MIN (2 * fabs (share), 1)), share);
}

SlColor
sl_flame_color (const SlFlameGraph *graph, const SlFlameFrame *frame, gboolean dark)
{
  if (graph->tree->base_total)
    return sl_flame_change_color (change_of (sl_flame_frame_runs (graph->tree, frame)), dark);
  if (frame->label == SL_NONE)
    return styles[dark].neutral;
  return sl_palette_fill (sl_shades_of_label (graph->shades, sl_interner_get (graph->tree->labels, frame->label)),
                          dark);
}
