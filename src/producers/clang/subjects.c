/* The most expensive headers, templates and functions.
 *
 * Each table groups some spans by their detail. A row's self time leaves out only the other rows' spans
 * within its own, so a header's is the same whether clang writes it among the thread's spans (14) or apart from them
 * (19). */
#include <glib/gi18n-lib.h>

#include "model/format.h"
#include "producers/clang/inclusions.h"
#include "producers/clang/tables.h"
#include "producers/symbols/symbols.h"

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
  gboolean has_headers, counts_compilations;
} Listing;

struct Subjects
{
  const SlTrace *trace;
  SlKeyValues *details;
  uint8_t *is_listed; /* by name */
  SlInterner *sets;
  uint32_t *set_of_detail; /* NULL while details are grouped singly */
  uint32_t *compilations;  /* by a group's code, or NULL */
};

static void
subjects_clear (Subjects *subjects)
{
  sl_key_values_unref (subjects->details);
  sl_free (subjects->is_listed);
  sl_free (subjects->set_of_detail);
  sl_free (subjects->compilations);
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

static uint64_t
by_process_and_symbol (const SlVisit *visit, uint64_t parent, gconstpointer data)
{
  const Subjects *subjects = data;
  uint32_t detail
      = subjects->is_listed[visit->span.name] ? sl_key_values_of_span (subjects->details, visit->ref, visit->span) : 0;

  return detail == 0 ? SL_JOIN_PARENT : sl_pair (sl_span_process (subjects->trace, visit->ref), detail);
}

/* The backend goes over a function several times, but compiles it once in each file. */
static gboolean
count_compilations (const SlReporting *reporting, Subjects *subjects, GError **error)
{
  const SlGroupQuery query = { reporting->scope, SL_KIND_BIT (SL_KIND_THREAD), by_process_and_symbol, subjects };
  g_autoptr (SlGroups) groups = sl_groups_new (&query, reporting->job, error);

  subjects->compilations = sl_new0 (uint32_t, sl_key_values_count (subjects->details) + 1);
  for (uint64_t i = 0; groups && i < sl_groups_count (groups); i++)
    {
      uint32_t detail = sl_pair_low ((uint64_t) sl_groups_get (groups, i)->code);
      subjects->compilations[subjects->set_of_detail ? subjects->set_of_detail[detail] : detail]++;
    }
  return groups != NULL;
}

static void
add_row (SlTable *table, const Subjects *subjects, const SlGroup *group, const GString *first, const GString *last)
{
  SlCell compilations = SL_CELL_INTEGER (subjects->compilations ? subjects->compilations[(uint32_t) group->code] : 0);
  const SlCell cells[] = {
    { .text = { first->str, first->len } },
    SL_CELL_INTEGER (group->total),
    SL_CELL_INTEGER (group->self),
    SL_CELL_INTEGER (group->durations.count),
    SL_CELL_INTEGER (group->total / (int64_t) group->durations.count),
    last ? (SlCell){ .text = { last->str, last->len } } : compilations,
    compilations,
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (group->longest));
}

static SlTable *
table_of_groups (const SlGroups *groups, const SlReporting *reporting, const Subjects *subjects, const Listing *listing,
                 GError **error)
{
  const SlColumn compilations = { "compilations", N_ ("Compilations"), SL_COLUMN_COUNT };
  const SlColumn columns[] = {
    listing->first.column,
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
    { "count", listing->counts_compilations ? N_ ("Spans") : N_ ("Count"), SL_COLUMN_COUNT,
      .minor = listing->counts_compilations },
    { "mean_ns", N_ ("Mean"), SL_COLUMN_TIME, .minor = TRUE },
    listing->last.write ? listing->last.column : compilations,
    compilations,
  };
  g_autoptr (SlTable) table = sl_table_new (
      subjects->trace, columns, G_N_ELEMENTS (columns) - !listing->last.write - !listing->counts_compilations);
  g_autoptr (GString) first = g_string_new (NULL);
  g_autoptr (GString) last = g_string_new (NULL);

  for (uint64_t i = 0; i < sl_groups_count (groups); i++)
    {
      const SlGroup *group = sl_groups_get (groups, i);

      if (i % 4096 == 0 && !sl_job_check (reporting->job, error))
        return NULL;
      listing->first.write (subjects, group, first);
      if (listing->has_headers && reporting->options.own_headers && !sl_is_own_header (first->str))
        continue;
      if (listing->last.write)
        listing->last.write (subjects, group, last);
      add_row (table, subjects, group, first, listing->last.write ? last : NULL);
    }
  return sl_reporting_finish (reporting, g_steal_pointer (&table), "total_ns", error);
}

static SlTable *
list_subjects (SlReporting *reporting, const Listing *listing, GError **error)
{
  const SlTrace *trace = reporting->scope->trace;
  g_auto (Subjects) subjects = { trace, sl_key_cache_get (trace, "detail", reporting->job, error),
                                 sl_name_roles (trace, listing->names), sl_interner_new () };

  if (!subjects.details || (listing->set_of && !find_sets (reporting, &subjects, listing, error))
      || (listing->counts_compilations && !count_compilations (reporting, &subjects, error)))
    return NULL;

  g_autoptr (SlGroups) groups = collect (reporting, &subjects, error);
  return groups ? table_of_groups (groups, reporting, &subjects, listing, error) : NULL;
}

static void
write_detail (const Subjects *subjects, const SlGroup *group, GString *out)
{
  g_string_assign (out, sl_key_values_text (subjects->details, (uint32_t) group->code).bytes);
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

SlTable *
sl_clang_headers (SlReporting *reporting, GError **error)
{
  static const Listing headers = {
    .names = header_names,
    .set_of = sl_plain_path,
    .has_headers = TRUE,
    .first = { { "detail", N_ ("Header"), SL_COLUMN_KEY }, write_header },
    .last = { { "chain", N_ ("Include chain"), SL_COLUMN_TEXT }, write_chain },
  };

  /* Its rows expand from those. */
  return sl_reporting_inclusions (reporting, error) ? list_subjects (reporting, &headers, error) : NULL;
}

SlTable *
sl_clang_templates (SlReporting *reporting, GError **error)
{
  static const Listing templates = {
    .names = template_names,
    .first = { { "detail", N_ ("Template"), SL_COLUMN_KEY }, write_detail },
  };

  if (!reporting->templates)
    reporting->templates = list_subjects (reporting, &templates, error);
  return reporting->templates ? sl_table_ref (reporting->templates) : NULL;
}

SlTable *
sl_clang_template_sets (SlReporting *reporting, GError **error)
{
  static const Listing sets = {
    .names = template_names,
    .set_of = sl_cxx_collapse,
    .first = { { "detail", N_ ("Template"), SL_COLUMN_TEXT }, write_set },
  };

  return list_subjects (reporting, &sets, error);
}

SlTable *
sl_clang_functions (SlReporting *reporting, GError **error)
{
  static const Listing functions = {
    .names = function_names,
    .first = { { "function", N_ ("Function"), SL_COLUMN_TEXT }, write_function_name },
    .last = { { "detail", N_ ("Symbol"), SL_COLUMN_KEY, .minor = TRUE }, write_detail },
    .counts_compilations = TRUE,
  };

  return list_subjects (reporting, &functions, error);
}

SlTable *
sl_clang_function_sets (SlReporting *reporting, GError **error)
{
  static const Listing sets = {
    .names = function_names,
    .set_of = sl_cxx_function_name,
    .first = { { "function", N_ ("Function"), SL_COLUMN_TEXT }, write_set },
    .counts_compilations = TRUE,
  };

  return list_subjects (reporting, &sets, error);
}

/* A file instantiates a template once, so all but one of its spans repeat another. */
SlTable *
sl_clang_repeated_templates (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "detail", N_ ("Template"), SL_COLUMN_KEY },
    { "repeated_ns", N_ ("Repeated"), SL_COLUMN_TIME },
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "count", N_ ("Count"), SL_COLUMN_COUNT },
  };
  g_autoptr (SlTable) templates = sl_clang_templates (reporting, error);
  g_autoptr (GString) scratch = g_string_new (NULL);

  if (!templates)
    return NULL;

  SlTable *table = sl_table_new (reporting->scope->trace, columns, G_N_ELEMENTS (columns));
  for (uint64_t row = 0; row < sl_table_n_rows (templates); row++)
    {
      int64_t count = sl_table_integer (templates, row, "count"), total = sl_table_integer (templates, row, "total_ns");

      if (count > 1)
        sl_table_add_row (table,
                          (SlCell[]){ sl_table_cell (templates, row, 0, scratch),
                                      SL_CELL_INTEGER (total - total / count), SL_CELL_INTEGER (total),
                                      SL_CELL_INTEGER (count) },
                          sl_table_target (templates, row));
    }
  return sl_reporting_finish (reporting, table, "repeated_ns", error);
}
