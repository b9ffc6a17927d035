/* What hangs on a single arc of a graph: the nodes that cannot be reached from node 0 without it. */
#pragma once

#include "base/algorithms/graph.h"

/* For each node, `only_way` gets the node whose arcs to it are the only way to reach it, or UINT32_MAX; and `weights`
 * gains the weights of all the nodes that are reached only through it. */
void sl_find_dependents (uint32_t n_nodes, const SlArcs *arcs, int64_t *weights, uint32_t *only_way);
