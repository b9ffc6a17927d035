/* All that a format sees of Spanlane. It hands over tracks and events as it finds them, in any order of time, and the
 * sink pairs and nests them into a trace.
 *
 * Call it from one thread at a time, except where it says otherwise. Text is valid UTF-8 with no NUL, and is copied.
 * Times are on the file's own clock, and the loader keeps them strictly within SL_MAX_TIME of zero. No call gives an
 * error: the sink remembers the first failure, so a loader calls sl_sink_check() after each batch of events, and
 * returns once that is FALSE. */
#pragma once

#include "base/bounds.h"
#include "base/json/value.h"
#include "base/source.h"
#include "model/name.h"
#include "model/note.h"
#include "model/packed-span.h"
#include "model/track.h"

typedef struct SlSink SlSink;

/* ---- Loaders ---- */

typedef struct
{
  const char *format;    /* what producers know it by */
  const char *signature; /* the file's first bytes, or NULL to ask `recognises` about its first 4 KiB */
  gboolean (*recognises) (SlText head);
  void (*load) (SlSource *source, SlSink *sink); /* the source starts at the first byte, signature included */
  gboolean only_if_named; /* it takes so much that it is tried last, and not on a file in a folder or an archive */
} SlLoader;

/* The table in formats/. It ends with a row of zeroes, and the first row that fits is taken. */
extern const SlLoader sl_loaders[];

/* ---- Names and arguments ---- */

/* An event takes both as sl_label (name, args). */
uint32_t sl_sink_name (SlSink *sink, SlText name, SlText cat);

/* A name that the window tells apart by `place`. */
uint32_t sl_sink_anonymous_name (SlSink *sink, SlText name, SlText cat, SlText place);

/* The same name in the colour of an sl_cname_find(). */
uint32_t sl_sink_colored_name (SlSink *sink, uint32_t name, uint8_t cname);
SlName sl_sink_get_name (const SlSink *sink, uint32_t name);

/* `set` is from sl_json_close_args(). The empty set is 0. */
uint32_t sl_sink_args (SlSink *sink, SlText set);
const char *sl_sink_get_args (const SlSink *sink, uint32_t id);

/* ---- Tracks ---- */

/* These give the track that earlier calls with the same arguments gave, or a new one. `parent` may be SL_NONE. A track
 * is in the trace if it or one below it has an event, or is touched.
 *
 * A track's type gives its spans their kind: thread, sample or total on a track of that type, step on a slot, and async
 * on any other, even under a thread. `id` tells tracks of one name apart, and `series` the values of one counter; both
 * may be empty. */
uint32_t sl_sink_track (SlSink *sink, uint32_t parent, SlTrackType type, SlText name, SlText id);
uint32_t sl_sink_process (SlSink *sink, SlText pid);
uint32_t sl_sink_thread (SlSink *sink, SlText pid, SlText tid);
uint32_t sl_sink_counter_track (SlSink *sink, uint32_t parent, SlText name, SlText id, SlText series);

/* Always a new one. */
uint32_t sl_sink_add_track (SlSink *sink, uint32_t parent, SlTrackType type, SlText name, SlText id);

/* The events of `track` are paired and nested among themselves, but end up on `owner`, in as few rows as hold them. So
 * a track can be filled before it is known where it belongs. `track` has no children, and `owner` joins no other. */
void sl_sink_join (SlSink *sink, uint32_t track, uint32_t owner);

void sl_sink_touch (SlSink *sink, uint32_t track);

/* Its texts, its type, and the tracks above it. The address lasts until the next track is added. */
const SlTrack *sl_sink_get_track (const SlSink *sink, uint32_t track);
uint32_t sl_sink_count_tracks (const SlSink *sink);

typedef enum
{
  SL_TRACK_NAME,
  SL_TRACK_ID,
  SL_TRACK_LABELS,
  SL_TRACK_UNIT,
} SlTrackText;

void sl_sink_set_text (SlSink *sink, uint32_t track, SlTrackText which, SlText text);

