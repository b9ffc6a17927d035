/* More ways into the sink, for formats whose files are huge or name things late. sink.h is enough for any other. */
#pragma once

#include "import/sink.h"

/* ---- Arguments ---- */

/* sl_sink_args() for `n` sets, each with its sl_text_hash(), and much faster. */
void sl_sink_args_many (SlSink *sink, const SlText *sets, const uint32_t *hashes, uint64_t n, uint32_t *ids);

/* For a set that can be written only later: the id comes first, and must get its set before the loader returns. */
uint32_t sl_sink_promise_args (SlSink *sink);
void sl_sink_fill_args (SlSink *sink, uint32_t id, SlText set);

/* In place of all other ways to give sets, for a format that has its sets in memory already: the set stays where it is,
 * in a store that the format gives the trace to keep. */
uint32_t sl_sink_lend_args (SlSink *sink, const char *stored);
void sl_sink_keep_store (SlSink *sink, GBytes *store);

/* ---- Spans ---- */

/* The fastest way in, for a format that writes each span as it ends: `n` spans in the order of the file, none of which
 * ends before it starts. They go straight into rows. With SL_RULE_BACKWARDS, no time of the file may be negative. */
void sl_sink_ended_spans (SlSink *sink, uint32_t track, const SlPackedSpan *spans, uint64_t n);

/* FALSE if only an excerpt is wanted, so that the size of the file says little of the memory that it takes. */
gboolean sl_sink_keeps_all (const SlSink *sink);

/* A format that learns its names last gives its spans and instants tokens of its own in place of labels: any numbers
 * without SL_UNFINISHED. At the end it turns them all into labels, a batch at a time. */
typedef struct
{
  void (*look_up) (uint32_t slot, const uint64_t *tokens, uint64_t n, gpointer data); /* in parallel */
  gboolean (*label) (uint32_t slot, SlLabel *labels, gpointer data); /* then one at a time; FALSE stops */
} SlResolver;

/* A slot is below sl_parallel_slots(). Each token advances the job by one. */
void sl_sink_resolve_tokens (SlSink *sink, const SlResolver *resolver, gpointer data);
