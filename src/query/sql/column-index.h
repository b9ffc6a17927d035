/* Finds the rows of a table that have a value in one column. SQLite makes no such index for a virtual table, and a
 * join without one is quadratic. */
#pragma once

#include "query/sql/virtual-table.h"

typedef struct SlColumnIndex SlColumnIndex;

/* For a column of integers or of text. It reads each of the rows once. */
SlColumnIndex *sl_column_index_new (SlDatabase *database, const SlSqlTable *table, const SlSqlColumn *column,
                                    const SlSqlRows *rows);
void sl_column_index_free (SlColumnIndex *index);

typedef struct
{
  const uint32_t *rows;
  uint64_t n;
  gboolean has_others;
} SlFoundRows;

/* The rows that have a value of the column's type, or NULL, in ascending order. A few others may be among them. */
SlFoundRows sl_column_index_find (const SlColumnIndex *index, SlSqlValue value);

/* All rows, of which those that are found are a stretch. For a column of text they are in SQL's order of that. */
SlFoundRows sl_column_index_sorted (const SlColumnIndex *index);
