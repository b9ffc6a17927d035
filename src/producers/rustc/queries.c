/* rustc's table of queries, with the numbers of measureme's `summarize`, and its artifact sizes. */
#include <glib/gi18n-lib.h>

#include "model/full-names.h"
#include "producers/rustc/tables.h"

typedef struct
{
  const SlGroup *slowest, *hits; /* a row leads to the first that is not NULL */
  int64_t self, time, blocked, loading, hashing;
  uint64_t count, cache_hits;
  gboolean listed;
} Query;

/* Groups are keyed by process and by index into the trace's names, which tells the kinds of event apart. */
static uint64_t
classify (const SlVisit *visit, uint64_t parent, gconstpointer trace)
{
  return sl_pair (parent != SL_JOIN_PARENT ? sl_pair_high (parent) : sl_span_process (trace, visit->ref),
                  visit->span.name);
}

static uint64_t
add_counts (uint64_t a, uint64_t b)
{
  return MIN (MIN (a, INT64_MAX) + MIN (b, INT64_MAX), INT64_MAX);
}

/* A set of pairs of a process and the text of a name. */
static GHashTable *
pair_set_new (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
}

static uint64_t
query_in_process (const SlTrace *trace, uint32_t process, uint32_t name)
{
  /* g_int64_hash() folds the halves together, so spread one of them. */
  return sl_pair (process * UINT32_C (0x9E3779B1), trace->names.items[name].name_text);
}

static void
add_spans (Query *query, const SlGroup *group, const char *kind)
{
  gboolean blocked = g_str_equal (kind, "QueryBlocked");
  gboolean loading = g_str_equal (kind, "IncrementalLoadResult");
  gboolean hashing = g_str_equal (kind, "IncrementalResultHashing");

  query->slowest = sl_group_longer (query->slowest, group);
  query->self = sl_time_add (query->self, group->self);
  query->time = sl_time_add (query->time, hashing ? 0 : sl_group_sum (group));
  query->count += blocked || loading || hashing ? 0 : group->durations.count;
  query->blocked = sl_time_add (query->blocked, blocked ? sl_group_sum (group) : 0);
  query->loading = sl_time_add (query->loading, loading ? group->self : 0);
  query->hashing = sl_time_add (query->hashing, hashing ? group->self : 0);
}

/* `queries` is indexed by the text of a name. */
static Query *
list_query (Query *queries, const SlName *name)
{
  Query *query = &queries[name->name_text];

  query->listed = TRUE;
  return query;
}

/* Hit counts have no time and no thread. In part of a trace, they go with the queries that have a span there. Gives
 * the queries that have a count, by process. */
static GHashTable *
add_hit_counts (Query *queries, const SlScope *scope, const SlGroups *groups)
{
  const SlTrace *trace = scope->trace;
  gboolean whole = sl_scope_is_everything (scope);
  g_autoptr (GHashTable) in_scope = pair_set_new ();
  GHashTable *counted = pair_set_new ();

  for (uint64_t i = 0; !whole && i < sl_groups_count (groups); i++)
    {
      const SlGroup *group = sl_groups_get (groups, i);
      uint64_t pair = query_in_process (trace, sl_pair_high (group->code), sl_pair_low (group->code));

      g_hash_table_add (in_scope, g_memdup2 (&pair, sizeof pair));
    }
  for (uint64_t i = 0; i < trace->tallies.len; i++)
    {
      const SlTally *tally = &trace->tallies.items[i];
      const SlName *name = &trace->names.items[tally->name];
      uint64_t pair = query_in_process (trace, tally->process, tally->name);

      if (!g_str_equal (name->cat, "QueryCacheHitCount") || (!whole && !g_hash_table_contains (in_scope, &pair)))
        continue;

      Query *query = list_query (queries, name);
      query->cache_hits = add_counts (query->cache_hits, tally->value);
      g_hash_table_add (counted, g_memdup2 (&pair, sizeof pair));
    }
  return counted;
}

static void
add_groups (Query *queries, const SlScope *scope, const SlGroups *groups)
{
  const SlTrace *trace = scope->trace;
  g_autoptr (GHashTable) counted = add_hit_counts (queries, scope, groups);

  for (uint64_t i = 0; i < sl_groups_count (groups); i++)
    {
      const SlGroup *group = sl_groups_get (groups, i);
      const SlName *name = &trace->names.items[sl_pair_low (group->code)];
      uint64_t pair = query_in_process (trace, sl_pair_high (group->code), sl_pair_low (group->code));

      if (sl_trace_row (trace, group->longest)->kind == SL_KIND_THREAD)
        add_spans (list_query (queries, name), group, name->cat);
      else if (g_str_equal (name->cat, "QueryCacheHit") && !g_hash_table_contains (counted, &pair))
        {
          Query *query = list_query (queries, name);
          query->cache_hits = add_counts (query->cache_hits, group->durations.count);
          if (!query->hits)
            query->hits = group;
        }
    }
}

