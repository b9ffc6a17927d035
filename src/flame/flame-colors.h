/* The colours of a flamegraph's frames. */
#pragma once

#include "flame/flame-graph.h"
#include "paint/palette.h"

/* By its label, as in the timeline, or by its change if the tree has a base. */
SlColor sl_flame_color (const SlFlameGraph *graph, const SlFlameFrame *frame, gboolean dark);

/* From blue at −1 through grey to orange at 1: the pair that stays apart in all common kinds of colour blindness. */
SlColor sl_flame_change_color (double change, gboolean dark);

/* For what a search finds. */
SlColor sl_flame_match_color (gboolean dark);
