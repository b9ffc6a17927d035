/* Edges: arrows from one span to another, such as flows. They can be found from either end. */
#pragma once

#include "base/job.h"
#include "base/memory.h"
#include "model/row.h"

typedef struct
{
  SlSpanRef from, to;
  int64_t from_time, to_time;
  uint32_t name;
} SlEdge;

typedef struct
{
  SlEdge *items; /* in no order */
  uint64_t len, capacity;
  uint32_t *by_end[2]; /* their indexes, in order of the span that they leave, and of the one that they reach */
} SlEdges;

typedef enum
{
  SL_LEAVING,
  SL_ARRIVING,
} SlDirection;

/* Some of the edges, by index. */
typedef struct
{
  const uint32_t *indexes;
  uint64_t n;
} SlEdgeList;

/* Call it once all edges are added. */
gboolean sl_edges_index (SlEdges *edges, SlJob *job, GError **error);
void sl_edges_clear (SlEdges *edges);

/* The edges that leave a span, or arrive at it. */
SlEdgeList sl_edges_at (const SlEdges *edges, SlSpanRef span, SlDirection direction);

/* The span at the far end of one of those. */
static inline SlSpanRef
sl_edge_other_end (const SlEdge *edge, SlDirection direction)
{
  return direction == SL_LEAVING ? edge->to : edge->from;
}
