/* Which of a crate's own items cost most. An item is charged with its queries and with all that they set off, up to
 * the next query for one of the crate's items. */
#include <glib/gi18n-lib.h>

#include "producers/rustc/tables.h"
#include "producers/symbols/symbols.h"

typedef struct
{
  uint32_t crate, item; /* ids in `texts`; both 0 if the detail names no item of a crate in the trace */
  gboolean is_constant; /* it is charged in whichever crate it is evaluated */
} Named;

typedef struct
{
  const SlTrace *trace;
  SlKeyValues *details;
  SlInterner *texts;
  uint32_t *crates; /* by track: that of its process */
  Named *named;     /* by each detail */
} Items;

static void
items_clear (Items *items)
{
  sl_key_values_unref (items->details);
  sl_interner_free (items->texts);
  g_free (items->crates);
  sl_free (items->named);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Items, items_clear)

static SlText
crate_of (const GString *path)
{
  return (SlText){ path->str, strcspn (path->str, ":") };
}

/* The crate of the first query in a row that rustc runs only on local items, or 0. */
static uint32_t
crate_checked_in (Items *items, uint32_t row, const uint8_t *is_local_query, GString *path)
{
  for (uint64_t i = 0; i < items->trace->rows.items[row].n_spans; i++)
    {
      SlSpan span = sl_row_span (&items->trace->rows.items[row], i);
      if (span.args == 0 || !is_local_query[span.name])
        continue;

      uint32_t detail = sl_key_values_of_span (items->details, sl_span_ref (row, i), span);
      if (sl_rust_item (sl_key_values_text (items->details, detail).bytes, path))
        return sl_interner_add (items->texts, crate_of (path));
    }
  return 0;
}

/* A process is named after its crate only if it was given --crate-name, so its queries are asked first. */
static void
find_crates (Items *items, SlJob *job)
{
  static const SlNameRule rules[] = {
    { "typeck", TRUE },    { "typeck_root", TRUE },       { "mir_borrowck", TRUE },
    { "mir_built", TRUE }, { "check_well_formed", TRUE }, { NULL, FALSE },
  };
  const SlTrace *trace = items->trace;
  sl_autofree uint8_t *is_local_query = sl_name_roles (trace, rules);
  g_autoptr (GString) path = g_string_new (NULL);

  items->crates = g_new0 (uint32_t, trace->tracks.len + 1);
  for (uint32_t row = 0; row < trace->rows.len && !sl_job_cancelled (job); row++)
    {
      uint32_t *crate = &items->crates[MIN (sl_span_process (trace, sl_span_ref (row, 0)), trace->tracks.len)];
      if (*crate == 0)
        *crate = crate_checked_in (items, row, is_local_query, path);
    }
  for (uint32_t i = 0; i < trace->tracks.len; i++)
    if (trace->tracks.items[i].type != SL_TRACK_PROCESS)
      items->crates[i] = items->crates[MIN (trace->tracks.items[i].process, trace->tracks.len)];
    else if (items->crates[i] == 0)
      items->crates[i] = sl_interner_add (items->texts, sl_text (trace->tracks.items[i].name));
}

/* A generic constant, or one of the standard library, is no more than a part of what its user does. */
static gboolean
names_foreign_constant (const char *detail, GString *path)
{
  static const char *const library[] = { "core::", "std::", "alloc::" };
  gboolean is_generic;

  if (!strstr (detail, "GlobalId {") || strstr (detail, "DefId(0:") || !sl_rust_instance (detail, path, &is_generic)
      || is_generic)
    return FALSE;
  for (size_t i = 0; i < G_N_ELEMENTS (library); i++)
    if (g_str_has_prefix (path->str, library[i]))
      return FALSE;
  return TRUE;
}