static void
add_query_row (SlTable *table, SlText name, const Query *query, int64_t all_self)
{
  const SlGroup *target = query->slowest ? query->slowest : query->hits;
  const SlCell cells[] = {
    { .text = name },
    SL_CELL_INTEGER (query->self),
    SL_CELL_NUMBER (all_self > 0 ? 100.0 * (double) query->self / (double) all_self : 0),
    SL_CELL_INTEGER (query->time),
    SL_CELL_INTEGER (query->count),
    SL_CELL_INTEGER (query->cache_hits),
    SL_CELL_INTEGER (query->blocked),
    SL_CELL_INTEGER (query->loading),
    SL_CELL_INTEGER (query->hashing),
    SL_CELL_INTEGER (sl_is_waiting (sl_table_trace (table), name)),
  };

  sl_table_add_row (table, cells, SL_SPAN_TARGET (target ? target->longest : SL_NO_SPAN));
}

SlTable *
sl_rustc_queries (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "name", N_ ("Name"), SL_COLUMN_TEXT },
    { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
    { "self_percent", N_ ("Share"), SL_COLUMN_PERCENT },
    { "time_ns", N_ ("Time"), SL_COLUMN_TIME },
    { "count", N_ ("Count"), SL_COLUMN_COUNT },
    { "cache_hits", N_ ("Cache hits"), SL_COLUMN_COUNT },
    { "blocked_ns", N_ ("Blocked"), SL_COLUMN_TIME, .minor = TRUE },
    { "incremental_load_ns", N_ ("Loading"), SL_COLUMN_TIME, .minor = TRUE },
    { "incremental_hashing_ns", N_ ("Hashing"), SL_COLUMN_TIME, .minor = TRUE },
    { "waits", N_ ("Only waits"), SL_COLUMN_BOOL },
  };
  const SlTrace *trace = reporting->scope->trace;
  uint32_t n_texts = sl_interner_count (trace->texts);
  g_autoptr (SlGroups) groups = sl_reporting_groups (
      reporting, SL_KIND_BIT (SL_KIND_THREAD) | SL_KIND_BIT (SL_KIND_INSTANT), classify, trace, error);

  if (!groups || !sl_job_reserve (reporting->job, n_texts * sizeof (Query), error))
    return NULL;

  sl_autofree Query *queries = sl_new0 (Query, n_texts);
  SlTable *table = sl_table_new (trace, columns, G_N_ELEMENTS (columns));
  int64_t all_self = 0;
  add_groups (queries, reporting->scope, groups);
  for (uint64_t i = 0; i < sl_groups_count (groups); i++)
    all_self = sl_time_add (all_self, sl_groups_get (groups, i)->self);
  for (uint32_t text = 0; text < n_texts; text++)
    if (queries[text].listed)
      add_query_row (table, sl_interner_get (trace->texts, text), &queries[text], all_self);
  return sl_reporting_finish_by_name (reporting, table, "self_ns", error);
}

/* A flag for each track, of which those of processes count. */
static uint8_t *
processes_in_scope (const SlScope *scope)
{
  const SlTrace *trace = scope->trace;
  uint8_t *is_in = g_malloc (trace->tracks.len + 1);

  memset (is_in, sl_scope_is_everything (scope), trace->tracks.len + 1);
  for (uint32_t row = 0; row < trace->rows.len; row++)
    {
      uint64_t process = MIN (sl_span_process (trace, sl_span_ref (row, 0)), trace->tracks.len);
      is_in[process] = is_in[process] || sl_scope_count_row (scope, row) > 0;
    }
  return is_in;
}

SlTable *
sl_rustc_artifacts (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "name", N_ ("Name"), SL_COLUMN_TEXT },
    { "value", N_ ("Size"), SL_COLUMN_COUNT },
  };
  const SlTrace *trace = reporting->scope->trace;
  g_autofree uint8_t *is_in = processes_in_scope (reporting->scope);
  sl_autofree uint64_t *sizes = sl_new0 (uint64_t, trace->names.len + 1);
  sl_autofree uint8_t *listed = sl_new0 (uint8_t, trace->names.len + 1);
  SlTable *table = sl_table_new (trace, columns, G_N_ELEMENTS (columns));

  for (uint64_t i = 0; i < trace->tallies.len; i++)
    {
      const SlTally *tally = &trace->tallies.items[i];

      if (is_in[tally->process] && g_str_equal (trace->names.items[tally->name].cat, "ArtifactSize"))
        {
          sizes[tally->name] = add_counts (sizes[tally->name], tally->value);
          listed[tally->name] = TRUE;
        }
    }
  for (uint64_t i = 0; i < trace->names.len; i++)
    if (listed[i])
      sl_table_add_row (table, (SlCell[]){ SL_CELL_TEXT (trace->names.items[i].name), SL_CELL_INTEGER (sizes[i]) },
                        SL_NO_TARGET);
  return sl_reporting_finish_by_name (reporting, table, "value", error);
}
