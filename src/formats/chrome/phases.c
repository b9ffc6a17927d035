/* What each phase of a Chrome trace event becomes. */
#include <glib/gi18n-lib.h>

#include "base/json/number.h"
#include "formats/chrome/import.h"
#include "formats/shared/counters.h"
#include "import/sink-bulk.h"

/* An event, with its local ids turned into the sink's. */
typedef struct
{
  const SlEvent *event;
  const SlBatch *batch;
  SlSink *sink;
  uint32_t thread, name;
  uint32_t track; /* the one that a converted file names, or SL_NONE */
  SlLabel label;
} Arrival;

static SlNotePlace
place_of (const Arrival *arrival)
{
  return (SlNotePlace){ arrival->batch->base_offset + arrival->event->offset,
                        arrival->event->problem ? SL_NO_TIME : arrival->event->time,
                        arrival->event->problem ? SL_NONE : arrival->thread };
}

static SlName
name_of (const Arrival *arrival)
{
  return sl_sink_get_name (arrival->sink, arrival->name);
}

static uint32_t
process_of (const Arrival *arrival)
{
  return sl_sink_get_track (arrival->sink, arrival->thread)->process;
}

static inline uint32_t
track_or_thread (const Arrival *arrival)
{
  return G_UNLIKELY (arrival->track != SL_NONE) ? arrival->track : arrival->thread;
}

/* An event on a track of its own was written by a thread only if it names one. */
static uint32_t
writer_of (const Arrival *arrival)
{
  return arrival->track == SL_NONE || (arrival->event->flags & SL_EVENT_HAS_TID) ? arrival->thread : SL_NONE;
}

static SlText
stored_args (const Arrival *arrival)
{
  return arrival->event->args.length ? sl_batch_text (arrival->batch, arrival->event->args) : SL_TEXT (SL_ARGS_EMPTY);
}

/* The id without its scope. */
static SlText
bare_id (const Arrival *arrival)
{
  const char *scope = sl_batch_text (arrival->batch, arrival->event->id).bytes;

  return sl_text (arrival->event->id.length ? scope + strlen (scope) + 1 : "");
}

/* The event's id, within the space that `first` and `second` name. */
static SlScopedId
id_of (const Arrival *arrival, uint32_t first, uint32_t second)
{
  uint32_t process = arrival->event->flags & SL_EVENT_LOCAL_ID ? process_of (arrival) : SL_NONE;

  return (SlScopedId){ { first, second, process }, sl_batch_text (arrival->batch, arrival->event->id) };
}

static void
add_bound_flow (const Arrival *arrival)
{
  const SlEvent *event = arrival->event;
  const char *bind_id = event->id.length ? arrival->batch->bytes.items + event->id.start + event->id.length + 1 : "";

  sl_sink_flow (arrival->sink,
                (SlFlowPoint){ .time = event->time,
                               .span_time = event->time,
                               .id = sl_sink_flow_id (arrival->sink,
                                                      (SlScopedId){ { SL_NONE, SL_NONE, SL_NONE }, sl_text (bind_id) }),
                               .track = strchr ("XBEiIR", event->phase) ? arrival->thread : SL_LAST_ASYNC,
                               .name = arrival->name,
                               .span_name = arrival->name,
                               .binding = strchr ("EeF", event->phase) ? SL_BIND_ENCLOSING : SL_BIND_OWN,
                               .arrives = (event->flags & SL_EVENT_FLOW_IN) != 0,
                               .leaves = (event->flags & SL_EVENT_FLOW_OUT) != 0 });
}

static gboolean
is_llvm_total (const Arrival *arrival)
{
  SlArgsIter iter;
  SlValue value;

  if (!g_str_has_prefix (name_of (arrival).name, "Total "))
    return FALSE;
  sl_args_iter_init_stored (&iter, stored_args (arrival).bytes);
  return sl_args_iter_find (&iter, SL_TEXT ("avg ms"), &value);
}