static gboolean
name_items (Items *items, SlJob *job, GError **error)
{
  uint32_t n_details = sl_key_values_count (items->details);
  g_autoptr (GString) path = g_string_new (NULL);

  items->named = sl_new0 (Named, n_details);
  for (uint32_t i = 0; i < n_details; i++)
    {
      Named *named = &items->named[i];

      if (i % 16384 == 0 && !sl_job_check (job, error))
        return FALSE;
      named->is_constant = names_foreign_constant (sl_key_values_text (items->details, i).bytes, path);
      if (named->is_constant
          || (sl_rust_item (sl_key_values_text (items->details, i).bytes, path)
              && sl_interner_find (items->texts, crate_of (path), &named->crate)))
        named->item = sl_interner_add (items->texts, (SlText){ path->str, path->len });
    }
  return TRUE;
}

static uint64_t
classify (const SlVisit *visit, uint64_t parent, gconstpointer data)
{
  const Items *items = data;
  Named named = items->named[sl_key_values_of_span (items->details, visit->ref, visit->span)];

  if (named.item == 0
      || (!named.is_constant && named.crate != items->crates[sl_trace_row (items->trace, visit->ref)->track]))
    return SL_JOIN_PARENT;
  return named.item;
}

/* The data of the table, which is lazy since a large build has millions of items. */
typedef struct
{
  const SlTrace *trace; /* the table keeps it */
  SlInterner *texts;
  SlGroups *groups;
} Rows;

static void
rows_free (gpointer data)
{
  Rows *rows = data;

  sl_interner_free (rows->texts);
  sl_groups_free (rows->groups);
  sl_free (rows);
}

static SlCell
read_cell (gconstpointer data, uint64_t row, uint32_t column, GString *scratch)
{
  const Rows *rows = data;
  const SlGroup *group = sl_groups_get (rows->groups, row);
  const int64_t numbers[] = { group->self, group->total, (int64_t) group->durations.count };

  if (column == 0)
    return (SlCell){ .text = sl_interner_get (rows->texts, (uint32_t) group->code) };
  if (column <= G_N_ELEMENTS (numbers))
    return SL_CELL_INTEGER (numbers[column - 1]);
  return SL_CELL_TEXT (sl_trace_name (rows->trace, sl_trace_span (rows->trace, group->longest))->name);
}

static SlTarget
read_target (gconstpointer data, uint64_t row)
{
  return SL_SPAN_TARGET (sl_groups_get (((const Rows *) data)->groups, row)->longest);
}

SlTable *
sl_rustc_items (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "item", N_ ("Item"), SL_COLUMN_TEXT },
    { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    { "count", N_ ("Queries"), SL_COLUMN_COUNT },
    { "slowest_query", N_ ("Slowest query"), SL_COLUMN_TEXT },
  };
  static const SlTableSource source = { read_cell, read_target, rows_free };
  const SlTrace *trace = reporting->scope->trace;
  g_auto (Items) items = { trace, sl_key_cache_get (trace, "detail", reporting->job, error), sl_interner_new () };
  const SlGroupQuery query = { reporting->scope, SL_KIND_BIT (SL_KIND_THREAD), classify, &items };

  if (!items.details)
    return NULL;
  find_crates (&items, reporting->job);
  if (!name_items (&items, reporting->job, error))
    return NULL;
  sl_interner_seal (items.texts);

  /* Ties go by place, since names are slow to sort. */
  g_autoptr (SlGroups) groups = sl_groups_new (&query, reporting->job, error);
  if (!groups || !sl_groups_sort (groups, (const SlGroupRank[]){ sl_group_place, NULL }, reporting->job, error))
    return NULL;

  Rows *rows = g_new (Rows, 1);
  *rows = (Rows){ trace, g_steal_pointer (&items.texts), g_steal_pointer (&groups) };
  SlTable *table
      = sl_table_new_lazy (trace, columns, G_N_ELEMENTS (columns), sl_groups_count (rows->groups), &source, rows);
  return sl_reporting_finish (reporting, table, "self_ns", error);
}
