#include "query/sql/end-index.h"

enum
{
  ROWS_A_LEAF = 4,
  CHECK_EVERY = 1 << 16,
};

struct SlEndIndex
{
  uint64_t n_leaves; /* a power of two */
  int64_t *ends;     /* the root is 1, and the children of n are 2n and 2n + 1 */
};

static gboolean
read_leaves (SlEndIndex *index, SlDatabase *database, const SlSqlTable *table, const SlSqlRows *rows, SlFoundRows list)
{
  uint32_t ts = table->columns[sl_sql_find_column (table, "ts")].field;
  uint32_t dur = table->columns[sl_sql_find_column (table, "dur")].field;

  for (uint64_t place = 0; place < list.n; place++)
    {
      uint32_t row = list.rows ? list.rows[place] : (uint32_t) place;
      int64_t *leaf = &index->ends[index->n_leaves + place / ROWS_A_LEAF], end = INT64_MIN;

      if (place % CHECK_EVERY == 0 && !sl_job_check (database->job, &database->failure))
        return FALSE;
      if (sl_sql_rows_have (rows, row))
        end = sl_time_add (table->read (database, row, ts).integer, table->read (database, row, dur).integer);
      *leaf = MAX (*leaf, end);
    }
  return TRUE;
}

SlEndIndex *
sl_end_index_new (SlDatabase *database, const SlSqlTable *table, const SlSqlRows *rows, SlFoundRows list)
{
  uint64_t n_leaves = UINT64_C (1) << g_bit_storage (list.n / ROWS_A_LEAF);

  if (!sl_job_reserve (database->job, 2 * n_leaves * sizeof (int64_t), &database->failure))
    return NULL;

  SlEndIndex *index = g_new (SlEndIndex, 1);
  *index = (SlEndIndex){ n_leaves, sl_new (int64_t, 2 * n_leaves) };
  for (uint64_t node = n_leaves; node < 2 * n_leaves; node++)
    index->ends[node] = INT64_MIN;
  if (!read_leaves (index, database, table, rows, list))
    {
      sl_end_index_free (index);
      return NULL;
    }
  for (uint64_t node = n_leaves - 1; node > 0; node--)
    index->ends[node] = MAX (index->ends[2 * node], index->ends[2 * node + 1]);
  return index;
}

void
sl_end_index_free (SlEndIndex *index)
{
  if (index)
    sl_free (index->ends);
  g_free (index);
}

uint64_t
sl_end_index_next (const SlEndIndex *index, uint64_t place, int64_t time)
{
  uint64_t node = index->n_leaves + place / ROWS_A_LEAF;

  while (index->ends[node] < time)
    {
      /* To the largest subtree that starts where this one ends. Past the last, that is the root. */
      node++;
      node >>= __builtin_ctzll (node);
      if (node == 1)
        return index->n_leaves * ROWS_A_LEAF;
    }
  while (node < index->n_leaves)
    node = 2 * node + (index->ends[2 * node] < time);
  return MAX (place, (node - index->n_leaves) * ROWS_A_LEAF);
}
