/* The Firefox Profiler's processed format, which samply writes too, and Firefox's own Gecko format. */
#include <glib/gi18n-lib.h>

#include "base/json/writer.h"
#include "formats/firefox/tables.h"
#include "formats/loaders.h"

enum
{
  MS = 6, /* decimals */
  MOST_COLUMNS = 6,
};

typedef enum
{
  INSTANT,
  INTERVAL,
  START,
  END,
} Phase;

typedef struct
{
  const SlFxProcess *process;
  const SlFxStacks *stacks;
  uint32_t track;
  SlValues columns[MOST_COLUMNS];
  GString *scratch[2];
} Thread;

gboolean
sl_is_firefox_profile (SlText head)
{
  static const char *const keys[] = { "\"preprocessedProfileVersion\"", "\"breakpadId\"", "\"stackTable\"",
                                      "\"frameTable\"", "\"processStartupTime\"" };
  gboolean has_key = sl_text_has (head, "\"meta\"")
                     && (sl_text_has (head, "\"categories\"")
                         || (sl_text_has (head, "\"startTime\"") && sl_text_has (head, "\"interval\"")));

  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    has_key |= sl_text_has (head, keys[i]);
  return has_key && sl_is_other_json (head);
}

static void
read_columns (Thread *thread, SlValue table, const char *const *names)
{
  for (size_t i = 0; names[i]; i++)
    sl_fx_read_column (table, names[i], &thread->columns[i]);
}

static int64_t
read_time (const Thread *thread, SlValue cell)
{
  int64_t time = sl_scaled (cell, MS, SL_NO_TIME);

  return time != SL_NO_TIME && ABS (time) < SL_MAX_TIME / 4 ? time + thread->process->start : SL_NO_TIME;
}

static void
read_samples (Thread *thread, SlValue table)
{
  enum
  {
    STACK,
    TIME,
    DELTA,
    WEIGHT,
    CPU
  };
  const SlFxProcess *process = thread->process;
  SlText type = sl_member (table, "weightType").raw;
  int32_t decimals = sl_decimals_of_time_unit (type);
  gboolean counts = decimals < 0 && !sl_text_equal (type, SL_TEXT ("bytes"));
  SlText unit = counts ? SL_TEXT ("samples") : decimals < 0 ? type : SL_TEXT ("ns");
  uint32_t metric = sl_sink_metric (process->sink, decimals < 0 ? unit : SL_TEXT ("duration"), unit);
  int64_t elapsed = 0;

  sl_sink_prefer_metric (process->sink, metric);
  read_columns (thread, table,
                (const char *const[]){ "stack", "time", "timeDeltas", "weight", "threadCPUDelta", NULL });
  for (int64_t i = 0; i < (int64_t) thread->columns[STACK].len && sl_sink_check (process->sink); i++)
    {
      SlValue stack = thread->columns[STACK].items[i];
      int64_t index = sl_scaled (stack, 0, -1), time = read_time (thread, sl_item (&thread->columns[TIME], i));
      int64_t weight = sl_scaled (sl_item (&thread->columns[WEIGHT], i), MAX (decimals, 0), 1),
              delta = sl_scaled (sl_item (&thread->columns[DELTA], i), MS, SL_NO_TIME);
      int64_t cpu
          = process->cpu_decimals < 0 ? -1 : sl_scaled (sl_item (&thread->columns[CPU], i), process->cpu_decimals, -1);

      if (time == SL_NO_TIME && delta != SL_NO_TIME && ABS (elapsed + delta) < SL_MAX_TIME / 4)
        time = process->start + (elapsed += delta);
      if (time == SL_NO_TIME || index >= (int64_t) thread->stacks->stacks.len
          || (index < 0 && stack.type != SL_VALUE_LITERAL))
        {
          sl_note_value (process->sink, process->file, stack, _ ("a sample has no time or no stack"));
          continue;
        }
      sl_sink_sample (process->sink,
                      (SlNewSample){ thread->track, index < 0 ? SL_NONE : thread->stacks->stacks.items[index], time,
                                     process->interval, counts ? weight : 1 });
      sl_sink_weigh (process->sink, metric, weight);
      if (cpu >= 0)
        sl_sink_weigh (process->sink, sl_sink_metric (process->sink, SL_TEXT ("cpu"), SL_TEXT ("ns")), cpu);
    }
}

