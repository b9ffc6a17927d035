#include "query/calltree/call-builder.h"

#include "query/scope/walk.h"

enum
{
  QUEUE_LENGTH = 128,
  FIRST_SLOTS = 1024,
  QUEUES_PER_CHECK = 64,
};

typedef struct
{
  uint32_t hash;
  uint32_t node; /* the root is never looked up, so 0 marks a free slot */
} Slot;

typedef struct
{
  uint32_t hash; /* set when a call is queued */
  uint32_t node; /* set when it leaves the queue */
} Place;

typedef struct
{
  SlCallNode call; /* its `parent` is a place */
  uint32_t hash, place;
} Waiting;

struct SlCallBuilder
{
  SlJob *job;
  GError *error;
  SlInterner *labels;
  SL_ARRAY (SlCallNode) nodes;
  SL_ARRAY (Place) places;
  Slot *slots;
  uint64_t mask;
  uint32_t n_waiting, n_queues;
  Waiting queue[QUEUE_LENGTH];
};

SlCallBuilder *
sl_call_builder_new (SlJob *job)
{
  SlCallBuilder *builder = g_new0 (SlCallBuilder, 1);

  builder->job = job;
  builder->labels = sl_interner_new ();
  builder->slots = sl_new0 (Slot, FIRST_SLOTS);
  builder->mask = FIRST_SLOTS - 1;
  *sl_array_add (&builder->nodes) = (SlCallNode){ .span = SL_NO_SPAN };
  *sl_array_add (&builder->places) = (Place){ .node = SL_CALL_ROOT };
  return builder;
}

void
sl_call_builder_free (SlCallBuilder *builder)
{
  if (!builder)
    return;
  g_clear_error (&builder->error);
  sl_interner_free (builder->labels);
  sl_free (builder->nodes.items);
  sl_free (builder->places.items);
  sl_free (builder->slots);
  g_free (builder);
}

SlInterner *
sl_call_builder_labels (SlCallBuilder *builder)
{
  return builder->labels;
}

/* One-to-one in the parent's hash, so that deep recursion does not run into a short cycle. */
static inline uint32_t
hash_stack (uint32_t parent_hash, uint32_t label)
{
  uint32_t hash = (parent_hash + (label + 1) * 0x9e3779b1u) * 0x85ebca6bu;

  hash = (hash ^ hash >> 15) * 0xc2b2ae35u;
  return hash ^ hash >> 16;
}

static void
double_slots (SlCallBuilder *builder)
{
  uint64_t mask = builder->mask * 2 + 1;

  /* That is for the slots and for the nodes that will fill them. */
  if (!sl_job_reserve (builder->job, mask * (sizeof (Slot) + sizeof (SlCallNode) / 4), &builder->error))
    return;

  Slot *slots = sl_new0 (Slot, mask + 1);
  for (uint64_t old = 0; old <= builder->mask; old++)
    if (builder->slots[old].node != 0)
      {
        uint64_t i = builder->slots[old].hash;
        while (slots[i & mask].node != 0)
          i++;
        slots[i & mask] = builder->slots[old];
      }
  sl_free (builder->slots);
  builder->slots = slots;
  builder->mask = mask;
}

static inline uint32_t
find_or_add (SlCallBuilder *builder, uint32_t hash, uint32_t parent, uint32_t label)
{
  for (uint64_t i = hash;; i++)
    {
      Slot *slot = &builder->slots[i & builder->mask];
      if (slot->node == 0)
        {
          *slot = (Slot){ hash, (uint32_t) builder->nodes.len };
          *sl_array_add (&builder->nodes) = (SlCallNode){ .parent = parent, .label = label, .span = SL_NO_SPAN };
          return slot->node;
        }

      const SlCallNode *node = &builder->nodes.items[slot->node];
      if (slot->hash == hash && node->parent == parent && node->label == label)
        return slot->node;
    }
}

static inline void
add_call (SlCallNode *node, const SlCallNode *call)
{
  node->total = sl_time_add (node->total, call->total);
  node->count = (uint32_t) MIN ((uint64_t) node->count + call->count, UINT32_MAX);
  if (sl_call_node_is_longer (call, node))
    {
      node->longest = call->longest;
      node->span = call->span;
    }
}

