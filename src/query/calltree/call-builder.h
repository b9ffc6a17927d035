/* Adds up calls into the nodes of a call tree, on one thread.
 *
 * A large tree has millions of nodes, so nearly every look-up would wait for memory. A node is therefore found by a
 * hash of its whole stack, which is known before its parent has been looked up, and calls wait in a queue while their
 * memory is fetched. Meanwhile the caller knows a node by a place: any small number that it chooses, such as a depth.
 */
#pragma once

#include "query/calltree/call-nodes.h"

enum
{
  SL_ROOT_PLACE = 0,
};

typedef struct SlCallBuilder SlCallBuilder;

SlCallBuilder *sl_call_builder_new (SlJob *job);
void sl_call_builder_free (SlCallBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCallBuilder, sl_call_builder_free)

/* Calls take their labels from here. */
SlInterner *sl_call_builder_labels (SlCallBuilder *builder);

/* Puts at `place` the child with this label of the node at `parent_place`, and gives a blank call that will be added to
 * it. Fill in its weight and its span before the builder is used again. */
SlCallNode *sl_call_builder_add (SlCallBuilder *builder, uint32_t parent_place, uint32_t label, uint32_t place);

/* Completes the calls that wait. Fails if the job was cancelled or memory ran short, and calls were dropped. */
gboolean sl_call_builder_finish (SlCallBuilder *builder, GError **error);

/* Adds all of `other`, and frees it. */
void sl_call_builder_merge (SlCallBuilder *builder, SlCallBuilder *other);

/* Adds the stacks of `base` with no weight, and frees it. Gives its weight for each node, or NULL after a failure. */
int64_t *sl_call_builder_merge_base (SlCallBuilder *builder, SlCallBuilder *base);

/* Moves the labels and the nodes of a finished builder into `tree`. */
void sl_call_builder_hand_over (SlCallBuilder *builder, SlCallTree *tree);
