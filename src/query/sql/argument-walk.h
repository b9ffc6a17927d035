/* Visits the leaves of a set of arguments under the keys that Perfetto gives them, such as `sizes[2].width`. */
#pragma once

#include "model/args.h"

typedef struct
{
  SlArgsIter iter;
  size_t key_length, flat_key_length; /* of the way to it */
} SlArgumentLevel;

/* All zeroes is ready to start, and it keeps its memory from set to set. */
typedef struct
{
  GString *key, *flat_key; /* the second has no places in arrays */
  SlValue value;
  SL_ARRAY (SlArgumentLevel) levels;
} SlArgumentWalk;

/* Every key will start with `prefix`. */
void sl_argument_walk_start (SlArgumentWalk *walk, const SlTrace *trace, uint32_t set, SlText prefix);
gboolean sl_argument_walk_next (SlArgumentWalk *walk, GString *scratch);
void sl_argument_walk_clear (SlArgumentWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlArgumentWalk, sl_argument_walk_clear)
