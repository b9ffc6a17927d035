/* Lets a worker name things without a lock: it numbers pairs of texts itself, and the merge step, which runs in file
 * order, turns each number into the sink's index the first time that it meets it. */
#pragma once

#include "import/sink.h"

typedef struct
{
  SlInterner *pairs;
  SL_ARRAY (uint32_t) indexes; /* SL_NONE until merged */
  SL_ARRAY (char) key;
} SlLocalIds;

/* sl_sink_name() or sl_sink_thread(). */
typedef uint32_t (*SlIndexFunc) (SlSink *sink, SlText first, SlText second);

/* Call it before each batch. Gives TRUE if earlier numbers are void, because there were too many to keep. */
gboolean sl_local_ids_begin (SlLocalIds *ids);
void sl_local_ids_clear (SlLocalIds *ids);

/* The texts have no NUL in them. */
uint32_t sl_local_ids_add (SlLocalIds *ids, SlText first, SlText second);

uint32_t sl_local_ids_merge (SlLocalIds *ids, uint32_t id, SlIndexFunc index_of, SlSink *sink);

static inline uint32_t
sl_local_ids_index (SlLocalIds *ids, uint32_t id, SlIndexFunc index_of, SlSink *sink)
{
  uint32_t index = ids->indexes.items[id];

  return G_LIKELY (index != SL_NONE) ? index : sl_local_ids_merge (ids, id, index_of, sink);
}
