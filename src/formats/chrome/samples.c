#include "formats/chrome/samples.h"

#include <glib/gi18n-lib.h>

#include "base/json/number.h"
#include "base/json/text.h"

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

struct SlSampleReader
{
  SlBuilder *builder;
  SlInterner *frame_keys, *profile_keys;
  SL_ARRAY (gboolean) defined; /* for each frame */
  SL_ARRAY (V8Profile) v8;
  SL_ARRAY (uint32_t) latest; /* by profile key: an id can be used again */
  int64_t top_level_start;
  GString *key, *scratch[2];
};

SlSampleReader *
sl_samples_new (SlBuilder *builder)
{
  SlSampleReader profiles = { builder, sl_interner_new (), sl_interner_new (), .key = g_string_new (NULL),
                              .scratch = { g_string_new (NULL), g_string_new (NULL) } };

  return g_memdup2 (&profiles, sizeof profiles);
}

void
sl_samples_free (SlSampleReader *profiles)
{
  for (uint64_t i = 0; i < profiles->v8.len; i++)
    {
      sl_array_clear (&profiles->v8.items[i].frames);
      sl_array_clear (&profiles->v8.items[i].deltas);
    }
  sl_array_clear (&profiles->v8);
  sl_array_clear (&profiles->latest);
  sl_array_clear (&profiles->defined);
  sl_interner_free (profiles->frame_keys);
  sl_interner_free (profiles->profile_keys);
  g_string_free (profiles->key, TRUE);
  g_string_free (profiles->scratch[0], TRUE);
  g_string_free (profiles->scratch[1], TRUE);
  g_free (profiles);
}

static uint32_t
number_key (SlSampleReader *profiles, SlInterner *keys, uint32_t space, SlText id)
{
  GString *key = g_string_append_len (g_string_truncate (profiles->key, 0), (const char *) &space, sizeof space);

  g_string_append_len (key, id.bytes, (gssize) id.length);
  return sl_interner_add (keys, (SlText){ key->str, key->len }) - 1;
}

static uint32_t
frame_for (SlSampleReader *profiles, uint32_t space, SlText id)
{
  uint32_t frame = number_key (profiles, profiles->frame_keys, space, id);

  if (frame == profiles->defined.len)
    {
      *sl_array_add (&profiles->defined) = FALSE;
      *sl_array_add (&profiles->builder->frames) = (SlFrame){ SL_NONE, 0, SL_NONE };
    }
  return frame;
}

static uint32_t
frame_of (SlSampleReader *profiles, uint32_t space, const SlValue *id)
{
  return frame_for (profiles, space, sl_json_id (id, profiles->scratch[0]));
}

static void
define_frame (SlSampleReader *profiles, uint32_t frame, uint32_t name, uint32_t args)
{
  profiles->defined.items[frame] = TRUE;
  profiles->builder->frames.items[frame].name = name;
  profiles->builder->frames.items[frame].args = args;
}

static void
set_parent (SlSampleReader *profiles, uint32_t frame, uint32_t parent)
{
  profiles->builder->frames.items[frame].parent = parent;
}

static void
add_to_thread (SlSampleReader *profiles, uint32_t thread, SlSample sample)
{
  profiles->builder->threads.items[thread].has_events = TRUE;
  *sl_array_add (&profiles->builder->threads.items[thread].samples) = sample;
}

