#include "formats/shared/samples.h"

#include <glib/gi18n-lib.h>

#include "base/json/number.h"
#include "base/json/writer.h"
#include "formats/shared/frames.h"

/* Frame ids mean something only within a space: one of these, or FIRST_V8_SPACE plus a profile's number. */
enum
{
  STACK_FRAMES_SPACE,
  LISTED_SPACE,
  FIRST_V8_SPACE,
};

typedef struct
{
  SlNotePlace place; /* of its Profile event, else of its first chunk */
  int64_t start;
  gboolean opened;
  SL_ARRAY (uint32_t) frames;
  SL_ARRAY (int64_t) deltas;
} V8Profile;

typedef struct
{
  SlLabel label;
  uint32_t parent;
  uint32_t stack;               /* the sink's, once it is placed */
  uint8_t is_defined, is_shown; /* V8's (root) is not shown */
  uint8_t is_met, is_placed;
} Frame;

typedef struct
{
  int64_t time;
  uint32_t thread, frame, run;
  uint32_t metric; /* one more than that of `weight`, or 0 */
  int64_t weight;
} Sample;

struct SlSampleReader
{
  SlSink *sink;
  SlInterner *frame_keys, *profile_keys;
  SL_ARRAY (Frame) frames;
  SL_ARRAY (Sample) samples;
  SL_ARRAY (V8Profile) v8;
  SL_ARRAY (uint32_t) latest;   /* by profile key: an id can be used again */
  SL_ARRAY (uint64_t) homeless; /* samples with no pid, whose `thread` is still an id in `tids` */
  SlInterner *tids;
  int64_t top_level_start;
  GString *key, *scratch[2];
};

SlSampleReader *
sl_samples_new (SlSink *sink)
{
  SlSampleReader reader = { sink,
                            sl_interner_new (),
                            sl_interner_new (),
                            .tids = sl_interner_new (),
                            .key = g_string_new (NULL),
                            .scratch = { g_string_new (NULL), g_string_new (NULL) } };

  return g_memdup2 (&reader, sizeof reader);
}

void
sl_samples_free (SlSampleReader *reader)
{
  for (uint64_t i = 0; i < reader->v8.len; i++)
    {
      sl_array_clear (&reader->v8.items[i].frames);
      sl_array_clear (&reader->v8.items[i].deltas);
    }
  sl_array_clear (&reader->v8);
  sl_array_clear (&reader->latest);
  sl_array_clear (&reader->homeless);
  sl_interner_free (reader->tids);
  sl_array_clear (&reader->frames);
  sl_array_clear (&reader->samples);
  sl_interner_free (reader->frame_keys);
  sl_interner_free (reader->profile_keys);
  g_string_free (reader->key, TRUE);
  g_string_free (reader->scratch[0], TRUE);
  g_string_free (reader->scratch[1], TRUE);
  g_free (reader);
}

static uint32_t
number_key (SlSampleReader *reader, SlInterner *keys, uint32_t space, SlText id)
{
  GString *key = g_string_append_len (g_string_truncate (reader->key, 0), (const char *) &space, sizeof space);

  g_string_append_len (key, id.bytes, (gssize) id.length);
  return sl_interner_add (keys, (SlText){ key->str, key->len }) - 1;
}

static uint32_t
frame_for (SlSampleReader *reader, uint32_t space, SlText id)
{
  uint32_t frame = number_key (reader, reader->frame_keys, space, id);

  if (frame == reader->frames.len)
    *sl_array_add (&reader->frames) = (Frame){ .parent = SL_NONE };
  return frame;
}

static uint32_t
frame_of (SlSampleReader *reader, uint32_t space, const SlValue *id)
{
  return frame_for (reader, space, sl_json_id (id, reader->scratch[0]));
}

static void
define_frame (SlSampleReader *reader, uint32_t frame, uint32_t name, uint32_t args)
{
  reader->frames.items[frame].is_defined = TRUE;
  reader->frames.items[frame].is_shown = name != SL_NONE;
  reader->frames.items[frame].label = sl_label (name, args);
}

