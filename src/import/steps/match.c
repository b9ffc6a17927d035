#include "import/steps/match.h"

#include "model/args.h"

#define SECOND INT64_C (1000000000)

typedef struct
{
  const SlTrace *log;
  GHashTable *steps; /* from a name to a GArray of the SlSpanRef of those that are not yet taken */
} Matching;

SlRange
sl_file_dates (const SlLoadedFile *file)
{
  int64_t start = CLAMP ((file->date == SL_NO_TIME ? 0 : file->date) + file->trace->origin, 0, SL_MAX_TIME / 2);

  return (SlRange){ start, start + MIN (file->trace->duration, SL_MAX_TIME / 2) };
}

static char *
cut_ending (char *name)
{
  char *dot = strrchr (name, '.');

  if (dot && dot > name && dot[-1] != '/' && !strchr (dot, '/'))
    *dot = '\0';
  return name;
}

/* Takes `name`. */
static void
list_under (const Matching *matching, char *name, SlSpanRef step)
{
  GArray *steps = g_hash_table_lookup (matching->steps, name);

  if (steps)
    g_free (name);
  else
    g_hash_table_insert (matching->steps, name, steps = g_array_new (FALSE, FALSE, sizeof (SlSpanRef)));
  if (steps->len == 0 || g_array_index (steps, SlSpanRef, steps->len - 1) != step)
    g_array_append_val (steps, step);
}

/* A process is named after its crate, or after its file: "a.cpp.json" for "a.cpp.o", and "app.time-trace" for "app". */
static void
list_step (const Matching *matching, SlSpanRef step)
{
  SlSpan span = sl_trace_span (matching->log, step);
  const char *output = sl_trace_name (matching->log, span)->name;
  SlValue crate;

  if (sl_args_lookup (matching->log, span.args, (const char *const[]){ "crate", NULL }, &crate))
    list_under (matching, g_strndup (crate.raw.bytes, crate.raw.length), step);
  list_under (matching, cut_ending (g_strconcat ("/", output, NULL)), step);
  list_under (matching, g_path_get_basename (output), step);
  list_under (matching, cut_ending (g_path_get_basename (output)), step);
}

/* Those whose whole output the file's path ends with, since two folders may have files of one name. */
static GArray *
candidates_for (const Matching *matching, const SlLoadedFile *file)
{
  g_autofree char *path = cut_ending (g_strconcat ("/", file->trace->files.items[0].name, NULL));
  g_autofree char *name = g_path_get_basename (file->trace->tracks.items[0].name);
  GArray *steps = NULL;

  for (const char *tail = path; tail && !steps; tail = strchr (tail + 1, '/'))
    steps = g_hash_table_lookup (matching->steps, tail);
  steps = steps ? steps : g_hash_table_lookup (matching->steps, name);
  return steps ? steps : g_hash_table_lookup (matching->steps, strrchr (path, '/') + 1);
}

/* By how much a trace starts after a step, and ends after it, if the log starts at `date`. */
static SlRange
compare_dates (const Matching *matching, int64_t date, SlSpanRef step, const SlLoadedFile *file)
{
  SlSpan span = sl_trace_span (matching->log, step);
  SlRange dates = sl_file_dates (file);

  return (SlRange){ dates.from - date - span.start, dates.to - date - span.end };
}

/* Of the steps that it lies in, give or take `doubt`, it gets the one that it fills best. */
static void
match (const Matching *matching, SlLoadedFile *file, int64_t date, int64_t doubt)
{
  GArray *steps = candidates_for (matching, file);
  int64_t least = INT64_MAX;
  guint best = 0;

  for (guint i = 0; steps && i < steps->len; i++)
    {
      SlRange late = compare_dates (matching, date, g_array_index (steps, SlSpanRef, i), file);
      int64_t misfit = ABS (late.from) / 2 + ABS (late.to) / 2;

      if (late.from >= -doubt && late.to <= doubt && misfit < least)
        {
          least = misfit;
          best = i;
        }
    }
  file->has_step = least < INT64_MAX;
  if (!file->has_step)
    return;
  file->step = g_array_index (steps, SlSpanRef, best);
  g_array_remove_index_fast (steps, best);
}

/* For a log with no dates: the latest at which a trace would end with the step that has its name. */
static int64_t
guess_date (const Matching *matching, const GPtrArray *traces)
{
  int64_t date = SL_NO_TIME;

  for (guint i = 0; i < traces->len; i++)
    {
      const GArray *steps = candidates_for (matching, traces->pdata[i]);

      if (steps && steps->len == 1)
        date = MAX (date, compare_dates (matching, 0, g_array_index (steps, SlSpanRef, 0), traces->pdata[i]).to);
    }
  return date;
}

static void
match_all (const Matching *matching, SlLoadedFile *log, const GPtrArray *traces)
{
  int64_t date = sl_file_dates (log).from, doubt = log->date % SECOND == 0 ? SECOND : SECOND / 4;
  SlRange move = { -doubt, doubt };

  for (guint i = 0; i < traces->len; i++)
    {
      SlLoadedFile *file = traces->pdata[i];

      match (matching, file, date, doubt);
      if (!file->has_step)
        continue;

      SlRange late = compare_dates (matching, date, file->step, file);
      move = (SlRange){ MAX (move.from, late.to), MIN (move.to, late.from) };
    }
  log->date += MIN (MAX (move.from, 0), move.to);
}

void
sl_match_steps (SlLoadedFile *log, const GPtrArray *traces)
{
  g_autoptr (GHashTable) steps
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  const Matching matching = { log->trace, steps };

  for (uint32_t row = 0; row < log->trace->rows.len && traces->len > 0; row++)
    for (uint64_t i = 0; i < log->trace->rows.items[row].n_spans && log->trace->rows.items[row].kind == SL_KIND_STEP;
         i++)
      list_step (&matching, sl_span_ref (row, i));
  if (log->date == SL_NO_TIME && guess_date (&matching, traces) > log->trace->origin)
    log->date = guess_date (&matching, traces) - log->trace->origin;
  if (log->date != SL_NO_TIME)
    match_all (&matching, log, traces);
}
