#include "import/steps/assemble.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "import/sink-private.h"
#include "import/sink-steps.h"
#include "import/steps/match.h"
#include "model/steps.h"

/* From a probe to the first step of its build. */
#define LONGEST_PLANNING INT64_C (10000000000)

enum
{
  LEAST_INFERRED_STEPS = 3,
};

static gboolean
is_log (const SlLoadedFile *file)
{
  return file->trace->runs.len > 0;
}

gboolean
sl_file_is_of_build (const SlLoadedFile *file)
{
  return is_log (file) || file->trace->producer->is_compiler;
}

static const char *
name_of (const SlLoadedFile *file)
{
  return file->trace->files.items[0].name;
}

static uint32_t
count_slashes (const char *path)
{
  uint32_t n = 0;

  for (; *path; path++)
    n += *path == '/';
  return n;
}

/* A build may run others in its subfolders, so the outermost comes first. Then they are in order of their dates. */
static gint
compare_logs (gconstpointer one, gconstpointer other)
{
  const SlLoadedFile *a = *(SlLoadedFile *const *) one, *b = *(SlLoadedFile *const *) other;
  uint32_t depth_a = count_slashes (name_of (a)), depth_b = count_slashes (name_of (b));

  return depth_a != depth_b ? (depth_a > depth_b) - (depth_a < depth_b) : (a->date > b->date) - (a->date < b->date);
}

/* cargo writes a report for each run, and the latest twice. */
static gboolean
is_further_run (const SlLoadedFile *first, const SlLoadedFile *other)
{
  g_autofree char *folder = g_path_get_dirname (name_of (first)), *other_folder = g_path_get_dirname (name_of (other));

  return first->trace->runs.len == 1 && other->trace->runs.len == 1 && first->trace->producer == other->trace->producer
         && g_str_equal (folder, other_folder);
}

/* Leaves the logs of the outermost build in `logs`, one for each date. */
static void
drop_other_builds (SlInput *input, GPtrArray *logs)
{
  for (guint i = logs->len; i-- > 1;)
    {
      SlLoadedFile *log = logs->pdata[i];
      gboolean is_further = is_further_run (logs->pdata[0], log);

      if (!is_further)
        sl_input_skip (input, name_of (log), _ ("it is the log of another build, and only one is shown"));
      if (!is_further || log->date == ((SlLoadedFile *) logs->pdata[i - 1])->date)
        g_ptr_array_remove (input->files, g_ptr_array_remove_index (logs, i));
    }
}

/* Frees the others. */
static SlLoadedFile *
choose_among (SlInput *input, const GPtrArray *logs, uint32_t run)
{
  uint32_t chosen = run > 0 && run <= logs->len ? run : logs->len;
  SlLoadedFile *log = logs->pdata[chosen - 1];
  SlBuildRun own = log->trace->runs.items[0];

  if (logs->len == 1)
    return log;
  log->trace->runs.len = 0;
  log->trace->run = chosen;
  for (guint i = 0; i < logs->len; i++)
    {
      SlLoadedFile *other = logs->pdata[i];

      *sl_array_add (&log->trace->runs) = other == log ? own : other->trace->runs.items[0];
      if (other != log)
        g_ptr_array_remove (input->files, other);
    }
  return log;
}

/* NULL if there is none. */
static SlLoadedFile *
choose_log (SlInput *input, uint32_t run)
{
  g_autoptr (GPtrArray) logs = g_ptr_array_new ();

  for (guint i = 0; i < input->files->len; i++)
    if (is_log (input->files->pdata[i]))
      g_ptr_array_add (logs, input->files->pdata[i]);
  if (logs->len == 0)
    return NULL;
  g_ptr_array_sort (logs, compare_logs);
  drop_other_builds (input, logs);
  return choose_among (input, logs, run);
}

/* A build that was converted or shared has its steps, but is no log. Gives whether one stays, for want of a log. */
static gboolean
drop_copies (SlInput *input, const SlLoadedFile *log)
{
  for (guint i = input->files->len; i-- > 0;)
    {
      const SlLoadedFile *file = input->files->pdata[i];

      if (file == log || file->trace->span_counts[SL_KIND_STEP] == 0)
        continue;
      if (!log)
        return TRUE;
      sl_input_skip (input, name_of (file), _ ("it is the log of another build, and only one is shown"));
      g_ptr_array_remove_index (input->files, i);
    }
  return FALSE;
}

