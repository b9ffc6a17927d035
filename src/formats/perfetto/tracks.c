#include "formats/perfetto/tracks.h"

#include <glib/gi18n-lib.h>
#include <math.h>

void
sl_pf_tracks_init (SlPfTracks *tracks, SlSink *sink, SlPfProcesses *processes)
{
  *tracks = (SlPfTracks){ sink, processes, sl_interner_new (), g_string_new (NULL) };
}

void
sl_pf_tracks_clear (SlPfTracks *tracks)
{
  for (uint64_t i = 0; i < tracks->all.len; i++)
    {
      sl_array_clear (&tracks->all.items[i].counter.readings);
      sl_array_clear (&tracks->all.items[i].states);
    }
  sl_pair_index_clear (&tracks->keys);
  sl_pair_index_clear (&tracks->clock_keys);
  sl_interner_free (tracks->texts);
  g_string_free (tracks->scratch, TRUE);
  sl_array_clear (&tracks->all);
  sl_array_clear (&tracks->clocks);
}

uint32_t
sl_pf_track (SlPfTracks *tracks, uint64_t uuid)
{
  uint32_t index = sl_pair_index_add (&tracks->keys, 0, uuid);

  if (index == tracks->all.len)
    *sl_array_add (&tracks->all) = (SlPfTrack){ .uuid = uuid,
                                                .events = SL_NONE,
                                                .member = SL_NONE,
                                                .may_have_cpu_time = TRUE,
                                                .parent = SL_NONE,
                                                .counter.multiplier = 1,
                                                .clock_generation = SL_NONE };
  return index;
}

static uint32_t
keep_text (SlPfTracks *tracks, SlText text, uint64_t offset)
{
  return sl_interner_add (tracks->texts, sl_pf_noted_text (tracks->sink, offset, text, tracks->scratch));
}

static void
describe_counter (SlPfTracks *tracks, SlPfTrack *track, SlText descriptor, uint64_t offset)
{
  static const char *const UNITS[]
      = { "", [SL_PF_UNIT_NS] = "ns", [SL_PF_UNIT_COUNT] = "count", [SL_PF_UNIT_BYTES] = "bytes" };
  SlProtoField fields[SL_PF_COUNTER_FIELDS];

  sl_proto_get_all (descriptor, fields, G_N_ELEMENTS (fields));

  uint64_t type = fields[SL_PF_COUNTER_TYPE].value, multiplier = fields[SL_PF_COUNTER_MULTIPLIER].value;
  uint64_t unit = type == SL_PF_COUNTS_THREAD_TIME    ? SL_PF_UNIT_NS
                  : type == SL_PF_COUNTS_INSTRUCTIONS ? SL_PF_UNIT_COUNT
                                                      : fields[SL_PF_COUNTER_UNIT].value;
  SlText unit_name
      = unit > 0 && unit < G_N_ELEMENTS (UNITS) ? sl_text (UNITS[unit]) : fields[SL_PF_COUNTER_UNIT_NAME].bytes;
  track->is_counter = TRUE;
  track->counter.is_thread_time = type == SL_PF_COUNTS_THREAD_TIME;
  track->counter.is_incremental = fields[SL_PF_COUNTER_INCREMENTAL].value != 0;
  track->counter.multiplier = multiplier ? (int64_t) multiplier : 1;
  track->counter.unit = keep_text (tracks, unit_name, offset);
  if (track->name == 0 && (type == SL_PF_COUNTS_THREAD_TIME || type == SL_PF_COUNTS_INSTRUCTIONS))
    track->name = sl_interner_add (tracks->texts, track->counter.is_thread_time ? SL_TEXT ("thread_time")
                                                                                : SL_TEXT ("thread_instruction_count"));
}

static gboolean
is_a (const SlPfTracks *tracks, const SlPfTrack *track, SlTrackType type)
{
  return track->member != SL_NONE && sl_sink_get_track (tracks->sink, track->member)->type == type;
}

static void
describe_thread (SlPfTracks *tracks, SlPfTrack *track, const SlProtoField *fields, uint64_t offset)
{
  gboolean is_new = track->member == SL_NONE;

  track->member = sl_pf_describe_thread (tracks->processes, track->member, fields[SL_PF_TRACK_THREAD].bytes, offset);
  if (is_new && track->events == SL_NONE
      && sl_pf_claim_thread (tracks->processes, track->member, fields[SL_PF_TRACK_APART_FROM_SYSTEM].value != 0))
    track->events = track->member;
}

static void
describe_process (SlPfTracks *tracks, SlPfTrack *track, const SlProtoField *fields, uint64_t offset)
{
  /* A trace that is filtered for privacy has only these. */
  static const char *const ROLES[]
      = { "", "Browser", "Renderer", "Utility", "Zygote", "Sandbox helper", "GPU Process" };
  uint64_t role = sl_proto_get (fields[SL_PF_TRACK_CHROME_PROCESS].bytes, SL_PF_CHROME_PROCESS_TYPE).value;

  track->member = sl_pf_describe_process (tracks->processes, track->member, fields[SL_PF_TRACK_PROCESS].bytes, offset);
  if (role < G_N_ELEMENTS (ROLES))
    sl_pf_set_name (tracks->processes, track->member, SL_PF_ROLE_NAME, sl_text (ROLES[role]), offset);
}

