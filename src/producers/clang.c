/* clang's -ftime-trace. The code of most of its tables is in clang/. */
#include <glib/gi18n-lib.h>

#include "producers/clang/inclusions.h"
#include "producers/clang/tables.h"
#include "producers/producers.h"
#include "query/report/phases.h"

static void
add_file (SlTable *table, const char *name, const SlProgramRun *run)
{
  const SlCell cells[] = {
    SL_CELL_TEXT (name),
    SL_CELL_INTEGER (run->all_self),
    SL_CELL_INTEGER (sl_time_add (run->self[SL_PHASE_FRONTEND], run->self[SL_PHASE_TEMPLATES])),
    SL_CELL_INTEGER (run->self[SL_PHASE_BACKEND]),
    SL_CELL_INTEGER (run->self[SL_PHASE_TEMPLATES]),
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (run->longest));
}

static SlTable *
list_files (SlReporting *reporting, GError **error)
{
  static const SlNameRule rules[] = {
    { "Frontend", SL_PHASE_FRONTEND },
    { "Instantiate*", SL_PHASE_TEMPLATES },
    { "Backend", SL_PHASE_BACKEND },
    { NULL, SL_PHASE_OF_PARENT },
  };
  static const SlColumn columns[] = {
    { "file", N_ ("File"), SL_COLUMN_TEXT },
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "frontend_ns", N_ ("Frontend"), SL_COLUMN_TIME },
    { "backend_ns", N_ ("Backend"), SL_COLUMN_TIME },
    { "templates_ns", N_ ("Templates"), SL_COLUMN_TIME },
  };
  static const SlPhasePlan clang
      = { rules, SL_PHASE_OTHER, columns, G_N_ELEMENTS (columns), "total_ns", add_file, sl_clang_name_unit };

  return sl_report_phases (reporting, &clang, error);
}

static gboolean
has_several_files (const SlTrace *trace)
{
  return sl_trace_count_tracks (trace, SL_TRACK_PROCESS) > 1;
}

static char *
find_slowest_file (const SlTable *table, uint64_t *row)
{
  g_autofree char *file = sl_table_shown (table, 0, "file"), *total = sl_table_shown (table, 0, "total_ns");
  g_autofree char *frontend = sl_table_shown (table, 0, "frontend_ns"),
                  *backend = sl_table_shown (table, 0, "backend_ns");

  return g_strdup_printf (sl_table_n_rows (table) > 1
                              ? _ ("The slowest file is %s, with %s: %s in the frontend and %s in the backend.")
                              : _ ("%s took %s: %s in the frontend and %s in the backend."),
                          file, total, frontend, backend);
}

static char *
find_repeated_template (const SlTable *table, uint64_t *row)
{
  g_autofree char *name = sl_table_shown (table, 0, "detail"), *count = sl_table_shown (table, 0, "count"),
                  *time = sl_table_shown (table, 0, "repeated_ns");

  return g_strdup_printf (_ ("%s is instantiated %s times. Doing that once, explicitly, would save up to %s."), name,
                          count, time);
}

#define SUBJECT_RULES .by_total = TRUE, .splits_by_process = TRUE

static const SlReportTable TABLES[] = {
  { "includes", sl_clang_includes, N_ ("Includes"),
    N_ ("Removing an #include saves only what no other line brings in. Where the sources are not on this disk, the "
        "saving is an upper bound."),
    .has_headers = TRUE, .find = sl_clang_find_include, .by_total = TRUE },
  { "files", list_files, N_ ("Files"),
    N_ ("Each run of the compiler. Instantiating templates is part of the frontend."), .find = find_slowest_file,
    .by_total = TRUE },
  { "headers", sl_clang_headers, N_ ("Headers"),
    N_ ("Self leaves out the headers that it includes. The chain is that of its slowest inclusion."), SUBJECT_RULES,
    .has_headers = TRUE, .expand = sl_clang_expand_header },
  { SL_REBUILDS_TABLE, .applies = has_several_files },
  { "precompile", sl_clang_precompile, N_ ("To Precompile"),
    N_ ("The headers that your own files include, by the time that further files spend on them again."),
    .applies = has_several_files, .has_headers = TRUE, .find = sl_clang_find_precompile, .has_no_changes = TRUE },
  { "templates", sl_clang_templates, N_ ("Templates"),
    N_ ("Each instantiation. Self leaves out the instantiations that it sets off."), SUBJECT_RULES },
  { "template_sets", sl_clang_template_sets, N_ ("Template Sets"),
    N_ ("All instantiations of a template together, whatever their arguments."), SUBJECT_RULES },
  { "instantiate", sl_clang_repeated_templates, N_ ("To Instantiate"),
    N_ ("The candidates for an explicit instantiation, by the time that further files spend on them again."),
    .applies = has_several_files, .find = find_repeated_template, .has_no_changes = TRUE },
  { "functions", sl_clang_functions, N_ ("Functions"), N_ ("Optimising each function and generating its machine code."),
    SUBJECT_RULES },
  { "function_sets", sl_clang_function_sets, N_ ("Function Sets"),
    N_ ("The same, with all overloads and instantiations of a function together."), SUBJECT_RULES },
  { "includers", sl_clang_includers, N_ ("Included By"),
    N_ ("The ways to the header from the source files, with its time through each."), .is_of_header = TRUE },
  { "included", sl_clang_included, N_ ("Brings In"), N_ ("What the header includes, where it is the first to do so."),
    .is_of_header = TRUE },
  { NULL },
};

/* Of LLVM's tools, only clang has a front end. */
static gboolean
wrote (const SlClues *clues)
{
  static const char *const own_names[]
      = { "ExecuteCompiler", "Frontend", "Source", "InstantiateClass", "InstantiateFunction", "ParseClass", NULL };

  if (!sl_producer_llvm.wrote (clues))
    return FALSE;
  for (uint64_t i = 0; i < clues->n_names; i++)
    {
      const char *name = clues->names[i].name;
      if (g_strv_contains (own_names, g_str_has_prefix (name, "Total ") ? name + strlen ("Total ") : name))
        return TRUE;
    }
  return strstr (clues->program, "clang") != NULL;
}

const SlProducer sl_producer_clang = {
  "clang",
  "clang",
  wrote,
  .report = &(const SlReportPlan){ TABLES },
  .has_views = TRUE,
  .named_after_file = TRUE,
  .is_compiler = TRUE,
  .first_pane_of_build = "report",
  .same_path = sl_same_header,
};
