/* A flamegraph: the frames of a call tree that are wide enough to matter, top-down, inverted or around one function.
 *
 * Only what is asked for is worked out, because an inverted tree can be the square of the call tree in size. So a zoom
 * or a search makes a new graph. A graph never changes, and is the same on any number of threads. */
#pragma once

#include "flame/flame-frames.h"

SlFlameGraph *sl_flame_graph_new (const SlCallTree *tree, const SlFlameQuery *query, SlJob *job, GError **error);
SlFlameGraph *sl_flame_graph_ref (const SlFlameGraph *graph);
void sl_flame_graph_unref (SlFlameGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlFlameGraph, sl_flame_graph_unref)
