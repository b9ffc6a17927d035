/* Skips the rows of a list that end before a time: a binary tree with the latest `ts + dur` under each node. */
#pragma once

#include "query/sql/column-index.h"

typedef struct SlEndIndex SlEndIndex;

/* For a table with those two columns. A list without `rows` has all of them. It reads each once. */
SlEndIndex *sl_end_index_new (SlDatabase *database, const SlSqlTable *table, const SlSqlRows *rows, SlFoundRows list);
void sl_end_index_free (SlEndIndex *index);

/* The first place from this one on whose row may end at `time` or later. If there is none, it is past the list. */
uint64_t sl_end_index_next (const SlEndIndex *index, uint64_t place, int64_t time);
