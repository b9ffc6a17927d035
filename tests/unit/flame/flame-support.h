/* What the flamegraph's tests share: made-up traces, and the plain way to a call tree. */
#pragma once

#include "query/calltree/call-tree.h"
#include "support.h"

/* Few names, so that stacks repeat and recurse. Times often touch, some spans have no length, some lack the argument
 * `f`, and instants lie between them. */
SlTrace *random_trace (uint32_t seed, uint32_t n_events);

/* Spans inside each other, each with 2 µs of self time, named f0, f1, … in a cycle of `n_names`. */
SlTrace *deep_trace (uint32_t n_levels, uint32_t n_names);

/* `keys` has commas between them. */
SlCallTree *tree_of (const SlTrace *trace, const char *filter, const char *keys, SlWeight weight);
SlCallTree *compared_tree (const SlTrace *before, const SlTrace *after, const char *keys);

char *folded_text (const SlCallTree *tree, gboolean inverted);

/* From "a;b;c" to its self weight, an int64_t, worked out span by span. */
GHashTable *plain_stacks (const SlScope *scope, const char *const *keys, SlWeight weight);
