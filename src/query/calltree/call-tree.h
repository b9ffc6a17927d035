/* The call tree: a node for each distinct stack of labels among a scope's spans.
 *
 * It never changes, and threads share it. Its stacks and weights do not depend on the number of threads, but the
 * numbering of its nodes and labels does, so whatever is shown of it is sorted first. */
#pragma once

#include "query/calltree/call-nodes.h"

/* Uses the spans of sl_scope_main_kind(), and under SL_WEIGHT_COUNT the instants too. A span's label is its values of
 * `keys`, of which there is at least one, or its name if it has none. A span that does not pass leaves its time with
 * the nearest ancestor that does. `base` is a scope of another trace to compare with, or NULL. */
SlCallTree *sl_call_tree_new (const SlScope *scope, const SlScope *base, const char *const *keys, SlWeight weight,
                              SlJob *job, GError **error);
/* The same with the view's kind and weight, and its way to compare. */
SlCallTree *sl_call_tree_new_for_view (const SlScope *scope, const SlScope *base, const char *const *keys,
                                       const SlView *view, SlJob *job, GError **error);
/* For tables, by time. In the others, which are drawn, no node weighs less than its children or than nothing. */
SlCallTree *sl_call_tree_new_signed (const SlScope *scope, const char *const *keys, const char *kind, SlJob *job,
                                     GError **error);
SlCallTree *sl_call_tree_ref (const SlCallTree *tree);
void sl_call_tree_unref (SlCallTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCallTree, sl_call_tree_unref)
