/* What a flamegraph says about its frames. All of it is plain text on one line. */
#pragma once

#include "flame/flame-graph.h"

/* A time or a count, whichever the tree is weighted by. */
char *sl_flame_format_weight (const SlCallTree *tree, int64_t weight);

/* A weight as a share of the whole tree's. */
char *sl_flame_format_share (const SlCallTree *tree, int64_t weight);

/* "+25.0%" or "new", for a tree that has a base. */
char *sl_flame_format_change (const SlCallTree *tree, const SlFlameFrame *frame);

/* The frame's label, or "all", or "12 more". */
char *sl_flame_frame_name (const SlCallTree *tree, const SlFlameFrame *frame, size_t max_chars);

/* What to show of a name where there is room for so many characters: a path that is too long loses its folders. */
const char *sl_flame_fit_name (const char *name, double room);

/* "1.25 ms · 12.5% · self 300 µs · 24 spans", and then the change. */
char *sl_flame_frame_facts (const SlCallTree *tree, const SlFlameFrame *frame);