static void
empty_queue (SlCallBuilder *builder)
{
  uint32_t n_waiting = builder->n_waiting;

  builder->n_waiting = 0;
  if (!builder->error && ++builder->n_queues % QUEUES_PER_CHECK == 0)
    sl_job_check (builder->job, &builder->error);
  if (!builder->error && builder->nodes.len > builder->mask / 2)
    double_slots (builder);
  if (builder->error)
    return;

  for (uint32_t i = 0; i < n_waiting; i++)
    __builtin_prefetch (&builder->nodes.items[builder->slots[builder->queue[i].hash & builder->mask].node]);
  for (uint32_t i = 0; i < n_waiting; i++)
    {
      const Waiting *waiting = &builder->queue[i];
      uint32_t parent = builder->places.items[waiting->call.parent].node;
      uint32_t node = find_or_add (builder, waiting->hash, parent, waiting->call.label);

      builder->places.items[waiting->place].node = node;
      add_call (&builder->nodes.items[node], &waiting->call);
    }
}

SlCallNode *
sl_call_builder_add (SlCallBuilder *builder, uint32_t parent_place, uint32_t label, uint32_t place)
{
  uint32_t hash = hash_stack (builder->places.items[parent_place].hash, label);

  if (builder->n_waiting == QUEUE_LENGTH)
    empty_queue (builder);
  sl_array_reserve (&builder->places, (uint64_t) place + 1);
  builder->places.items[place].hash = hash;
  __builtin_prefetch (&builder->slots[hash & builder->mask]);

  Waiting *waiting = &builder->queue[builder->n_waiting++];
  *waiting = (Waiting){ { .parent = parent_place, .label = label, .span = SL_NO_SPAN }, hash, place };
  return &waiting->call;
}

gboolean
sl_call_builder_finish (SlCallBuilder *builder, GError **error)
{
  empty_queue (builder);
  if (builder->error)
    g_propagate_error (error, g_error_copy (builder->error));
  return !builder->error && sl_job_check (builder->job, error);
}

/* For each label of `other`, the builder's id for the same text. */
static uint32_t *
adopt_labels (SlCallBuilder *builder, const SlCallBuilder *other)
{
  uint32_t n_labels = sl_interner_count (other->labels);
  uint32_t *labels = sl_new (uint32_t, n_labels);

  for (uint32_t label = 0; label < n_labels && !builder->error; label++)
    {
      labels[label] = sl_interner_add (builder->labels, sl_interner_get (other->labels, label));
      if (label % 1024 == 0)
        sl_job_check (builder->job, &builder->error);
    }
  return labels;
}

/* Each node of `other` ends up at the place of its own index. */
static void
add_nodes_of (SlCallBuilder *builder, SlCallBuilder *other, gboolean with_weight)
{
  if (builder->error || !sl_call_builder_finish (other, &builder->error)
      || !sl_job_reserve (builder->job, other->nodes.len * sizeof (Place) * 2, &builder->error))
    return;
  g_clear_pointer (&other->slots, sl_free);

  sl_autofree uint32_t *labels = adopt_labels (builder, other);
  for (uint32_t node = 1; node < other->nodes.len && !builder->error; node++)
    {
      const SlCallNode *theirs = &other->nodes.items[node];
      SlCallNode *call = sl_call_builder_add (builder, theirs->parent, labels[theirs->label], node);

      if (with_weight)
        add_call (call, theirs);
    }
  empty_queue (builder);
}

void
sl_call_builder_merge (SlCallBuilder *builder, SlCallBuilder *other)
{
  add_nodes_of (builder, other, TRUE);
  sl_call_builder_free (other);
}

int64_t *
sl_call_builder_merge_base (SlCallBuilder *builder, SlCallBuilder *base)
{
  int64_t *weights = NULL;

  add_nodes_of (builder, base, FALSE);
  if (!builder->error && sl_job_reserve (builder->job, builder->nodes.len * sizeof *weights, &builder->error))
    {
      weights = sl_new0 (int64_t, builder->nodes.len);
      for (uint32_t node = 1; node < base->nodes.len; node++)
        weights[builder->places.items[node].node] = base->nodes.items[node].total;
    }
  sl_call_builder_free (base);
  return weights;
}

void
sl_call_builder_hand_over (SlCallBuilder *builder, SlCallTree *tree)
{
  tree->labels = g_steal_pointer (&builder->labels);
  tree->n_nodes = (uint32_t) builder->nodes.len;
  tree->nodes = g_steal_pointer (&builder->nodes.items);
}
