/* JSON and CSV. Batches of rows become text on all cores and are written in order. Rows that need much memory
 * wait for their turn to be written, and then become text one at a time. */
#include "export/table/table-export.h"

#include <math.h>

#include "base/json/text.h"
#include "base/json/writer.h"
#include "base/parallel.h"
#include "export/table/table-markdown.h"
#include "export/table/table-text.h"
#include "model/format.h"

enum
{
  BATCH_ROWS = 1024,
  BATCH_BYTES = 3 << 20,
};

typedef struct
{
  uint64_t first, end;
  uint64_t next;     /* the first row that is not yet text */
  gboolean has_turn; /* to be written, so no other batch asks for memory */
  GString *text, *scratch;
} Batch;

typedef struct
{
  const SlTable *table;
  const SlTableStyle *style;
  SlOutput *output;
  SlJob *job;
  GError **error;
  gboolean failed;
  GPtrArray *openings; /* of GString: what comes before each column's value */
  Batch *batches;
  uint64_t next_row, n_rows;
} Writer;

/* A percentage needs no more than ten digits. */
static void
append_number (GString *out, double number, SlColumnType type)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (number == rint (number) && fabs (number) < 1e18)
    sl_json_add_integer (out, NULL, llrint (number));
  else if (type == SL_COLUMN_PERCENT)
    sl_json_add_raw (out, NULL, sl_text (g_ascii_formatd (text, sizeof text, "%.10g", number)));
  else
    sl_json_add_number (out, NULL, number);
}

static void
append_csv_text (GString *out, SlText text)
{
  gboolean quoted = FALSE;

  for (size_t i = 0; i < text.length; i++)
    quoted |= text.bytes[i] == ',' || text.bytes[i] == '"' || text.bytes[i] == ';' || (uint8_t) text.bytes[i] < ' ';
  if (quoted)
    g_string_append_c (out, '"');
  /* A spreadsheet would take these for a formula. */
  if (text.length > 0 && strchr ("=+-@\t\r", text.bytes[0]))
    g_string_append_c (out, '\'');
  if (!quoted)
    {
      g_string_append_len (out, text.bytes, (gssize) text.length);
      return;
    }
  for (size_t i = 0; i < text.length; i++)
    {
      if (text.bytes[i] == '"')
        g_string_append_c (out, '"');
      g_string_append_c (out, text.bytes[i]);
    }
  g_string_append_c (out, '"');
}

static void
append_text (const SlTableStyle *style, SlColumnType type, SlText text, GString *out)
{
  if (style->format == SL_TABLE_CSV)
    {
      g_autofree char *safe = style->to_terminal ? sl_format_line (text, SIZE_MAX) : NULL;
      append_csv_text (out, safe ? sl_text (safe) : text);
    }
  else if (type == SL_COLUMN_JSON)
    sl_json_add_raw (out, NULL, text);
  else
    sl_json_add_text (out, NULL, text);
}

/* CSV has JSON's numbers and booleans. */
static void
append_cell (const SlTableStyle *style, const SlColumn *column, SlCell cell, GString *out)
{
  gboolean is_number = column->type == SL_COLUMN_PERCENT || column->type == SL_COLUMN_NUMBER;

  if (cell.unknown || (is_number && !isfinite (cell.number)))
    g_string_append (out, style->format == SL_TABLE_JSON ? "null" : "");
  else if (cell.is_numeral)
    g_string_append_len (out, cell.text.bytes, (gssize) cell.text.length);
  else if (sl_column_is_text (column))
    append_text (style, column->type, cell.text, out);
  else if (is_number)
    append_number (out, cell.number, column->type);
  else if (column->type == SL_COLUMN_BOOL)
    sl_json_add_boolean (out, NULL, cell.integer != 0);
  else
    sl_json_add_integer (out, NULL, cell.integer);
}

static gboolean
fetch_rows (uint32_t worker, gpointer data)
{
  Writer *writer = data;
  Batch *batch = &writer->batches[worker];

  batch->first = batch->next = writer->next_row;
  batch->has_turn = FALSE;
  batch->end = writer->next_row = MIN (batch->first + BATCH_ROWS, writer->n_rows);
  if (!batch->text && batch->first < batch->end)
    {
      batch->text = g_string_new (NULL);
      batch->scratch = g_string_new (NULL);
    }
  return batch->first < batch->end;
}

static gboolean
has_room (const Writer *writer, const Batch *batch, uint64_t bytes)
{
  return bytes < SL_LONG_TEXT_BYTES || (batch->has_turn && sl_job_reserve_heap (writer->job, bytes, writer->error));
}