typedef enum
{
  SL_ORDER_BY_TYPE, /* then by rank, and then by id or name */
  SL_ORDER_BY_RANK,
  SL_ORDER_BY_NAME,
  SL_ORDER_BY_START,
} SlChildOrder;

/* `track` may be SL_NONE, for the outermost tracks. A rank is 0 unless it is set. */
void sl_sink_order_children (SlSink *sink, uint32_t track, SlChildOrder order);
void sl_sink_set_rank (SlSink *sink, uint32_t track, int64_t rank);

/* ---- Spans ---- */

typedef enum
{
  /* No time is rounded, and of two complete spans with the same times the first is the parent. */
  SL_RULE_EXACT = 1 << 0,
  /* A track's begins and ends pair in order of time, on one stack. An end with a name closes only a begin of that name,
   * and one with just a category prefers a begin of that category. Begins that are still open inside it end with it. */
  SL_RULE_PAIR_BY_TIME = 1 << 1,
  /* The loader goes from the file's last event to its first. */
  SL_RULE_BACKWARDS = 1 << 2,
  /* Where a begin and its end have an object under one key, it gets the members of both. */
  SL_RULE_MERGE_DEEPLY = 1 << 3,
} SlRules;

void sl_sink_add_rules (SlSink *sink, SlRules rules);

/* `cpu` is the span's CPU time, or SL_NO_TIME. One that never ends has SL_MAX_TIME as its end. */
void sl_sink_span (SlSink *sink, uint32_t track, int64_t start, int64_t end, SlLabel label, int64_t cpu);

/* `cpu` is the thread's CPU clock, or SL_NO_TIME. An end whose name is empty closes the innermost begin. */
void sl_sink_begin (SlSink *sink, uint32_t track, int64_t time, SlLabel label, int64_t cpu);
void sl_sink_end (SlSink *sink, uint32_t track, int64_t time, SlLabel label, int64_t cpu);

/* `thread` is the one that wrote it on a track that several threads share, or SL_NONE. */
void sl_sink_instant (SlSink *sink, uint32_t track, int64_t time, SlLabel label, uint32_t thread);

/* ---- Async events and flows ---- */

/* An id as the file has it, and up to three numbers that say where it holds, such as a category and a process. */
typedef struct
{
  uint32_t space[3];
  SlText text;
} SlScopedId;

/* These number ids densely. */
uint32_t sl_sink_async_id (SlSink *sink, SlScopedId id);
uint32_t sl_sink_flow_id (SlSink *sink, SlScopedId id);

typedef enum
{
  SL_ASYNC_BEGIN,
  SL_ASYNC_END,
  SL_ASYNC_INSTANT,
} SlAsyncStep;

/* It pairs within its id, and goes to the lane that is named after the outermost span of that id. */
typedef struct
{
  int64_t time;
  SlLabel label; /* an end with SL_UNFINISHED is only as far as the span is known to last */
  uint32_t id;
  uint32_t thread : 29; /* that wrote it; for an id that is routed, it may be the track instead */
  uint32_t step : 2;
  uint32_t crosses_processes : 1; /* the id is global, so its own process has no first claim */
} SlAsyncEvent;

void sl_sink_async (SlSink *sink, SlAsyncEvent event);

/* Sends an id's events to this track instead of a lane. */
void sl_sink_route_async (SlSink *sink, uint32_t id, uint32_t track);

typedef enum
{
  SL_BIND_ENCLOSING,  /* the innermost span at `span_time`, or else an instant there */
  SL_BIND_NEXT,       /* the first span to start from `span_time` on */
  SL_BIND_OWN,        /* the span or instant called `span_name` that starts at `span_time` */
  SL_BIND_CLOSEST,    /* as SL_BIND_OWN; of several, the one with `span_length`, and then with `span_args` */
  SL_BIND_LAST_BEGIN, /* the span that the track's last sl_sink_begin() opens, with `span_name` and `span_args` */
  SL_BIND_LAST_END,   /* the span that the track's last sl_sink_end() closes, or else as SL_BIND_ENCLOSING */
} SlFlowBinding;

/* In place of a flow point's track: the lane of the last async event. */
#define SL_LAST_ASYNC (SL_NONE - 1)

