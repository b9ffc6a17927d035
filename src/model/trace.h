/* A loaded trace. It never changes once built, so threads share it without locks, and it does not refer to its files.
 *
 * All text is valid UTF-8 and may hold control characters. Times run from 0 to `duration`. Tables refer to each
 * other by index. */
#pragma once

#include "base/interner.h"
#include "model/edges.h"
#include "model/excerpt.h"
#include "model/note.h"
#include "model/producer.h"
#include "model/profile.h"
#include "model/range.h"
#include <pthread.h>

typedef struct
{
  const char *name; /* its path within the folder or archive, or else its base name */
  const SlProducer *producer;
  const char *path; /* on disk; NULL in an archive or a pipe */
  gboolean is_protobuf;
} SlFile;

/* A file on disk that the trace was read from. An archive is one, however many SlFiles it has. */
typedef struct
{
  const char *path; /* in the file system's encoding */
  uint64_t device, inode;
} SlDiskFile;

/* The values on a counter's track. Each holds until the next. */
typedef struct
{
  uint32_t track;
  uint64_t n_samples; /* never 0 */
  int64_t *times;     /* ascending */
  double *values;     /* finite */
} SlCounter;

/* The sum of one process's integer events of one name and category, such as the sizes of what it wrote. */
typedef struct
{
  uint32_t name, process;
  uint64_t value;
} SlTally;

/* One of the runs that a build's log has. */
typedef struct
{
  int64_t date; /* nanoseconds since 1970, or 0 if it is unknown */
  int64_t duration;
  uint32_t n_steps;
} SlBuildRun;

typedef enum
{
  SL_UNREAD_NONE,
  SL_UNREAD_END, /* it is a preview, or its load was stopped: it has only the first part of its files */
} SlUnread;

/* A multiple of the trace's unit, such as "ms" and 1000000. */
typedef struct
{
  const char *name;
  int64_t factor;
} SlScale;

/* A place for what queries work out from a trace, which is freed with it. `data` must hold no reference to the trace.
 */
typedef struct
{
  pthread_mutex_t lock; /* ThreadSanitizer cannot see a GMutex */
  gpointer data;
  GDestroyNotify free_data;
} SlCacheSlot;

typedef struct SlTrace SlTrace;

struct SlTrace
{
  const SlProducer *producer; /* sl_producer_other if its files disagree */
  const char *unit;           /* "ns", "snapshots", or what a profile counted, such as "instructions" */
  SL_ARRAY (SlScale) scales;  /* ascending from factor 1, for showing values */
  int64_t origin;             /* the earliest event's time on the file's own clock */
  int64_t duration;           /* totals add up several threads, so they alone can end later */
  SlExcerpt excerpt;          /* what has been loaded of it */
  SlUnread unread;
  double read_share; /* of its files' bytes: above 0, and 1 if that is all or their size is unknown */
  char *metadata;    /* a JSON object; with several files, one member for each that has any */

  SL_ARRAY (SlBuildRun) runs; /* empty without a log */
  uint32_t run;               /* the one that is loaded, from 1 */

  char *shared_state; /* the JSON of the window's state, if it is a shared file; else NULL */

  SlInterner *texts;
  SL_ARRAY (SlName) names;
  SL_ARRAY (const char *) arg_sets; /* read through model/args.h; two sets may be equal */
  SL_ARRAY (SlFile) files;
  SL_ARRAY (SlDiskFile) disk_files;
  SL_ARRAY (SlTrack) tracks; /* depth first, in the order to show them; only those with events, and their ancestors */
  SL_ARRAY (SlRow) rows;     /* by track */
  SL_ARRAY (SlCounter) counters; /* by track */
  SlEdges edges;
  SL_ARRAY (SlTally) tallies;
  SL_ARRAY (SlNote) notes;
  uint64_t span_counts[SL_N_KINDS];

  SlProfile profile;
  SlMetric metric;           /* that the spans of kind `sample` weigh by; its name is NULL without a profile */
  char *transforms;          /* of their stacks, each on a line; or NULL */
  SlSampleSums *sample_sums; /* by track, or NULL */
  SlTrace *metric_units;     /* see sl_trace_units() */
  SlTrace *original;         /* NULL, or the trace that owns whatever does not depend on those four */
  SlTrace *plain;            /* NULL, or the trace that this one is with the tracks of queries after its own */

  GPtrArray *arg_stores; /* GBytes that own what `arg_sets` points to */
  /* The only parts that change: see query/keys/key-cache.h and query/sql/time-order.h. */
  SlCacheSlot *cache, *order_cache;
};

SlTrace *sl_trace_new (void);
SlTrace *sl_trace_ref (const SlTrace *trace);
void sl_trace_unref (SlTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlTrace, sl_trace_unref)

/* For the code that derives spans from samples anew: a trace that shares all else with `trace`. Its rows of such spans
 * are empty. */
SlTrace *sl_trace_new_sibling (const SlTrace *trace);

/* For the code that adds the tracks of queries: a trace that shares all with `plain`, but has its own lists of tracks,
 * rows, counters, names and sets, and an empty interner. It owns what is added to them. */
