#include "export/table/table-markdown.h"

#include <glib/gi18n-lib.h>

#include "export/table/table-text.h"
#include "model/format.h"

enum
{
  LONGEST_CELL = 100,
};

/* Code hosts look for mentions, issues and addresses after they have read the escapes, so a word joiner parts those. */
void
sl_markdown_append (GString *out, const char *text)
{
  for (const char *at = text; *at; at++)
    {
      gboolean is_inside_word = at > text && g_ascii_isalnum (at[-1]) && g_ascii_isalnum (at[1]);

      if (strchr ("\\`*[]<>|~&$#!", *at) || (*at == '_' && !is_inside_word))
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
      if (*at == '@' || (*at == '#' && g_ascii_isdigit (at[1])) || g_str_has_prefix (at, "://")
          || (at - text >= 2 && g_str_has_prefix (at - 2, "www.")))
        g_string_append (out, "\u2060");
    }
}

static gboolean
is_shown (const SlTable *table, uint32_t column, uint64_t n_rows, const SlTableStyle *style, GString *scratch)
{
  const SlColumn *about = sl_table_column (table, column);

  g_string_truncate (scratch, 0);
  for (uint64_t row = 0; row < n_rows && scratch->len == 0; row++)
    sl_table_append_cell (table, row, column, LONGEST_CELL, scratch);
  return about->is_verbatim || (scratch->len > 0 && (!about->minor || g_strcmp0 (about->id, style->kept_column) == 0));
}

static void
append_field (GString *line, const char *text)
{
  sl_markdown_append (g_string_append (line, "| "), text);
  g_string_append_c (line, ' ');
}

static void
end_line (GString *line, SlOutput *output)
{
  sl_output_printf (output, "%s|\n", line->str);
  g_string_truncate (line, 0);
}

gboolean
sl_table_write_markdown (const SlTable *table, const SlTableStyle *style, SlOutput *output, SlJob *job, GError **error)
{
  uint64_t n_rows = MIN (sl_table_n_rows (table), style->limit);
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autoptr (GString) line = g_string_new (NULL), rule = g_string_new (NULL), cell = g_string_new (NULL);
  g_autofree char *remainder = sl_table_describe_remainder (table, style);

  for (uint32_t i = 0; i < sl_table_n_columns (table); i++)
    if (is_shown (table, i, n_rows, style, cell))
      {
        g_array_append_val (columns, i);
        append_field (line, sl_table_column (table, i)->title);
        g_string_append (rule, sl_column_is_text (sl_table_column (table, i)) ? "|---" : "|--:");
      }
  if (columns->len == 0)
    {
      sl_output_printf (output, "%s\n", _ ("No rows"));
      return TRUE;
    }
  end_line (line, output);
  end_line (rule, output);
  for (uint64_t row = 0; row < n_rows && !sl_output_failed (output) && !sl_job_cancelled (job); row++)
    {
      for (guint i = 0; i < columns->len; i++)
        {
          sl_table_append_cell (table, row, g_array_index (columns, uint32_t, i), LONGEST_CELL,
                                g_string_truncate (cell, 0));
          append_field (line, cell->str);
        }
      end_line (line, output);
    }
  if (remainder)
    sl_output_printf (output, "\n%s\n", remainder);
  return sl_job_check (job, error);
}