/* In place of a span's length. One that is not known is SL_NO_TIME. */
#define SL_LENGTH_OF_INSTANT (-1)
#define SL_LENGTH_UNFINISHED INT64_MAX

/* In order of time, each point that arrives gets an arrow from the last of its id that left. */
typedef struct
{
  int64_t time, span_time, span_length;
  uint32_t id, track;
  uint32_t name, span_name, span_args;
  uint8_t binding;                 /* an SlFlowBinding; the sink reduces it to one of the first three */
  uint8_t arrives : 1, leaves : 1; /* both for a step */
  uint8_t closes : 1;              /* the id is free afterwards */
  uint8_t may_be_alone : 1;        /* with no other end, it is not worth a note */
} SlFlowPoint;

void sl_sink_flow (SlSink *sink, SlFlowPoint point);

/* Faster, for an id that is a number and holds in the whole file. The point's own `id` is not used. */
void sl_sink_numbered_flow (SlSink *sink, const SlFlowPoint *point, uint64_t number);

/* ---- Counters and tallies; for samples, see sink-samples.h ---- */

/* The track of a thread's samples, which also takes spans. */
uint32_t sl_sink_samples_track (SlSink *sink, uint32_t thread);

/* `value` is finite. */
void sl_sink_counter (SlSink *sink, uint32_t track, int64_t time, double value);

/* Adds to a process's sum of that name. */
void sl_sink_tally (SlSink *sink, uint32_t process, uint32_t name, uint64_t value);

/* ---- The trace as a whole ---- */

/* Makes the trace last at least from `start` to `end`. Every event does so itself. */
void sl_sink_cover (SlSink *sink, int64_t start, int64_t end);

/* Of two members with one key, the first stays, and the second gives FALSE. `json` is valid. */
gboolean sl_sink_metadata (SlSink *sink, SlText key, SlText json);

/* Nanoseconds since 1970 when the file's clock read 0. Files line up by it. */
void sl_sink_set_date (SlSink *sink, int64_t date);

/* What the file's clock read at time 0, if the format has moved its times. */
void sl_sink_set_origin (SlSink *sink, int64_t origin);

/* For a trace that is not in nanoseconds: its unit, and a JSON list of [name, factor] with factors that rise from 1. */
void sl_sink_set_unit (SlSink *sink, SlText unit);
void sl_sink_set_scales (SlSink *sink, const SlValue *pairs);

/* In place of the loader's `format`, for a file that turns out to be a variant. */
void sl_sink_set_format (SlSink *sink, const char *format);

/* For a file that names its producer. Otherwise the producers recognise their own. */
void sl_sink_set_producer (SlSink *sink, SlText name);

/* What to say if the file turns out to have no events. */
void sl_sink_explain_empty (SlSink *sink, const char *why);

/* ---- Notes and failures ---- */

/* Counts so many things of a kind that is not shown. `place` is that of the first. */
void sl_sink_unsupported (SlSink *sink, SlNotePlace place, const char *kind, uint64_t count);

/* FALSE once the load has failed, is cancelled, passes a limit or runs short of memory. */
gboolean sl_sink_check (SlSink *sink);

/* The rest may be called from several threads at once. */

/* Counts one repair. `cause` is translated, and may be NULL. */
void sl_sink_note (SlSink *sink, SlNoteCode code, SlNotePlace place, const char *cause);

/* Takes `error`, whose message gives the cause and not the file. Returns FALSE. */
gboolean sl_sink_fail (SlSink *sink, GError *error);
gboolean sl_sink_failed (const SlSink *sink);

/* FALSE once the load has failed, is cancelled or cannot have `bytes` more of memory: see sl_job_reserve() and
 * sl_job_reserve_heap(). */
gboolean sl_sink_reserve (SlSink *sink, uint64_t bytes);
gboolean sl_sink_reserve_heap (SlSink *sink, uint64_t bytes);

/* The same, for one of a loader's hash tables: it can double, and its ids have room to grow. */
gboolean sl_sink_check_table (SlSink *sink, uint64_t entries);

/* For progress. Reading the source advances it by itself. */
SlJob *sl_sink_job (const SlSink *sink);