static void
set_parent (SlSampleReader *reader, uint32_t frame, uint32_t parent)
{
  reader->frames.items[frame].parent = parent;
}

static void
note_bad (SlSampleReader *reader, const char *cause)
{
  sl_sink_note (reader->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (SL_NO_OFFSET), cause);
}

static gboolean
member (const SlValue *object, const char *key, SlValue *value)
{
  return sl_value_member (object, key, value) && value->type != SL_VALUE_LITERAL;
}

static SlText
member_text (const SlValue *object, const char *key, GString *scratch)
{
  SlValue value;

  return member (object, key, &value) ? sl_value_text (&value, scratch) : SL_TEXT ("");
}

void
sl_samples_add_sample (SlSampleReader *reader, uint32_t thread, int64_t time, SlText frame_id)
{
  *sl_array_add (&reader->samples) = (Sample){ time, thread, frame_for (reader, STACK_FRAMES_SPACE, frame_id) };
}

static uint32_t
listed_frame (SlSampleReader *reader, uint32_t parent, uint32_t name, uint32_t args)
{
  const uint32_t key[] = { parent, name, args };
  uint32_t frame = frame_for (reader, LISTED_SPACE, (SlText){ (const char *) key, sizeof key });

  define_frame (reader, frame, name, args);
  set_parent (reader, frame, parent);
  return frame;
}

void
sl_samples_add_stack (SlSampleReader *reader, uint32_t thread, int64_t time, const char *names)
{
  SlValue stack = sl_value_from_json (names), key, name;
  uint32_t frame = SL_NONE;
  SlArgsIter iter;

  for (sl_args_iter_init_value (&iter, &stack); sl_args_iter_next (&iter, &key, &name);)
    frame = listed_frame (reader, frame,
                          sl_sink_name (reader->sink, sl_value_text (&name, reader->scratch[0]), SL_TEXT ("")), 0);
  *sl_array_add (&reader->samples) = (Sample){ time, thread, frame };
}

void
sl_samples_add_named (SlSampleReader *reader, uint32_t thread, int64_t time, uint32_t name, uint32_t args)
{
  *sl_array_add (&reader->samples) = (Sample){ time, thread, listed_frame (reader, SL_NONE, name, args) };
}

static void
read_stack_frame (SlSampleReader *reader, const SlValue *id, const SlValue *object)
{
  uint32_t frame = frame_of (reader, STACK_FRAMES_SPACE, id);
  SlValue parent;

  define_frame (reader, frame,
                sl_sink_name (reader->sink, member_text (object, "name", reader->scratch[0]),
                              member_text (object, "category", reader->scratch[1])),
                0);
  if (member (object, "parent", &parent))
    set_parent (reader, frame, frame_of (reader, STACK_FRAMES_SPACE, &parent));
}

static SlText
member_id (const SlValue *object, const char *key, GString *scratch)
{
  SlValue id;

  return member (object, key, &id) ? sl_json_id (&id, scratch) : SL_TEXT ("0");
}

static void
read_sample (SlSampleReader *reader, const SlValue *sample)
{
  SlValue ts, frame;
  int64_t time;

  if (!member (sample, "ts", &ts) || !sl_json_time (&ts, &time) || !member (sample, "sf", &frame))
    {
      note_bad (reader, _ ("a sample has no time or no stack"));
      return;
    }

  SlText tid = member_id (sample, "tid", reader->scratch[1]);
  gboolean has_pid = member (sample, "pid", &ts);
  Sample read = { time,
                  has_pid ? sl_sink_thread (reader->sink, member_id (sample, "pid", reader->scratch[0]), tid)
                          : sl_interner_add (reader->tids, tid),
                  frame_of (reader, STACK_FRAMES_SPACE, &frame) };
  if (!has_pid)
    *sl_array_add (&reader->homeless) = reader->samples.len;
  if (sl_decimal_parse (member_text (sample, "weight", reader->scratch[0]), 0, &read.weight))
    {
      SlText name = member_text (sample, "name", reader->scratch[0]);

      name = name.length > 0 && !sl_text_equal (name, SL_TEXT (SL_METRIC_TIME)) ? name : SL_TEXT ("weight");
      read.metric = 1 + sl_sink_metric (reader->sink, name, sl_unit_of_event (name));
    }
  *sl_array_add (&reader->samples) = read;
}

