#include "formats/perfetto/ftrace.h"

#include <glib/gi18n-lib.h>

#include "base/json/writer.h"
#include "formats/perfetto/atrace.h"

typedef struct
{
  int64_t time;
  const char *name; /* with `tid` and `priority`, of the thread that runs next */
  int32_t tid;
  int16_t priority;
  uint16_t previous_state;
} Switch;

typedef struct
{
  uint32_t number;
  SL_ARRAY (Switch) switches;
} Cpu;

struct SlPfFtrace
{
  SlSink *sink;
  SlPfClocks *clocks;
  SlPfProcesses *processes;
  SlPfAtrace *atrace;
  SlPairIndex cpu_keys;
  SL_ARRAY (Cpu) cpus;
  SL_ARRAY (SlText) names; /* of one compact bundle */
};

typedef struct
{
  SlPfFtrace *ftrace;
  Cpu *cpu;
  uint64_t offset;
  uint32_t clock;
  int64_t shift; /* to that clock, from the one that the kernel used */
} Bundle;

SlPfFtrace *
sl_pf_ftrace_new (SlSink *sink, SlPfClocks *clocks, SlPfProcesses *processes)
{
  SlPfFtrace *ftrace = g_new (SlPfFtrace, 1);

  *ftrace = (SlPfFtrace){ sink, clocks, processes, sl_pf_atrace_new (sink, processes) };
  return ftrace;
}

void
sl_pf_ftrace_free (SlPfFtrace *ftrace)
{
  for (uint64_t i = 0; i < ftrace->cpus.len; i++)
    sl_array_clear (&ftrace->cpus.items[i].switches);
  sl_array_clear (&ftrace->cpus);
  sl_array_clear (&ftrace->names);
  sl_pair_index_clear (&ftrace->cpu_keys);
  sl_pf_atrace_free (ftrace->atrace);
  g_free (ftrace);
}

static void
note_damage (const Bundle *bundle)
{
  sl_sink_note (bundle->ftrace->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (bundle->offset), _ ("a packet is damaged"));
}

/* Makes a note if it gives SL_NO_TIME. */
static int64_t
time_of (const Bundle *bundle, uint64_t timestamp)
{
  int64_t time = sl_pf_clocks_convert (bundle->ftrace->clocks, bundle->clock,
                                       sl_pf_add_time (bundle->shift, (int64_t) timestamp, 1));

  if (time == SL_NO_TIME)
    note_damage (bundle);
  return time;
}

static void
add_switch (const Bundle *bundle, uint64_t timestamp, SlText name, uint64_t tid, uint64_t priority, uint64_t state)
{
  int64_t time = time_of (bundle, timestamp);

  if (time != SL_NO_TIME)
    *sl_array_add (&bundle->cpu->switches)
        = (Switch){ time, sl_pf_set_task_name (bundle->ftrace->processes, (int32_t) tid, name, bundle->offset),
                    (int32_t) tid, (int16_t) priority, (uint16_t) state };
}

static void
add_whole_switch (const Bundle *bundle, uint64_t timestamp, SlText message)
{
  SlProtoField fields[SL_PF_SWITCH_FIELDS];

  if (!sl_proto_get_all (message, fields, G_N_ELEMENTS (fields)))
    {
      note_damage (bundle);
      return;
    }
  sl_pf_set_task_name (bundle->ftrace->processes, (int32_t) fields[SL_PF_SWITCH_PREVIOUS_TID].value,
                       fields[SL_PF_SWITCH_PREVIOUS_NAME].bytes, bundle->offset);
  add_switch (bundle, timestamp, fields[SL_PF_SWITCH_NEXT_NAME].bytes, fields[SL_PF_SWITCH_NEXT_TID].value,
              fields[SL_PF_SWITCH_NEXT_PRIORITY].value, fields[SL_PF_SWITCH_PREVIOUS_STATE].value);
}