static inline uint32_t
track_of_complete (const Arrival *arrival)
{
  const SlEvent *event = arrival->event;

  if (G_UNLIKELY (arrival->track != SL_NONE))
    return arrival->track;
  if (G_UNLIKELY ((event->flags & SL_EVENT_TOTAL) || (event->time == 0 && is_llvm_total (arrival))))
    return sl_sink_track (arrival->sink, process_of (arrival), SL_TRACK_TOTALS, SL_TEXT (""), SL_TEXT (""));
  return G_UNLIKELY (event->flags & SL_EVENT_SAMPLE_SPAN) ? sl_sink_samples_track (arrival->sink, arrival->thread)
                                                          : arrival->thread;
}

static void
add_complete (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;
  gboolean endless = !(event->flags & SL_EVENT_HAS_DURATION) || event->duration == -1000;

  if (G_UNLIKELY (event->duration < 0 && !endless))
    sl_sink_note (import->sink, SL_NOTE_NEGATIVE_DURATION, place_of (arrival), NULL);
  sl_sink_span (import->sink, track_of_complete (arrival), event->time,
                endless ? SL_MAX_TIME : event->time + MAX (event->duration, 0), arrival->label, event->cpu);
}

static void
add_begin (SlImport *import, const Arrival *arrival)
{
  sl_sink_begin (import->sink, track_or_thread (arrival), arrival->event->time, arrival->label, arrival->event->cpu);
}

static void
add_end (SlImport *import, const Arrival *arrival)
{
  sl_sink_end (import->sink, track_or_thread (arrival), arrival->event->time, arrival->label, arrival->event->cpu);
}

static void
add_async (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;
  SlAsyncStep step = event->phase == 'b' || event->phase == 'S'   ? SL_ASYNC_BEGIN
                     : event->phase == 'e' || event->phase == 'F' ? SL_ASYNC_END
                                                                  : SL_ASYNC_INSTANT;
  gboolean global = (event->flags & SL_EVENT_GLOBAL_ID) != 0, routed = arrival->track != SL_NONE;
  uint32_t id = sl_sink_async_id (import->sink, routed ? id_of (arrival, SL_NONE, arrival->track)
                                                       : id_of (arrival, name_of (arrival).cat_text, global));

  if (routed)
    sl_sink_route_async (import->sink, id, arrival->track);
  sl_sink_async (import->sink,
                 (SlAsyncEvent){ event->time, arrival->label, id,
                                 writer_of (arrival) != SL_NONE ? arrival->thread : arrival->track, step, global });
}

static gboolean
is_profile_event (const Arrival *arrival)
{
  const char *name = name_of (arrival).name;

  return strcmp (name, "Profile") == 0 || strcmp (name, "ProfileChunk") == 0 || strcmp (name, "CpuProfile") == 0;
}

static void
add_profile_event (SlImport *import, const Arrival *arrival)
{
  sl_samples_add_chunk (import->samples, place_of (arrival), bare_id (arrival),
                        strcmp (name_of (arrival).name, "ProfileChunk") != 0, stored_args (arrival).bytes);
}

static void
add_instant (SlImport *import, const Arrival *arrival)
{
  char scope = arrival->event->scope;
  uint32_t track = track_or_thread (arrival);

  if (arrival->track == SL_NONE && (scope == 'g' || scope == 'p'))
    track = sl_sink_track (import->sink, process_of (arrival),
                           scope == 'g' ? SL_TRACK_GLOBAL_EVENTS : SL_TRACK_PROCESS_EVENTS, SL_TEXT (""), SL_TEXT (""));
  sl_sink_instant (import->sink, track, arrival->event->time, arrival->label & ~SL_UNFINISHED,
                   track == arrival->thread ? SL_NONE : writer_of (arrival));
  /* A converted trace has the samples as spans already. */
  if (G_UNLIKELY (is_profile_event (arrival)) && !import->converted.is_present)
    add_profile_event (import, arrival);
}

