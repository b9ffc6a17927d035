#include "formats/perfetto/legacy.h"

#include <glib/gi18n-lib.h>

#include "base/json/number.h"
#include "formats/shared/counters.h"

typedef struct
{
  SlPfImport *import;
  const SlPfEvent *event;
  SlProtoField fields[SL_PF_LEGACY_FIELDS];
  uint64_t phase;
  char id[sizeof "0x" + 16]; /* as JSON would have it, or "" */
} Legacy;

static SlText
legacy_of (const SlPfEvent *event)
{
  return sl_proto_get (event->packet->event, SL_PF_EVENT_LEGACY).bytes;
}

/* The process or thread that a track stands for, or SL_NONE. */
static uint32_t
member_of (const SlPfImport *import, uint32_t track)
{
  return track == SL_NONE ? SL_NONE : import->tracks.all.items[track].member;
}

static uint32_t
thread_of_track (const SlPfImport *import, uint32_t track)
{
  uint32_t member = member_of (import, track);

  return member == SL_NONE ? SL_NONE : sl_sink_get_track (import->sink, member)->thread;
}

static uint32_t
overriding_thread (SlPfImport *import, uint32_t thread, const SlProtoField *pid, const SlProtoField *tid)
{
  uint32_t process = pid->number || thread == SL_NONE ? sl_pf_process (import->processes, (int32_t) pid->value)
                                                      : sl_sink_get_track (import->sink, thread)->process;

  return sl_pf_thread (import->processes, process, (int32_t) tid->value);
}

gboolean
sl_pf_read_legacy (SlPfImport *import, SlPfEvent *event)
{
  gboolean names_track = (event->packet->flags & SL_PF_HAS_TRACK) != 0;
  SlProtoField fields[SL_PF_LEGACY_FIELDS];

  sl_proto_get_all (legacy_of (event), fields, G_N_ELEMENTS (fields));

  /* A sequence may describe other threads than its own. */
  uint32_t of_track = thread_of_track (import, event->track), usual = thread_of_track (import, import->sequence->track);
  event->thread = of_track != SL_NONE ? of_track : usual != SL_NONE ? usual : event->thread;
  if ((fields[SL_PF_LEGACY_PID].number || fields[SL_PF_LEGACY_TID].number) && !(names_track && event->packet->track))
    {
      event->thread = overriding_thread (import, event->thread, &fields[SL_PF_LEGACY_PID], &fields[SL_PF_LEGACY_TID]);
      event->track = SL_NONE;
    }
  else if (names_track && fields[SL_PF_LEGACY_PHASE].value == 0)
    event->thread = SL_NONE;
  return fields[SL_PF_LEGACY_PHASE].value != 0;
}

/* As in JSON, an event that has none is on thread 0 of process 0. */
static uint32_t
thread_of (const Legacy *legacy)
{
  SlPfProcesses *processes = legacy->import->processes;

  return legacy->event->thread != SL_NONE ? legacy->event->thread
                                          : sl_pf_thread (processes, sl_pf_process (processes, 0), 0);
}

static uint32_t
process_of (const Legacy *legacy)
{
  uint32_t member = member_of (legacy->import, legacy->event->track);

  return sl_sink_get_track (legacy->import->sink, member != SL_NONE ? member : thread_of (legacy))->process;
}

static SlNotePlace
place_of (const Legacy *legacy)
{
  return (SlNotePlace){ legacy->event->packet->offset, legacy->event->time, thread_of (legacy) };
}

/* The event's id, within the space that `first` and `second` name. */
static SlScopedId
id_of (const Legacy *legacy, uint32_t first, uint32_t second)
{
  SlText scope = legacy->fields[SL_PF_LEGACY_ID_SCOPE].bytes;
  GString *text = g_string_append_c (g_string_assign (legacy->import->scratch, legacy->id), ' ');

  g_string_append_len (text, scope.bytes, (gssize) scope.length);
  return (SlScopedId){ { first, second, legacy->fields[SL_PF_LEGACY_LOCAL_ID].number ? process_of (legacy) : SL_NONE },
                       { text->str, text->len } };
}

/* For an event that becomes no span. `args` is a stored set. */
static uint32_t
read_label (const Legacy *legacy, const char **args)
{
  SlLabel label = sl_pf_event_label (legacy->import, legacy->event);

  *args = sl_sink_get_args (legacy->import->sink, sl_label_args (label));
  return sl_label_name (label);
}

static SlPfMark
add_begin_or_end (const Legacy *legacy)
{
  return sl_pf_add_mark (legacy->import, legacy->event, legacy->phase == 'B' ? SL_PF_TYPE_BEGIN : SL_PF_TYPE_END);
}