static void
note_bad (SlSampleReader *profiles, const char *cause)
{
  sl_builder_note (profiles->builder, SL_NOTE_BAD_EVENT, sl_place_in_file (SL_NO_OFFSET), cause);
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
sl_samples_add_sample (SlSampleReader *profiles, uint32_t thread, int64_t time, SlText frame_id)
{
  add_to_thread (profiles, thread, (SlSample){ time, frame_for (profiles, STACK_FRAMES_SPACE, frame_id) });
}

static uint32_t
listed_frame (SlSampleReader *profiles, uint32_t parent, uint32_t name, uint32_t args)
{
  const uint32_t key[] = { parent, name, args };
  uint32_t frame = frame_for (profiles, LISTED_SPACE, (SlText){ (const char *) key, sizeof key });

  define_frame (profiles, frame, name, args);
  set_parent (profiles, frame, parent);
  return frame;
}

void
sl_samples_add_stack (SlSampleReader *profiles, uint32_t thread, int64_t time, const char *names)
{
  SlValue stack = sl_value_from_json (names), key, name;
  uint32_t frame = SL_NONE;
  SlArgsIter iter;

  for (sl_args_iter_init_value (&iter, &stack); sl_args_iter_next (&iter, &key, &name);)
    frame = listed_frame (
        profiles, frame, sl_builder_name (profiles->builder, sl_value_text (&name, profiles->scratch[0]), SL_TEXT ("")),
        0);
  add_to_thread (profiles, thread, (SlSample){ time, frame });
}

void
sl_samples_add_named (SlSampleReader *profiles, uint32_t thread, int64_t time, uint32_t name, uint32_t args)
{
  add_to_thread (profiles, thread, (SlSample){ time, listed_frame (profiles, SL_NONE, name, args) });
}

static void
read_stack_frame (SlSampleReader *profiles, const SlValue *id, const SlValue *object)
{
  uint32_t frame = frame_of (profiles, STACK_FRAMES_SPACE, id);
  SlValue parent;

  define_frame (profiles, frame,
                sl_builder_name (profiles->builder, member_text (object, "name", profiles->scratch[0]),
                                 member_text (object, "category", profiles->scratch[1])),
                0);
  if (member (object, "parent", &parent))
    set_parent (profiles, frame, frame_of (profiles, STACK_FRAMES_SPACE, &parent));
}

static SlText
member_id (const SlValue *object, const char *key, GString *scratch)
{
  SlValue id;

  return member (object, key, &id) ? sl_json_id (&id, scratch) : SL_TEXT ("0");
}

static void
read_sample (SlSampleReader *profiles, const SlValue *sample)
{
  SlValue ts, frame;
  int64_t time;

  if (!member (sample, "ts", &ts) || !sl_json_time (&ts, &time) || !member (sample, "sf", &frame))
    {
      note_bad (profiles, _ ("a sample has no time or no stack"));
      return;
    }
  uint32_t thread = sl_builder_thread (profiles->builder, member_id (sample, "pid", profiles->scratch[0]),
                                       member_id (sample, "tid", profiles->scratch[1]));
  add_to_thread (profiles, thread, (SlSample){ time, frame_of (profiles, STACK_FRAMES_SPACE, &frame) });
}

/* V8 counts lines from 0. */
static uint32_t
location_args (SlSampleReader *profiles, const SlValue *call_frame)
{
  SlText url = member_text (call_frame, "url", profiles->scratch[0]);
  GString *args = g_string_append (g_string_append_c (g_string_truncate (profiles->key, 0), SL_ARGS_JSON), "\"file\":");
  int64_t line = -1;

  if (url.length == 0)
    return 0;
  sl_json_append_string (args, url);
  if (sl_decimal_parse (member_text (call_frame, "lineNumber", profiles->scratch[0]), 0, &line) && line >= 0)
    g_string_append_printf (args, ",\"line\":%" G_GINT64_FORMAT, line + 1);
  g_string_append_c (args, SL_ARGS_END);
  return sl_interner_add (profiles->builder->args, (SlText){ args->str, args->len });
}

static void
read_node (SlSampleReader *profiles, uint32_t space, const SlValue *node)
{
  SlValue id, call_frame, relative, key, child;
  SlArgsIter iter;

  if (!member (node, "id", &id) || !member (node, "callFrame", &call_frame))
    return;

  uint32_t frame = frame_of (profiles, space, &id), args = location_args (profiles, &call_frame);
  SlText function = member_text (&call_frame, "functionName", profiles->scratch[0]);
  define_frame (
      profiles, frame,
      sl_text_equal (function, SL_TEXT ("(root)"))
          ? SL_NONE
          : sl_builder_name (profiles->builder, function.length ? function : SL_TEXT ("(anonymous)"), SL_TEXT ("")),
      args);
  if (member (node, "parent", &relative))
    set_parent (profiles, frame, frame_of (profiles, space, &relative));
  if (member (node, "children", &relative))
    for (sl_args_iter_init_value (&iter, &relative); sl_args_iter_next (&iter, &key, &child);)
      set_parent (profiles, frame_of (profiles, space, &child), frame);
}

static uint32_t
v8_profile (SlSampleReader *profiles, uint32_t process, SlText id, SlNotePlace place, gboolean opens)
{
  uint32_t key = number_key (profiles, profiles->profile_keys, process, id);

  if (key == profiles->latest.len)
    *sl_array_add (&profiles->latest) = SL_NONE;

  uint32_t *latest = &profiles->latest.items[key];
  if (*latest == SL_NONE || (opens && profiles->v8.items[*latest].opened))
    {
      *latest = (uint32_t) profiles->v8.len;
      *sl_array_add (&profiles->v8) = (V8Profile){ place, place.time };
    }
  return *latest;
}

/* A .cpuprofile has no process and no thread. */
static uint32_t
top_level_profile (SlSampleReader *profiles)
{
  return v8_profile (profiles, SL_NONE, SL_TEXT (""), sl_place_in_file (SL_NO_OFFSET), FALSE);
}

static void
read_nodes (SlSampleReader *profiles, uint32_t profile, const SlValue *nodes)
{
  SlValue key, node;
  SlArgsIter iter;

  for (sl_args_iter_init_value (&iter, nodes); sl_args_iter_next (&iter, &key, &node);)
    read_node (profiles, FIRST_V8_SPACE + profile, &node);
}

static void
read_v8_samples (SlSampleReader *profiles, uint32_t profile, const SlValue *samples)
{
  SlValue key, id;
  SlArgsIter iter;

  for (sl_args_iter_init_value (&iter, samples); sl_args_iter_next (&iter, &key, &id);)
    *sl_array_add (&profiles->v8.items[profile].frames) = frame_of (profiles, FIRST_V8_SPACE + profile, &id);
}

static void
read_deltas (SlSampleReader *profiles, uint32_t profile, const SlValue *deltas)
{
  SlValue key, item;
  SlArgsIter iter;
  int64_t delta;

  for (sl_args_iter_init_value (&iter, deltas); sl_args_iter_next (&iter, &key, &item);)
    *sl_array_add (&profiles->v8.items[profile].deltas) = sl_json_time (&item, &delta) ? delta : SL_NO_TIME;
}

/* A whole profile has its times inside it, and a chunk beside it. */
static void
read_profile_part (SlSampleReader *profiles, uint32_t index, const SlValue *object)
{
  SlValue value;
  int64_t start;

  if (member (object, "startTime", &value) && sl_json_time (&value, &start))
    profiles->v8.items[index].start = start;
  if (member (object, "timeDeltas", &value))
    read_deltas (profiles, index, &value);
  if (member (object, "nodes", &value))
    read_nodes (profiles, index, &value);
  if (member (object, "head", &value))
    note_bad (profiles, _ ("a profile is in V8’s old format, with a “head” tree"));
  else if (member (object, "samples", &value))
    read_v8_samples (profiles, index, &value);
}

void
sl_samples_add_chunk (SlSampleReader *profiles, SlNotePlace place, SlText id, gboolean opens, const char *args)
{
  uint32_t index = v8_profile (profiles, profiles->builder->threads.items[place.thread].info.process, id, place, opens);
  SlValue data, inner;
  SlArgsIter iter;

  if (opens)
    {
      profiles->v8.items[index].place = place;
      profiles->v8.items[index].start = place.time;
      profiles->v8.items[index].opened = TRUE;
    }
  sl_args_iter_init_stored (&iter, args);
  if (!sl_args_iter_find (&iter, SL_TEXT ("data"), &data))
    return;
  read_profile_part (profiles, index, &data);
  if (member (&data, "cpuProfile", &inner))
    read_profile_part (profiles, index, &inner);
}

gboolean
sl_samples_take_member (SlSampleReader *profiles, SlText key, const SlValue *value)
{
  SlValue first_key, first, field;
  SlArgsIter iter;

  if (sl_text_equal (key, SL_TEXT ("startTime")) && !sl_json_time (value, &profiles->top_level_start))
    profiles->top_level_start = 0;
  sl_args_iter_init_value (&iter, value);
  if (!sl_args_iter_next (&iter, &first_key, &first))
    return FALSE;

  if (sl_text_equal (key, SL_TEXT ("stackFrames")))
    do
      read_stack_frame (profiles, &first_key, &first);
    while (sl_args_iter_next (&iter, &first_key, &first));
  else if (sl_text_equal (key, SL_TEXT ("samples")) && first.type == SL_VALUE_OBJECT)
    do
      read_sample (profiles, &first);
    while (sl_args_iter_next (&iter, &first_key, &first));
  else if (sl_text_equal (key, SL_TEXT ("samples")))
    read_v8_samples (profiles, top_level_profile (profiles), value);
  else if (sl_text_equal (key, SL_TEXT ("nodes")) && member (&first, "callFrame", &field))
    read_nodes (profiles, top_level_profile (profiles), value);
  else if (sl_text_equal (key, SL_TEXT ("timeDeltas")))
    read_deltas (profiles, top_level_profile (profiles), value);
  else
    return FALSE;
  return TRUE;
}

static void
finish_v8 (SlSampleReader *profiles, const V8Profile *profile)
{
  gboolean top_level = profile->place.thread == SL_NONE;
  uint32_t thread
      = top_level ? sl_builder_thread (profiles->builder, SL_TEXT ("0"), SL_TEXT ("0")) : profile->place.thread;
  int64_t time = top_level ? profiles->top_level_start : profile->start;

  for (uint64_t i = 0; i < profile->frames.len; i++)
    {
      int64_t delta = i < profile->deltas.len ? profile->deltas.items[i] : SL_NO_TIME;
      if (delta == SL_NO_TIME || ABS (time + delta) >= SL_MAX_TIME)
        note_bad (profiles, _ ("a sample has no time or no stack"));
      else
        add_to_thread (
            profiles, thread,
            (SlSample){ time += delta, profile->frames.items[i], (uint32_t) (profile - profiles->v8.items) + 1 });
    }
  if (top_level && profile->frames.len > 0)
    profiles->builder->trace->producer = SL_PRODUCER_V8;
}

void
sl_samples_finish (SlSampleReader *profiles)
{
  for (uint64_t i = 0; i < profiles->v8.len; i++)
    finish_v8 (profiles, &profiles->v8.items[i]);
  for (uint32_t frame = 0; frame < profiles->defined.len; frame++)
    if (!profiles->defined.items[frame])
      {
        define_frame (profiles, frame, sl_builder_name (profiles->builder, SL_TEXT ("<unknown>"), SL_TEXT ("")), 0);
        note_bad (profiles, _ ("a stack frame is not defined"));
      }
}
