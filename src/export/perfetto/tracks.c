#include "export/perfetto/tracks.h"

#include <inttypes.h>

enum
{
  /* Not the events': Perfetto takes the last thread described on a sequence for the writer of what follows. */
  SEQUENCE_ID = 2,

  /* Fields of the descriptor with uuid 0, and their value for "by rank". */
  TRACK_PROCESS_ORDER = 19,
  TRACK_THREAD_ORDER = 20,
  ORDER_EXPLICIT = 1,
};

typedef struct
{
  SlPackets *packets;
  const SlTrace *trace;
  const SlExportParts *parts;
  GStrv ids;
} Describer;

static gboolean
is_thread (const SlTrack *track)
{
  return track->type == SL_TRACK_THREAD && track->process != SL_NONE;
}

/* Instants that come first in a process or in the trace go on the process's own descriptor, or on uuid 0. */
static gboolean
uses_parent (const SlTrace *trace, uint32_t index)
{
  const SlTrack *track = &trace->tracks.items[index];
  gboolean stands_for_parent = index == 0 ? track->type == SL_TRACK_GLOBAL_EVENTS
                                          : track->type == SL_TRACK_PROCESS_EVENTS && track->process == index - 1;

  return stands_for_parent && track->after == index + 1 && track->n_rows == 1
         && trace->rows.items[track->first_row].kind == SL_KIND_INSTANT;
}

static gboolean
is_further_stack (const SlTrace *trace, uint32_t index)
{
  const SlRow *row = &trace->rows.items[index];

  return row->depth == 0 && row->kind != SL_KIND_INSTANT && index != trace->tracks.items[row->track].first_row;
}

uint64_t
sl_uuid_of_stack (const SlTrace *trace, uint32_t top_row)
{
  uint32_t track = trace->rows.items[top_row].track, parent = trace->tracks.items[track].parent;

  if (uses_parent (trace, track))
    return parent == SL_NONE ? 0 : sl_uuid_of_track (parent);
  return is_further_stack (trace, top_row) ? 1 + trace->tracks.len + top_row : sl_uuid_of_track (track);
}

uint64_t
sl_uuid_of_cpu_clock (const SlTrace *trace, uint32_t top_row)
{
  gboolean has_one = is_thread (&trace->tracks.items[trace->rows.items[top_row].track]);

  return has_one ? 1 + trace->tracks.len + trace->rows.len + top_row : 0;
}

/* Perfetto's ids are 32-bit numbers, and 0 is the kernel's idle task. */
static gboolean
is_usable_id (const char *id)
{
  return *id != '0' && g_ascii_string_to_unsigned (id, 10, 1, INT32_MAX, NULL, NULL);
}

static uint64_t
id_of (const Describer *self, uint32_t index)
{
  return g_ascii_strtoull (self->ids[index], NULL, 10);
}

/* A name that was made from the id is written only if the id is not. */
static gboolean
needs_name (const Describer *self, uint32_t index)
{
  const SlTrack *track = &self->trace->tracks.items[index];

  return track->named || !g_str_equal (track->id, self->ids[index]);
}

static void
add_process (const Describer *self, uint32_t index)
{
  const SlTrack *track = &self->trace->tracks.items[index];
  SlProtoWriter *out = self->packets->out;
  uint64_t process = sl_proto_open (out, SL_PF_TRACK_PROCESS);

  sl_proto_add_varint (out, SL_PF_PROCESS_PID, id_of (self, index));
  sl_proto_add_varint (out, SL_PF_PROCESS_SORT_INDEX, index);
  if (needs_name (self, index) || self->trace->files.len > 1)
    sl_proto_add_bytes (out, SL_PF_PROCESS_NAME, sl_text (track->name));
  if (*track->labels)
    sl_proto_add_bytes (out, SL_PF_PROCESS_LABEL, sl_text (track->labels));
  sl_proto_close (out, process);
}

static void
add_thread (const Describer *self, uint32_t index, gboolean is_further)
{
  const SlTrack *track = &self->trace->tracks.items[index];
  SlProtoWriter *out = self->packets->out;
  uint64_t thread = sl_proto_open (out, SL_PF_TRACK_THREAD);

  sl_proto_add_varint (out, SL_PF_THREAD_PID, id_of (self, track->process));
  sl_proto_add_varint (out, SL_PF_THREAD_TID, id_of (self, index));
  sl_proto_add_varint (out, SL_PF_THREAD_SORT_INDEX, index);
  if (needs_name (self, index))
    sl_proto_add_bytes (out, SL_PF_THREAD_NAME, sl_text (track->name));
  sl_proto_close (out, thread);
  if (is_further)
    sl_proto_add_varint (out, SL_PF_TRACK_APART_FROM_SYSTEM, TRUE);
}

static void
add_unit (SlProtoWriter *out, const char *unit)
{
  static const char *const known[]
      = { [SL_PF_UNIT_NS] = "ns", [SL_PF_UNIT_COUNT] = "count", [SL_PF_UNIT_BYTES] = "bytes" };
  uint32_t number = G_N_ELEMENTS (known) - 1;

  while (number > 0 && !g_str_equal (unit, known[number]))
    number--;
  if (number > 0)
    sl_proto_add_varint (out, SL_PF_COUNTER_UNIT, number);
  else if (*unit)
    sl_proto_add_bytes (out, SL_PF_COUNTER_UNIT_NAME, sl_text (unit));
}

