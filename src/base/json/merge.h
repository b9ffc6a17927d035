/* Merges two sets of arguments, and the objects that both have under one key. */
#pragma once

#include "base/interner.h"

enum
{
  SL_MAX_MERGE_DEPTH = 32
};

/* Adds the members of two stored JSON sets to `out`, for the writer to go on with. In any other clash, and below
 * SL_MAX_MERGE_DEPTH, the second set wins. */
void sl_json_merge_args (GString *out, const char *first, const char *second);
