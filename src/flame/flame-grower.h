/* Grows the frames on one side of a flamegraph's root, a row at a time.
 *
 * A frame stands for a set of nodes. The frames next to it are those nodes' callees, or their callers, grouped by
 * label. That one step gives the top-down graph, the inverted one and both halves of a focus. */
#pragma once

#include "flame/flame-frames.h"

typedef enum
{
  SL_GROW_CALLEES,  /* each has its own total */
  SL_GROW_CALLERS,  /* each has the total of the nodes that the root stands for */
  SL_GROW_INVERTED, /* the nodes themselves and then their callers, each with the nodes' self weight */
} SlGrowth;

typedef struct
{
  SlGrowth growth;
  const uint32_t *nodes; /* those of the root */
  uint64_t n_nodes;
  const uint8_t *found; /* of the search, or NULL */
  const GArray *zoom;   /* the uint32_t labels from the root to the frame to zoom to; NULL on a side with no zoom */
} SlFlameSide;

/* Adds frames to a graph that has its root, and sets its zoom if the side has one. */
gboolean sl_flame_grow (SlFlameGraph *graph, const SlFlameQuery *query, const SlFlameSide *side, SlJob *job,
                        GError **error);
