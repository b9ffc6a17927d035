/* Time per compiler run, split into phases: rustc's crates and clang's files. Miri's runs have no phases. */
#include <glib/gi18n-lib.h>

#include "producers/parts.h"

/* A span with no phase of its own is in its parent's. */
typedef enum
{
  PHASE_OF_PARENT,
  PHASE_OTHER,
  PHASE_FRONTEND,
  PHASE_TEMPLATES,
  PHASE_CODEGEN,
  PHASE_BACKEND,
  PHASE_LINK,
  N_PHASES,
} Phase;

typedef struct
{
  uint32_t process;
  SlCost all;
  int64_t self[N_PHASES];
} Run;

typedef struct
{
  const SlNameRule *rules;
  Phase outermost; /* of a span with no phase and no parent */
  const SlColumn *columns;
  uint32_t n_columns;
  const char *sort;
  void (*add_row) (SlTable *table, const char *name, const Run *run);
} Compiler;

typedef struct
{
  const SlTrace *trace;
  const uint8_t *phases;
  Phase outermost;
} Classifier;

static uint64_t
classify (const SlVisit *visit, uint64_t parent, gconstpointer data)
{
  const Classifier *classifier = data;
  Phase phase = classifier->phases[visit->span.name];

  if (parent != SL_JOIN_PARENT)
    return phase == PHASE_OF_PARENT ? parent : sl_pair (sl_pair_high (parent), phase);
  return sl_pair (sl_span_process (classifier->trace, visit->ref),
                  phase == PHASE_OF_PARENT ? classifier->outermost : phase);
}

static SlTable *
table_of_runs (SlReporting *reporting, const Compiler *compiler, GError **error)
{
  const SlTrace *trace = reporting->scope->trace;
  g_autofree uint8_t *phases = sl_name_roles (trace, compiler->rules);
  Classifier classifier = { trace, phases, compiler->outermost };
  g_auto (SlCosts) groups = { 0 };

  if (!sl_costs_collect (&groups, reporting->scope, SL_KIND_BIT (SL_KIND_THREAD), classify, &classifier, reporting->job,
                         error))
    return NULL;

  SlTable *table = sl_table_new (trace, compiler->columns, compiler->n_columns);
  for (uint64_t i = 0; i < groups.len;)
    {
      Run run = { .process = sl_pair_high (groups.items[i].key), .all = sl_cost_empty (0) };

      for (; i < groups.len && sl_pair_high (groups.items[i].key) == run.process; i++)
        {
          sl_cost_add (&run.all, &groups.items[i]);
          run.self[sl_pair_low (groups.items[i].key)] = groups.items[i].self;
        }
      /* A build also has the linker's trace. */
      if (trace->files.items[trace->processes.items[run.process].file].producer == trace->producer)
        compiler->add_row (table, trace->processes.items[run.process].name, &run);
    }
  return sl_reporting_finish (reporting, table, compiler->sort, error);
}

static void
add_crate (SlTable *table, const char *name, const Run *run)
{
  const SlCell cells[] = {
    SL_CELL_TEXT (name),
    SL_CELL_INTEGER (run->all.end - run->all.start),
    SL_CELL_INTEGER (run->all.self),
    SL_CELL_INTEGER (run->self[PHASE_FRONTEND]),
    SL_CELL_INTEGER (run->self[PHASE_CODEGEN]),
    SL_CELL_INTEGER (run->self[PHASE_BACKEND]),
    SL_CELL_INTEGER (run->self[PHASE_LINK]),
    SL_CELL_INTEGER (run->all.start),
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (run->all.longest));
}

