#include "query/report/steps/step-tables.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/format.h"
#include "model/steps.h"
#include "query/report/steps/few-jobs.h"
#include "query/report/steps/replay.h"

enum
{
  MOST_LEFT_OUT = 10, /* each costs a replay */
  MOST_CORES = 1024,
};

#define OUTPUT_COLUMNS                                                                                                 \
  { "output", N_ ("Step"), SL_COLUMN_TEXT }, { "rule", N_ ("Rule"), SL_COLUMN_TEXT, .minor = TRUE }
#define OUTPUT_CELLS(trace, node)                                                                                      \
  SL_CELL_TEXT (sl_trace_name (trace, sl_trace_span (trace, (node)->ref))->name),                                      \
      SL_CELL_TEXT (sl_trace_name (trace, sl_trace_span (trace, (node)->ref))->cat)

static gboolean
steps_have (const SlTrace *trace, const char *fact)
{
  for (uint32_t row = 0; row < trace->rows.len && sl_trace_has_steps (trace); row++)
    if (trace->rows.items[row].kind == SL_KIND_STEP)
      return sl_step_fact (trace, sl_span_ref (row, 0), fact, &(int64_t){ 0 });
  return FALSE;
}

static gboolean
has_steps (const SlTrace *trace)
{
  return sl_trace_has_steps (trace);
}

static gboolean
has_log (const SlTrace *trace)
{
  return trace->runs.len > 0 || steps_have (trace, "critical");
}

static gboolean
has_graph (const SlTrace *trace)
{
  return steps_have (trace, "slack_ns");
}

static gboolean
has_runs (const SlTrace *trace)
{
  return trace->runs.len > 1;
}

static SlCell
fact_cell (const SlStepGraph *graph, const SlStepNode *node, const char *name)
{
  int64_t value;

  return sl_step_fact (graph->trace, node->ref, name, &value) ? SL_CELL_INTEGER (value) : SL_CELL_UNKNOWN;
}

/* Steps are not among the scope's tracks, but its filter and its range hold for them too. */
static gboolean
passes (const SlReporting *reporting, const SlStepNode *node)
{
  return !node->is_join && sl_scope_matches (reporting->scope, node->ref)
         && sl_range_holds (reporting->scope->range, sl_trace_span (reporting->scope->trace, node->ref));
}

static SlTable *
list_steps (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    OUTPUT_COLUMNS,
    { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT },
    { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME },
    { "slack_ns", N_ ("Slack"), SL_COLUMN_TIME },
    { "critical", N_ ("Critical"), SL_COLUMN_BOOL },
  };
  const SlStepGraph *graph = sl_reporting_steps (reporting);
  SlTable *table = sl_table_new (graph->trace, columns, G_N_ELEMENTS (columns));

  for (const SlStepNode *node = graph->nodes.items; node < graph->nodes.items + graph->nodes.len; node++)
    if (passes (reporting, node))
      sl_table_add_row (table,
                        (SlCell[]){ OUTPUT_CELLS (graph->trace, node), SL_CELL_INTEGER (node->start),
                                    SL_CELL_INTEGER (node->end - node->start), fact_cell (graph, node, "slack_ns"),
                                    fact_cell (graph, node, "critical") },
                        SL_SPAN_TARGET (node->ref));
  return sl_reporting_finish (reporting, table, "duration_ns", error);
}

/* Steps of no length may start together with the next, so the order is the graph's. */
static SlTable *
list_critical_path (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = { OUTPUT_COLUMNS,
                                      { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME },
                                      { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT } };
  const SlStepGraph *graph = sl_reporting_steps (reporting);
  SlTable *table = sl_table_new (graph->trace, columns, G_N_ELEMENTS (columns));
  sl_autofree uint32_t *order = sl_new (uint32_t, graph->nodes.len + 1);
  uint32_t n_sorted = sl_graph_sort (&graph->waiting, order);

  for (uint32_t i = 0; i < n_sorted; i++)
    {
      const SlStepNode *node = &graph->nodes.items[order[i]];

      if (fact_cell (graph, node, "critical").integer)
        sl_table_add_row (table,
                          (SlCell[]){ OUTPUT_CELLS (graph->trace, node), SL_CELL_INTEGER (node->end - node->start),
                                      SL_CELL_INTEGER (node->start) },
                          SL_SPAN_TARGET (node->ref));
    }
  return table;
}

