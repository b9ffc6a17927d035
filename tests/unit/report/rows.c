#include "rows.h"

#include <inttypes.h>

SlScope *
sl_test_scope (const SlTrace *trace, const char *filter, SlRange range)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlScope) scope = sl_scope_new (trace, filter, NULL, &error);

  g_assert_no_error (error);
  return sl_scope_narrow (scope, range, NULL, 0);
}

static void
append_cell (GString *out, const SlTable *table, uint64_t row, uint32_t index)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  const SlColumn *column = sl_table_column (table, index);
  SlCell cell = sl_table_cell (table, row, index, scratch);

  if (cell.unknown)
    g_string_append (out, "null");
  else if (sl_column_is_text (column))
    g_string_append_len (out, cell.text.bytes, (gssize) cell.text.length);
  else if (column->type == SL_COLUMN_PERCENT || column->type == SL_COLUMN_NUMBER)
    g_string_append_printf (out, "%.12g", cell.number);
  else
    g_string_append_printf (out, "%" PRId64, cell.integer);
}

char *
sl_test_rows (const SlTable *table, const char *columns)
{
  g_auto (GStrv) ids = columns ? g_strsplit (columns, " ", -1) : NULL;
  uint32_t n_columns = ids ? g_strv_length (ids) : sl_table_n_columns (table);
  GString *out = g_string_new (NULL);

  for (uint64_t row = 0; row < sl_table_n_rows (table); row++)
    for (uint32_t i = 0; i < n_columns; i++)
      {
        uint32_t column = ids ? sl_table_find_column (table, ids[i]) : i;

        g_assert_cmpuint (column, !=, SL_NONE);
        append_cell (out, table, row, column);
        g_string_append_c (out, i + 1 < n_columns ? '|' : '\n');
      }
  return g_string_free (out, FALSE);
}