/* What a repeated descriptor leaves out stays as it was. */
static void
describe_place (SlPfTracks *tracks, SlPfTrack *track, const SlProtoField *fields, uint64_t offset)
{
  static const uint32_t NAMES[] = { SL_PF_TRACK_ATRACE_NAME, SL_PF_TRACK_STATIC_NAME, SL_PF_TRACK_NAME };
  const SlProtoField *number = &fields[SL_PF_TRACK_MERGE_NUMBER];

  for (size_t i = 0; i < G_N_ELEMENTS (NAMES); i++)
    if (fields[NAMES[i]].bytes.length > 0)
      track->name = keep_text (tracks, fields[NAMES[i]].bytes, offset);
  if (fields[SL_PF_TRACK_CHILD_ORDER].number)
    track->child_order = (uint32_t) fields[SL_PF_TRACK_CHILD_ORDER].value;
  if (fields[SL_PF_TRACK_RANK].number)
    track->rank = (int32_t) fields[SL_PF_TRACK_RANK].value;
  if (fields[SL_PF_TRACK_MERGING].number)
    track->merging = (uint32_t) fields[SL_PF_TRACK_MERGING].value;
  if (number->number || fields[SL_PF_TRACK_MERGE_KEY].number)
    track->merge_key = sl_interner_add (tracks->texts,
                                        number->number ? (SlText){ (const char *) &number->value, sizeof number->value }
                                                       : fields[SL_PF_TRACK_MERGE_KEY].bytes);
}

uint32_t
sl_pf_describe_track (SlPfTracks *tracks, SlText descriptor, uint64_t offset)
{
  SlProtoField fields[SL_PF_TRACK_FIELDS];

  if (!sl_proto_get_all (descriptor, fields, G_N_ELEMENTS (fields)))
    {
      sl_sink_note (tracks->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (offset), _ ("a packet is damaged"));
      return SL_NONE;
    }

  uint32_t parent = fields[SL_PF_TRACK_PARENT].value ? sl_pf_track (tracks, fields[SL_PF_TRACK_PARENT].value) : SL_NONE;
  uint32_t index = sl_pf_track (tracks, fields[SL_PF_TRACK_UUID].value);
  SlPfTrack *track = &tracks->all.items[index];

  track->parent = parent != SL_NONE ? parent : track->parent;
  describe_place (tracks, track, fields, offset);
  if (fields[SL_PF_TRACK_THREAD].number && !is_a (tracks, track, SL_TRACK_PROCESS))
    describe_thread (tracks, track, fields, offset);
  else if (fields[SL_PF_TRACK_PROCESS].number && !is_a (tracks, track, SL_TRACK_THREAD))
    describe_process (tracks, track, fields, offset);
  else if (fields[SL_PF_TRACK_COUNTER].number)
    describe_counter (tracks, track, fields[SL_PF_TRACK_COUNTER].bytes, offset);
  if (track->member != SL_NONE)
    sl_pf_set_name (tracks->processes, track->member, SL_PF_ROLE_NAME, sl_interner_get (tracks->texts, track->name),
                    offset);

  /* Elsewhere a span may begin on one thread and end on another. */
  track->may_have_cpu_time = is_a (tracks, track, SL_TRACK_THREAD);
  return track->may_have_cpu_time ? track->member : SL_NONE;
}

uint32_t
sl_pf_track_events (SlPfTracks *tracks, uint32_t index, SlLabel label)
{
  SlPfTrack *track = &tracks->all.items[index];

  if (G_UNLIKELY (track->events == SL_NONE))
    track->events = sl_sink_add_track (tracks->sink, SL_NONE, SL_TRACK_OWN, SL_TEXT (""), SL_TEXT (""));
  if (G_UNLIKELY (track->member == SL_NONE && track->name == 0 && track->first_name == 0))
    track->first_name
        = sl_interner_add (tracks->texts, sl_text (sl_sink_get_name (tracks->sink, sl_label_name (label)).name));
  return track->events;
}

void
sl_pf_add_double_value (SlPfTracks *tracks, uint32_t index, uint32_t generation, int64_t time, double value)
{
  *sl_array_add (&tracks->all.items[index].counter.readings) = (SlPfReading){ time, value, generation };
}

int64_t
sl_pf_add_value (SlPfTracks *tracks, uint32_t index, uint32_t generation, int64_t time, int64_t value)
{
  SlPfTrack *track = &tracks->all.items[index];

  if (!track->counter.is_thread_time)
    {
      sl_pf_add_double_value (tracks, index, generation, time, (double) value);
      return SL_NO_TIME;
    }
  if (G_UNLIKELY (track->clock_generation != generation))
    {
      track->clock_generation = generation;
      track->clock = sl_pair_index_add (&tracks->clock_keys, index, generation);
      if (track->clock == tracks->clocks.len)
        *sl_array_add (&tracks->clocks) = 0;
    }

  int64_t *clock = &tracks->clocks.items[track->clock];
  return *clock = sl_pf_add_time (track->counter.is_incremental ? *clock : 0, value, track->counter.multiplier);
}

void
sl_pf_add_reading (SlPfTracks *tracks, uint32_t index, uint32_t generation, int64_t time, int64_t value)
{
  SlPfCounter *counter = &tracks->all.items[index].counter;
  int64_t cpu = sl_pf_add_value (tracks, index, generation, time, value);

  if (counter->is_thread_time)
    *sl_array_add (&counter->readings)
        = (SlPfReading){ time, cpu == SL_NO_TIME ? NAN : (double) cpu, generation, TRUE };
}

void
sl_pf_add_state (SlPfTracks *tracks, uint32_t index, int64_t time, SlLabel label)
{
  sl_pf_track_events (tracks, index, label);
  *sl_array_add (&tracks->all.items[index].states) = (SlPfState){ time, label };
}
