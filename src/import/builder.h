/* Collects one file's events, as any loader finds them, and then pairs and nests them into a trace.
 *
 * Loaders add to the arrays here directly, from one thread at a time, in file order. */
#pragma once

#include <pthread.h>

#include "base/bounds.h"
#include "import/loaded-file.h"
#include "import/nest/pair.h"

typedef struct
{
  int64_t time;
  uint32_t frame; /* SL_NONE for a sample with no stack */
  uint32_t run;   /* the profile that it is part of, if the thread has several */
} SlSample;

typedef struct
{
  uint32_t name; /* SL_NONE for a frame that is not shown, such as V8's (root) */
  uint32_t args;
  uint32_t parent;
} SlFrame;

typedef struct
{
  SlThread info;
  gboolean has_events, has_unfinished;
  SlDraftRow spans; /* complete spans in file order; the unfinished end at SL_MAX_TIME */
  SL_ARRAY (SlMark) marks;
  SL_ARRAY (int64_t) mark_cpu; /* the thread's CPU clock at each mark, as far as any has it; else SL_NO_TIME */
  SlDraftRow instants;
  SL_ARRAY (SlSample) samples;
  SlDraftRow sample_spans; /* samples that are spans already, parents first */

  SlStacks stacks;       /* a loader may fill the first itself */
  gboolean out_of_order; /* what it filled in has to be nested again, by time */
  SlStacks sample_stacks;
  uint32_t final_index;
} SlDraftThread;

typedef struct
{
  SlProcess info;
  gboolean has_events;
  SlDraftRow instants, global_instants; /* with their threads */
  SlStacks totals;
  uint32_t final_index;
} SlDraftProcess;

typedef enum
{
  SL_ASYNC_BEGIN,
  SL_ASYNC_END,
  SL_ASYNC_INSTANT,
} SlAsyncStep;

typedef struct
{
  int64_t time;
  uint32_t name, args;
  uint32_t id; /* dense: one for each category, scope and id */
  uint32_t thread : 28;
  uint32_t unfinished : 1; /* of an end: its time is only as far as the span is known to last */
  uint32_t step : 2;
  uint32_t crosses_processes : 1; /* the id is global, so its own process has no first claim */
} SlAsyncEvent;

typedef struct
{
  uint32_t process, name_text;
  SlStacks stacks;
  SlDraftRow instants;
  uint32_t track; /* in the trace */
} SlDraftLane;

typedef enum
{
  SL_BIND_ENCLOSING,
  SL_BIND_NEXT,
  SL_BIND_OWN, /* the span of this name that starts at this time */
} SlFlowBinding;

typedef struct
{
  int64_t time;
  uint32_t id, thread, name;
  SlFlowBinding binding;
  gboolean arrives, leaves;
  uint32_t async; /* one more than the index of the async event that it is part of, or 0 */
} SlFlowPoint;

typedef struct
{
  int64_t time;
  double value;
} SlReading;

typedef struct
{
  SlCounter info;
  SL_ARRAY (SlReading) readings;
} SlDraftCounter;

typedef struct
{
  SlLoadedFile *part;
  SlTrace *trace;
  SlJob *job;
  int64_t start, end;        /* of all events so far */
  gboolean exact;            /* parents come first, and no time is rounded */
  gboolean lanes_are_stacks; /* even where some of their spans cross */
  const char *why_empty;     /* said if there turn out to be no events */
  gboolean backwards;        /* the loader goes from the last event to the first */
  GString *metadata;         /* members of a JSON object */
  SlInterner *args;          /* stored argument sets, under the ids that spans use */
  SL_ARRAY (SlDraftProcess) processes;
  SL_ARRAY (SlDraftThread) threads;
  SL_ARRAY (SlAsyncEvent) async;
  SL_ARRAY (SlFlowPoint) flow_points;
  SL_ARRAY (SlDraftCounter) counters;
  SL_ARRAY (SlFrame) frames;
  SL_ARRAY (SlDraftLane) lanes;
  uint32_t *async_lanes; /* the lane that each async event went to, or SL_NONE; only if there are flows */

  SlInterner *name_index, *process_index, *thread_index, *counter_index, *arg_keys;
  SL_ARRAY (uint64_t) key_stamps;
  uint64_t stamp;
  GString *scratch;
  pthread_mutex_t lock;
  GError *error;
  _Atomic gboolean failed;
} SlBuilder;

SlBuilder *sl_builder_new (SlJob *job);
void sl_builder_free (SlBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlBuilder, sl_builder_free)

/* These give an index, and add the thing when it is new. Texts are valid UTF-8. */
uint32_t sl_builder_name (SlBuilder *builder, SlText name, SlText cat);
uint32_t sl_builder_process (SlBuilder *builder, SlText pid);
uint32_t sl_builder_thread (SlBuilder *builder, SlText pid, SlText tid);

void sl_builder_add_reading (SlBuilder *builder, uint32_t process, const SlText name_id_series[3], SlReading reading);
void sl_builder_add_metadata (SlBuilder *builder, SlText key, SlText json);

static inline void
sl_builder_cover (SlBuilder *builder, int64_t start, int64_t end)
{
  builder->start = MIN (builder->start, start);
  builder->end = MAX (builder->end, end);
}

/* As sl_stack_add_backwards(), for one of the thread's stacks. What does not fit goes among its complete spans. */
void sl_draft_thread_add_backwards (SlDraftThread *thread, SlStack *stack, const SlPackedSpan *spans, uint64_t n);

/* The rest may be called from several threads at once. */

void sl_builder_note (SlBuilder *builder, SlNoteCode code, SlNotePlace place, const char *cause);

/* A set with the arguments of both; the end's win a clash. */
uint32_t sl_builder_merge_args (SlBuilder *builder, uint32_t of_begin, uint32_t of_end);

/* Takes `error`. The first failure is the one reported. Returns FALSE. */
gboolean sl_builder_fail (SlBuilder *builder, GError *error);

/* FALSE once the load has failed, is cancelled, passes a limit or cannot have `bytes` more of memory. */
gboolean sl_builder_reserve (SlBuilder *builder, uint64_t bytes);

/* The same, for one of a loader's hash tables: it can double, and its ids have room to grow. */
gboolean sl_builder_check_table (SlBuilder *builder, uint64_t entries);

/* The same, for a loader to call after each batch of events. */
gboolean sl_builder_check (SlBuilder *builder);

/* Reports any earlier failure. A file with no events gives SL_ERROR_NOT_A_TRACE. */
SlLoadedFile *sl_builder_finish (SlBuilder *builder, GError **error);
