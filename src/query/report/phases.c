#include "query/report/phases.h"

typedef struct
{
  const SlTrace *trace;
  const uint8_t *phases;
  SlPhase outermost;
} Classifier;

static uint64_t
classify (const SlVisit *visit, uint64_t parent, gconstpointer data)
{
  const Classifier *classifier = data;
  SlPhase phase = classifier->phases[visit->span.name];

  if (parent != SL_JOIN_PARENT)
    return phase == SL_PHASE_OF_PARENT ? parent : sl_pair (sl_pair_high (parent), phase);
  return sl_pair (sl_span_process (classifier->trace, visit->ref),
                  phase == SL_PHASE_OF_PARENT ? classifier->outermost : phase);
}

SlTable *
sl_report_phases (SlReporting *reporting, const SlPhasePlan *plan, GError **error)
{
  const SlTrace *trace = reporting->scope->trace;
  g_autofree uint8_t *phases = sl_name_roles (trace, plan->rules);
  Classifier classifier = { trace, phases, plan->outermost };
  g_auto (SlCosts) groups = { 0 };

  if (!sl_costs_collect (&groups, reporting->scope, SL_KIND_BIT (SL_KIND_THREAD), classify, &classifier, reporting->job,
                         error))
    return NULL;

  SlTable *table = sl_table_new (trace, plan->columns, plan->n_columns);
  for (uint64_t i = 0; i < groups.len;)
    {
      SlProgramRun run = { .process = sl_pair_high (groups.items[i].key), .all = sl_cost_empty (0) };
      const SlTrack *process = sl_trace_track (trace, run.process);

      for (; i < groups.len && sl_pair_high (groups.items[i].key) == run.process; i++)
        {
          sl_cost_add (&run.all, &groups.items[i]);
          run.self[sl_pair_low (groups.items[i].key)] = groups.items[i].self;
        }
      /* A build also has the linker's trace. */
      if (trace->files.items[process->file].producer == trace->producer)
        plan->add_row (table, process->name, &run);
    }
  return sl_reporting_finish (reporting, table, plan->sort, error);
}
