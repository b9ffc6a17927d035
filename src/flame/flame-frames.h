/* What a flamegraph holds, and what it is asked for. */
#pragma once

#include "paint/shades.h"
#include "query/calltree/call-tree.h"
#include "query/compare/changes.h"

typedef struct
{
  double x, width; /* as shares of the picture's width */
  int64_t total;
  int64_t self;           /* −1 where it means nothing: among callers, and for the root */
  int64_t base;           /* the total in the base, or 0 */
  uint64_t count;         /* of the spans whose weight this is */
  SlSpanRef span;         /* the longest of those that the label stands for, or SL_NO_SPAN */
  uint32_t parent;        /* the next frame towards the root, or SL_NONE */
  uint32_t label;         /* SL_NONE for merged frames, and for a root that is no function */
  uint32_t rank;          /* among its siblings, which go heaviest first */
  uint32_t n_merged;      /* above 0 if it stands for so many siblings that are not shown */
  int32_t level;          /* 0 for the root, and negative for the callers of a focus */
  uint8_t matches;        /* the search finds its label */
  uint8_t leads_to_match; /* … or a label further from the root */
  uint8_t is_context;     /* between the root and the frame that is zoomed to: it is wider than shown */
} SlFlameFrame;

typedef struct
{
  uint32_t first, end;
} SlFlameRow;

typedef struct SlFlameGraph SlFlameGraph;

/* A frame of an earlier graph, which may be of another tree. If its stack is gone, the zoom goes as far as it can. */
typedef struct
{
  const SlFlameGraph *graph; /* NULL for no zoom */
  uint32_t frame;
  uint32_t from_rank; /* SL_NONE, or spreads out the frame's children from this one on, to open a merged frame */
  gboolean callers;   /* with a focus: the zoom is among the callers */
} SlFlameZoom;

typedef struct
{
  gboolean inverted;
  const char *focus;  /* a label to show with its callers and callees, or NULL; `inverted` then has no effect */
  const char *search; /* text to find in labels, in any letter case, or NULL */
  SlFlameZoom zoom;
  double min_width;        /* siblings narrower than this share of the picture become one frame */
  uint32_t max_levels;     /* so do all beyond this many levels from the zoom; 0 for no limit */
  const GPtrArray *colors; /* a view's, or NULL */
} SlFlameQuery;

struct SlFlameGraph
{
  SlCallTree *tree;
  SlShades *shades;
  gboolean inverted, focused, searched;
  SL_ARRAY (SlFlameFrame) frames; /* the root first; each row's are together, from left to right */
  SL_ARRAY (SlFlameRow) rows;     /* from the top: the callers of a focus, the root, and the rest */
  uint32_t root_row;
  SlFlameZoom zoom; /* where this graph is zoomed to */
  int64_t matched;  /* the weight of the tree's stacks that the search finds, each counted once */
};

/* Adds a sibling, or several that are merged already, to a merged frame. */
void sl_flame_frame_merge (SlFlameFrame *merged, const SlFlameFrame *sibling);

/* A frame's weight in the two runs of a tree with a base. */
SlDiffTotals sl_flame_frame_runs (const SlCallTree *tree, const SlFlameFrame *frame);
