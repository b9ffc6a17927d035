/* Expands the rows of a report's table. */
#include "query/report/report.h"

static GStrv
path_to (const char *const *above, const SlTreeTableRow *row)
{
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlText text = sl_table_cell (row->table, row->row, 0, scratch).text;
  g_autofree char *own = g_strndup (text.length > 0 ? text.bytes : "", text.length);

  g_strv_builder_addv (texts, (const char **) above);
  g_strv_builder_add (texts, own);
  return g_strv_builder_end (texts);
}

void
sl_report_expand (SlComparison *tree, const SlReport *report, uint32_t part, const GPtrArray *expanded)
{
  const SlReportTable *about = report->parts[part].about;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev); /* for each branch */
  SlBranch first = { sl_table_ref (report->parts[part].table), SL_NONE, .expandable = about->expand != NULL };

  *tree = (SlComparison){ sl_table_ref (first.table), sl_branches_new (), g_ptr_array_new_with_free_func (g_free) };
  g_array_append_val (tree->branches, first);
  g_ptr_array_add (tree->paths, g_strdup (""));
  g_ptr_array_add (texts, g_new0 (char *, 1));
  for (uint32_t i = 0; i < tree->branches->len && about->expand; i++)
    for (SlTreeTableRow row = { g_array_index (tree->branches, SlBranch, i).table, 0, i };
         tree->branches->len <= expanded->len && row.row < sl_table_n_rows (row.table); row.row++)
      {
        g_autofree char *path = sl_comparison_row_path (tree->paths, &row);

        if (!sl_view_list_has (expanded, path))
          continue;
        g_ptr_array_add (texts, path_to (texts->pdata[i], &row));
        g_ptr_array_add (tree->paths, g_steal_pointer (&path));

        SlBranch branch = { about->expand (report->scope, report->own.data, texts->pdata[texts->len - 1]), i,
                            sl_table_source_row (row.table, row.row), TRUE };
        g_array_append_val (tree->branches, branch);
      }
}
