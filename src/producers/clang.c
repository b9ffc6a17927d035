/* clang's -ftime-trace, and its report of the most expensive files, headers, templates and functions.
 *
 * Each table but the first groups some spans by their detail. A row's self time leaves out only the other rows' spans
 * within its own, so a header's is the same whether clang writes it among the thread's spans (14) or apart from them
 * (19). */
#include <glib/gi18n-lib.h>

#include "model/format.h"
#include "producers/producers.h"
#include "producers/symbols/symbols.h"
#include "query/report/phases.h"

/* Real chains stay far below these, which keep the table's size in proportion to the trace's. */
#define MAX_CHAIN_STEPS 48
#define MAX_CHAIN_NAME 100

static const SlNameRule header_names[] = { { "Source", TRUE }, { NULL, FALSE } };
static const SlNameRule template_names[] = { { "Instantiate*", TRUE }, { NULL, FALSE } };
static const SlNameRule function_names[] = {
  { "OptFunction", TRUE },
  { "PassManager<Function>", TRUE },
  { "PassManager<llvm::Function>", TRUE },
  { NULL, FALSE },
};

typedef struct Subjects Subjects;

typedef struct
{
  SlColumn column;
  void (*write) (const Subjects *subjects, const SlGroup *group, GString *out);
} TextColumn;

typedef struct
{
  const SlNameRule *names;
  void (*set_of) (const char *detail, GString *out); /* NULL for a row per detail */
  TextColumn first, last;                            /* before and after the numbers; `last` may be all zeroes */
} Listing;

struct Subjects
{
  const SlTrace *trace;
  SlKeyValues *details;
  uint8_t *is_listed; /* by name */
  SlInterner *sets;
  uint32_t *set_of_detail; /* NULL while details are grouped singly */
};