static void
count_other (const Bundle *bundle, uint32_t number, uint64_t count)
{
  static const char *const KINDS[] = { [SL_PF_FTRACE_CPU_FREQUENCY] = "cpu_frequency",
                                       [SL_PF_FTRACE_CPU_IDLE] = "cpu_idle",
                                       [SL_PF_FTRACE_WAKEUP] = "sched_wakeup",
                                       [SL_PF_FTRACE_WAKING] = "sched_waking" };

  if (number < G_N_ELEMENTS (KINDS) && KINDS[number])
    sl_sink_unsupported (bundle->ftrace->sink, sl_place_in_file (bundle->offset), KINDS[number], count);
  else
    sl_pf_count_unsupported (bundle->ftrace->sink, bundle->offset, "FtraceEvent", number, count);
}

static void
add_event (const Bundle *bundle, SlText event)
{
  SlProtoReader reader = sl_proto_reader (event);
  SlProtoField field, body = { 0 };
  uint64_t timestamp = 0, tid = 0;
  int64_t time;

  while (sl_proto_next (&reader, &field))
    if (field.type == SL_WIRE_BYTES)
      body = field;
    else if (field.number == SL_PF_FTRACE_TIME)
      timestamp = field.value;
    else if (field.number == SL_PF_FTRACE_TID)
      tid = field.value;
  if (!sl_proto_is_done (&reader) || body.number == 0)
    note_damage (bundle);
  else if (body.number == SL_PF_FTRACE_SWITCH)
    add_whole_switch (bundle, timestamp, body.bytes);
  else if (body.number != SL_PF_FTRACE_PRINT)
    count_other (bundle, body.number, 1);
  else if ((time = time_of (bundle, timestamp)) != SL_NO_TIME)
    sl_pf_atrace_add (bundle->ftrace->atrace, time, (int32_t) tid, sl_proto_get (body.bytes, SL_PF_PRINT_TEXT).bytes,
                      bundle->offset);
}

/* Each part of a switch is in a list of its own. Times are deltas, and names are indexes. */
static void
add_compact (const Bundle *bundle, SlText compact)
{
  SlPfFtrace *ftrace = bundle->ftrace;
  SlProtoNumbers deltas = sl_proto_numbers (compact, SL_PF_COMPACT_TIME, SL_WIRE_VARINT);
  SlProtoNumbers states = sl_proto_numbers (compact, SL_PF_COMPACT_PREVIOUS_STATE, SL_WIRE_VARINT);
  SlProtoNumbers tids = sl_proto_numbers (compact, SL_PF_COMPACT_NEXT_TID, SL_WIRE_VARINT);
  SlProtoNumbers priorities = sl_proto_numbers (compact, SL_PF_COMPACT_NEXT_PRIORITY, SL_WIRE_VARINT);
  SlProtoNumbers names = sl_proto_numbers (compact, SL_PF_COMPACT_NEXT_NAME, SL_WIRE_VARINT);
  SlProtoNumbers wakings = sl_proto_numbers (compact, SL_PF_COMPACT_WAKING_TIME, SL_WIRE_VARINT);
  uint64_t timestamp = 0, n_wakings = 0, delta, state, tid, priority, name;
  SlProtoField field;

  ftrace->names.len = 0;
  for (SlProtoReader reader = sl_proto_reader (compact); sl_proto_find (&reader, SL_PF_COMPACT_NAME, &field);)
    *sl_array_add (&ftrace->names) = field.bytes;
  while (sl_proto_next_number (&deltas, &delta))
    {
      timestamp += delta;
      if (sl_proto_next_number (&states, &state) && sl_proto_next_number (&tids, &tid)
          && sl_proto_next_number (&priorities, &priority) && sl_proto_next_number (&names, &name)
          && name < ftrace->names.len)
        add_switch (bundle, timestamp, ftrace->names.items[name], tid, priority, state);
      else
        note_damage (bundle);
    }
  while (sl_proto_next_number (&wakings, &delta))
    n_wakings++;
  if (n_wakings > 0)
    count_other (bundle, SL_PF_FTRACE_WAKING, n_wakings);
  if (!sl_proto_is_done (&deltas.message))
    note_damage (bundle);
}

