#include "query/report/phases.h"

#include "model/full-names.h"

/* Beside a phase. */
#define WAITS 0x80U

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
  uint32_t role = classifier->phases[visit->span.name];
  uint32_t inherited = parent == SL_JOIN_PARENT ? classifier->outermost : sl_pair_low (parent) & ~WAITS;

  return sl_pair (parent == SL_JOIN_PARENT ? sl_span_process (classifier->trace, visit->ref) : sl_pair_high (parent),
                  (role & ~WAITS) == SL_PHASE_OF_PARENT ? role | inherited : role);
}

/* For each process's track, the range of its passing thread spans. A spare entry at the end is for SL_NONE. */
static SlRange *
find_ranges (const SlScope *scope)
{
  const SlTrace *trace = scope->trace;
  SlRange *ranges = sl_new (SlRange, trace->tracks.len + 1);

  for (uint64_t i = 0; i <= trace->tracks.len; i++)
    ranges[i] = (SlRange){ INT64_MAX, 0 };
  for (uint32_t row = 0; row < trace->rows.len; row++)
    {
      SlRange *range = &ranges[MIN (sl_span_process (trace, sl_span_ref (row, 0)), trace->tracks.len)];
      SlRange of_row;

      if (trace->rows.items[row].kind == SL_KIND_THREAD && sl_scope_row_range (scope, row, &of_row))
        *range = (SlRange){ MIN (range->from, of_row.from), MAX (range->to, of_row.to) };
    }
  return ranges;
}

static uint32_t
process_of (const SlGroups *groups, uint64_t index)
{
  return sl_pair_high (sl_groups_get (groups, index)->code);
}

/* Adds up one process's groups, which start at `first`, and gives where they end. */
static uint64_t
add_phases (SlProgramRun *run, const SlGroups *groups, uint64_t first)
{
  const SlGroup *slowest = sl_groups_get (groups, first);
  uint64_t i = first;

  for (; i < sl_groups_count (groups) && process_of (groups, i) == process_of (groups, first); i++)
    {
      const SlGroup *group = sl_groups_get (groups, i);

      int64_t *self = &run->self[sl_pair_low (group->code) & WAITS ? SL_PHASE_WAITING : sl_pair_low (group->code)];

      *self = sl_time_add (*self, group->self);
      run->all_self = sl_time_add (run->all_self, group->self);
      slowest = sl_group_longer (slowest, group);
    }
  run->longest = slowest->longest;
  return i;
}

SlTable *
sl_report_phases (SlReporting *reporting, const SlPhasePlan *plan, GError **error)
{
  const SlTrace *trace = reporting->scope->trace;
  sl_autofree uint8_t *phases = sl_name_roles (trace, plan->rules);
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (uint64_t i = 0; i < trace->names.len && trace->producer->waits; i++)
    phases[i] |= sl_is_waiting (trace, sl_full_name (trace, &trace->names.items[i], scratch)) ? WAITS : 0;

  Classifier classifier = { trace, phases, plan->outermost };
  g_autoptr (SlGroups) groups
      = sl_reporting_groups (reporting, SL_KIND_BIT (SL_KIND_THREAD), classify, &classifier, error);

  if (!groups)
    return NULL;

  sl_autofree SlRange *ranges = find_ranges (reporting->scope);
  SlTable *table = sl_table_new (trace, plan->columns, plan->n_columns);
  for (uint64_t i = 0; i < sl_groups_count (groups);)
    {
      const SlTrack *process = sl_trace_track (trace, process_of (groups, i));
      SlProgramRun run = { ranges[MIN (process_of (groups, i), trace->tracks.len)], .pid = process->id };

      g_autofree char *name = plan->name ? plan->name (trace, process_of (groups, i)) : NULL;

      i = add_phases (&run, groups, i);
      /* A build also has the linker's trace. */
      if (trace->files.items[process->file].producer == trace->producer)
        plan->add_row (table, name ? name : process->name, &run);
    }
  return sl_reporting_finish (reporting, table, plan->sort, error);
}
