#include "query/compare/comparison.h"

/* What one branch is made from. */
typedef struct
{
  GPtrArray *tables[SL_N_RUNS];
  uint32_t depth;
} Sources;

typedef struct
{
  SlComparison *comparison;
  const SlExpander *expander;
  GArray *sources; /* for each branch */
  SlJob *job;
} Growth;

void
sl_comparison_clear (SlComparison *comparison)
{
  g_clear_pointer (&comparison->table, sl_table_unref);
  g_clear_pointer (&comparison->branches, g_array_unref);
  g_clear_pointer (&comparison->paths, g_ptr_array_unref);
}

static void
clear_sources (gpointer data)
{
  for (SlRun run = 0; run < SL_N_RUNS; run++)
    g_ptr_array_unref (((Sources *) data)->tables[run]);
}

static Sources
add_sources (const Growth *growth, uint32_t depth)
{
  Sources sources = { .depth = depth };

  for (SlRun run = 0; run < SL_N_RUNS; run++)
    sources.tables[run] = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_table_unref);
  g_array_append_val (growth->sources, sources);
  return sources;
}

static SlChangeRules
rules_at (const Growth *growth, uint32_t depth)
{
  SlChangeRules rules = growth->expander->rules;

  rules.status = depth == 0 ? rules.status : NULL;

  return rules;
}

char *
sl_comparison_row_path (const GPtrArray *paths, const SlTreeTableRow *row)
{
  g_autoptr (GString) texts = g_string_new (NULL);

  sl_changes_identify (row->table, row->row, &(SlChangeRules){ 0 }, texts);

  g_autofree char *digest = g_compute_checksum_for_data (G_CHECKSUM_MD5, (const guchar *) texts->str, texts->len);
  return g_strconcat (paths->pdata[row->branch], "/", digest, NULL);
}

static gboolean
collect_parts (const Growth *growth, Sources outer, const GString *identity, Sources parts, GError **error)
{
  const SlExpander *expander = growth->expander;
  SlChangeRules rules = rules_at (growth, outer.depth);
  g_autoptr (GString) other = g_string_new (NULL);

  for (SlRun run = 0; run < SL_N_RUNS; run++)
    for (guint i = 0; i < outer.tables[run]->len; i++)
      for (uint64_t row = 0; row < sl_table_n_rows (outer.tables[run]->pdata[i]) && !sl_job_cancelled (growth->job);
           row++)
        {
          sl_changes_identify (outer.tables[run]->pdata[i], row, &rules, other);
          if (!g_string_equal (other, identity))
            continue;

          SlTable *table = expander->expand (expander->data, run, outer.tables[run]->pdata[i], row, outer.depth,
                                             growth->job, error);
          if (!table)
            return FALSE;
          g_ptr_array_add (parts.tables[run], table);
        }
  return sl_job_check (growth->job, error);
}

static gboolean
expand_row (const Growth *growth, const SlTreeTableRow *row, const char *path, GError **error)
{
  Sources outer = g_array_index (growth->sources, Sources, row->branch), parts = add_sources (growth, outer.depth + 1);
  SlChangeRules rules = rules_at (growth, parts.depth);
  g_autoptr (GString) identity = g_string_new (NULL);

  sl_changes_identify (row->table, row->row, &(SlChangeRules){ 0 }, identity);
  if (!collect_parts (growth, outer, identity, parts, error))
    return FALSE;
  if (parts.tables[SL_BEFORE]->len + parts.tables[SL_AFTER]->len == 0)
    {
      g_array_set_size (growth->sources, growth->sources->len - 1);
      return TRUE;
    }

  SlBranch branch = { sl_changes_new (parts.tables, &rules, growth->job, error), row->branch,
                      sl_table_source_row (row->table, row->row), parts.depth + 1 < growth->expander->n_levels };
  g_array_append_val (growth->comparison->branches, branch);
  g_ptr_array_add (growth->comparison->paths, g_strdup (path));
  return branch.table != NULL;
}

static gboolean
expand_branch (const Growth *growth, uint32_t index, const GPtrArray *expanded, GError **error)
{
  const SlComparison *comparison = growth->comparison;
  SlBranch branch = g_array_index (comparison->branches, SlBranch, index);

  for (SlTreeTableRow row = { branch.table, 0, index };
       branch.expandable && comparison->branches->len <= expanded->len && row.row < sl_table_n_rows (row.table);
       row.row++)
    {
      g_autofree char *path = sl_comparison_row_path (comparison->paths, &row);

      if (!sl_job_check (growth->job, error)
          || (sl_view_list_has (expanded, path) && !expand_row (growth, &row, path, error)))
        return FALSE;
    }
  return TRUE;
}

gboolean
sl_comparison_init (SlComparison *comparison, const SlTable *before, const SlTable *after, const SlExpander *expander,
                    const GPtrArray *expanded, SlJob *job, GError **error)
{
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (Sources));
  const Growth growth = { comparison, expander, sources, job };
  Sources top = add_sources (&growth, 0);

  g_array_set_clear_func (sources, clear_sources);
  g_ptr_array_add (top.tables[SL_BEFORE], sl_table_ref (before));
  g_ptr_array_add (top.tables[SL_AFTER], sl_table_ref (after));
  *comparison = (SlComparison){ sl_changes_new (top.tables, &expander->rules, job, error), sl_branches_new (),
                                g_ptr_array_new_with_free_func (g_free) };
  if (!comparison->table)
    return FALSE;

  SlBranch first = { expander->kind ? sl_table_where (comparison->table, "kind", expander->kind)
                                    : sl_table_ref (comparison->table),
                     SL_NONE, .expandable = expander->n_levels > 1 };
  g_array_append_val (comparison->branches, first);
  g_ptr_array_add (comparison->paths, g_strdup (""));
  for (uint32_t i = 0; i < comparison->branches->len; i++)
    if (!expand_branch (&growth, i, expanded, error))
      return FALSE;
  return TRUE;
}
