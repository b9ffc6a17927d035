/* The time of each run of rustc, by phase. */
#include <glib/gi18n-lib.h>

#include "producers/rustc/tables.h"
#include "query/report/phases.h"

static const SlColumn CRATE_COLUMNS[] = {
  { "crate", N_ ("Crate"), SL_COLUMN_TEXT },
  { "wall_ns", N_ ("Wall time"), SL_COLUMN_TIME },
  { "self_ns", N_ ("Work and waiting"), SL_COLUMN_TIME, .minor = TRUE },
  { "frontend_ns", N_ ("Frontend"), SL_COLUMN_TIME },
  { "codegen_ns", N_ ("Codegen"), SL_COLUMN_TIME },
  { "llvm_ns", N_ ("LLVM"), SL_COLUMN_TIME },
  { "link_ns", N_ ("Linking"), SL_COLUMN_TIME },
  { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT, .minor = TRUE },
  { "pid", NULL, SL_COLUMN_TEXT, .minor = TRUE },
  { "work_ns", N_ ("Work"), SL_COLUMN_TIME },
  { "waiting_ns", N_ ("Waiting"), SL_COLUMN_TIME, .minor = TRUE },
};

static void
add_crate (SlTable *table, const char *name, const SlProgramRun *run)
{
  const SlCell cells[] = {
    SL_CELL_TEXT (name),
    SL_CELL_INTEGER (run->range.to - run->range.from),
    SL_CELL_INTEGER (run->all_self),
    SL_CELL_INTEGER (run->self[SL_PHASE_FRONTEND]),
    SL_CELL_INTEGER (run->self[SL_PHASE_CODEGEN]),
    SL_CELL_INTEGER (run->self[SL_PHASE_BACKEND]),
    SL_CELL_INTEGER (run->self[SL_PHASE_LINK]),
    SL_CELL_INTEGER (run->range.from),
    SL_CELL_TEXT (run->pid),
    SL_CELL_INTEGER (run->all_self - run->self[SL_PHASE_WAITING]),
    SL_CELL_INTEGER (run->self[SL_PHASE_WAITING]),
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (run->longest));
}

SlTable *
sl_rustc_crates (SlReporting *reporting, GError **error)
{
  /* Waiting for LLVM's threads, as LLVM_passes and its like do, and the profiler's own work belong to no phase. */
  static const SlNameRule rules[] = {
    { "codegen_crate", SL_PHASE_CODEGEN },
    { "codegen_module", SL_PHASE_CODEGEN },
    { "collect_and_partition_mono_items", SL_PHASE_CODEGEN },
    { "codegen_module_*", SL_PHASE_BACKEND },
    { "codegen_copy_artifacts_*", SL_PHASE_BACKEND },
    { "LLVM_passes", SL_PHASE_OTHER },
    { "LLVM_thinlto", SL_PHASE_OTHER },
    { "LLVM_fatlto", SL_PHASE_OTHER },
    { "LLVM_*", SL_PHASE_BACKEND },
    { "link", SL_PHASE_LINK },
    { "link_crate", SL_PHASE_LINK },
    { "finish_ongoing_codegen", SL_PHASE_OTHER },
    { "join_worker_thread", SL_PHASE_OTHER },
    { "self_profile_*", SL_PHASE_OTHER },
    { NULL, SL_PHASE_OF_PARENT },
  };
  static const SlPhasePlan rustc
      = { rules, SL_PHASE_FRONTEND, CRATE_COLUMNS, G_N_ELEMENTS (CRATE_COLUMNS), "wall_ns", add_crate };

  return sl_report_phases (reporting, &rustc, error);
}

static void
add_plain_crate (SlTable *table, const char *name, const SlProgramRun *run)
{
  const SlCell cells[] = {
    SL_CELL_TEXT (name),
    SL_CELL_INTEGER (run->range.to - run->range.from),
    SL_CELL_INTEGER (run->all_self),
    SL_CELL_UNKNOWN,
    SL_CELL_UNKNOWN,
    SL_CELL_UNKNOWN,
    SL_CELL_UNKNOWN,
    SL_CELL_INTEGER (run->range.from),
    SL_CELL_TEXT (run->pid),
    SL_CELL_INTEGER (run->all_self - run->self[SL_PHASE_WAITING]),
    SL_CELL_INTEGER (run->self[SL_PHASE_WAITING]),
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (run->longest));
}

SlTable *
sl_rustc_plain_crates (SlReporting *reporting, GError **error)
{
  static const SlNameRule rules[] = { { NULL, SL_PHASE_OF_PARENT } };
  static const SlPhasePlan plain
      = { rules, SL_PHASE_OTHER, CRATE_COLUMNS, G_N_ELEMENTS (CRATE_COLUMNS), "wall_ns", add_plain_crate };

  return sl_report_phases (reporting, &plain, error);
}