static void
add_counter (SlImport *import, const Arrival *arrival)
{
  gboolean has_track
      = arrival->track != SL_NONE && sl_sink_get_track (import->sink, arrival->track)->type == SL_TRACK_COUNTER;

  sl_chrome_add_counter (import->sink, place_of (arrival), has_track ? arrival->track : SL_NONE,
                         sl_text (name_of (arrival).name), bare_id (arrival), stored_args (arrival).bytes,
                         import->scratch[0]);
}

/* Where time alone would not find the span, a converted file gives [start in nanoseconds, name, category], and then
 * its `cname` if it has one. */
static void
bind_as_told (SlImport *import, const Arrival *arrival, SlFlowPoint *point)
{
  SlValue span, start, name, cat, cname;
  SlArgsIter iter;

  sl_args_iter_init_stored (&iter, stored_args (arrival).bytes);
  if (!sl_args_iter_find (&iter, SL_TEXT ("span"), &span) || !sl_value_member (&span, "0", &start)
      || !sl_value_member (&span, "1", &name) || !sl_value_member (&span, "2", &cat)
      || !sl_decimal_parse (start.raw, 0, &point->span_time))
    return;
  point->binding = SL_BIND_OWN;
  point->span_name = sl_sink_name (import->sink, sl_value_text (&name, import->scratch[0]),
                                   sl_value_text (&cat, import->scratch[1]));
  if (sl_value_member (&span, "3", &cname))
    point->span_name = sl_sink_colored_name (import->sink, point->span_name, sl_cname_find (cname.raw));
}

static void
add_flow (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;
  gboolean binds_next = event->phase == 'f' && !(event->flags & SL_EVENT_BINDS_ENCLOSING);
  SlName name = name_of (arrival);
  SlFlowPoint point = { .time = event->time,
                        .span_time = event->time,
                        .id = sl_sink_flow_id (import->sink, id_of (arrival, name.cat_text, name.name_text)),
                        .track = track_or_thread (arrival),
                        .name = arrival->name,
                        .binding = binds_next ? SL_BIND_NEXT : SL_BIND_ENCLOSING,
                        .arrives = event->phase != 's',
                        .leaves = event->phase != 'f',
                        .closes = event->phase == 'f' };

  if (import->converted.is_present)
    bind_as_told (import, arrival, &point);
  sl_sink_flow (import->sink, point);
}

static void
add_metadata (SlImport *import, const Arrival *arrival)
{
  sl_import_metadata_event (import, name_of (arrival).name, arrival->thread,
                            (arrival->event->flags & SL_EVENT_HAS_TID) != 0, stored_args (arrival));
}

static void
add_sample (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;

  if (event->flags & SL_EVENT_FRAME_ID)
    sl_samples_add_sample (import->samples, arrival->thread, event->time, bare_id (arrival));
  else if (event->flags & SL_EVENT_STACK)
    sl_samples_add_stack (import->samples, arrival->thread, event->time, bare_id (arrival).bytes);
  else if (is_profile_event (arrival))
    add_profile_event (import, arrival);
  else
    sl_samples_add_named (import->samples, arrival->thread, event->time, arrival->name,
                          sl_sink_args (import->sink, sl_batch_text (arrival->batch, event->args)));
}

static const struct
{
  void (*add) (SlImport *import, const Arrival *arrival);
  gboolean keeps_args;
  gboolean counts_anyway; /* for its thread and for the trace's length, even if nothing comes of it */
} PHASES[128] = {
  ['X'] = { add_complete, TRUE },
  ['B'] = { add_begin, TRUE },
  ['E'] = { add_end, TRUE },
  ['b'] = { add_async, TRUE },
  ['e'] = { add_async, TRUE },
  ['n'] = { add_async, TRUE },
  ['S'] = { add_async, TRUE },
  ['F'] = { add_async, TRUE },
  ['T'] = { add_async, TRUE },
  ['p'] = { add_async, TRUE },
  ['i'] = { add_instant, TRUE },
  ['I'] = { add_instant, TRUE },
  ['R'] = { add_instant, TRUE },
  ['s'] = { add_flow },
  ['t'] = { add_flow },
  ['f'] = { add_flow },
  ['C'] = { add_counter, FALSE, TRUE },
  ['M'] = { add_metadata },
  ['P'] = { add_sample, FALSE, TRUE },
};

