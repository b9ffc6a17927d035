#include "query/report/steps/few-jobs.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/sort.h"
#include "model/format.h"
#include "model/steps.h"

enum
{
  LEAST_PARTS = 200, /* a stretch under this part of the build is the usual pause between two steps */
};

typedef struct
{
  SlRange range;
  double busy;     /* the time of its steps together */
  int64_t longest; /* that one step has in it */
  SlSpanRef step;
} Stretch;

typedef SL_ARRAY (Stretch) Stretches;

static gint
compare_times (gconstpointer a, gconstpointer b, gpointer data)
{
  return (*(const int64_t *) a > *(const int64_t *) b) - (*(const int64_t *) a < *(const int64_t *) b);
}

static void
find_stretches (const SlStepGraph *graph, Stretches *stretches)
{
  const SlStepNode *nodes = graph->nodes.items;
  uint64_t n = graph->nodes.len;
  sl_autofree int64_t *ends = sl_new (int64_t, n);
  int64_t since = graph->range.from;

  for (uint64_t i = 0; i < n; i++)
    ends[i] = nodes[i].end;
  sl_sort_items (ends, n, sizeof *ends, compare_times, NULL);
  for (uint64_t n_started = 0, n_ended = 0; n_ended < n;)
    {
      int64_t now = n_started < n ? MIN (nodes[n_started].start, ends[n_ended]) : ends[n_ended];

      while (n_started < n && nodes[n_started].start == now)
        n_started++;
      while (n_ended < n && ends[n_ended] == now)
        n_ended++;

      gboolean is_few = n_ended < n && 2 * (n_started - n_ended) <= graph->most_jobs;
      if (!is_few && since >= 0 && now - since > (graph->range.to - graph->range.from) / LEAST_PARTS)
        *sl_array_add (stretches) = (Stretch){ { since, now }, .step = SL_NO_SPAN };
      since = !is_few ? -1 : since < 0 ? now : since;
    }
}

static void
weigh_steps (const SlStepGraph *graph, Stretches *stretches)
{
  uint64_t first = 0;

  for (const SlStepNode *node = graph->nodes.items; node < graph->nodes.items + graph->nodes.len; node++)
    {
      while (first < stretches->len && stretches->items[first].range.to <= node->start)
        first++;
      for (uint64_t i = first; i < stretches->len && stretches->items[i].range.from < node->end; i++)
        {
          Stretch *stretch = &stretches->items[i];
          int64_t time = MIN (node->end, stretch->range.to) - MAX (node->start, stretch->range.from);

          stretch->busy += (double) time;
          stretch->step = time > stretch->longest ? node->ref : stretch->step;
          stretch->longest = MAX (stretch->longest, time);
        }
    }
}

SlTable *
sl_report_few_jobs (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "waiting_for", N_ ("Mostly waiting for"), SL_COLUMN_TEXT },
    { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME },
    { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT },
    { "jobs", N_ ("Jobs"), SL_COLUMN_NUMBER },
    { "slots", N_ ("Slots"), SL_COLUMN_COUNT },
  };
  const SlStepGraph *graph = sl_reporting_steps (reporting);
  SlTable *table = sl_table_new (graph->trace, columns, G_N_ELEMENTS (columns));
  Stretches stretches = { 0 };

  find_stretches (graph, &stretches);
  weigh_steps (graph, &stretches);
  for (uint64_t i = 0; i < stretches.len; i++)
    {
      const Stretch *stretch = &stretches.items[i];
      int64_t length = stretch->range.to - stretch->range.from;
      const SlCell cells[] = {
        SL_CELL_TEXT (stretch->step == SL_NO_SPAN
                          ? ""
                          : sl_trace_name (graph->trace, sl_trace_span (graph->trace, stretch->step))->name),
        SL_CELL_INTEGER (length),
        SL_CELL_INTEGER (stretch->range.from),
        SL_CELL_NUMBER (round (10 * stretch->busy / (double) length) / 10),
        SL_CELL_INTEGER (graph->most_jobs),
      };

      sl_table_add_row (table, cells, (SlTarget){ stretch->step, stretch->range, SL_NONE });
    }
  sl_array_clear (&stretches);
  return sl_reporting_finish (reporting, table, "duration_ns", error);
}

char *
sl_find_few_jobs (const SlTable *table, uint64_t *row)
{
  SlRange build = sl_trace_build_range (sl_table_trace (table));
  int64_t sum = 0;

  for (uint64_t i = 0; i < sl_table_n_rows (table); i++)
    sum += sl_table_integer (table, i, "duration_ns");

  g_autofree char *time = sl_format_time (sl_table_trace (table), sum),
                  *step = sl_table_shown (table, 0, "waiting_for");
  if (!*step || sum < (build.to - build.from) / 20)
    return NULL;
  return g_strdup_printf (
      _ ("For %s, at most half of the %d slots were busy. The longest such stretch mostly waited for %s."), time,
      (int) sl_table_integer (table, 0, "slots"), step);
}
