/* Adds up gaps by the spans on either side of them, or by what was going on meanwhile. */
#pragma once

#include "query/aggregate/gaps.h"

/* Splits `before,after,during.frame` into its parts: `before`, `after` and keys. Fails with SL_ERROR_USAGE. */
GStrv sl_gap_groups_split (const char *text, GError **error);

/* A row for each group, the most time first, which leads to its longest gap. A `during` key is of the gap's start, and
 * any other of the span before it. */
SlTable *sl_gap_groups_new (const SlScope *scope, const char *const *parts, SlJob *job, GError **error);
