#include "export/table/table-text.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"

enum
{
  SPACING = 2,
  LONGEST_CELL = 1000,
  /* Minor columns make way before a text is cut below this. */
  ROOMY_TEXT = 48,
  NARROWEST_TEXT = 12,
  CHECK_EVERY = 1024,
};

typedef struct
{
  const SlTable *table;
  uint32_t n_columns;
  uint32_t *widths; /* 0 for a column that is left out */
  GString *cell, *line;
} Layout;

static const char *
cell_text (const Layout *layout, uint64_t row, uint32_t column)
{
  sl_table_append_cell (layout->table, row, column, LONGEST_CELL, g_string_truncate (layout->cell, 0));
  return layout->cell->str;
}

static gboolean
can_read_row (const Layout *layout, uint64_t row, SlJob *job, GError **error)
{
  return (row % CHECK_EVERY != 0 || sl_job_check (job, error))
         && sl_job_reserve_text (job, sl_table_row_room (layout->table, row), error);
}

/* Columns with nothing in them stay at 0. */
static gboolean
measure (Layout *layout, uint64_t n_rows, SlJob *job, GError **error)
{
  for (uint64_t row = 0; row < n_rows; row++)
    {
      if (!can_read_row (layout, row, job, error))
        return FALSE;
      for (uint32_t i = 0; i < layout->n_columns; i++)
        {
          uint32_t width = sl_text_cells (cell_text (layout, row, i));
          layout->widths[i] = MAX (layout->widths[i], width);
        }
    }
  for (uint32_t i = 0; i < layout->n_columns; i++)
    if (layout->widths[i] > 0 || n_rows == 0 || sl_table_column (layout->table, i)->is_verbatim)
      layout->widths[i] = MAX (layout->widths[i], sl_text_cells (sl_table_column (layout->table, i)->title));
  return TRUE;
}

static uint32_t
capped (const Layout *layout, uint32_t column, uint32_t cap)
{
  return sl_column_is_text (sl_table_column (layout->table, column)) ? MIN (layout->widths[column], cap)
                                                                     : layout->widths[column];
}

/* The width of a line whose texts are cut to `cap`. */
static uint32_t
line_width (const Layout *layout, uint32_t cap)
{
  uint32_t width = 0;

  for (uint32_t i = 0; i < layout->n_columns; i++)
    if (layout->widths[i] > 0)
      width += (width > 0 ? SPACING : 0) + capped (layout, i, cap);
  return width;
}

static gboolean
is_needed (const Layout *layout, const SlTableStyle *style, uint32_t column)
{
  const SlColumn *about = sl_table_column (layout->table, column);

  return about->is_verbatim || g_strcmp0 (about->id, style->kept_column) == 0;
}

static void
fit (Layout *layout, const SlTableStyle *style)
{
  uint32_t cap = MIN (style->width, 2 * LONGEST_CELL);

  for (uint32_t i = layout->n_columns; i-- > 0 && line_width (layout, ROOMY_TEXT) > style->width;)
    if (sl_table_column (layout->table, i)->minor && !is_needed (layout, style, i))
      layout->widths[i] = 0;
  for (uint32_t i = layout->n_columns; i-- > 1 && line_width (layout, NARROWEST_TEXT) > style->width;)
    if (!is_needed (layout, style, i))
      layout->widths[i] = 0;
  /* With all its columns, a query's result may have to be wider. */
  uint32_t least = layout->n_columns > 0 && sl_table_column (layout->table, 0)->is_verbatim ? ROOMY_TEXT : 1;
  for (cap = MAX (cap, least); cap > least && line_width (layout, cap) > style->width;)
    cap--;
  for (uint32_t i = 0; i < layout->n_columns; i++)
    layout->widths[i] = capped (layout, i, cap);
}

static void
append_spaces (GString *line, uint32_t count)
{
  while (count-- > 0)
    g_string_append_c (line, ' ');
}

/* A path keeps its end, which tells it from others, and any other text its start. */
static void
append_cut (GString *line, const char *text, uint32_t room)
{
  uint32_t width = sl_text_cells (text);
  const char *end = text + strlen (text);
  gboolean is_path = sl_text_is_path (sl_text (text));

  while (width >= room)
    if (is_path)
      {
        width -= sl_character_cells (g_utf8_get_char (text));
        text = g_utf8_next_char (text);
      }
    else
      width -= sl_character_cells (g_utf8_get_char (end = g_utf8_prev_char (end)));
  g_string_append_printf (line, "%s%.*s%s", is_path ? "…" : "", (int) (end - text), text, is_path ? "" : "…");
  append_spaces (line, room - 1 - width);
}

static void
append_field (const Layout *layout, uint32_t column, const char *text)
{
  uint32_t room = layout->widths[column], width = sl_text_cells (text);
  gboolean left = sl_column_is_text (sl_table_column (layout->table, column));

  if (width > room)
    append_cut (layout->line, text, room);
  else
    {
      append_spaces (layout->line, left ? 0 : room - width);
      g_string_append (layout->line, text);
      append_spaces (layout->line, left ? room - width : 0);
    }
  append_spaces (layout->line, SPACING);
}

static void
end_line (const Layout *layout, SlOutput *output)
{
  sl_output_printf (output, "%s\n", g_strchomp (layout->line->str));
  g_string_truncate (layout->line, 0);
}

char *
sl_table_describe_remainder (const SlTable *table, const SlTableStyle *style)
{
  uint64_t n_more = sl_table_n_rows (table) - MIN (sl_table_n_rows (table), style->limit) + style->n_later_rows;
  g_autofree char *count = sl_format_count ((int64_t) n_more);

  if (style->n_later_rows == SL_ALL_ROWS)
    return g_strdup (_ ("… and many more rows"));
  return n_more == 0 ? NULL
                     : g_strdup_printf (
                         g_dngettext (GETTEXT_PACKAGE, "… and %s more row", "… and %s more rows", n_more), count);
}

gboolean
sl_table_write_text (const SlTable *table, const SlTableStyle *style, SlOutput *output, SlJob *job, GError **error)
{
  uint64_t n_rows = MIN (sl_table_n_rows (table), style->limit);
  g_autofree uint32_t *widths = g_new0 (uint32_t, sl_table_n_columns (table));
  g_autoptr (GString) cell = g_string_new (NULL);
  g_autoptr (GString) line = g_string_new (NULL);
  Layout layout = { table, sl_table_n_columns (table), widths, cell, line };

  if (!measure (&layout, n_rows, job, error))
    return FALSE;
  if (style->width > 0)
    fit (&layout, style);
  for (uint32_t i = 0; i < layout.n_columns; i++)
    if (widths[i] > 0)
      append_field (&layout, i, sl_table_column (table, i)->title);
  end_line (&layout, output);
  for (uint64_t row = 0; row < n_rows && !sl_output_failed (output); row++)
    {
      if (!can_read_row (&layout, row, job, error))
        return FALSE;
      for (uint32_t i = 0; i < layout.n_columns; i++)
        if (widths[i] > 0)
          append_field (&layout, i, cell_text (&layout, row, i));
      end_line (&layout, output);
    }

  g_autofree char *remainder = sl_table_describe_remainder (table, style);
  if (remainder || n_rows == 0)
    sl_output_printf (output, "%s\n", remainder ? remainder : _ ("No rows"));
  return TRUE;
}
