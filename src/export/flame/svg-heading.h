/* The top of an SVG flamegraph: its title, the view that it shows, and the legend. */
#pragma once

#include "export/flame/flamegraph.h"
#include "flame/flame-graph.h"

enum
{
  SL_SVG_WIDTH = 1200,
  SL_SVG_MARGIN = 12,
};

char *sl_flame_svg_title (const SlCallTree *tree, const SlFlameSvgOptions *options);

/* Gives the height that it takes. */
int32_t sl_flame_svg_append_heading (GString *svg, const SlFlameGraph *graph, const SlFlameSvgOptions *options);