static SlPfMark
add_complete (const Legacy *legacy)
{
  const SlProtoField *duration = &legacy->fields[SL_PF_LEGACY_DURATION_US];
  const SlProtoField *cpu = &legacy->fields[SL_PF_LEGACY_CPU_DURATION_US];
  SlLabel label = sl_pf_event_label (legacy->import, legacy->event);
  uint32_t track = sl_pf_event_track (legacy->import, legacy->event, label);
  int64_t start = legacy->event->time, end = sl_pf_add_time (start, (int64_t) duration->value, 1000);
  gboolean is_endless = !duration->number || (int64_t) duration->value == -1 || end == SL_NO_TIME;

  sl_sink_span (legacy->import->sink, track, start, is_endless ? SL_MAX_TIME : end, label,
                cpu->number ? sl_pf_add_time (0, (int64_t) cpu->value, 1000) : SL_NO_TIME);
  return (SlPfMark){ track, SL_BIND_CLOSEST, label, is_endless ? SL_LENGTH_UNFINISHED : MAX (end, start) - start };
}

static void
add_profile (const Legacy *legacy, SlLabel label)
{
  SlSink *sink = legacy->import->sink;

  sl_samples_add_chunk (legacy->import->samples, place_of (legacy), sl_text (legacy->id),
                        strcmp (sl_sink_get_name (sink, sl_label_name (label)).name, "ProfileChunk") != 0,
                        sl_sink_get_args (sink, sl_label_args (label)));
}

static SlPfMark
add_sample (const Legacy *legacy)
{
  SlLabel label = sl_pf_event_label (legacy->import, legacy->event);

  if (sl_pf_is_profile (sl_sink_get_name (legacy->import->sink, sl_label_name (label)).name))
    add_profile (legacy, label);
  else
    sl_samples_add_named (legacy->import->samples, thread_of (legacy), legacy->event->time, sl_label_name (label),
                          sl_label_args (label));
  return SL_PF_NO_MARK;
}

static SlPfMark
add_wide_instant (const Legacy *legacy, uint32_t parent, SlTrackType type)
{
  SlSink *sink = legacy->import->sink;
  SlLabel label = sl_pf_event_label (legacy->import, legacy->event);
  uint32_t track = sl_sink_track (sink, parent, type, SL_TEXT (""), SL_TEXT (""));

  sl_sink_instant (sink, track, legacy->event->time, label, legacy->event->thread);
  return (SlPfMark){ track, SL_BIND_CLOSEST, label, SL_LENGTH_OF_INSTANT };
}

static SlPfMark
add_instant (const Legacy *legacy)
{
  uint64_t scope = legacy->fields[SL_PF_LEGACY_INSTANT_SCOPE].value;
  SlPfMark mark = scope == SL_PF_SCOPE_GLOBAL ? add_wide_instant (legacy, SL_NONE, SL_TRACK_GLOBAL_EVENTS)
                  : scope == SL_PF_SCOPE_PROCESS
                      ? add_wide_instant (legacy, process_of (legacy), SL_TRACK_PROCESS_EVENTS)
                      : sl_pf_add_mark (legacy->import, legacy->event, SL_PF_TYPE_INSTANT);

  if (sl_pf_is_profile (sl_sink_get_name (legacy->import->sink, sl_label_name (mark.label)).name))
    add_profile (legacy, sl_pf_event_label (legacy->import, legacy->event));
  return mark;
}

static SlPfMark
add_async (const Legacy *legacy)
{
  SlSink *sink = legacy->import->sink;
  SlAsyncStep step = legacy->phase == 'b' || legacy->phase == 'S'   ? SL_ASYNC_BEGIN
                     : legacy->phase == 'e' || legacy->phase == 'F' ? SL_ASYNC_END
                                                                    : SL_ASYNC_INSTANT;
  gboolean is_global = legacy->fields[SL_PF_LEGACY_GLOBAL_ID].number != 0;
  SlLabel label = sl_pf_event_label (legacy->import, legacy->event);
  uint32_t id
      = sl_sink_async_id (sink, id_of (legacy, sl_sink_get_name (sink, sl_label_name (label)).cat_text, is_global));

  sl_sink_async (sink, (SlAsyncEvent){ legacy->event->time, label, id, thread_of (legacy), step, is_global });
  return (SlPfMark){ SL_LAST_ASYNC, step == SL_ASYNC_END ? SL_BIND_ENCLOSING : SL_BIND_CLOSEST, label,
                     step == SL_ASYNC_INSTANT ? SL_LENGTH_OF_INSTANT : SL_NO_TIME };
}

static SlPfMark
add_flow (const Legacy *legacy)
{
  SlSink *sink = legacy->import->sink;
  gboolean finishes = legacy->phase == 'f',
           binds_next = finishes && !legacy->fields[SL_PF_LEGACY_BINDS_ENCLOSING].value;
  SlLabel label = sl_pf_event_label (legacy->import, legacy->event);
  SlName name = sl_sink_get_name (sink, sl_label_name (label));

  SlPfMark mark = { sl_pf_event_track (legacy->import, legacy->event, label),
                    binds_next ? SL_BIND_NEXT : SL_BIND_ENCLOSING, label };
  SlFlowPoint point = sl_pf_point_at (legacy->event, mark);

  point.id = sl_sink_flow_id (sink, id_of (legacy, name.cat_text, name.name_text));
  point.arrives = legacy->phase != 's';
  point.leaves = !finishes;
  point.closes = finishes;
  sl_sink_flow (sink, point);
  return SL_PF_NO_MARK;
}

