#include "formats/perfetto/processes.h"

typedef struct
{
  int64_t id;
  SlPfNameKind name_kind;
  gboolean is_claimed, is_alone;
  uint32_t system_track; /* or SL_NONE */
} Member;

typedef struct
{
  int32_t pid;
  uint32_t name, command; /* in `names` */
} Task;

struct SlPfProcesses
{
  SlSink *sink;
  GString *scratch;
  SlInterner *names;
  SlPairIndex keys, task_keys;
  SL_ARRAY (uint32_t) current; /* by index in `keys`, whose pairs are a parent and an id */
  SL_ARRAY (Member) members;   /* by track */
  SL_ARRAY (Task) tasks;       /* by index in `task_keys` */
};

SlPfProcesses *
sl_pf_processes_new (SlSink *sink)
{
  SlPfProcesses *processes = g_new (SlPfProcesses, 1);

  *processes = (SlPfProcesses){ sink, g_string_new (NULL), sl_interner_new () };
  return processes;
}

void
sl_pf_processes_free (SlPfProcesses *processes)
{
  g_string_free (processes->scratch, TRUE);
  sl_pair_index_clear (&processes->keys);
  sl_pair_index_clear (&processes->task_keys);
  sl_interner_free (processes->names);
  sl_array_clear (&processes->current);
  sl_array_clear (&processes->members);
  sl_array_clear (&processes->tasks);
  g_free (processes);
}

/* A process has no `parent`. With `anew`, the id starts another life. */
static uint32_t
find_member (SlPfProcesses *processes, uint32_t parent, int64_t id, gboolean anew)
{
  uint32_t index = sl_pair_index_add (&processes->keys, parent, (uint64_t) id);
  char text[sizeof "-9223372036854775808"];

  if (index < processes->current.len && !anew)
    return processes->current.items[index];
  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, id);

  uint32_t track = sl_sink_add_track (processes->sink, parent, parent == SL_NONE ? SL_TRACK_PROCESS : SL_TRACK_THREAD,
                                      SL_TEXT (""), sl_text (text));
  while (processes->members.len <= track)
    *sl_array_add (&processes->members) = (Member){ id, .system_track = SL_NONE };
  if (index == processes->current.len)
    *sl_array_add (&processes->current) = track;
  return processes->current.items[index] = track;
}

uint32_t
sl_pf_process (SlPfProcesses *processes, int64_t pid)
{
  return find_member (processes, SL_NONE, pid, FALSE);
}

uint32_t
sl_pf_thread (SlPfProcesses *processes, uint32_t process, int64_t tid)
{
  return find_member (processes, process, tid, FALSE);
}

static gboolean
is_command_line (SlText name)
{
  return memmem (name.bytes, name.length, " --", 3) != NULL;
}

/* The program without its folder, and the option that tells Chromium's processes apart. */
static char *
shorten_command (const char *command)
{
  g_autofree char *program = g_strndup (command, (gsize) (strstr (command, " --") - command));
  const char *slash = strrchr (program, '/'), *type = strstr (command, " --type=");

  return g_strdup_printf ("%s%.*s", slash ? slash + 1 : program, type ? (int) strcspn (type + 1, " ") + 1 : 0,
                          type ? type : "");
}

void
sl_pf_set_name (SlPfProcesses *processes, uint32_t track, SlPfNameKind kind, SlText name, uint64_t offset)
{
  gboolean is_command = sl_sink_get_track (processes->sink, track)->type == SL_TRACK_PROCESS && is_command_line (name);

  kind = is_command ? MIN (kind, SL_PF_COMMAND_NAME) : kind;
  if (name.length == 0 || kind < processes->members.items[track].name_kind)
    return;
  name = sl_pf_noted_text (processes->sink, offset, name, processes->scratch);

  g_autofree char *command = is_command ? g_strndup (name.bytes, name.length) : NULL;
  g_autofree char *shorter = is_command ? shorten_command (command) : NULL;
  sl_sink_set_text (processes->sink, track, SL_TRACK_NAME, is_command ? sl_text (shorter) : name);
  processes->members.items[track].name_kind = kind;
}