static GPtrArray *
list_runs_of_compilers (const GPtrArray *files, gboolean are_probes)
{
  GPtrArray *traces = g_ptr_array_new ();

  for (guint i = 0; i < files->len; i++)
    {
      const SlLoadedFile *file = files->pdata[i];
      const SlTrace *trace = file->trace;

      if (trace->producer->is_compiler && file->date != SL_NO_TIME && trace->tracks.len > 0
          && (g_strcmp0 (trace->tracks.items[0].name, trace->producer->probe) == 0) == are_probes)
        g_ptr_array_add (traces, files->pdata[i]);
    }
  return traces;
}

static SlLoadedFile *
infer_log (const GPtrArray *traces, SlJob *job, GError **error)
{
  g_autoptr (SlSink) sink = sl_sink_new ("steps", job);
  g_auto (SlSteps) steps = { 0 };
  int64_t date = SL_MAX_TIME;

  for (guint i = 0; i < traces->len; i++)
    date = MIN (date, sl_file_dates (traces->pdata[i]).from);
  for (guint i = 0; i < traces->len; i++)
    {
      const SlTrace *trace = ((const SlLoadedFile *) traces->pdata[i])->trace;
      SlRange dates = sl_file_dates (traces->pdata[i]);

      if (dates.to - date < SL_MAX_TIME / 2)
        *sl_array_add (&steps.steps) = (SlStep){ dates.from - date, dates.to - date,
                                                 .name = sl_sink_name (sink, sl_text (trace->tracks.items[0].name),
                                                                       sl_text (trace->producer->name)) };
    }
  sl_sink_set_date (sink, date);
  sl_sink_steps (sink, &steps);

  SlLoadedFile *log = sl_sink_finish (sink, error);
  if (log)
    *sl_array_add (&log->trace->files) = (SlFile){ "(steps)", log->trace->producer };
  return log;
}

/* `lead` is how long before the run one may end, and still be of it. */
static void
mark_leftovers (SlInput *input, const GPtrArray *traces, SlLoadedFile *log, int64_t lead, gboolean leaves_out)
{
  SlRange run = sl_file_dates (log);
  SlRepair *repair = &log->repairs[SL_NOTE_LEFTOVER];

  for (guint i = 0; i < traces->len && log->date != SL_NO_TIME; i++)
    {
      SlLoadedFile *file = traces->pdata[i];
      SlRange dates = sl_file_dates (file);

      if (file->has_step || (dates.to > run.from - lead && dates.from < run.to))
        continue;
      if (repair->count++ == 0)
        *repair = (SlRepair){ 1, sl_place_in_file (SL_NO_OFFSET),
                              leaves_out ? g_strdup_printf (_ ("%s, which is left out"), name_of (file))
                                         : g_strdup (name_of (file)),
                              SL_NONE };
      file->trace->tracks.items[0].labels = SL_LEFTOVER_LABEL;
      if (leaves_out)
        g_ptr_array_remove (input->files, file);
    }
}

gboolean
sl_assemble_build (SlInput *input, SlExcerpt excerpt, gboolean infers_steps, GError **error)
{
  SlLoadedFile *log = choose_log (input, excerpt.run);
  gboolean has_copy = drop_copies (input, log);
  g_autoptr (GPtrArray) traces = list_runs_of_compilers (input->files, FALSE);
  g_autoptr (GPtrArray) probes = list_runs_of_compilers (input->files, TRUE);
  uint32_t n_runs = log ? (uint32_t) log->trace->runs.len : 0;

  if (excerpt.run > n_runs)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_INPUT,
                   log ? _ ("there is no run %u: the log has %u")
                       : _ ("there is no run %u, since there is no build log"),
                   excerpt.run, n_runs);
      return FALSE;
    }
  if (!log && !has_copy && infers_steps && traces->len >= LEAST_INFERRED_STEPS)
    {
      if (!(log = infer_log (traces, input->job, error)))
        return FALSE;
      g_ptr_array_add (input->files, log);
    }
  if (log)
    {
      sl_match_steps (log, traces);
      mark_leftovers (input, traces, log, 0, excerpt.only_that_run);
      mark_leftovers (input, probes, log, LONGEST_PLANNING, excerpt.only_that_run);
    }
  return TRUE;
}