static gboolean
append_cells (const Writer *writer, const Batch *batch)
{
  GString *out = batch->text;
  uint64_t n_copies = writer->style->to_terminal ? 2 : 1;

  for (uint32_t i = 0; i < writer->openings->len; i++)
    {
      const GString *opening = writer->openings->pdata[i];
      SlCell cell = sl_table_cell (writer->table, batch->next, i, batch->scratch);
      uint64_t room = cell.text.length > 0 ? n_copies * sl_json_room_for (cell.text) : 0;

      if (!has_room (writer, batch, room + (batch->has_turn ? out->len : 0)))
        return FALSE;
      g_string_append_len (out, opening->str, (gssize) opening->len);
      append_cell (writer->style, sl_table_column (writer->table, i), cell, out);
    }
  return TRUE;
}

/* Without the memory for it, it appends nothing. */
static gboolean
append_next_row (const Writer *writer, Batch *batch)
{
  gboolean is_json = writer->style->format == SL_TABLE_JSON;
  size_t start = batch->text->len;

  if (!has_room (writer, batch, sl_table_row_room (writer->table, batch->next)) || !append_cells (writer, batch))
    {
      g_string_truncate (batch->text, start);
      return FALSE;
    }
  batch->next++;
  if (is_json)
    sl_json_close (batch->text, '}');
  if (is_json && (batch->next < writer->n_rows || writer->style->n_later_rows > 0))
    sl_json_new_line (batch->text);
  else
    g_string_append_c (batch->text, '\n');
  return TRUE;
}

static void
format_rows (uint32_t worker, gpointer data)
{
  const Writer *writer = data;
  Batch *batch = &writer->batches[worker];

  while (batch->next < batch->end && batch->text->len < BATCH_BYTES && !sl_job_cancelled (writer->job))
    if (!append_next_row (writer, batch))
      return;
}

static gboolean
write_text (const Writer *writer, const Batch *batch)
{
  sl_output_write (writer->output, batch->text->str, batch->text->len);
  g_string_truncate (batch->text, 0);
  return sl_job_check (writer->job, writer->error);
}

static gboolean
write_rows (uint32_t worker, gpointer data)
{
  Writer *writer = data;
  Batch *batch = &writer->batches[worker];

  batch->has_turn = TRUE;
  writer->failed = !write_text (writer, batch);
  while (!writer->failed && !sl_output_failed (writer->output) && batch->next < batch->end)
    writer->failed = !append_next_row (writer, batch) || !write_text (writer, batch);
  sl_job_advance (writer->job, batch->end - batch->first);
  return !writer->failed && !sl_output_failed (writer->output);
}

static void
free_string (gpointer string)
{
  if (string)
    g_string_free (string, TRUE);
}

static void
write_heading (const Writer *writer)
{
  gboolean json = writer->style->format == SL_TABLE_JSON;
  g_autoptr (GString) heading = g_string_new (json ? "[" : "");

  for (uint32_t i = 0; i < sl_table_n_columns (writer->table); i++)
    {
      SlText id = sl_text (sl_table_column (writer->table, i)->id);
      GString *opening = g_string_new (i > 0 ? "," : json ? "{" : "");

      if (json)
        sl_json_add_key (opening, id);
      else
        append_text (writer->style, SL_COLUMN_TEXT, id, g_string_append (heading, opening->str));
      g_ptr_array_add (writer->openings, opening);
    }
  if (!writer->style->is_continued)
    sl_output_printf (writer->output, "%s%s", heading->str, json && writer->n_rows == 0 ? "" : "\n");
}

gboolean
sl_table_write (const SlTable *table, const SlTableStyle *style, SlOutput *output, SlJob *job, GError **error)
{
  static const SlPipeline steps = { fetch_rows, format_rows, write_rows };

  if (style->format == SL_TABLE_TEXT)
    return sl_table_write_text (table, style, output, job, error);
  if (style->format == SL_TABLE_MARKDOWN)
    return sl_table_write_markdown (table, style, output, job, error);

  uint32_t n_workers = sl_parallel_workers ();
  g_autoptr (GPtrArray) openings = g_ptr_array_new_with_free_func (free_string);
  g_autofree Batch *batches = g_new0 (Batch, n_workers);
  Writer writer = { table, style, output, job, error, .openings = openings, .batches = batches };

  writer.n_rows = MIN (sl_table_n_rows (table), style->limit);
  if (writer.n_rows == sl_table_n_rows (table))
    sl_table_prepare (table, job);
  sl_job_expect (job, writer.n_rows);
  write_heading (&writer);
  sl_parallel_pipeline (&steps, &writer);
  sl_output_print (output, style->format == SL_TABLE_JSON && style->n_later_rows == 0 ? "]\n" : "");
  for (uint32_t i = 0; i < n_workers; i++)
    {
      free_string (batches[i].text);
      free_string (batches[i].scratch);
    }
  return !writer.failed;
}
