/* Chromium, in JSON or in protobuf, and the longest tasks of its main threads. */
#include <glib/gi18n-lib.h>

#include "model/full-names.h"
#include "producers/producers.h"
#include "query/report/parts.h"

static const char *const MAIN_THREADS[] = { "CrRendererMain", "CrBrowserMain", NULL };
static const char *const TASKS[] = { "ThreadControllerImpl::RunTask", "RunTask", "MessageLoop::RunTask",
                                     "TaskQueueManager::ProcessTaskFromWorkQueue", NULL };
static const char *const WAITS[] = {
  "RunLoop::Run",
  "ScopedBlockingCall*",
  "WaitableEvent::Wait*",
  "ConditionVariable::Wait",
  "ConditionVariable::TimedWait",
  NULL,
};

typedef struct
{
  const SlTrace *trace;
  uint8_t *is_task; /* by name */
  uint8_t *is_main; /* by track */
} Tasks;

/* Each outermost task is a group of its own. */
static uint64_t
classify (const SlVisit *visit, uint64_t parent, gconstpointer data)
{
  const Tasks *tasks = data;

  return parent == SL_JOIN_PARENT && tasks->is_task[visit->span.name]
                 && tasks->is_main[sl_trace_row (tasks->trace, visit->ref)->track]
             ? visit->ref
             : SL_JOIN_PARENT;
}

static int64_t
length_of (const SlTrace *trace, SlSpanRef ref)
{
  SlSpan span = sl_trace_span (trace, ref);

  return span.end - span.start;
}

/* Follows the longest children as long as they have half of the task's time. */
static SlSpanRef
find_main_work (const SlTrace *trace, SlSpanRef task)
{
  for (SlSpanRef work = task, first;;)
    {
      uint64_t n_children = sl_trace_children (trace, work, &first);
      SlSpanRef longest = first;

      for (uint64_t i = 1; i < n_children; i++)
        longest = length_of (trace, first + i) > length_of (trace, longest) ? first + i : longest;
      if (n_children == 0 || length_of (trace, longest) < length_of (trace, task) / 2)
        return work;
      work = longest;
    }
}

static void
add_task (SlTable *table, const SlTrace *trace, const SlGroup *group)
{
  SlSpan span = sl_trace_span (trace, group->longest);
  const SlTrack *thread = sl_trace_track (trace, sl_trace_span_thread (trace, group->longest));
  const SlCell cells[] = {
    SL_CELL_TEXT (sl_trace_name (trace, sl_trace_span (trace, find_main_work (trace, group->longest)))->name),
    SL_CELL_TEXT (sl_trace_track (trace, thread->process)->name),
    SL_CELL_INTEGER (group->total),
    SL_CELL_INTEGER (span.start),
    SL_CELL_TEXT (sl_trace_track (trace, thread->process)->id),
    SL_CELL_INTEGER (span.unfinished),
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (group->longest));
}

/* Without the category that records tasks, any outermost span that does not just wait stands for one. */
static void
mark_tasks (const SlTrace *trace, uint8_t *is_task)
{
  gboolean has_tasks = FALSE;

  for (uint64_t i = 0; i < trace->names.len; i++)
    {
      is_task[i] = g_strv_contains (TASKS, trace->names.items[i].name);
      has_tasks |= is_task[i] && i < sl_trace_plain (trace)->names.len;
    }
  for (uint64_t i = 0; i < trace->names.len && !has_tasks; i++)
    is_task[i] = !sl_is_waiting (trace, sl_text (trace->names.items[i].name));
}

static SlTable *
list_tasks (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "work", N_ ("Mostly Spent In"), SL_COLUMN_TEXT }, { "process", NULL, SL_COLUMN_TEXT },
    { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME }, { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT },
    { "pid", NULL, SL_COLUMN_TEXT, .minor = TRUE },     { "unfinished", N_ ("Unfinished"), SL_COLUMN_BOOL },
  };
  const SlTrace *trace = reporting->scope->trace;
  sl_autofree uint8_t *is_task = sl_new (uint8_t, trace->names.len), *is_main = sl_new (uint8_t, trace->tracks.len);

  mark_tasks (trace, is_task);
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    is_main[i] = g_strv_contains (MAIN_THREADS, trace->tracks.items[i].name);

  g_autoptr (SlGroups) groups = sl_reporting_groups (reporting, SL_KIND_BIT (SL_KIND_THREAD), classify,
                                                     &(Tasks){ trace, is_task, is_main }, error);
  if (!groups)
    return NULL;

  g_autoptr (SlTable) table = sl_table_new (trace, columns, G_N_ELEMENTS (columns));
  for (uint64_t i = 0; i < sl_groups_count (groups); i++)
    {
      if (i % 4096 == 0 && !sl_job_check (reporting->job, error))
        return NULL;
      add_task (table, trace, sl_groups_get (groups, i));
    }
  return sl_reporting_finish (reporting, g_steal_pointer (&table), "duration_ns", error);
}

static const SlReportTable TABLES[] = {
  { SL_SUMMARY_TABLE },
  { SL_GAPS_TABLE },
  { "tasks", list_tasks, N_ ("Longest Tasks"),
    N_ ("Each task of the renderers’ and the browser’s main threads, with the innermost span that has half its time."),
    .comes_first = TRUE },
  { NULL },
};

static gboolean
wrote (const SlClues *clues)
{
  return g_strv_contains (clues->thread_names, MAIN_THREADS[0])
         || g_strv_contains (clues->thread_names, MAIN_THREADS[1]);
}

/* Scripts know its traces as those of "other". */
const SlProducer sl_producer_chromium = {
  "other",
  "Chromium",
  wrote,
  .report = &(const SlReportPlan){ TABLES },
  .first_pane = "report",
  .main_threads = MAIN_THREADS,
  .waits = WAITS,
};
