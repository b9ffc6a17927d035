/* What a call tree holds. */
#pragma once

#include "query/scope/scope.h"

typedef struct
{
  uint32_t parent; /* always below the node's own index */
  uint32_t label;
  int64_t total;  /* the weight, with that of everything beneath */
  SlSpanRef span; /* the longest; SL_NO_SPAN where only the base has the stack */
  float longest;  /* its length */
  uint32_t count; /* of spans */
} SlCallNode;

enum
{
  SL_CALL_ROOT = 0, /* the node above the outermost spans; it also ends a list of children */
};

typedef struct
{
  SlScope *scope;
  GStrv keys;
  SlWeight weight;
  SlKind kind; /* of the spans used */

  SlInterner *labels;
  uint32_t n_nodes;
  SlCallNode *nodes;
  int64_t *self;
  int64_t whole;                   /* the self weights without their signs, which shares are of */
  int64_t *base_total, *base_self; /* NULL unless there is a base */
  gboolean is_reversed;            /* the two runs have changed places, so the base is the later */
  gboolean is_scaled;              /* the earlier run has been made as long as the later */
  uint32_t *first_child, *next_sibling;
} SlCallTree;

/* It ends with a NUL, and may be empty. */
static inline SlText
sl_call_tree_label (const SlCallTree *tree, uint32_t node)
{
  return sl_interner_get (tree->labels, tree->nodes[node].label);
}

/* Whether the longest span of `a` beats that of `b`. Of two that are as long, the first in the trace does. */
static inline gboolean
sl_call_node_is_longer (const SlCallNode *a, const SlCallNode *b)
{
  return a->longest > b->longest || (a->longest == b->longest && a->span < b->span);
}
