/* Rows are counted into buckets. The first is for NULL; a text's is its rank, and an integer's a remainder. */
#include "query/sql/column-index.h"

#include "base/sort.h"

enum
{
  CHECK_EVERY = 1 << 16,
};

struct SlColumnIndex
{
  uint32_t n_buckets;
  uint32_t *starts, *rows;
  SlInterner *texts; /* NULL for integers */
  uint32_t *ranks;
  gboolean has_wrapped; /* some integer is not its own remainder */
};

static uint32_t
bucket_of_integer (const SlColumnIndex *index, int64_t value)
{
  uint64_t n = index->n_buckets - 1;

  return 1 + (uint32_t) ((uint64_t) value < n ? (uint64_t) value : (uint64_t) value % n);
}

/* Until the texts are ranked, their ids stand in. */
static gboolean
read_buckets (SlColumnIndex *index, SlDatabase *database, const SlSqlTable *table, uint32_t field,
              const SlSqlRows *rows, uint32_t *buckets)
{
  for (uint32_t row = 0, n_read = 0; row < rows->n; row++)
    {
      if (!sl_sql_rows_have (rows, row))
        continue;
      if (++n_read % CHECK_EVERY == 0 && !sl_job_check (database->job, &database->failure))
        return FALSE;

      SlSqlValue value = table->read (database, row, field);
      buckets[n_read - 1] = value.type == SQLITE_NULL ? 0
                            : index->texts            ? 1 + sl_interner_add (index->texts, value.text)
                                                      : bucket_of_integer (index, value.integer);
      index->has_wrapped |= value.type == SQLITE_INTEGER && value.integer != buckets[n_read - 1] - 1;
    }
  return TRUE;
}

static gboolean
rank_buckets (SlColumnIndex *index, SlDatabase *database, uint32_t *buckets, uint64_t n)
{
  if (!(index->ranks = sl_rank_texts (index->texts, database->job, &database->failure)))
    return FALSE;
  index->n_buckets = 1 + sl_interner_count (index->texts);
  for (uint64_t i = 0; i < n; i++)
    buckets[i] = buckets[i] == 0 ? 0 : 1 + index->ranks[buckets[i] - 1];
  return TRUE;
}

/* Each bucket is filled from its end, which leaves `starts` at its start. */
static void
fill_buckets (SlColumnIndex *index, const SlSqlRows *rows, const uint32_t *buckets, uint64_t n)
{
  index->starts = sl_new0 (uint32_t, index->n_buckets + 1);
  index->rows = sl_new (uint32_t, n + 1);
  for (uint64_t i = 0; i < n; i++)
    index->starts[buckets[i]]++;
  for (uint32_t bucket = 1; bucket <= index->n_buckets; bucket++)
    index->starts[bucket] += index->starts[bucket - 1];
  for (uint32_t row = rows->n; row-- > 0 && n > 0;)
    if (sl_sql_rows_have (rows, row))
      index->rows[--index->starts[buckets[--n]]] = row;
}

SlColumnIndex *
sl_column_index_new (SlDatabase *database, const SlSqlTable *table, const SlSqlColumn *column, const SlSqlRows *rows)
{
  uint64_t n = rows->bits ? sl_bits_count (rows->bits, 0, rows->n) : rows->n;

  if (!sl_job_reserve (database->job, 4 * n * sizeof (uint32_t), &database->failure))
    return NULL;

  sl_autofree uint32_t *buckets = sl_new0 (uint32_t, n + 1);
  SlColumnIndex *index = g_new0 (SlColumnIndex, 1);

  index->n_buckets = 1 + g_spaced_primes_closest ((guint) n);
  index->texts = column->type == SL_SQL_STRING ? sl_interner_new () : NULL;
  if (!read_buckets (index, database, table, column->field, rows, buckets)
      || (index->texts && !rank_buckets (index, database, buckets, n)))
    {
      sl_column_index_free (index);
      return NULL;
    }
  fill_buckets (index, rows, buckets, n);
  return index;
}

void
sl_column_index_free (SlColumnIndex *index)
{
  if (!index)
    return;
  sl_free (index->starts);
  sl_free (index->rows);
  sl_free (index->ranks);
  sl_interner_free (index->texts);
  g_free (index);
}

SlFoundRows
sl_column_index_find (const SlColumnIndex *index, SlSqlValue value)
{
  uint32_t bucket = value.type == SQLITE_INTEGER ? bucket_of_integer (index, value.integer) : 0, id;

  if (value.type == SQLITE_TEXT)
    {
      if (!sl_interner_find (index->texts, value.text, &id))
        return (SlFoundRows){ index->rows };
      bucket = 1 + index->ranks[id];
    }
  return (SlFoundRows){ index->rows + index->starts[bucket], index->starts[bucket + 1] - index->starts[bucket],
                        value.type == SQLITE_INTEGER && (index->has_wrapped || value.integer != bucket - 1) };
}

SlFoundRows
sl_column_index_sorted (const SlColumnIndex *index)
{
  return (SlFoundRows){ index->rows, index->starts[index->n_buckets] };
}
