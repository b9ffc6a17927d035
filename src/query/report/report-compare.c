/* Compares one table of a report in two runs. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "query/compare/diff.h"
#include "query/report/parts.h"
#include "query/report/report.h"

typedef struct
{
  const SlReportTable *about;
  const SlScope *scopes[SL_N_RUNS];
  SlChangeRules rules;
  GPtrArray *of_processes[SL_N_RUNS]; /* the table again for each process, once a row needs it */
} Splitter;

/* The first column that names rows and is not the kind, or SL_NONE. */
static uint32_t
find_title (const SlTable *table)
{
  uint32_t column = g_str_equal (sl_table_column (table, 0)->id, "kind");

  return sl_column_names_rows (table, column) ? column : SL_NONE;
}

/* Its texts are no key's values. */
static SlTable *
table_like (const SlTable *model)
{
  g_autofree SlColumn *columns = g_new (SlColumn, sl_table_n_columns (model));
  uint32_t title = find_title (model);

  for (uint32_t i = 0; i < sl_table_n_columns (model); i++)
    {
      columns[i] = *sl_table_column (model, i);
      columns[i].type = i == title ? SL_COLUMN_TEXT : columns[i].type;
    }
  return sl_table_new (sl_table_trace (model), columns, sl_table_n_columns (model));
}

/* The numbers of a row of `from`, or none of them, under another title. */
static SlCell *
cells_like (const SlTable *from, uint64_t row, const char *title, gboolean with_numbers)
{
  SlCell *cells = g_new (SlCell, sl_table_n_columns (from));

  for (uint32_t i = 0; i < sl_table_n_columns (from); i++)
    if (sl_column_is_text (sl_table_column (from, i)))
      cells[i] = SL_CELL_TEXT (i == find_title (from) ? title : "");
    else
      cells[i] = with_numbers ? sl_table_cell (from, row, i, NULL) : SL_CELL_UNKNOWN;
  return cells;
}

static gboolean
is_other_time (const SlTable *table, uint32_t column, const SlChangeRules *rules)
{
  return sl_table_column (table, column)->type == SL_COLUMN_TIME
         && column != sl_changes_find_figure (table, rules->by_total);
}

static SlTable *
split_into_times (gpointer data, SlRun run, const SlTable *table, uint64_t row, uint32_t depth, SlJob *job,
                  GError **error)
{
  const Splitter *splitter = data;
  SlTable *parts = table_like (table);

  for (uint32_t i = 0; i < sl_table_n_columns (table); i++)
    if (is_other_time (table, i, &splitter->rules))
      {
        g_autofree SlCell *cells = cells_like (table, row, sl_table_column (table, i)->title, FALSE);

        cells[sl_changes_find_figure (table, splitter->rules.by_total)] = sl_table_cell (table, row, i, NULL);
        sl_table_add_row (parts, cells, sl_table_target (table, row));
      }
  return parts;
}

static SlTable *
report_on_root (const Splitter *splitter, const SlScope *scope, uint32_t root, SlJob *job, GError **error)
{
  sl_autofree uint32_t *tracks = sl_new (uint32_t, scope->trace->tracks.items[root].after - root);
  uint32_t n_tracks = 0;

  for (uint32_t i = root; i < scope->trace->tracks.items[root].after; i++)
    if (sl_scope_has_track (scope, i))
      tracks[n_tracks++] = i;

  g_autoptr (SlScope) part = sl_scope_narrow (scope, scope->range, tracks, n_tracks);
  g_auto (SlReporting) reporting = { part, .job = job };
  return splitter->about->make (&reporting, error);
}

static SlTable *
split_into_processes (gpointer data, SlRun run, const SlTable *table, uint64_t row, uint32_t depth, SlJob *job,
                      GError **error)
{
  const Splitter *splitter = data;
  const SlTrace *trace = sl_trace_plain (splitter->scopes[run]->trace);
  GPtrArray *known = splitter->of_processes[run];
  g_autoptr (GString) wanted = g_string_new (NULL), other = g_string_new (NULL);
  g_autoptr (SlTable) parts = table_like (table);

  sl_changes_identify (table, row, &splitter->rules, wanted);
  for (uint32_t root = 0, n = 0; root < trace->tracks.len; root = trace->tracks.items[root].after, n++)
    {
      if (n == known->len)
        g_ptr_array_add (known, report_on_root (splitter, splitter->scopes[run], root, job, error));

      const SlTable *own = known->pdata[n];
      if (!own || !sl_job_check (job, error))
        return NULL;
      for (uint64_t i = 0; i < sl_table_n_rows (own); i++)
        {
          sl_changes_identify (own, i, &splitter->rules, other);

          g_autofree SlCell *cells
              = g_string_equal (other, wanted) ? cells_like (own, i, trace->tracks.items[root].name, TRUE) : NULL;
          if (cells)
            sl_table_add_row (parts, cells, sl_table_target (own, i));
        }
    }
  return g_steal_pointer (&parts);
}

static SlExpander
choose_expander (Splitter *splitter, const SlTable *table)
{
  SlExpander expander = { splitter->rules, .n_levels = 1, .expand = split_into_times, .data = splitter };

  for (uint32_t i = 0; i < sl_table_n_columns (table) && find_title (table) != SL_NONE; i++)
    if (is_other_time (table, i, &splitter->rules))
      expander.n_levels = 2;
  if (splitter->about->splits_by_process && sl_trace_count_tracks (splitter->rules.trace, SL_TRACK_PROCESS) > 1)
    expander.expand = split_into_processes;
  return expander;
}

gboolean
sl_report_compare (SlComparison *comparison, const SlReport *before, const SlReport *after, uint32_t part,
                   const SlView *view, const GPtrArray *expanded, SlJob *job, GError **error)
{
  const SlReportTable *about = after->parts[part].about;
  g_autoptr (GPtrArray) of_before = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_table_unref);
  g_autoptr (GPtrArray) of_after = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_table_unref);

  if (!sl_diff_check_units (before->scope->trace, after->scope->trace, error))
    return FALSE;
  if (part >= before->n_parts || before->parts[part].about->make != about->make)
    {
      g_set_error_literal (
          error, SL_ERROR, SL_ERROR_INPUT,
          _ ("The two runs were written by different programs, so only their summaries can be compared"));
      return FALSE;
    }

  Splitter splitter = { about,
                        { before->scope, after->scope },
                        sl_change_rules (view, before->scope, after->scope, about->by_total),
                        { of_before, of_after } };

  SlExpander expander = choose_expander (&splitter, after->parts[part].table);
  return sl_comparison_init (comparison, before->parts[part].table, after->parts[part].table, &expander, expanded, job,
                             error);
}

const char *
sl_report_describe_changes (const SlTable *changes)
{
  gboolean by_share = sl_table_find_column (changes, "change_points") != SL_NONE;

  if (sl_table_has_weights (changes)
      && !g_str_equal (sl_trace_units (sl_table_trace (changes), SL_KIND_SAMPLE)->unit, "ns"))
    return _ ("Before and after, largest change first.");
  if (sl_table_find_column (changes, "before_self_ns") != SL_NONE)
    return by_share ? _ ("Self time as a share of each run, largest change first.")
                    : _ ("Self time before and after, largest change first.");
  if (sl_table_find_column (changes, "change_ns") != SL_NONE)
    return by_share ? _ ("Total time as a share of each run, largest change first.")
                    : _ ("Total time before and after, largest change first.");
  return _ ("Before and after, largest change first.");
}
