#include "query/table/table.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/parallel.h"
#include "model/format.h"
#include "model/full-names.h"
#include "query/keys/key.h"

enum
{
  TASK_ROWS = 1 << 18,
  LONGEST_TITLE = 80,
  LONGEST_FRACTION = 11, /* characters; of a longer one, people read the first ten digits */
};

struct SlTable
{
  SlTrace *trace;
  SlColumn *columns;
  uint32_t n_columns;
  uint64_t n_rows;
  SlTableSource source;
  gpointer data;
  SlTable *base;  /* for a selection: the table that owns the columns and the data */
  uint32_t *rows; /* and the rows in it */
};

/* The source of a table that rows are added to. */
typedef struct
{
  uint32_t n_columns;
  SL_ARRAY (SlCell) cells;
  SL_ARRAY (SlTarget) targets;
  GStringChunk *texts;
} Stored;

static SlCell
stored_cell (gconstpointer data, uint64_t row, uint32_t column, GString *scratch)
{
  const Stored *stored = data;

  return stored->cells.items[row * stored->n_columns + column];
}

static SlTarget
stored_target (gconstpointer data, uint64_t row)
{
  return ((const Stored *) data)->targets.items[row];
}

static void
free_stored (gpointer data)
{
  Stored *stored = data;

  sl_array_clear (&stored->cells);
  sl_array_clear (&stored->targets);
  g_string_chunk_free (stored->texts);
  g_free (stored);
}

SlTable *
sl_table_new (const SlTrace *trace, const SlColumn *columns, uint32_t n_columns)
{
  static const SlTableSource source = { stored_cell, stored_target, free_stored };
  Stored *stored = g_new0 (Stored, 1);

  stored->n_columns = n_columns;
  stored->texts = g_string_chunk_new (1 << 14);
  return sl_table_new_lazy (trace, columns, n_columns, 0, &source, stored);
}

void
sl_table_add_row (SlTable *table, const SlCell *cells, SlTarget target)
{
  Stored *stored = table->data;

  for (uint32_t i = 0; i < table->n_columns; i++)
    {
      SlCell *cell = sl_array_add (&stored->cells);

      *cell = cells[i];
      cell->text.bytes = cell->text.length == 0
                             ? ""
                             : g_string_chunk_insert_len (stored->texts, cell->text.bytes, (gssize) cell->text.length);
    }
  *sl_array_add (&stored->targets) = target;
  table->n_rows++;
}

/* A key's column needs no title: it has the key's. */
static char *
column_title (const SlColumn *column)
{
  if (column->is_verbatim)
    return sl_format_line (sl_text (column->id), LONGEST_TITLE);
  if (!column->title)
    return sl_key_title (column->id);
  return g_strdup (*column->title ? _ (column->title) : "");
}

SlTable *
sl_table_new_lazy (const SlTrace *trace, const SlColumn *columns, uint32_t n_columns, uint64_t n_rows,
                   const SlTableSource *source, gpointer data)
{
  SlTable *table = g_atomic_rc_box_new0 (SlTable);

  table->trace = trace ? sl_trace_ref (trace) : NULL;
  table->columns = g_memdup2 (columns, n_columns * sizeof *columns);
  table->n_columns = n_columns;
  table->n_rows = n_rows;
  table->source = *source;
  table->data = data;
  for (uint32_t i = 0; i < n_columns; i++)
    {
      table->columns[i].id = g_strdup (columns[i].id);
      table->columns[i].title = column_title (&columns[i]);
    }
  return table;
}

/* Takes a selection and the one that it selects from, and makes the first's rows those of their common base. */
static void
trace_back (uint64_t task, uint32_t worker, gpointer data)
{
  const SlTable *const *tables = data;
  uint32_t *rows = tables[0]->rows;

  for (uint64_t i = task * TASK_ROWS; i < MIN ((task + 1) * TASK_ROWS, tables[0]->n_rows); i++)
    rows[i] = tables[1]->rows[rows[i]];
}

SlTable *
sl_table_select (const SlTable *table, uint32_t *rows, uint64_t n_rows)
{
  SlTable *selection = g_atomic_rc_box_dup (sizeof *table, (SlTable *) table);

  selection->base = sl_table_ref (table->base ? table->base : table);
  selection->rows = rows;
  selection->n_rows = n_rows;
  if (table->rows)
    sl_parallel_for ((n_rows + TASK_ROWS - 1) / TASK_ROWS, trace_back, (const SlTable *[]){ selection, table });
  return selection;
}

SlTable *
sl_table_ref (const SlTable *table)
{
  return g_atomic_rc_box_acquire ((SlTable *) table);
}

static void
clear_base (gpointer data)
{
  SlTable *table = data;

  for (uint32_t i = 0; i < table->n_columns; i++)
    {
      g_free ((char *) table->columns[i].id);
      g_free ((char *) table->columns[i].title);
    }
  g_free (table->columns);
  if (table->source.free)
    table->source.free (table->data);
  sl_trace_unref (table->trace);
}

static void
clear_selection (gpointer data)
{
  SlTable *table = data;

  sl_free (table->rows);
  g_atomic_rc_box_release_full (table->base, clear_base);
}

void
sl_table_unref (SlTable *table)
{
  if (table)
    g_atomic_rc_box_release_full (table, table->base ? clear_selection : clear_base);
}

const SlTrace *
sl_table_trace (const SlTable *table)
{
  return table->trace;
}

uint64_t
sl_table_n_rows (const SlTable *table)
{
  return table->n_rows;
}

uint32_t
sl_table_n_columns (const SlTable *table)
{
  return table->n_columns;
}

