/* Finds each event its thread, and takes the events that are not nested: instants, integers and reversed spans. */
#pragma once

#include "formats/measureme/records.h"

typedef struct
{
  SlBuilder *builder;
  GHashTable *threads; /* from a thread's id to one more than its index */
  uint32_t last_id, last_thread;
  SL_ARRAY (uint32_t) tallies; /* by name: one more than the index, or 0 */
} SlSink;

/* Adds the profile's one process, which the metadata names later. */
void sl_sink_init (SlSink *sink, SlBuilder *builder);
void sl_sink_clear (SlSink *sink);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlSink, sl_sink_clear)

void sl_sink_switch_thread (SlSink *sink, uint32_t id);

/* Its index is then in `last_thread`. It has one stack. */
static inline SlDraftThread *
sl_sink_thread (SlSink *sink, uint32_t id)
{
  if (id != sink->last_id || sink->last_thread == SL_NONE)
    sl_sink_switch_thread (sink, id);
  return &sink->builder->threads.items[sink->last_thread];
}

/* For a record that fails sl_record_is_span(). An integer must have its name, and needs no thread. */
void sl_sink_add_other (SlSink *sink, SlPackedSpan record, uint32_t thread_id);