static SlPfMark
add_counter (const Legacy *legacy)
{
  SlSink *sink = legacy->import->sink;
  const char *args;
  SlName name = sl_sink_get_name (sink, read_label (legacy, &args));

  sl_chrome_add_counter (sink, place_of (legacy), SL_NONE, sl_text (name.name), sl_text (legacy->id), args,
                         legacy->import->scratch);
  return SL_PF_NO_MARK;
}

static SlPfMark
add_metadata (const Legacy *legacy)
{
  SlPfImport *import = legacy->import;
  const char *args;
  const char *name = sl_sink_get_name (import->sink, read_label (legacy, &args)).name;
  gboolean of_thread = g_str_has_prefix (name, "thread_");
  SlValue key, value;
  SlArgsIter iter;
  int64_t rank;

  sl_args_iter_init_stored (&iter, args);
  if (!(of_thread || g_str_has_prefix (name, "process_")) || !sl_args_iter_next (&iter, &key, &value))
    return SL_PF_NO_MARK;

  const char *what = strchr (name, '_') + 1;
  uint32_t track = of_thread ? thread_of (legacy) : process_of (legacy);
  SlText text = sl_value_text (&value, import->scratch);
  if (strcmp (what, "name") == 0 && value.type == SL_VALUE_STRING)
    sl_pf_set_name (import->processes, track, SL_PF_OWN_NAME, text, legacy->event->packet->offset);
  else if (strcmp (name, "process_labels") == 0)
    sl_sink_set_text (import->sink, track, SL_TRACK_LABELS, text);
  else if (strcmp (what, "sort_index") == 0 && sl_decimal_parse (value.raw, 0, &rank))
    sl_sink_set_rank (import->sink, track, rank);
  return SL_PF_NO_MARK;
}

/* sl_pf_packet_needs_args() knows which of these look into their arguments. */
static SlPfMark (*const PHASES[128]) (const Legacy *legacy) = {
  ['X'] = add_complete, ['B'] = add_begin_or_end, ['E'] = add_begin_or_end, ['b'] = add_async,  ['e'] = add_async,
  ['n'] = add_async,    ['S'] = add_async,        ['F'] = add_async,        ['T'] = add_async,  ['p'] = add_async,
  ['i'] = add_instant,  ['I'] = add_instant,      ['R'] = add_instant,      ['s'] = add_flow,   ['t'] = add_flow,
  ['f'] = add_flow,     ['C'] = add_counter,      ['M'] = add_metadata,     ['P'] = add_sample,
};

SlPfMark
sl_pf_add_legacy (SlPfImport *import, const SlPfEvent *event)
{
  static const uint32_t IDS[] = { SL_PF_LEGACY_ID, SL_PF_LEGACY_LOCAL_ID, SL_PF_LEGACY_GLOBAL_ID };
  Legacy legacy = { import, event };
  char kind[sizeof "“?”"];

  sl_proto_get_all (legacy_of (event), legacy.fields, G_N_ELEMENTS (legacy.fields));
  legacy.phase = legacy.fields[SL_PF_LEGACY_PHASE].value;
  for (size_t i = 0; i < G_N_ELEMENTS (IDS); i++)
    if (legacy.fields[IDS[i]].number)
      g_snprintf (legacy.id, sizeof legacy.id, "0x%" G_GINT64_MODIFIER "x", legacy.fields[IDS[i]].value);
  if (legacy.phase < G_N_ELEMENTS (PHASES) && PHASES[legacy.phase])
    return PHASES[legacy.phase](&legacy);
  g_snprintf (kind, sizeof kind, "“%c”", legacy.phase > ' ' && legacy.phase < 127 ? (char) legacy.phase : '?');
  sl_sink_unsupported (import->sink, sl_place_in_file (event->packet->offset), kind, 1);
  return SL_PF_NO_MARK;
}

void
sl_pf_add_bound_flow (SlPfImport *import, const SlPfEvent *event, SlPfMark mark)
{
  SlFlowPoint point = sl_pf_point_at (event, mark);
  uint64_t direction = sl_proto_get (legacy_of (event), SL_PF_LEGACY_FLOW_DIRECTION).value;

  point.arrives = (direction & SL_PF_FLOW_IN) != 0;
  point.leaves = (direction & SL_PF_FLOW_OUT) != 0;
  if (point.arrives || point.leaves)
    sl_sink_numbered_flow (import->sink, &point, sl_proto_get (legacy_of (event), SL_PF_LEGACY_BIND_ID).value);
}
