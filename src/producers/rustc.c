/* rustc's -Zself-profile. The code of its tables is in rustc/. */
#include <glib/gi18n-lib.h>

#include "producers/producers.h"
#include "producers/rustc/tables.h"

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

static const SlReportTable TABLES[] = {
  { "crates", sl_rustc_crates, N_ ("Crates"),
    N_ ("Each run of the compiler. The phases add up all its threads, and leave out the wait for LLVM."),
    .by_total = TRUE },
  { "queries", sl_rustc_queries, N_ ("Queries"),
    N_ ("The compiler’s work by name, as measureme’s summarize counts it."), .splits_by_process = TRUE },
  { "items", sl_rustc_items, N_ ("Items"),
    N_ ("Each crate’s own items, with all the work that their queries set off. Self leaves out other such items."),
    .by_total = TRUE },
  { "artifacts", sl_rustc_artifacts, N_ ("Artifacts"),
    N_ ("What the compiler produced: bytes for files, and instructions for codegen units.") },
  { NULL },
};

static gboolean
wrote (const SlClues *clues)
{
  return g_str_equal (clues->format, "measureme");
}

static const char *const WAITS[]
    = { "* (blocked)",        "LLVM_passes", "LLVM_thinlto", "LLVM_fatlto", "finish_ongoing_codegen",
        "join_worker_thread", NULL };

static const SlAside ASIDES[] = {
  { "IncrementalResultHashing", "hashing" },
  { "IncrementalLoadResult", "loading" },
  { "QueryBlocked", "blocked" },
  { NULL },
};

const SlProducer sl_producer_rustc = {
  "rustc",
  "rustc",
  wrote,
  .report = &(const SlReportPlan){ TABLES, hint },
  .has_views = TRUE,
  .first_pane_of_build = "report",
  .waits = WAITS,
  .asides = ASIDES,
};
