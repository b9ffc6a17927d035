#include "query/report/steps/replay.h"

typedef struct
{
  int64_t time;
  uint32_t node;
} Item;

/* The earliest is first. */
typedef SL_ARRAY (Item) Heap;

static gboolean
is_before (Item a, Item b)
{
  return a.time != b.time ? a.time < b.time : a.node < b.node;
}

static void
push (Heap *heap, Item item)
{
  uint64_t place = heap->len;

  *sl_array_add (heap) = item;
  for (; place > 0 && is_before (item, heap->items[(place - 1) / 2]); place = (place - 1) / 2)
    heap->items[place] = heap->items[(place - 1) / 2];
  heap->items[place] = item;
}

static Item
pop (Heap *heap)
{
  Item first = heap->items[0], last = heap->items[--heap->len];
  uint64_t place = 0;

  for (uint64_t child; (child = 2 * place + 1) < heap->len; place = child)
    {
      child += child + 1 < heap->len && is_before (heap->items[child + 1], heap->items[child]);
      if (!is_before (heap->items[child], last))
        break;
      heap->items[place] = heap->items[child];
    }
  heap->items[place] = last;
  return first;
}

typedef struct
{
  const SlStepGraph *graph;
  uint32_t without;
  Heap ready, running;
  int64_t now;
} Replay;

static gboolean
needs_core (const Replay *replay, uint32_t node)
{
  return node != replay->without && !replay->graph->nodes.items[node].is_join;
}

static void
make_ready (Replay *replay, uint32_t node)
{
  if (needs_core (replay, node))
    push (&replay->ready, (Item){ 0, node });
  else
    push (&replay->running, (Item){ replay->now, node });
}

int64_t
sl_replay (const SlStepGraph *graph, uint32_t n_cores, uint32_t without)
{
  sl_autofree uint32_t *n_awaited = sl_graph_count_arrivals (&graph->waiting);
  Replay replay = { graph, without };

  for (uint32_t node = 0; node < graph->nodes.len; node++)
    if (n_awaited[node] == 0)
      make_ready (&replay, node);
  while (replay.ready.len + replay.running.len > 0)
    if (replay.ready.len > 0 && n_cores > 0 && (replay.running.len == 0 || replay.running.items[0].time > replay.now))
      {
        uint32_t node = pop (&replay.ready).node;

        push (&replay.running,
              (Item){ sl_time_add (replay.now, graph->nodes.items[node].end - graph->nodes.items[node].start), node });
        n_cores--;
      }
    else
      {
        Item done = pop (&replay.running);

        replay.now = done.time;
        n_cores += needs_core (&replay, done.node);
        for (uint32_t i = graph->waiting.starts[done.node]; i < graph->waiting.starts[done.node + 1]; i++)
          if (--n_awaited[graph->waiting.neighbours[i]] == 0)
            make_ready (&replay, graph->waiting.neighbours[i]);
      }
  sl_array_clear (&replay.ready);
  sl_array_clear (&replay.running);
  return replay.now;
}