static uint32_t
read_args (const Thread *thread, SlValue data)
{
  GString *args = sl_json_open_args (thread->scratch[0]);
  SlArgsIter iter;
  SlValue key, value;

  if (data.type != SL_VALUE_OBJECT || !sl_sink_reserve_heap (thread->process->sink, 4 * data.raw.length))
    return 0;
  for (sl_args_iter_init_value (&iter, &data); sl_args_iter_next (&iter, &key, &value);)
    sl_json_add_member (args, &key, &value);
  return sl_sink_args (thread->process->sink, sl_json_close_args (args));
}

/* Markers need not nest, so those with a length are async spans, in a lane for each name. */
static void
add_marker (const Thread *thread, int64_t row, Phase phase, SlLabel label, int64_t start, int64_t end)
{
  SlSink *sink = thread->process->sink;
  SlScopedId id
      = { { thread->track, sl_label_name (label), phase == INTERVAL ? (uint32_t) row + 1 : 0 }, SL_TEXT ("") };

  if (phase == INSTANT)
    sl_sink_instant (sink, thread->track, start, label, SL_NONE);
  if (phase == INTERVAL || phase == START)
    sl_sink_async (sink, (SlAsyncEvent){ start, label, sl_sink_async_id (sink, id), thread->track, SL_ASYNC_BEGIN });
  if (phase == INTERVAL || phase == END)
    sl_sink_async (sink, (SlAsyncEvent){ phase == END ? end : MAX (start, end),
                                         phase == END ? label : sl_label (sl_label_name (label), 0),
                                         sl_sink_async_id (sink, id), thread->track, SL_ASYNC_END });
}

static void
read_markers (Thread *thread, SlValue table)
{
  enum
  {
    NAME,
    START_TIME,
    END_TIME,
    PHASE,
    CATEGORY,
    DATA
  };
  const SlFxProcess *process = thread->process;

  read_columns (thread, table,
                (const char *const[]){ "name", "startTime", "endTime", "phase", "category", "data", NULL });
  for (int64_t i = 0; i < (int64_t) thread->columns[NAME].len && sl_sink_check (process->sink); i++)
    {
      int64_t start = read_time (thread, sl_item (&thread->columns[START_TIME], i)),
              end = read_time (thread, sl_item (&thread->columns[END_TIME], i));
      int64_t phase = sl_scaled (sl_item (&thread->columns[PHASE], i), 0, INSTANT);
      SlValue category
          = sl_member (sl_fx_look_up (&process->categories, sl_item (&thread->columns[CATEGORY], i)), "name");
      uint32_t name = sl_sink_name (
          process->sink,
          sl_scalar_text (sl_fx_look_up (&thread->stacks->strings, thread->columns[NAME].items[i]), thread->scratch[0]),
          sl_scalar_text (category, thread->scratch[1]));

      if (phase < INSTANT || phase > END || (phase != END && start == SL_NO_TIME)
          || (phase % 2 == 1 && end == SL_NO_TIME))
        sl_note_value (process->sink, process->file, thread->columns[NAME].items[i], _ ("a marker has no usable time"));
      else
        add_marker (thread, i, (Phase) phase, sl_label (name, read_args (thread, sl_item (&thread->columns[DATA], i))),
                    start, end);
    }
}

static void
note_allocations (Thread *thread, SlValue given)
{
  static const char *const tables[] = { "nativeAllocations", "jsAllocations" };

  for (size_t i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      sl_fx_read_column (sl_member (given, tables[i]), "time", &thread->columns[0]);
      if (thread->columns[0].len > 0)
        sl_sink_unsupported (thread->process->sink, sl_place_in_file (SL_NO_OFFSET), tables[i], thread->columns[0].len);
    }
}