/* A counter has only a name there, so its id and series become part of that. */
static void
add_counter (SlProtoWriter *out, const SlTrack *track)
{
  g_autoptr (GString) name = g_string_new (track->name);

  if (*track->id)
    g_string_append_printf (name, " %s", track->id);
  if (*track->labels && !g_str_equal (track->labels, track->name) && !g_str_equal (track->labels, "value"))
    g_string_append_printf (name, " %s", track->labels);
  sl_proto_add_bytes (out, SL_PF_TRACK_NAME, (SlText){ name->str, name->len });
  sl_proto_add_varint (out, SL_PF_TRACK_MERGING, SL_PF_MERGE_NEVER);

  uint64_t counter = sl_proto_open (out, SL_PF_TRACK_COUNTER);
  add_unit (out, track->unit);
  sl_proto_close (out, counter);
}

/* The stacks of one track merge by a key that no other track has. */
static void
add_named_track (SlProtoWriter *out, const SlTrack *track, uint32_t index, gboolean has_further_stacks)
{
  char key[sizeof "4294967295"];

  sl_proto_add_bytes (out, SL_PF_TRACK_NAME, sl_text (track->name));
  sl_proto_add_varint (out, SL_PF_TRACK_MERGING, has_further_stacks ? SL_PF_MERGE_BY_KEY : SL_PF_MERGE_NEVER);
  if (has_further_stacks)
    {
      g_snprintf (key, sizeof key, "%" PRIu32, index);
      sl_proto_add_bytes (out, SL_PF_TRACK_MERGE_KEY, sl_text (key));
    }
}

static void
write_descriptor (const Describer *self, uint32_t index, uint64_t uuid, gboolean has_further_stacks)
{
  const SlTrack *track = &self->trace->tracks.items[index];
  SlProtoWriter *out = sl_packets_open (self->packets, SEQUENCE_ID);
  uint64_t descriptor = sl_proto_open (out, SL_PF_PACKET_TRACK);

  sl_proto_add_varint (out, SL_PF_TRACK_UUID, uuid);
  if (track->parent != SL_NONE)
    sl_proto_add_varint (out, SL_PF_TRACK_PARENT, sl_uuid_of_track (track->parent));
  sl_proto_add_varint (out, SL_PF_TRACK_RANK, index);
  if (track->after > index + 1)
    sl_proto_add_varint (out, SL_PF_TRACK_CHILD_ORDER, SL_PF_ORDER_BY_RANK);

  if (track->type == SL_TRACK_PROCESS)
    add_process (self, index);
  else if (is_thread (track))
    add_thread (self, index, uuid != sl_uuid_of_track (index));
  else if (track->counter != SL_NONE)
    add_counter (out, track);
  else
    add_named_track (out, track, index, has_further_stacks);
  sl_proto_close (out, descriptor);
  sl_packets_close (self->packets);
}

static gboolean
writes_further_stack (const Describer *self, uint32_t row)
{
  return self->parts->has_row[row] && is_further_stack (self->trace, row);
}

static void
write_track (const Describer *self, uint32_t index)
{
  const SlTrack *track = &self->trace->tracks.items[index];
  gboolean has_further_stacks = FALSE;

  for (uint32_t row = track->first_row; row < track->first_row + track->n_rows; row++)
    has_further_stacks |= writes_further_stack (self, row);
  write_descriptor (self, index, sl_uuid_of_track (index), has_further_stacks);
  for (uint32_t row = track->first_row; row < track->first_row + track->n_rows; row++)
    if (writes_further_stack (self, row))
      write_descriptor (self, index, sl_uuid_of_stack (self->trace, row), TRUE);
}

static void
write_root (SlPackets *packets)
{
  SlProtoWriter *out = sl_packets_open (packets, SEQUENCE_ID);
  uint64_t descriptor = sl_proto_open (out, SL_PF_PACKET_TRACK);

  sl_proto_add_varint (out, SL_PF_TRACK_UUID, 0);
  sl_proto_add_varint (out, SL_PF_TRACK_CHILD_ORDER, SL_PF_ORDER_BY_RANK);
  sl_proto_add_varint (out, TRACK_PROCESS_ORDER, ORDER_EXPLICIT);
  sl_proto_add_varint (out, TRACK_THREAD_ORDER, ORDER_EXPLICIT);
  sl_proto_close (out, descriptor);
  sl_packets_close (packets);
}

void
sl_perfetto_write_tracks (SlPackets *packets, const SlTrace *trace, const SlExportParts *parts)
{
  g_auto (GStrv) ids = sl_export_distinct_ids (trace, is_usable_id);
  const Describer self = { packets, trace, parts, ids };

  write_root (packets);
  for (uint32_t i = 0; i < trace->tracks.len && !packets->stopped; i++)
    if (parts->has_track[i] && !uses_parent (trace, i))
      write_track (&self, i);
}