/* V8 counts lines from 0. */
static void
read_call_frame (SlSampleReader *reader, uint32_t frame, const SlValue *call_frame)
{
  int64_t line = -1;

  sl_decimal_parse (member_text (call_frame, "lineNumber", reader->scratch[0]), 0, &line);

  SlText function = member_text (call_frame, "functionName", reader->scratch[0]);
  SlFrame read = { function.length > 0 ? function : SL_TEXT ("(anonymous)"),
                   .file = member_text (call_frame, "url", reader->scratch[1]), .line = line + 1 };
  if (sl_text_equal (function, SL_TEXT ("(root)")))
    define_frame (reader, frame, SL_NONE, 0);
  else
    {
      SlLabel label = sl_frame_label (reader->sink, &read);
      define_frame (reader, frame, sl_label_name (label), sl_label_args (label));
    }
}

static void
read_node (SlSampleReader *reader, uint32_t space, const SlValue *node)
{
  SlValue id, call_frame, relative, key, child;
  SlArgsIter iter;

  if (!member (node, "id", &id) || !member (node, "callFrame", &call_frame))
    return;

  uint32_t frame = frame_of (reader, space, &id);
  read_call_frame (reader, frame, &call_frame);
  if (member (node, "parent", &relative))
    set_parent (reader, frame, frame_of (reader, space, &relative));
  if (member (node, "children", &relative))
    for (sl_args_iter_init_value (&iter, &relative); sl_args_iter_next (&iter, &key, &child);)
      set_parent (reader, frame_of (reader, space, &child), frame);
}

static uint32_t
v8_profile (SlSampleReader *reader, uint32_t process, SlText id, SlNotePlace place, gboolean opens)
{
  uint32_t key = number_key (reader, reader->profile_keys, process, id);

  if (key == reader->latest.len)
    *sl_array_add (&reader->latest) = SL_NONE;

  uint32_t *latest = &reader->latest.items[key];
  if (*latest == SL_NONE || (opens && reader->v8.items[*latest].opened))
    {
      *latest = (uint32_t) reader->v8.len;
      *sl_array_add (&reader->v8) = (V8Profile){ place, place.time };
    }
  return *latest;
}

/* A .cpuprofile has no process and no thread. */
static uint32_t
top_level_profile (SlSampleReader *reader)
{
  return v8_profile (reader, SL_NONE, SL_TEXT (""), sl_place_in_file (SL_NO_OFFSET), FALSE);
}

static void
read_nodes (SlSampleReader *reader, uint32_t profile, const SlValue *nodes)
{
  SlValue key, node;
  SlArgsIter iter;

  for (sl_args_iter_init_value (&iter, nodes); sl_args_iter_next (&iter, &key, &node);)
    read_node (reader, FIRST_V8_SPACE + profile, &node);
}

static void
read_v8_samples (SlSampleReader *reader, uint32_t profile, const SlValue *samples)
{
  SlValue key, id;
  SlArgsIter iter;

  for (sl_args_iter_init_value (&iter, samples); sl_args_iter_next (&iter, &key, &id);)
    *sl_array_add (&reader->v8.items[profile].frames) = frame_of (reader, FIRST_V8_SPACE + profile, &id);
}

