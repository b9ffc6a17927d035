/* Sorts a table. Each cell is read once and becomes a number; a text becomes its rank among the distinct ones. */
#include "base/parallel.h"
#include "base/sort.h"
#include "query/table/table.h"

#define SIGN_BIT (UINT64_C (1) << 63)

enum
{
  BATCH_ROWS = 4096,
  BATCH_BYTES = 3 << 20,
  PREFETCH_AHEAD = 12,
};

typedef struct
{
  uint64_t first, end;
  uint64_t copied_end;      /* the rows from here on need much memory, and are read one at a time */
  GString *scratch, *bytes; /* the batch's texts, one after another */
  struct
  {
    uint32_t hash, length;
  } texts[BATCH_ROWS];
} Batch;

typedef struct
{
  const SlTable *table;
  uint32_t column;
  SlColumnType type;
  uint64_t flip; /* all ones to descend */
  SlJob *job;
  GError **error;
  gboolean failed;
  SlInterner *texts;
  uint32_t *ids, *ranks;
  Batch *batches;
  uint64_t next_row;
} Sorter;

static uint64_t
number_key (double number)
{
  uint64_t bits;

  memcpy (&bits, &number, sizeof bits);
  return number < 0 ? ~bits : bits | SIGN_BIT;
}

static uint64_t
figure_key (uint32_t row, gconstpointer data)
{
  const Sorter *sorter = data;
  SlCell cell = sl_table_cell (sorter->table, row, sorter->column, NULL);
  uint64_t bits = (uint64_t) cell.integer ^ SIGN_BIT;

  if (sorter->type == SL_COLUMN_PERCENT || sorter->type == SL_COLUMN_NUMBER)
    bits = number_key (cell.number);
  return (cell.unknown ? 0 : bits) ^ sorter->flip;
}

static uint64_t
text_key (uint32_t row, gconstpointer data)
{
  const Sorter *sorter = data;

  return sorter->ranks[sorter->ids[row]] ^ sorter->flip;
}

/* A query's column may have both. As in SQL, numbers come after NULL and before texts. */
static uint64_t
mixed_key (uint32_t row, gconstpointer data)
{
  const Sorter *sorter = data;
  SlCell cell = sl_table_cell (sorter->table, row, sorter->column, NULL);
  uint64_t key = cell.is_numeral ? number_key (cell.number) / 2 : SIGN_BIT | sorter->ranks[sorter->ids[row]];

  return (cell.unknown ? 0 : key) ^ sorter->flip;
}

static gboolean
fetch_rows (uint32_t worker, gpointer data)
{
  Sorter *sorter = data;
  Batch *batch = &sorter->batches[worker];

  batch->first = sorter->next_row;
  batch->end = sorter->next_row = MIN (batch->first + BATCH_ROWS, sl_table_n_rows (sorter->table));
  return batch->first < batch->end;
}

static void
read_texts (uint32_t worker, gpointer data)
{
  const Sorter *sorter = data;
  Batch *batch = &sorter->batches[worker];

  g_string_truncate (batch->bytes, 0);
  for (batch->copied_end = batch->first; batch->copied_end < batch->end; batch->copied_end++)
    {
      uint64_t row = batch->copied_end;

      if (sl_table_row_room (sorter->table, row) >= SL_LONG_TEXT_BYTES)
        return;

      SlText text = sl_table_cell (sorter->table, row, sorter->column, batch->scratch).text;
      if (batch->bytes->len + text.length > BATCH_BYTES)
        return;
      batch->texts[row - batch->first].hash = text.length > 0 ? sl_text_hash (text) : 0;
      batch->texts[row - batch->first].length = (uint32_t) text.length;
      g_string_append_len (batch->bytes, text.bytes, (gssize) text.length);
    }
}

static gboolean
number_long_text (const Sorter *sorter, uint64_t row, GString *scratch)
{
  if (!sl_job_reserve_heap (sorter->job, sl_table_row_room (sorter->table, row), sorter->error))
    return FALSE;

  SlText text = sl_table_cell (sorter->table, row, sorter->column, scratch).text;
  if (!sl_job_reserve_text (sorter->job, text.length, sorter->error))
    return FALSE;
  sorter->ids[row] = sl_interner_add (sorter->texts, text);
  return TRUE;
}

static gboolean
number_texts (uint32_t worker, gpointer data)
{
  Sorter *sorter = data;
  const Batch *batch = &sorter->batches[worker];
  const char *at = batch->bytes->str;

  for (uint64_t i = 0, n = batch->copied_end - batch->first; i < n; at += batch->texts[i++].length)
    {
      sl_interner_prefetch (sorter->texts, batch->texts[MIN (i + PREFETCH_AHEAD, n - 1)].hash);
      sorter->ids[batch->first + i]
          = sl_interner_add_hashed (sorter->texts, (SlText){ at, batch->texts[i].length }, batch->texts[i].hash);
    }
  sorter->failed = !sl_job_check (sorter->job, sorter->error);
  for (uint64_t row = batch->copied_end; row < batch->end && !sorter->failed; row++)
    sorter->failed = !number_long_text (sorter, row, batch->scratch);
  return !sorter->failed;
}

static gboolean
rank_texts (Sorter *sorter)
{
  static const SlPipeline steps = { fetch_rows, read_texts, number_texts };
  uint32_t n_workers = sl_parallel_workers ();
  g_autoptr (SlInterner) texts = sorter->texts = sl_interner_new ();
  g_autofree Batch *batches = sorter->batches = g_new (Batch, n_workers);

  if (!(sorter->ids = sl_order_new (sl_table_n_rows (sorter->table), sorter->job, sorter->error)))
    return FALSE;
  for (uint32_t i = 0; i < n_workers; i++)
    {
      batches[i].scratch = g_string_new (NULL);
      batches[i].bytes = g_string_new (NULL);
    }
  sl_parallel_pipeline (&steps, sorter);
  for (uint32_t i = 0; i < n_workers; i++)
    {
      g_string_free (batches[i].scratch, TRUE);
      g_string_free (batches[i].bytes, TRUE);
    }
  return !sorter->failed && (sorter->ranks = sl_rank_texts (texts, sorter->job, sorter->error));
}

SlTable *
sl_table_sorted (const SlTable *table, uint32_t column, gboolean descending, SlJob *job, GError **error)
{
  const SlColumn *about = sl_table_column (table, column);
  Sorter sorter = { table, column, about->type, descending ? UINT64_MAX : 0, job, error };
  uint64_t n_rows = sl_table_n_rows (table);

  sl_table_prepare (table, job);

  sl_autofree uint32_t *order = sl_order_new (n_rows, job, error);
  gboolean sorted = order && (!sl_column_is_text (about) || rank_texts (&sorter))
                    && sl_sort (order, n_rows,
                                !sorter.ranks        ? figure_key
                                : about->is_verbatim ? mixed_key
                                                     : text_key,
                                &sorter, job, error);

  sl_free (sorter.ids);
  sl_free (sorter.ranks);
  return sorted ? sl_table_select (table, g_steal_pointer (&order), n_rows) : NULL;
}
