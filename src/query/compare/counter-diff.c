/* Compares the last value of each counter series in two runs. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>

#include "query/aggregate/counters.h"
#include "query/compare/diff.h"

typedef struct
{
  const SlTrack *counter; /* NULL if this run lacks the series */
  const char *process;
  double last;
  int64_t time;
} Side;

typedef struct
{
  Side before, after;
  uint64_t order;
} Series;

typedef struct
{
  SlInterner *identities;
  SL_ARRAY (Series) series;
  gboolean one_process; /* in both runs, so its name does not matter */
} Matching;

static void
matching_clear (Matching *matching)
{
  sl_interner_free (matching->identities);
  sl_array_clear (&matching->series);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Matching, matching_clear)

/* By track, with no process last: for each process with counters, its name if it has one of its own, and how many
 * before it have that name too. */
static GPtrArray *
identify_processes (const SlTrace *trace, gboolean one_process)
{
  GPtrArray *identities = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  g_ptr_array_set_size (identities, (int) trace->tracks.len + 1);
  for (uint64_t i = 0; i < trace->counters.len; i++)
    {
      uint32_t index = MIN (sl_trace_track (trace, trace->counters.items[i].track)->process, trace->tracks.len);
      const SlTrack *process = sl_trace_track (trace, index);
      const char *name = process->named && !one_process ? process->name : "";

      if (identities->pdata[index])
        continue;

      guint earlier = GPOINTER_TO_UINT (g_hash_table_lookup (seen, name));
      g_hash_table_insert (seen, (gpointer) name, GUINT_TO_POINTER (earlier + 1));
      identities->pdata[index] = g_strdup_printf ("%u %s", earlier, name);
    }
  return identities;
}

static Series *
find_series (Matching *matching, const char *process, const SlTrace *trace, const SlTrack *track, GString *identity)
{
  const char *const parts[] = { process, track->name, track->id, track->labels };

  g_string_truncate (identity, 0);
  for (size_t i = 0; i < G_N_ELEMENTS (parts); i++)
    g_string_append_len (identity, parts[i], (gssize) strlen (parts[i]) + 1);
  for (uint32_t above = track->parent; above != track->process; above = trace->tracks.items[above].parent)
    g_string_append_printf (identity, "%s>", trace->tracks.items[above].name);

  uint32_t id = sl_interner_add (matching->identities, (SlText){ identity->str, identity->len });
  if (id > matching->series.len)
    *sl_array_add (&matching->series) = (Series){ .order = id };
  return &matching->series.items[id - 1];
}

static gboolean
add_run (Matching *matching, const SlScope *scope, gboolean is_after, SlJob *job, GError **error)
{
  const SlTrace *trace = sl_trace_plain (scope->trace);
  g_autoptr (GPtrArray) processes = identify_processes (trace, matching->one_process);
  g_autoptr (GString) identity = g_string_new (NULL);

  for (uint64_t i = 0; i < trace->counters.len; i++)
    {
      const SlCounter *counter = &trace->counters.items[i];
      const SlTrack *track = sl_trace_track (trace, counter->track);
      SlSampleRange samples = sl_counter_samples_in (counter, scope->range);

      if (i % 16384 == 0 && !sl_job_check (job, error))
        return FALSE;
      if (samples.first == samples.end)
        continue;

      Series *series
          = find_series (matching, processes->pdata[MIN (track->process, trace->tracks.len)], trace, track, identity);
      *(is_after ? &series->after : &series->before)
          = (Side){ track, sl_trace_track (trace, track->process)->name, counter->values[samples.end - 1],
                    counter->times[samples.end - 1] };
    }
  return TRUE;
}

static double
change_of (const Series *series)
{
  return sl_counter_change (series->before.last, series->after.last);
}

static int
compare_series (gconstpointer a, gconstpointer b)
{
  const Series *x = a, *y = b;
  double x_size = fabs (change_of (x)), y_size = fabs (change_of (y));

  if (x_size != y_size)
    return x_size > y_size ? -1 : 1;
  return (x->order > y->order) - (x->order < y->order);
}

static void
add_row (SlTable *table, const Series *series)
{
  const Side *before = &series->before, *after = &series->after, *shown = after->counter ? after : before;
  const SlCell cells[] = {
    SL_CELL_TEXT (shown->process),       SL_CELL_TEXT (shown->counter->name),
    SL_CELL_TEXT (shown->counter->id),   SL_CELL_TEXT (shown->counter->labels),
    SL_CELL_NUMBER (before->last),       SL_CELL_NUMBER (after->last),
    SL_CELL_NUMBER (change_of (series)), sl_diff_status (before->counter != NULL, after->counter != NULL),
  };

  sl_table_add_row (table, cells,
                    after->counter ? (SlTarget){ SL_NO_SPAN, { after->time, after->time }, SL_NONE } : SL_NO_TARGET);
}

SlTable *
sl_counter_diff_table_new (const SlScope *before, const SlScope *after, SlJob *job, GError **error)
{
  static const SlColumn columns[] = {
    { "process", N_ ("Process"), SL_COLUMN_TEXT, .minor = TRUE },
    { "counter", N_ ("Counter"), SL_COLUMN_TEXT },
    { "id", N_ ("Id"), SL_COLUMN_TEXT, .minor = TRUE },
    { "series", N_ ("Series"), SL_COLUMN_TEXT },
    { "before", N_ ("Before"), SL_COLUMN_NUMBER },
    { "after", N_ ("After"), SL_COLUMN_NUMBER },
    { "change", N_ ("Change"), SL_COLUMN_NUMBER },
    { "status", N_ ("Status"), SL_COLUMN_TEXT },
  };
  g_auto (Matching) matching = {
    .identities = sl_interner_new (),
    .one_process = sl_counters_are_of_one_process (before->trace) && sl_counters_are_of_one_process (after->trace),
  };

  if (!sl_diff_check_units (before->trace, after->trace, error) || !add_run (&matching, before, FALSE, job, error)
      || !add_run (&matching, after, TRUE, job, error))
    return NULL;

  SlTable *table = sl_table_new (after->trace, columns, G_N_ELEMENTS (columns));
  if (matching.series.len > 1)
    qsort (matching.series.items, matching.series.len, sizeof (Series), compare_series);
  for (uint64_t i = 0; i < matching.series.len; i++)
    add_row (table, &matching.series.items[i]);
  return table;
}