static void
read_deltas (SlSampleReader *reader, uint32_t profile, const SlValue *deltas)
{
  SlValue key, item;
  SlArgsIter iter;
  int64_t delta;

  for (sl_args_iter_init_value (&iter, deltas); sl_args_iter_next (&iter, &key, &item);)
    *sl_array_add (&reader->v8.items[profile].deltas) = sl_json_time (&item, &delta) ? delta : SL_NO_TIME;
}

/* A whole profile has its times inside it, and a chunk beside it. */
static void
read_profile_part (SlSampleReader *reader, uint32_t index, const SlValue *object)
{
  SlValue value;
  int64_t start;

  if (member (object, "startTime", &value) && sl_json_time (&value, &start))
    reader->v8.items[index].start = start;
  if (member (object, "timeDeltas", &value))
    read_deltas (reader, index, &value);
  if (member (object, "nodes", &value))
    read_nodes (reader, index, &value);
  if (member (object, "head", &value))
    note_bad (reader, _ ("a profile is in V8’s old format, with a “head” tree"));
  else if (member (object, "samples", &value))
    read_v8_samples (reader, index, &value);
}

void
sl_samples_add_chunk (SlSampleReader *reader, SlNotePlace place, SlText id, gboolean opens, const char *args)
{
  uint32_t index = v8_profile (reader, sl_sink_get_track (reader->sink, place.track)->process, id, place, opens);
  SlValue data, inner;
  SlArgsIter iter;

  if (opens)
    {
      reader->v8.items[index].place = place;
      reader->v8.items[index].start = place.time;
      reader->v8.items[index].opened = TRUE;
    }
  sl_args_iter_init_stored (&iter, args);
  if (!sl_args_iter_find (&iter, SL_TEXT ("data"), &data))
    return;
  read_profile_part (reader, index, &data);
  if (member (&data, "cpuProfile", &inner))
    read_profile_part (reader, index, &inner);
}

gboolean
sl_samples_take_member (SlSampleReader *reader, SlText key, const SlValue *value)
{
  SlValue first_key, first, field;
  SlArgsIter iter;

  if (sl_text_equal (key, SL_TEXT ("startTime")) && !sl_json_time (value, &reader->top_level_start))
    reader->top_level_start = 0;
  sl_args_iter_init_value (&iter, value);
  if (!sl_args_iter_next (&iter, &first_key, &first))
    return FALSE;

  if (sl_text_equal (key, SL_TEXT ("stackFrames")))
    do
      read_stack_frame (reader, &first_key, &first);
    while (sl_args_iter_next (&iter, &first_key, &first));
  else if (sl_text_equal (key, SL_TEXT ("samples")) && first.type == SL_VALUE_OBJECT)
    do
      read_sample (reader, &first);
    while (sl_args_iter_next (&iter, &first_key, &first));
  else if (sl_text_equal (key, SL_TEXT ("samples")))
    read_v8_samples (reader, top_level_profile (reader), value);
  else if (sl_text_equal (key, SL_TEXT ("nodes")) && member (&first, "callFrame", &field))
    read_nodes (reader, top_level_profile (reader), value);
  else if (sl_text_equal (key, SL_TEXT ("timeDeltas")))
    read_deltas (reader, top_level_profile (reader), value);
  else
    return FALSE;
  return TRUE;
}

static void
finish_v8 (SlSampleReader *reader, const V8Profile *profile)
{
  gboolean top_level = profile->place.track == SL_NONE;
  uint32_t thread = top_level ? sl_sink_thread (reader->sink, SL_TEXT ("0"), SL_TEXT ("0")) : profile->place.track;
  int64_t time = top_level ? reader->top_level_start : profile->start;

  for (uint64_t i = 0; i < profile->frames.len; i++)
    {
      int64_t delta = i < profile->deltas.len ? profile->deltas.items[i] : SL_NO_TIME;
      if (delta == SL_NO_TIME || ABS (time + delta) >= SL_MAX_TIME)
        note_bad (reader, _ ("a sample has no time or no stack"));
      else
        *sl_array_add (&reader->samples)
            = (Sample){ time += delta, thread, profile->frames.items[i], (uint32_t) (profile - reader->v8.items) + 1 };
    }
  if (top_level && profile->frames.len > 0)
    sl_sink_set_format (reader->sink, "cpuprofile");
}