SlTrace *sl_trace_new_extension (const SlTrace *plain);

/* Its tracks, rows and counters have the same indexes. */
static inline const SlTrace *
sl_trace_plain (const SlTrace *trace)
{
  return trace->plain ? trace->plain : trace;
}

/* For model/format.h: the trace whose unit the self and total times of this kind are in. */
static inline const SlTrace *
sl_trace_units (const SlTrace *trace, SlKind kind)
{
  return trace && kind == SL_KIND_SAMPLE && trace->metric_units ? trace->metric_units : trace;
}

/* NULL unless the track's spans are derived from samples. */
static inline const SlSampleSums *
sl_trace_sample_sums (const SlTrace *trace, uint32_t track)
{
  return trace->sample_sums && track < sl_trace_plain (trace)->tracks.len && trace->sample_sums[track].times
             ? &trace->sample_sums[track]
             : NULL;
}

static inline const SlRow *
sl_trace_row (const SlTrace *trace, SlSpanRef ref)
{
  return &trace->rows.items[sl_span_ref_row (ref)];
}

G_ALWAYS_INLINE static inline SlSpan
sl_trace_span (const SlTrace *trace, SlSpanRef ref)
{
  return sl_row_span (sl_trace_row (trace, ref), sl_span_ref_index (ref));
}

/* A cursor over `n_spans` spans of a row from `first`. */
static inline SlCursor
sl_trace_cursor (const SlTrace *trace, SlSpanRef first, uint64_t n_spans)
{
  return sl_row_cursor (sl_trace_row (trace, first), first, sl_span_ref_index (first) + n_spans);
}

static inline const SlName *
sl_trace_name (const SlTrace *trace, SlSpan span)
{
  return &trace->names.items[span.name];
}

/* For SL_NONE it gives a track whose texts are all empty. */
const SlTrack *sl_trace_track (const SlTrace *trace, uint32_t track);

static inline uint64_t
sl_trace_n_spans (const SlTrace *trace)
{
  uint64_t n = 0;

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    n += trace->span_counts[kind];
  return n;
}

/* For the code that fills a trace: works out `span_counts`, and each track's count and extent, from the rows. */
void sl_trace_count_spans (SlTrace *trace);

uint32_t sl_trace_count_tracks (const SlTrace *trace, SlTrackType type);

/* The busiest thread with the first of the producer's `main_threads` that any has, or SL_NONE. */
uint32_t sl_trace_main_thread (const SlTrace *trace);

/* The number of tracks that have spans. */
uint32_t sl_trace_count_span_tracks (const SlTrace *trace);

/* The names of a track's ancestors and its own, with " > " between them. It overwrites `path`. */
void sl_trace_track_path (const SlTrace *trace, uint32_t track, GString *path);

/* The track of a span's process, or SL_NONE. */
static inline uint32_t
sl_span_process (const SlTrace *trace, SlSpanRef ref)
{
  return trace->tracks.items[sl_trace_row (trace, ref)->track].process;
}

/* The track of the thread that wrote a span, or SL_NONE. */
static inline uint32_t
sl_trace_span_thread (const SlTrace *trace, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trace, ref);

  return sl_row_has_threads (row) ? sl_row_thread (row, sl_span_ref_index (ref))
                                  : trace->tracks.items[row->track].thread;
}

/* Whether the next row holds the children of this one. */
static inline gboolean
sl_trace_row_has_children (const SlTrace *trace, uint32_t row)
{
  return row + 1 < trace->rows.len && trace->rows.items[row + 1].depth > 0;
}

/* Whether writing to `path` would replace a file that the trace was read from, by whatever name or link. */
gboolean sl_trace_was_read_from (const SlTrace *trace, const char *path);

/* SL_NO_SPAN at depth 0, and so for every instant. */
SlSpanRef sl_trace_parent (const SlTrace *trace, SlSpanRef ref);

/* Gives the number of direct children. They follow each other in one row, from `first`. */
uint64_t sl_trace_children (const SlTrace *trace, SlSpanRef ref, SlSpanRef *first);

/* The uint32_t tracks with samples of the thread that wrote a span, by its id; or else all tracks with samples. */
GArray *sl_sample_tracks_beside (const SlTrace *trace, SlSpanRef ref);

/* What the part of a span in `range` counts for: its length, or the weight of its samples. */
int64_t sl_span_weight (const SlTrace *trace, SlSpanRef ref, SlRange range);

/* Costs a step per child. */
int64_t sl_trace_self_time (const SlTrace *trace, SlSpanRef ref);

/* The self times of `n_spans` spans of a row from `first`, cut to `range`. It costs a step per span and per child. */
void sl_self_times (const SlTrace *trace, SlSpanRef first, uint64_t n_spans, SlRange range, int64_t *times);

/* The innermost span at `time`, edges included, in the stack that starts at `top_row`, or SL_NO_SPAN. */
SlSpanRef sl_trace_enclosing (const SlTrace *trace, uint32_t top_row, int64_t time);

/* The number of samples at or before `time`, given that it is at least `known`. Near `known` it is quick. */
uint64_t sl_counter_count_until (const SlCounter *counter, int64_t time, uint64_t known);