static char *
find_critical_path (const SlTable *table, uint64_t *row)
{
  const SlTrace *trace = sl_table_trace (table);
  SlRange build = sl_trace_build_range (trace);
  int64_t sum = 0;

  for (uint64_t i = 0; i < sl_table_n_rows (table); i++)
    {
      sum = sl_time_add (sum, sl_table_integer (table, i, "duration_ns"));
      *row = sl_table_integer (table, i, "duration_ns") > sl_table_integer (table, *row, "duration_ns") ? i : *row;
    }

  g_autofree char *whole = sl_format_time (trace, build.to - build.from), *path = sl_format_time (trace, sum);
  g_autofree char *step = sl_table_shown (table, *row, "output"), *length = sl_table_shown (table, *row, "duration_ns");
  if (!has_graph (trace))
    return g_strdup_printf (_ ("The build took %s. The longest step on its critical path is %s, with %s."), whole, step,
                            length);
  return g_strdup_printf (_ ("The build took %s. No number of cores would get it under its critical path of %s, whose "
                             "longest step is %s, with %s."),
                          whole, path, step, length);
}

static void
add_estimate (SlTable *table, const SlStepGraph *graph, uint32_t n_cores, int64_t time)
{
  double gain = (double) (graph->range.to - graph->range.from) / (double) MAX (time, 1);

  sl_table_add_row (
      table, (SlCell[]){ SL_CELL_INTEGER (n_cores), SL_CELL_INTEGER (time), SL_CELL_NUMBER (round (100 * gain) / 100) },
      SL_NO_TARGET);
}

/* Powers of two as long as they gain, the number of slots that the build had, and the number that was asked for. */
static SlTable *
list_estimates (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = { { "cores", N_ ("Cores"), SL_COLUMN_COUNT },
                                      { "estimate_ns", N_ ("Estimate"), SL_COLUMN_TIME },
                                      { "speed_up", N_ ("Times as fast"), SL_COLUMN_NUMBER } };
  const SlStepGraph *graph = sl_reporting_steps (reporting);
  g_autoptr (SlTable) table = sl_table_new (graph->trace, columns, G_N_ELEMENTS (columns));
  int64_t least = sl_replay (graph, UINT32_MAX, SL_NONE), time = INT64_MAX;
  uint32_t asked = reporting->options.cores;

  for (uint32_t n = 1; n <= MAX (MOST_CORES, MAX (asked, graph->most_jobs)) && !sl_job_cancelled (reporting->job); n++)
    if (n == asked || n == graph->most_jobs || ((n & (n - 1)) == 0 && time > least))
      add_estimate (table, graph, n, time = sl_replay (graph, n, SL_NONE));
  return sl_job_check (reporting->job, error) ? g_steal_pointer (&table) : NULL;
}

static gboolean
is_better_candidate (const SlStepGraph *graph, const SlStepNode *a, const SlStepNode *b)
{
  return a->end - a->start - fact_cell (graph, a, "slack_ns").integer
         > b->end - b->start - fact_cell (graph, b, "slack_ns").integer;
}

/* Those that are longest beyond their slack. */
static uint32_t
choose_candidates (const SlReporting *reporting, const SlStepGraph *graph, const SlStepNode **best)
{
  uint32_t n = 0;

  for (const SlStepNode *node = graph->nodes.items; node < graph->nodes.items + graph->nodes.len; node++)
    {
      uint32_t place = n;

      if (!passes (reporting, node))
        continue;
      for (; place > 0 && is_better_candidate (graph, node, best[place - 1]); place--)
        best[place] = best[place - 1];
      best[place] = node;
      n = MIN (n + 1, MOST_LEFT_OUT);
    }
  return n;
}