SlTable *
sl_rustc_crates (SlReporting *reporting, GError **error)
{
  /* Waiting for LLVM's threads, as LLVM_passes and its like do, and the profiler's own work belong to no phase. */
  static const SlNameRule rules[] = {
    { "codegen_crate", PHASE_CODEGEN },
    { "codegen_module", PHASE_CODEGEN },
    { "codegen_module_*", PHASE_BACKEND },
    { "codegen_copy_artifacts_*", PHASE_BACKEND },
    { "LLVM_passes", PHASE_OTHER },
    { "LLVM_thinlto", PHASE_OTHER },
    { "LLVM_fatlto", PHASE_OTHER },
    { "LLVM_*", PHASE_BACKEND },
    { "link", PHASE_LINK },
    { "link_crate", PHASE_LINK },
    { "finish_ongoing_codegen", PHASE_OTHER },
    { "join_worker_thread", PHASE_OTHER },
    { "self_profile_*", PHASE_OTHER },
    { NULL, PHASE_OF_PARENT },
  };
  static const SlColumn columns[] = {
    { "crate", N_ ("Crate"), SL_COLUMN_TEXT },         { "wall_ns", N_ ("Wall time"), SL_COLUMN_TIME },
    { "self_ns", N_ ("All threads"), SL_COLUMN_TIME }, { "frontend_ns", N_ ("Frontend"), SL_COLUMN_TIME },
    { "codegen_ns", N_ ("Codegen"), SL_COLUMN_TIME },  { "llvm_ns", N_ ("LLVM"), SL_COLUMN_TIME },
    { "link_ns", N_ ("Linking"), SL_COLUMN_TIME },     { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT, .minor = TRUE },
  };
  static const Compiler rustc = { rules, PHASE_FRONTEND, columns, G_N_ELEMENTS (columns), "wall_ns", add_crate };

  return table_of_runs (reporting, &rustc, error);
}

static void
add_interpreted_crate (SlTable *table, const char *name, const Run *run)
{
  const SlCell cells[] = {
    SL_CELL_TEXT (name),
    SL_CELL_INTEGER (run->all.end - run->all.start),
    SL_CELL_INTEGER (run->all.self),
    SL_CELL_INTEGER (run->all.start),
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (run->all.longest));
}

SlTable *
sl_miri_crates (SlReporting *reporting, GError **error)
{
  static const SlNameRule rules[] = { { NULL, PHASE_OF_PARENT } };
  static const SlColumn columns[] = {
    { "crate", N_ ("Crate"), SL_COLUMN_TEXT },
    { "wall_ns", N_ ("Wall time"), SL_COLUMN_TIME },
    { "self_ns", N_ ("All threads"), SL_COLUMN_TIME },
    { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT, .minor = TRUE },
  };
  static const Compiler miri
      = { rules, PHASE_OTHER, columns, G_N_ELEMENTS (columns), "wall_ns", add_interpreted_crate };

  return table_of_runs (reporting, &miri, error);
}

static void
add_file (SlTable *table, const char *name, const Run *run)
{
  const SlCell cells[] = {
    SL_CELL_TEXT (name),
    SL_CELL_INTEGER (run->all.self),
    SL_CELL_INTEGER (sl_time_add (run->self[PHASE_FRONTEND], run->self[PHASE_TEMPLATES])),
    SL_CELL_INTEGER (run->self[PHASE_BACKEND]),
    SL_CELL_INTEGER (run->self[PHASE_TEMPLATES]),
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (run->all.longest));
}

SlTable *
sl_clang_files (SlReporting *reporting, GError **error)
{
  static const SlNameRule rules[] = {
    { "Frontend", PHASE_FRONTEND },
    { "Instantiate*", PHASE_TEMPLATES },
    { "Backend", PHASE_BACKEND },
    { NULL, PHASE_OF_PARENT },
  };
  static const SlColumn columns[] = {
    { "file", N_ ("File"), SL_COLUMN_TEXT },
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "frontend_ns", N_ ("Frontend"), SL_COLUMN_TIME },
    { "backend_ns", N_ ("Backend"), SL_COLUMN_TIME },
    { "templates_ns", N_ ("Templates"), SL_COLUMN_TIME },
  };
  static const Compiler clang = { rules, PHASE_OTHER, columns, G_N_ELEMENTS (columns), "total_ns", add_file };

  return table_of_runs (reporting, &clang, error);
}