void
sl_pf_ftrace_add (SlPfFtrace *ftrace, SlText message, uint64_t offset)
{
  SlProtoField field, fields[SL_PF_BUNDLE_FIELDS];
  gboolean is_whole = sl_proto_get_all (message, fields, G_N_ELEMENTS (fields));
  uint32_t number = (uint32_t) fields[SL_PF_BUNDLE_CPU].value, cpu = sl_pair_index_add (&ftrace->cpu_keys, number, 0);

  if (cpu == ftrace->cpus.len)
    *sl_array_add (&ftrace->cpus) = (Cpu){ number };

  gboolean is_raw = fields[SL_PF_BUNDLE_CLOCK].value == SL_PF_BUNDLE_CLOCK_MONOTONIC_RAW;
  const Bundle bundle
      = { ftrace, &ftrace->cpus.items[cpu], offset, is_raw ? SL_PF_CLOCK_ID_MONOTONIC_RAW : SL_PF_CLOCK_ID_BOOT,
          is_raw ? 0 : (int64_t) (fields[SL_PF_BUNDLE_BOOT_TIME].value - fields[SL_PF_BUNDLE_OWN_TIME].value) };
  if (!is_whole)
    note_damage (&bundle);
  if (fields[SL_PF_BUNDLE_LOSS].value)
    sl_sink_note (ftrace->sink, SL_NOTE_LOST_DATA, sl_place_in_file (offset), NULL);
  for (SlProtoReader reader = sl_proto_reader (message); sl_proto_next (&reader, &field);)
    if (field.number == SL_PF_BUNDLE_EVENT)
      add_event (&bundle, field.bytes);
    else if (field.number == SL_PF_BUNDLE_COMPACT)
      add_compact (&bundle, field.bytes);
}

/* The lowest bits have meant the same in all kernels. A higher one alone marks a preemption. */
static const char *
name_state (uint16_t state)
{
  static const char *const STATES[]
      = { "sleeping", "blocked", "stopped", "traced", "ended", "ended", "parked", "idle" };

  return (state & 0xFF) == 0 ? "runnable" : STATES[__builtin_ctz (state)];
}

/* `next` is NULL for a CPU's last switch. */
static void
add_slice (const SlPfFtrace *ftrace, uint32_t track, const Switch *start, const Switch *next, GString *args)
{
  SlSink *sink = ftrace->sink;
  int32_t pid = sl_pf_task_pid (ftrace->processes, start->tid);
  g_autofree char *by_tid = *start->name ? NULL : g_strdup_printf ("Thread %d", start->tid);

  sl_json_add_integer (sl_json_open_args (args), "tid", start->tid);
  if (pid != 0)
    sl_json_add_integer (args, "pid", pid);
  sl_json_add_integer (args, "priority", start->priority);
  if (next)
    sl_json_add_string (args, "end_state", name_state (next->previous_state));
  sl_sink_span (sink, track, start->time, next ? next->time : SL_MAX_TIME,
                sl_label (sl_sink_name (sink, sl_text (by_tid ? by_tid : start->name), SL_TEXT ("sched")),
                          sl_sink_args (sink, sl_json_close_args (args))),
                SL_NO_TIME);
}

/* Tid 0 is the kernel's idle task. */
static void
finish_cpu (const SlPfFtrace *ftrace, Cpu *cpu)
{
  SlSink *sink = ftrace->sink;

  if (cpu->switches.len == 0 || !sl_pf_sort_by_time (sink, &cpu->switches))
    return;

  g_autoptr (GString) args = g_string_new (NULL);
  g_autofree char *id = g_strdup_printf ("%u", cpu->number);
  uint32_t heading = sl_sink_track (sink, SL_NONE, SL_TRACK_OWN, SL_TEXT ("CPUs"), SL_TEXT (""));
  uint32_t track = sl_sink_track (sink, heading, SL_TRACK_CPU, SL_TEXT (""), sl_text (id));
  const Switch *switches = cpu->switches.items;

  for (uint64_t i = 0, n = cpu->switches.len; i < n && (i % 4096 != 0 || sl_sink_check (sink)); i++)
    if (switches[i].tid != 0)
      add_slice (ftrace, track, &switches[i], i + 1 < n ? &switches[i + 1] : NULL, args);
  sl_array_clear (&cpu->switches);
}

void
sl_pf_ftrace_finish (SlPfFtrace *ftrace)
{
  sl_pf_atrace_finish (ftrace->atrace);
  for (uint64_t i = 0; i < ftrace->cpus.len; i++)
    finish_cpu (ftrace, &ftrace->cpus.items[i]);
}