static void
read_thread (const SlFxProcess *process, SlValue given, SlFxStacks *stacks)
{
  g_autoptr (GString) first = g_string_new (NULL), second = g_string_new (NULL);
  SlSink *sink = process->sink;
  Thread thread = { process, stacks,
                    sl_sink_thread (sink, sl_scalar_text (sl_member (given, "pid"), first),
                                    sl_scalar_text (sl_member (given, "tid"), second)),
                    .scratch = { first, second } };
  SlText process_name = sl_scalar_text (sl_member (given, "processName"), first);

  if (process_name.length > 0)
    sl_sink_set_text (sink, sl_sink_get_track (sink, thread.track)->process, SL_TRACK_NAME, process_name);
  sl_sink_set_text (sink, thread.track, SL_TRACK_NAME, sl_scalar_text (sl_member (given, "name"), first));
  sl_fx_read_strings (given, stacks);
  sl_fx_read_stacks (process, given, stacks);
  read_samples (&thread, sl_member (given, "samples"));
  read_markers (&thread, sl_member (given, "markers"));
  note_allocations (&thread, given);
  for (size_t i = 0; i < MOST_COLUMNS; i++)
    sl_array_clear (&thread.columns[i]);
}

/* Adds those within it to `processes`. */
static void
read_process (SlSink *sink, const SlWholeFile *file, SlValue given, int64_t date, SlValues *processes)
{
  SlValue meta = sl_member (given, "meta"), shared = sl_member (given, "shared");
  SlFxProcess process = {
    sink,
    file,
    .sources = sl_member (shared, "sources"),
    .start = CLAMP (sl_scaled (sl_member (meta, "startTime"), MS, date) - date, -SL_MAX_TIME / 4, SL_MAX_TIME / 4),
    .interval = sl_scaled (sl_member (meta, "interval"), MS, 0),
    .cpu_decimals = sl_decimals_of_time_unit (sl_member (sl_member (meta, "sampleUnits"), "threadCPUDelta").raw)
  };
  g_auto (SlFxStacks) stacks = { 0 };
  SlValues list = { 0 };

  sl_list_items (sl_member (given, "libs"), &process.libraries);
  sl_list_items (sl_member (meta, "categories"), &process.categories);
  sl_fx_read_strings (shared, &stacks);
  sl_fx_read_stacks (&process, shared, &stacks);
  sl_list_items (sl_member (given, "threads"), &list);
  for (uint64_t i = 0; i < list.len && sl_sink_check (sink); i++)
    read_thread (&process, list.items[i], &stacks);
  sl_list_items (sl_member (given, "counters"), &list);
  if (list.len > 0)
    sl_sink_unsupported (sink, sl_place_in_file (SL_NO_OFFSET), "counters", list.len);
  sl_list_items (sl_member (given, "processes"), &list);
  for (uint64_t i = 0; i < list.len; i++)
    *sl_array_add (processes) = list.items[i];
  sl_array_clear (&list);
  sl_array_clear (&process.libraries);
  sl_array_clear (&process.categories);
}

void
sl_load_firefox_profile (SlSource *source, SlSink *sink)
{
  SlWholeFile file = { 0 };
  SlValues processes = { 0 };
  SlValue root;
  int64_t date = 0;

  sl_sink_explain_empty (sink, _ ("the profile has no samples"));
  if (sl_read_whole_json (source, sink, &file, &root))
    {
      date = MAX (sl_scaled (sl_member (sl_member (root, "meta"), "startTime"), MS, 0), 0);
      *sl_array_add (&processes) = root;
    }
  if (date > 0)
    sl_sink_set_date (sink, date);
  for (uint64_t i = 0; i < processes.len && sl_sink_check (sink); i++)
    read_process (sink, &file, processes.items[i], date, &processes);
  sl_array_clear (&processes);
  sl_array_clear (&file);
}
