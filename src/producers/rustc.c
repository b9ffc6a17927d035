/* rustc's -Zself-profile. The code of its tables is in rustc/. */
#include <glib/gi18n-lib.h>

#include "producers/producers.h"
#include "producers/rustc/tables.h"
#include "producers/symbols/symbols.h"

/* Codegen units are named whatever the flags, so only a query's argument shows that they were recorded. */
static gboolean
has_query_arguments (const SlTrace *trace)
{
  sl_autofree uint8_t *is_query = sl_new0 (uint8_t, trace->names.len + 1);

  for (uint64_t i = 0; i < trace->names.len; i++)
    is_query[i] = g_str_equal (trace->names.items[i].cat, "Query");
  for (uint64_t i = 0; i < trace->rows.len; i++)
    {
      const SlRow *row = &trace->rows.items[i];
      /* A run has them on nearly every query or on none, so the start of each row tells. */
      uint64_t n_spans = MIN (row->n_spans, 4096);

      for (uint64_t index = 0; index < n_spans; index++)
        {
          SlSpan span = sl_row_span (row, index);
          if (span.args != 0 && is_query[span.name])
            return TRUE;
        }
    }
  return FALSE;
}

static char *
hint (const SlScope *scope)
{
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();

  if (!has_query_arguments (scope->trace))
    g_strv_builder_add (sentences, _ ("This profile does not say which item each query was for. Record it with "
                                      "-Zself-profile-events=default,args to see which of your items cost most."));
  if (scope->trace->tallies.len > 0 && !sl_scope_is_everything (scope))
    g_strv_builder_add (sentences, _ ("Counted cache hits and artifact sizes have no time, so they are those of whole "
                                      "compiler runs."));

  g_auto (GStrv) all = g_strv_builder_end (sentences);
  return all[0] ? g_strjoinv (" ", all) : NULL;
}

/* `format` takes the row's name and then two of its figures. */
static char *
describe_row (const SlTable *table, uint64_t row, const char *format, const char *first_column,
              const char *second_column)
{
  g_autofree char *name = sl_table_shown (table, row, sl_table_column (table, 0)->id);
  g_autofree char *first = sl_table_shown (table, row, first_column),
                  *second = sl_table_shown (table, row, second_column);

  return g_strdup_printf (format, name, first, second);
}

static char *
find_crate (const SlTable *table, uint64_t *row)
{
  for (uint64_t i = 0; i < sl_table_n_rows (table); i++)
    *row = sl_table_integer (table, i, "work_ns") > sl_table_integer (table, *row, "work_ns") ? i : *row;
  return describe_row (table, *row,
                       sl_table_n_rows (table) > 1
                           ? _ ("The crate that costs most is %s, with %s of work, %s of it in LLVM.")
                           : _ ("%s takes %s of work, %s of it in LLVM."),
                       "work_ns", "llvm_ns");
}

/* Neither waiting nor the profiler's own work is the compiler's. */
static char *
find_query (const SlTable *table, uint64_t *row)
{
  while (*row < sl_table_n_rows (table)
         && (sl_table_integer (table, *row, "waits")
             || g_str_has_prefix (sl_table_cell (table, *row, 0, NULL).text.bytes, "self_profile")))
    ++*row;
  return *row < sl_table_n_rows (table) ? describe_row (
             table, *row, _ ("Of the compiler’s work, %s takes most: %s, in %s calls."), "self_ns", "count")
                                        : NULL;
}

static char *
find_item (const SlTable *table, uint64_t *row)
{
  return describe_row (table, 0, _ ("The item that costs most is %s, with %s, above all in %s."), "self_ns",
                       "slowest_query");
}

static char *
find_generic (const SlTable *table, uint64_t *row)
{
  for (uint64_t i = 0; i < sl_table_n_rows (table); i++)
    *row = sl_table_integer (table, i, "count") > sl_table_integer (table, *row, "count") ? i : *row;
  if (sl_table_integer (table, *row, "count") < 2)
    return NULL;
  return describe_row (table, *row, _ ("%s is instantiated most: %s times, which take %s before LLVM."), "count",
                       "self_ns");
}

static const SlReportTable TABLES[] = {
  { "crates", sl_rustc_crates, N_ ("Crates"),
    N_ ("Each run of the compiler. Work and its phases add up all its threads, and leave out their waiting."),
    .find = find_crate, .by_total = TRUE },
  { "queries", sl_rustc_queries, N_ ("Queries"),
    N_ ("The compiler’s work by name, as measureme’s summarize counts it."), .find = find_query,
    .splits_by_process = TRUE },
  { "items", sl_rustc_items, N_ ("Items"),
    N_ ("Each crate’s own items, with all the work that their queries set off. Self leaves out other such items."),
    .find = find_item, .by_total = TRUE },
  { "generics", sl_rustc_generics, N_ ("Generics"),
    N_ ("Each generic function’s instances in all crates, and the queries about them. LLVM’s time is not among those."),
    .find = find_generic },
  { "artifacts", sl_rustc_artifacts, N_ ("Artifacts"),
    N_ ("What the compiler produced: bytes for files, and instructions for codegen units.") },
  { NULL },
};

static const char *const WAITS[]
    = { "* (blocked)",   "LLVM_passes", "LLVM_thinlto", "LLVM_fatlto", "finish_ongoing_codegen", "join_worker_thread",
        "codegen_crate", NULL };

static const SlAside ASIDES[] = {
  { "IncrementalResultHashing", "hashing" },
  { "IncrementalLoadResult", "loading" },
  { "QueryBlocked", "blocked" },
  { NULL },
};

static const SlThreadWork THREAD_WORKS[] = {
  { "LLVM_passes", "LLVM coordinator" },
  { "LLVM_thinlto", "LLVM coordinator" },
  { "LLVM_fatlto", "LLVM coordinator" },
  { "LLVM_*", "LLVM worker" },
  { "codegen_module_*", "LLVM worker" },
  { "codegen_copy_*", "LLVM worker" },
  { NULL, "Compiler" },
};

const SlProducer sl_producer_rustc = {
  "rustc",
  "rustc",
  .format = "measureme",
  .report = &(const SlReportPlan){ TABLES, hint },
  .has_views = TRUE,
  .is_compiler = TRUE,
  .probe = "___",
  .first_pane_of_build = "report",
  .waits = WAITS,
  .asides = ASIDES,
  .thread_works = THREAD_WORKS,
  .item_of = sl_rust_subject,
  .respell = sl_rust_respell,
};