static void
subjects_clear (Subjects *subjects)
{
  sl_key_values_unref (subjects->details);
  sl_free (subjects->is_listed);
  sl_free (subjects->set_of_detail);
  sl_interner_free (subjects->sets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Subjects, subjects_clear)

static uint64_t
classify (const SlVisit *visit, uint64_t parent, gconstpointer data)
{
  const Subjects *subjects = data;

  if (!subjects->is_listed[visit->span.name])
    return SL_JOIN_PARENT;

  /* clang 14 does not say which function it optimises while it inlines. */
  uint32_t detail = sl_key_values_of_span (subjects->details, visit->ref, visit->span);
  if (detail == 0)
    return SL_JOIN_PARENT;
  return subjects->set_of_detail ? subjects->set_of_detail[detail] : detail;
}

static SlGroups *
collect (const SlReporting *reporting, const Subjects *subjects, GError **error)
{
  return sl_reporting_groups (reporting, SL_KIND_BIT (SL_KIND_THREAD) | SL_KIND_BIT (SL_KIND_ASYNC), classify, subjects,
                              error);
}

/* Members of a set may lie inside each other, so a set's total is not the sum of theirs, and needs a second walk. */
static gboolean
find_sets (const SlReporting *reporting, Subjects *subjects, const Listing *listing, GError **error)
{
  g_autoptr (SlGroups) groups = collect (reporting, subjects, error);
  g_autoptr (GString) set = g_string_new (NULL);

  if (!groups)
    return FALSE;
  subjects->set_of_detail = sl_new0 (uint32_t, sl_key_values_count (subjects->details));
  for (uint64_t i = 0; i < sl_groups_count (groups); i++)
    {
      uint32_t detail = (uint32_t) sl_groups_get (groups, i)->code;

      if (i % 4096 == 0 && !sl_job_check (reporting->job, error))
        return FALSE;
      listing->set_of (sl_key_values_text (subjects->details, detail).bytes, set);
      subjects->set_of_detail[detail] = sl_interner_add (subjects->sets, (SlText){ set->str, set->len });
    }
  return TRUE;
}

static void
add_row (SlTable *table, const SlGroup *group, const GString *first, const GString *last)
{
  const SlCell cells[] = {
    { .text = { first->str, first->len } },
    SL_CELL_INTEGER (group->total),
    SL_CELL_INTEGER (group->self),
    SL_CELL_INTEGER (group->durations.count),
    SL_CELL_INTEGER (group->total / (int64_t) group->durations.count),
    { .text = { last->str, last->len } },
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (group->longest));
}

static SlTable *
table_of_groups (const SlGroups *groups, const SlReporting *reporting, const Subjects *subjects, const Listing *listing,
                 GError **error)
{
  const SlColumn columns[] = {
    listing->first.column,
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
    { "count", N_ ("Count"), SL_COLUMN_COUNT },
    { "mean_ns", N_ ("Mean"), SL_COLUMN_TIME, .minor = TRUE },
    listing->last.column,
  };
  g_autoptr (SlTable) table = sl_table_new (subjects->trace, columns, G_N_ELEMENTS (columns) - !listing->last.write);
  g_autoptr (GString) first = g_string_new (NULL);
  g_autoptr (GString) last = g_string_new (NULL);

  for (uint64_t i = 0; i < sl_groups_count (groups); i++)
    {
      const SlGroup *group = sl_groups_get (groups, i);

      if (i % 4096 == 0 && !sl_job_check (reporting->job, error))
        return NULL;
      listing->first.write (subjects, group, first);
      if (listing->last.write)
        listing->last.write (subjects, group, last);
      add_row (table, group, first, last);
    }
  return sl_reporting_finish (reporting, g_steal_pointer (&table), "total_ns", error);
}

static SlTable *
list_subjects (SlReporting *reporting, const Listing *listing, GError **error)
{
  const SlTrace *trace = reporting->scope->trace;
  g_auto (Subjects) subjects = { trace, sl_key_cache_get (trace, "detail", reporting->job, error),
                                 sl_name_roles (trace, listing->names), sl_interner_new () };

  if (!subjects.details || (listing->set_of && !find_sets (reporting, &subjects, listing, error)))
    return NULL;

  g_autoptr (SlGroups) groups = collect (reporting, &subjects, error);
  return groups ? table_of_groups (groups, reporting, &subjects, listing, error) : NULL;
}

static void
write_detail (const Subjects *subjects, const SlGroup *group, GString *out)
{
  g_string_assign (out, sl_key_values_text (subjects->details, (uint32_t) group->code).bytes);
}

/* Each source file may reach a header by another path: "./a.h", "b/../a.h". */
static void
same_header (const char *path, GString *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  const char *plain = sl_shorten_path (sl_text (path), scratch).bytes;

  g_string_assign (out, plain + (g_str_has_prefix (plain, "./") ? 2 : 0));
}

static void
write_header (const Subjects *subjects, const SlGroup *group, GString *out)
{
  g_string_assign (out,
                   sl_key_values_text (subjects->details, sl_key_values_of (subjects->details, group->longest)).bytes);
}

static void
write_set (const Subjects *subjects, const SlGroup *group, GString *out)
{
  g_string_assign (out, sl_interner_get (subjects->sets, (uint32_t) group->code).bytes);
}

/* How the slowest inclusion came about: "main > table.h > functional". */
static void
write_chain (const Subjects *subjects, const SlGroup *group, GString *out)
{
  const SlTrace *trace = subjects->trace;
  const char *headers[MAX_CHAIN_STEPS];
  uint32_t n_headers = 0;
  SlSpanRef ref = group->longest;

  for (uint32_t step = 0; step < MAX_CHAIN_STEPS && ref != SL_NO_SPAN; step++, ref = sl_trace_parent (trace, ref))
    if (subjects->is_listed[sl_trace_span (trace, ref).name])
      headers[n_headers++] = sl_key_values_text (subjects->details, sl_key_values_of (subjects->details, ref)).bytes;

  g_autofree char *source = g_path_get_basename (sl_trace_track (trace, sl_span_process (trace, group->longest))->name);
  g_string_assign (out, source);
  g_string_append (out, ref != SL_NO_SPAN ? " > …" : "");
  while (n_headers-- > 0)
    {
      const char *slash = strrchr (headers[n_headers], '/');

      g_string_append (out, " > ");
      sl_append_line (out, sl_text (slash ? slash + 1 : headers[n_headers]), MAX_CHAIN_NAME);
    }
}

static void
write_function_name (const Subjects *subjects, const SlGroup *group, GString *out)
{
  sl_cxx_function_name (sl_key_values_text (subjects->details, (uint32_t) group->code).bytes, out);
}

static SlTable *
list_headers (SlReporting *reporting, GError **error)
{
  static const Listing headers = {
    .names = header_names,
    .set_of = same_header,
    .first = { { "detail", N_ ("Header"), SL_COLUMN_KEY }, write_header },
    .last = { { "chain", N_ ("Include chain"), SL_COLUMN_TEXT }, write_chain },
  };

  return list_subjects (reporting, &headers, error);
}

static SlTable *
list_templates (SlReporting *reporting, GError **error)
{
  static const Listing templates = {
    .names = template_names,
    .first = { { "detail", N_ ("Template"), SL_COLUMN_KEY }, write_detail },
  };

  return list_subjects (reporting, &templates, error);
}

static SlTable *
list_template_sets (SlReporting *reporting, GError **error)
{
  static const Listing sets = {
    .names = template_names,
    .set_of = sl_cxx_collapse,
    .first = { { "detail", N_ ("Template"), SL_COLUMN_TEXT }, write_set },
  };

  return list_subjects (reporting, &sets, error);
}

static SlTable *
list_functions (SlReporting *reporting, GError **error)
{
  static const Listing functions = {
    .names = function_names,
    .first = { { "function", N_ ("Function"), SL_COLUMN_TEXT }, write_function_name },
    .last = { { "detail", N_ ("Symbol"), SL_COLUMN_KEY, .minor = TRUE }, write_detail },
  };

  return list_subjects (reporting, &functions, error);
}

static SlTable *
list_function_sets (SlReporting *reporting, GError **error)
{
  static const Listing sets = {
    .names = function_names,
    .set_of = sl_cxx_function_name,
    .first = { { "function", N_ ("Function"), SL_COLUMN_TEXT }, write_set },
  };

  return list_subjects (reporting, &sets, error);
}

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
  static const SlPhasePlan clang = { rules, SL_PHASE_OTHER, columns, G_N_ELEMENTS (columns), "total_ns", add_file };

  return sl_report_phases (reporting, &clang, error);
}

#define SUBJECT_RULES .by_total = TRUE, .splits_by_process = TRUE

static const SlReportTable TABLES[] = {
  { "files", list_files, N_ ("Files"),
    N_ ("Each run of the compiler. Instantiating templates is part of the frontend.") },
  { "headers", list_headers, N_ ("Headers"),
    N_ ("Self leaves out the headers that it includes. The chain is that of its slowest inclusion."), SUBJECT_RULES,
    .same = same_header },
  { "templates", list_templates, N_ ("Templates"),
    N_ ("Each instantiation. Self leaves out the instantiations that it sets off."), SUBJECT_RULES },
  { "template_sets", list_template_sets, N_ ("Template Sets"),
    N_ ("All instantiations of a template together, whatever their arguments."), SUBJECT_RULES },
  { "functions", list_functions, N_ ("Functions"), N_ ("Optimising each function and generating its machine code."),
    SUBJECT_RULES },
  { "function_sets", list_function_sets, N_ ("Function Sets"),
    N_ ("The same, with all overloads and instantiations of a function together."), SUBJECT_RULES },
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
  .first_pane_of_build = "report",
};
