/* What a sink holds: one file's events, by track, until they are paired and nested. */
#pragma once

#include <pthread.h>

#include "base/pair-index.h"
#include "import/less/sieve.h"
#include "import/nest/pair.h"
#include "import/nest/post-order.h"
#include "import/sink-bulk.h"
#include "import/sink.h"

typedef struct
{
  int64_t time;
  double value;
} SlReading;

/* A flow point, and the mark or async event that it belongs to. */
typedef struct
{
  uint32_t point, event;
} SlEventPoint;

typedef struct
{
  SlTrack info;   /* its indexes are of drafts, and a parent comes before its children */
  uint32_t owner; /* itself, unless it joins another */
  uint32_t final_index;
  int64_t rank;
  SlChildOrder child_order;
  gboolean is_listed, has_unfinished;

  SlDraftRow spans; /* complete ones, in file order */
  SL_ARRAY (SlMark) marks;
  SL_ARRAY (int64_t) mark_cpu;         /* the thread's CPU clock at each mark, as far as any has it; else SL_NO_TIME */
  SL_ARRAY (SlEventPoint) mark_points; /* flow points that bind to the span of a begin or an end */
  SlDraftRow instants;
  SlSampleList list;
  gboolean has_samples_track; /* a thread has, and then this is it */
  uint32_t samples_track;
  SL_ARRAY (SlReading) readings;
  SlPostOrder post_order;
  SlSieve *sieve;  /* or NULL */
  SlStacks stacks; /* sl_sink_ended_spans() fills the first itself */
} SlDraftTrack;

typedef struct
{
  uint32_t process, name_text;
  uint32_t track; /* that it is routed to, or SL_NONE */
  SlStacks stacks;
  SlDraftRow instants;
} SlDraftLane;

typedef struct
{
  uint64_t number;
  uint32_t point;
} SlNumberedPoint;

struct SlSink
{
  SlLoadedFile *file;
  SlTrace *trace;
  SlJob *job;
  const char *format, *why_empty;
  const char *path; /* of the file on disk, or NULL */
  SlRules rules;
  gboolean has_joins;
  gboolean needs_all;             /* it has failed, since its spans cannot be sifted */
  SlExcerpt excerpt;              /* outside which spans may be left out early */
  SL_ARRAY (SlPackedSpan) sifted; /* what a sieve gave last */
  SlChildOrder root_order;
  int64_t start, end; /* of all events so far */
  int64_t origin;
  GString *metadata; /* a JSON object that is still open */
  SlInterner *args;  /* stored sets, under the ids that spans use */

  SL_ARRAY (SlDraftTrack) tracks;
  SL_ARRAY (uint32_t) keyed_tracks; /* by id in `track_keys` */
  uint32_t n_threads, n_unnamed_tracks;
  SL_ARRAY (SlAsyncEvent) async;
  SL_ARRAY (uint32_t) async_routes; /* by id, as far as any has one; else SL_NONE */
  SL_ARRAY (SlDraftLane) lanes;
  SL_ARRAY (SlFlowPoint) flow_points;
  SL_ARRAY (SlEventPoint) async_points;       /* flow points whose track is the lane of an event */
  SL_ARRAY (SlNumberedPoint) numbered_points; /* those that have no id yet */
  SlPairIndex call_index;
  SL_ARRAY (uint32_t) indexed_calls;
  uint32_t last_sampled;   /* a track */
  gboolean draws_activity; /* each thread with samples gets a counter of how busy it is */

  SlInterner *name_index, *track_keys, *async_ids, *flow_ids, *tally_keys, *metadata_keys, *arg_keys;
  SL_ARRAY (uint64_t) key_stamps;
  uint64_t stamp;
  GString *scratch;
  pthread_mutex_t lock;
  GError *error;
  _Atomic gboolean failed;
};

SlSink *sl_sink_new (const char *format, SlJob *job);
void sl_sink_free (SlSink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSink, sl_sink_free)

/* Reports any earlier failure. A file with no events gives SL_ERROR_NOT_A_TRACE. */
SlLoadedFile *sl_sink_finish (SlSink *sink, GError **error);

/* A set with the arguments of both; the end's win a clash. Thread-safe. */
uint32_t sl_sink_merge_args (SlSink *sink, uint32_t of_begin, uint32_t of_end);

/* Nests the spans that sl_sink_ended_spans() has held back. */
void sl_sink_flush_ended (SlSink *sink);

/* Gives each distinct run of numbers a dense index. */
static inline uint32_t
sl_index_of (SlInterner *index, const uint32_t *numbers, size_t n)
{
  return sl_interner_add (index, (SlText){ (const char *) numbers, n * sizeof *numbers }) - 1;
}
