/* Finds text in the labels of a call tree. */
#pragma once

#include "query/calltree/call-tree.h"

typedef enum
{
  SL_FOUND_HERE = 1 << 0,
  SL_FOUND_ABOVE = 1 << 1, /* in a caller, at any distance */
  SL_FOUND_BELOW = 1 << 2,
} SlFound;

/* Gives the SlFound bits of each node. `matched` is the weight of the stacks that have the text, in any letter case. */
uint8_t *sl_call_tree_search (const SlCallTree *tree, const char *text, int64_t *matched, SlJob *job, GError **error);

/* The same for the one label that is just this text. */
uint8_t *sl_call_tree_find_label (const SlCallTree *tree, const char *label);

/* Adding up only these nodes counts recursion once. */
static inline gboolean
sl_found_is_outermost (uint8_t found)
{
  return (found & (SL_FOUND_HERE | SL_FOUND_ABOVE)) == SL_FOUND_HERE;
}