static void
note_unsupported (const Arrival *arrival)
{
  char kind[sizeof "“?”"];

  g_snprintf (kind, sizeof kind, "“%c”", arrival->event->phase);
  sl_sink_touch (arrival->sink, arrival->thread);
  sl_sink_unsupported (arrival->sink, place_of (arrival), kind, 1);
}

static inline void
import_event (SlImport *import, SlBatch *batch, const SlEvent *event, uint32_t args)
{
  SlSink *sink = import->sink;
  uint32_t thread = sl_local_ids_index (&batch->threads, event->thread, sl_sink_thread, sink);
  uint32_t plain = sl_local_ids_index (&batch->names, event->name, sl_sink_name, sink);
  uint32_t name = G_UNLIKELY (event->cname) ? sl_sink_colored_name (sink, plain, event->cname) : plain;
  const Arrival arrival = { event,
                            batch,
                            sink,
                            thread,
                            name,
                            sl_converted_track (&import->converted, event->track),
                            sl_label (name, args) | (event->flags & SL_EVENT_UNFINISHED ? SL_UNFINISHED : 0) };
  uint8_t phase = (uint8_t) event->phase;

  if (G_UNLIKELY (event->flags & SL_EVENT_BAD_TEXT))
    sl_sink_note (sink, SL_NOTE_BAD_TEXT,
                  phase == 'M' ? sl_place_in_file (place_of (&arrival).offset) : place_of (&arrival), NULL);
  if (G_UNLIKELY (!PHASES[phase].add))
    {
      note_unsupported (&arrival);
      return;
    }
  if (G_UNLIKELY (event->problem))
    {
      sl_import_note_bad (import, place_of (&arrival), _ (event->problem));
      return;
    }
  if (G_UNLIKELY (PHASES[phase].counts_anyway) && writer_of (&arrival) != SL_NONE)
    {
      sl_sink_touch (sink, thread);
      sl_sink_cover (sink, event->time, event->time);
    }
  PHASES[phase].add (import, &arrival);
  if (G_UNLIKELY (event->flags & (SL_EVENT_FLOW_IN | SL_EVENT_FLOW_OUT)) && strchr ("XBEiIRbenSFTp", phase))
    add_bound_flow (&arrival);
}

static inline gboolean
keeps_args (const SlEvent *event)
{
  return event->args.length > 0 && PHASES[(uint8_t) event->phase].keeps_args;
}

void
sl_import_batch (SlImport *import, SlBatch *batch)
{
  enum
  {
    AT_ONCE = 512
  };
  SlText sets[AT_ONCE];
  uint32_t hashes[AT_ONCE], args[AT_ONCE];

  for (uint64_t from = 0; from < batch->events.len; from += AT_ONCE)
    {
      const SlEvent *events = batch->events.items + from;
      uint64_t n = MIN (AT_ONCE, batch->events.len - from);
      uint64_t n_sets = 0;

      for (uint64_t i = 0; i < n; i++)
        {
          sets[n_sets] = sl_batch_text (batch, events[i].args);
          hashes[n_sets] = events[i].args_hash;
          n_sets += keeps_args (&events[i]);
        }
      sl_sink_args_many (import->sink, sets, hashes, n_sets, args);
      for (uint64_t i = 0, set = 0; i < n; i++)
        import_event (import, batch, &events[i], keeps_args (&events[i]) ? args[set++] : 0);
    }
  import->n_events += batch->events.len;
  batch->events.len = batch->bytes.len = 0;
}