static SlTable *
list_savings (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = { OUTPUT_COLUMNS,
                                      { "saving_ns", N_ ("Saving"), SL_COLUMN_TIME },
                                      { "estimate_ns", N_ ("Estimate"), SL_COLUMN_TIME },
                                      { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME } };
  const SlStepGraph *graph = sl_reporting_steps (reporting);
  const SlStepNode *best[MOST_LEFT_OUT + 1];
  uint32_t n = choose_candidates (reporting, graph, best),
           n_cores = reporting->options.cores ? reporting->options.cores : graph->most_jobs;
  SlTable *table = sl_table_new (graph->trace, columns, G_N_ELEMENTS (columns));
  int64_t with_all = sl_replay (graph, n_cores, SL_NONE);

  for (uint32_t i = 0; i < n && !sl_job_cancelled (reporting->job); i++)
    {
      int64_t time = MIN (sl_replay (graph, n_cores, (uint32_t) (best[i] - graph->nodes.items)), with_all);

      sl_table_add_row (table,
                        (SlCell[]){ OUTPUT_CELLS (graph->trace, best[i]), SL_CELL_INTEGER (with_all - time),
                                    SL_CELL_INTEGER (time), SL_CELL_INTEGER (best[i]->end - best[i]->start) },
                        SL_SPAN_TARGET (best[i]->ref));
    }
  return sl_reporting_finish (reporting, table, "saving_ns", error);
}

static SlTable *
list_runs (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "run", N_ ("Run"), SL_COLUMN_COUNT },     { "date", N_ ("Started"), SL_COLUMN_TEXT },
    { "steps", N_ ("Steps"), SL_COLUMN_COUNT }, { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME },
    { "shown", N_ ("Shown"), SL_COLUMN_BOOL },
  };
  const SlTrace *trace = reporting->scope->trace;
  SlTable *table = sl_table_new (trace, columns, G_N_ELEMENTS (columns));

  for (uint64_t number = trace->runs.len; number > 0; number--)
    {
      const SlBuildRun *run = &trace->runs.items[number - 1];
      g_autofree char *date = sl_format_date (run->date);

      sl_table_add_row (table,
                        (SlCell[]){ SL_CELL_INTEGER (number), SL_CELL_TEXT (date), SL_CELL_INTEGER (run->n_steps),
                                    SL_CELL_INTEGER (run->duration), SL_CELL_INTEGER (number == trace->run) },
                        SL_NO_TARGET);
    }
  return table;
}

const SlReportTable sl_step_tables[] = {
  { "critical_path", list_critical_path, N_ ("Critical Path"),
    N_ ("The longest chain of steps that wait for each other; for cargo, the chain of what each waited for last. They "
        "are orange in the timeline."),
    .applies = has_log, .find = find_critical_path },
  { "steps", list_steps, N_ ("Steps"),
    N_ ("Slack is how much longer a step could take before it would lengthen the critical path."),
    .applies = has_steps },
  { "few_jobs", sl_report_few_jobs, N_ ("Few Jobs"),
    N_ ("The stretches in which at most half of the slots were busy, and the step that ran longest in each."),
    .applies = has_steps, .find = sl_find_few_jobs, .has_no_changes = TRUE },
  { "cores", list_estimates, N_ ("On More Cores"),
    N_ ("An estimate, from replaying the graph. Each step takes as long as it did, and pools and memory set no limit."),
    .applies = has_graph, .has_no_changes = TRUE },
  { "without", list_savings, N_ ("Without a Step"),
    N_ ("An estimate of the build if one step took no time, for the ten likeliest. A filter chooses others."),
    .applies = has_graph, .has_no_changes = TRUE },
  { "runs", list_runs, N_ ("Runs"), N_ ("The runs that the log has, the latest first."), .applies = has_runs,
    .has_no_changes = TRUE },
  { NULL },
};
