/* A directed graph whose nodes are numbered from 0, with each node's neighbours in one list. */
#pragma once

#include "base/memory.h"

typedef struct
{
  uint32_t from, to;
} SlArc;

typedef SL_ARRAY (SlArc) SlArcs;

typedef struct
{
  uint32_t n_nodes;
  uint32_t *starts; /* a node's neighbours are those from its start up to the next node's */
  uint32_t *neighbours;
} SlGraph;

/* The neighbours are where a node's arcs go, or with `backwards` where they come from. */
SlGraph sl_graph_new (uint32_t n_nodes, const SlArcs *arcs, gboolean backwards);
void sl_graph_clear (SlGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlGraph, sl_graph_clear)

/* For each node, how many have it as a neighbour. It is from sl_new(). */
uint32_t *sl_graph_count_arrivals (const SlGraph *graph);

/* Fills `order` with the nodes, each before its neighbours, and gives their number. Those in a cycle or after one are
 * left out. */
uint32_t sl_graph_sort (const SlGraph *graph, uint32_t *order);