static void
place_frame (SlSampleReader *reader, Frame *frame)
{
  uint32_t caller = frame->parent == SL_NONE ? SL_NONE : reader->frames.items[frame->parent].stack;

  if (!frame->is_defined)
    {
      note_bad (reader, _ ("a stack frame is not defined"));
      frame->label = sl_label (sl_sink_name (reader->sink, SL_TEXT ("<unknown>"), SL_TEXT ("")), 0);
    }
  frame->stack = frame->is_shown || !frame->is_defined ? sl_sink_stack (reader->sink, caller, frame->label) : caller;
  frame->is_placed = TRUE;
}

/* The sink takes callers first. A loop among the parents is cut. */
static void
place_frames (SlSampleReader *reader)
{
  Frame *frames = reader->frames.items;
  SL_ARRAY (uint32_t) path = { 0 };

  for (uint32_t first = 0; first < reader->frames.len; first++)
    {
      for (uint32_t frame = first; frame != SL_NONE && !frames[frame].is_met; frame = frames[frame].parent)
        {
          uint32_t parent = frames[frame].parent;

          frames[frame].is_met = TRUE;
          *sl_array_add (&path) = frame;
          if (parent != SL_NONE && frames[parent].is_met && !frames[parent].is_placed)
            {
              frames[frame].parent = SL_NONE;
              note_bad (reader, _ ("a stack frame is its own ancestor"));
            }
        }
      while (path.len > 0)
        place_frame (reader, &frames[path.items[--path.len]]);
    }
  sl_array_clear (&path);
}

/* A sample with no pid is of the thread that has its tid, or else of the trace's first process. */
static void
find_homes (SlSampleReader *reader)
{
  sl_autofree uint32_t *threads = sl_new0 (uint32_t, sl_interner_count (reader->tids)); /* plus one */
  const char *pid = "0";

  for (uint32_t i = reader->homeless.len > 0 ? sl_sink_count_tracks (reader->sink) : 0, id; i-- > 0;)
    {
      const SlTrack *track = sl_sink_get_track (reader->sink, i);

      pid = track->type == SL_TRACK_PROCESS ? track->id : pid;
      if (track->type == SL_TRACK_THREAD && sl_interner_find (reader->tids, sl_text (track->id), &id))
        threads[id] = i + 1;
    }
  for (uint64_t i = 0; i < reader->homeless.len; i++)
    {
      uint32_t *thread = &reader->samples.items[reader->homeless.items[i]].thread;

      *thread = threads[*thread] > 0
                    ? threads[*thread] - 1
                    : sl_sink_thread (reader->sink, sl_text (pid), sl_interner_get (reader->tids, *thread));
    }
}

void
sl_samples_finish (SlSampleReader *reader)
{
  for (uint64_t i = 0; i < reader->v8.len; i++)
    finish_v8 (reader, &reader->v8.items[i]);
  if (!sl_sink_reserve (reader->sink, reader->samples.len * sizeof (Sample) + reader->frames.len * sizeof (Frame)))
    return;
  place_frames (reader);
  find_homes (reader);
  if (reader->samples.len > 0)
    sl_sink_prefer_metric (reader->sink, sl_sink_length_metric (reader->sink));
  for (uint64_t i = 0; i < reader->samples.len; i++)
    {
      const Sample *sample = &reader->samples.items[i];
      uint32_t stack = sample->frame == SL_NONE ? SL_NONE : reader->frames.items[sample->frame].stack;

      sl_sink_sample (reader->sink,
                      (SlNewSample){ sample->thread, stack, sample->time, .count = 1, .run = sample->run + 1 });
      if (sample->metric > 0)
        sl_sink_weigh (reader->sink, sample->metric - 1, sample->weight);
    }
}