static uint32_t
find_described (SlPfProcesses *processes, uint32_t parent, int64_t id, SlText name)
{
  uint32_t track = find_member (processes, parent, id, FALSE);
  SlText old_name = sl_text (sl_sink_get_track (processes->sink, track)->name);

  return find_member (processes, parent, id,
                      processes->members.items[track].name_kind == SL_PF_OWN_NAME && name.length > 0
                          && !is_command_line (name)
                          && !sl_text_equal (sl_pf_valid_text (name, processes->scratch), old_name));
}

static void
set_labels (SlPfProcesses *processes, uint32_t process, SlText descriptor, uint64_t offset)
{
  g_autoptr (GString) labels = g_string_new (NULL);
  SlProtoField label;

  for (SlProtoReader reader = sl_proto_reader (descriptor); sl_proto_find (&reader, SL_PF_PROCESS_LABEL, &label);)
    g_string_append_len (g_string_append (labels, labels->len > 0 ? ", " : ""), label.bytes.bytes,
                         (gssize) label.bytes.length);
  sl_sink_set_text (
      processes->sink, process, SL_TRACK_LABELS,
      sl_pf_noted_text (processes->sink, offset, (SlText){ labels->str, labels->len }, processes->scratch));
}

static SlText
first_text (SlText message, uint32_t number)
{
  SlProtoReader reader = sl_proto_reader (message);
  SlProtoField field;

  return sl_proto_find (&reader, number, &field) ? field.bytes : SL_TEXT ("");
}

uint32_t
sl_pf_describe_process (SlPfProcesses *processes, uint32_t known, SlText descriptor, uint64_t offset)
{
  SlProtoField fields[SL_PF_PROCESS_FIELDS];

  sl_proto_get_all (descriptor, fields, G_N_ELEMENTS (fields));

  SlText name = fields[SL_PF_PROCESS_NAME].bytes;
  uint32_t process
      = known != SL_NONE ? known : find_described (processes, SL_NONE, (int32_t) fields[SL_PF_PROCESS_PID].value, name);
  sl_pf_set_name (processes, process, SL_PF_COMMAND_NAME, first_text (descriptor, SL_PF_PROCESS_COMMAND), offset);
  sl_pf_set_name (processes, process, SL_PF_OWN_NAME, name, offset);
  if (fields[SL_PF_PROCESS_LABEL].number)
    set_labels (processes, process, descriptor, offset);
  if (fields[SL_PF_PROCESS_SORT_INDEX].number)
    sl_sink_set_rank (processes->sink, process, (int32_t) fields[SL_PF_PROCESS_SORT_INDEX].value);
  return process;
}

uint32_t
sl_pf_describe_thread (SlPfProcesses *processes, uint32_t known, SlText descriptor, uint64_t offset)
{
  SlProtoField fields[SL_PF_THREAD_FIELDS];

  sl_proto_get_all (descriptor, fields, G_N_ELEMENTS (fields));

  int32_t pid = (int32_t) fields[SL_PF_THREAD_PID].value;
  int64_t tid = (int64_t) fields[SL_PF_THREAD_TID].value;
  SlText name = fields[SL_PF_THREAD_NAME].bytes;
  uint32_t thread = known != SL_NONE ? known : find_described (processes, sl_pf_process (processes, pid), tid, name);
  sl_pf_set_name (processes, thread, SL_PF_OWN_NAME, name, offset);
  if (fields[SL_PF_THREAD_SORT_INDEX].number)
    sl_sink_set_rank (processes->sink, thread, (int32_t) fields[SL_PF_THREAD_SORT_INDEX].value);
  if (tid == (int32_t) tid)
    sl_pf_set_task_pid (processes, (int32_t) tid, pid);
  return thread;
}

gboolean
sl_pf_claim_thread (SlPfProcesses *processes, uint32_t thread, gboolean alone)
{
  Member *member = &processes->members.items[thread];

  if (member->is_claimed)
    return FALSE;
  member->is_alone = alone;
  return member->is_claimed = TRUE;
}