const SlColumn *
sl_table_column (const SlTable *table, uint32_t column)
{
  return &table->columns[column];
}

gconstpointer
sl_table_data (const SlTable *table)
{
  return table->data;
}

void
sl_table_prepare (const SlTable *table, SlJob *job)
{
  if (table->source.prepare)
    table->source.prepare (table->data, job);
}

uint32_t
sl_table_find_column (const SlTable *table, const char *id)
{
  for (uint32_t i = 0; i < table->n_columns; i++)
    if (g_str_equal (table->columns[i].id, id))
      return i;
  return SL_NONE;
}

uint64_t
sl_table_source_row (const SlTable *table, uint64_t row)
{
  return table->rows ? table->rows[row] : row;
}

SlCell
sl_table_cell (const SlTable *table, uint64_t row, uint32_t column, GString *scratch)
{
  return table->source.cell (table->data, sl_table_source_row (table, row), column, scratch);
}

SlTarget
sl_table_target (const SlTable *table, uint64_t row)
{
  return table->source.target ? table->source.target (table->data, sl_table_source_row (table, row)) : SL_NO_TARGET;
}

uint64_t
sl_table_row_room (const SlTable *table, uint64_t row)
{
  return table->source.room ? table->source.room (table->data, sl_table_source_row (table, row)) : 0;
}

gboolean
sl_column_is_text (const SlColumn *column)
{
  return column->type == SL_COLUMN_TEXT || column->type == SL_COLUMN_KEY || column->type == SL_COLUMN_JSON;
}

gboolean
sl_column_sorts_descending (const SlColumn *column)
{
  return !sl_column_is_text (column) && column->type != SL_COLUMN_MOMENT;
}

static char *
format_figure (const SlTrace *trace, SlColumnType type, SlCell cell)
{
  switch (type)
    {
    case SL_COLUMN_TIME:
      return sl_format_time (trace, cell.integer);
    case SL_COLUMN_SIGNED_TIME:
      return sl_format_change (trace, cell.integer);
    case SL_COLUMN_MOMENT:
      return sl_format_moment (trace, cell.integer, 1);
    case SL_COLUMN_BOOL:
      return g_strdup (cell.integer ? _ ("yes") : "");
    case SL_COLUMN_PERCENT:
      return sl_format_percent (cell.number);
    case SL_COLUMN_NUMBER:
      return sl_format_number (cell.number);
    default:
      return sl_format_count (cell.integer);
    }
}

void
sl_table_append_cell (const SlTable *table, uint64_t row, uint32_t column, size_t max_chars, GString *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlCell cell = sl_table_cell (table, row, column, scratch);
  SlColumnType type = table->columns[column].type;

  if (cell.unknown || (type == SL_COLUMN_JSON && sl_text_equal (cell.text, SL_TEXT ("{}"))))
    return;
  if (cell.is_numeral && cell.text.length > LONGEST_FRACTION && fabs (cell.number) < 1e9)
    g_string_append (
        out, g_ascii_formatd ((char[G_ASCII_DTOSTR_BUF_SIZE]){ 0 }, G_ASCII_DTOSTR_BUF_SIZE, "%.10g", cell.number));
  else if (table->columns[column].is_verbatim)
    sl_append_ends (out, cell.text, max_chars);
  else if (type == SL_COLUMN_KEY && cell.text.length == 0)
    g_string_append (out, _ ("(none)"));
  else if (sl_column_is_text (&table->columns[column]))
    sl_append_ends (out, sl_respell (table->trace, sl_shorten_path (cell.text, scratch), scratch), max_chars);
  else
    {
      g_autofree char *figure
          = format_figure (cell.is_weight ? sl_trace_units (table->trace, SL_KIND_SAMPLE) : table->trace, type, cell);
      gboolean is_growth
          = type == SL_COLUMN_PERCENT && cell.number >= 0.05 && g_str_has_prefix (table->columns[column].id, "change");
      g_string_append (g_string_append (out, is_growth ? "+" : ""), figure);
      if (g_str_equal (table->columns[column].id, "change_points"))
        /* Translators: percentage points */
        g_string_append (g_string_truncate (out, out->len - strlen ("%")), _ (" pt"));
    }
}

SlTable *
sl_table_where (const SlTable *table, const char *column_id, const char *text)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  uint32_t column = sl_table_find_column (table, column_id);
  uint32_t *rows = sl_new (uint32_t, sl_table_n_rows (table) + 1);
  uint64_t n_rows = 0;

  for (uint32_t row = 0; row < sl_table_n_rows (table); row++)
    if (sl_text_equal (sl_table_cell (table, row, column, scratch).text, sl_text (text)))
      rows[n_rows++] = row;
  return sl_table_select (table, rows, n_rows);
}

int64_t
sl_table_integer (const SlTable *table, uint64_t row, const char *column_id)
{
  return sl_table_cell (table, row, sl_table_find_column (table, column_id), NULL).integer;
}

char *
sl_table_shown (const SlTable *table, uint64_t row, const char *column_id)
{
  const size_t most_chars = 80;
  GString *text = g_string_new (NULL);

  sl_table_append_cell (table, row, sl_table_find_column (table, column_id), most_chars, text);
  return g_string_free (text, FALSE);
}

gboolean
sl_table_has_weights (const SlTable *table)
{
  for (uint32_t i = 0; sl_table_n_rows (table) > 0 && i < sl_table_n_columns (table); i++)
    if (sl_table_column (table, i)->type == SL_COLUMN_TIME && sl_table_cell (table, 0, i, NULL).is_weight)
      return TRUE;
  return FALSE;
}