static Task *
add_task (SlPfProcesses *processes, int32_t tid)
{
  uint32_t index = sl_pair_index_add (&processes->task_keys, 0, (uint64_t) tid);

  if (index == processes->tasks.len)
    *sl_array_add (&processes->tasks) = (Task){ 0 };
  return &processes->tasks.items[index];
}

static Task
get_task (const SlPfProcesses *processes, int64_t tid)
{
  uint32_t index = sl_pair_index_find (&processes->task_keys, 0, (uint64_t) tid);

  return index == SL_NO_INDEX ? (Task){ 0 } : processes->tasks.items[index];
}

void
sl_pf_set_task_pid (SlPfProcesses *processes, int32_t tid, int32_t pid)
{
  if (pid != 0)
    add_task (processes, tid)->pid = pid;
}

int32_t
sl_pf_task_pid (const SlPfProcesses *processes, int32_t tid)
{
  return get_task (processes, tid).pid;
}

static uint32_t
keep_name (SlPfProcesses *processes, SlText name, uint64_t offset)
{
  return sl_interner_add (processes->names, sl_pf_noted_text (processes->sink, offset, name, processes->scratch));
}

const char *
sl_pf_set_task_name (SlPfProcesses *processes, int32_t tid, SlText name, uint64_t offset)
{
  uint32_t id = keep_name (processes, name, offset);

  if (id != 0)
    add_task (processes, tid)->name = id;
  return sl_interner_get (processes->names, id).bytes;
}

void
sl_pf_add_process_tree (SlPfProcesses *processes, SlText tree, uint64_t offset)
{
  SlProtoField entry, fields[SL_PF_TREE_THREAD_PID + 1];

  for (SlProtoReader reader = sl_proto_reader (tree); sl_proto_next (&reader, &entry);)
    if (entry.number == SL_PF_TREE_PROCESS)
      {
        int32_t pid = (int32_t) sl_proto_get (entry.bytes, SL_PF_TREE_PROCESS_PID).value;
        sl_pf_set_task_pid (processes, pid, pid);
        add_task (processes, pid)->command
            = keep_name (processes, first_text (entry.bytes, SL_PF_TREE_PROCESS_COMMAND), offset);
      }
    else if (entry.number == SL_PF_TREE_THREAD && sl_proto_get_all (entry.bytes, fields, G_N_ELEMENTS (fields)))
      {
        int32_t tid = (int32_t) fields[SL_PF_TREE_THREAD_TID].value;
        sl_pf_set_task_pid (processes, tid, (int32_t) fields[SL_PF_TREE_THREAD_PID].value);
        sl_pf_set_task_name (processes, tid, fields[SL_PF_TREE_THREAD_NAME].bytes, offset);
      }
}

uint32_t
sl_pf_task_track (SlPfProcesses *processes, int32_t tid)
{
  int32_t pid = sl_pf_task_pid (processes, tid);
  uint32_t thread = sl_pf_thread (processes, sl_pf_process (processes, pid ? pid : tid), tid);
  Member *member = &processes->members.items[thread];

  if (member->is_alone && member->system_track == SL_NONE)
    {
      member->system_track = sl_sink_add_track (processes->sink, SL_NONE, SL_TRACK_OWN, SL_TEXT (""), SL_TEXT (""));
      sl_sink_join (processes->sink, member->system_track, thread);
    }
  return member->is_alone ? member->system_track : thread;
}

void
sl_pf_processes_finish (SlPfProcesses *processes)
{
  for (uint64_t i = 0; i < processes->current.len; i++)
    {
      uint32_t track = processes->current.items[i];
      Task task = get_task (processes, processes->members.items[track].id);

      sl_pf_set_name (processes, track, SL_PF_KERNEL_NAME, sl_interner_get (processes->names, task.name), SL_NO_OFFSET);
      if (sl_sink_get_track (processes->sink, track)->type == SL_TRACK_PROCESS)
        sl_pf_set_name (processes, track, SL_PF_COMMAND_NAME, sl_interner_get (processes->names, task.command),
                        SL_NO_OFFSET);
    }
}
