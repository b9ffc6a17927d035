/* Keeps the rows of a statement, in nine bytes a cell, and makes a table of them. */
#pragma once

#include "query/sql/virtual-table.h"
#include "query/table/table.h"

typedef struct SlResult SlResult;

/* With NULL it has no columns. */
SlResult *sl_result_new (sqlite3_stmt *statement);
void sl_result_free (SlResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlResult, sl_result_free)

/* Fails once the rows take more memory than is left. */
gboolean sl_result_add_row (SlResult *result, sqlite3_stmt *statement, SlJob *job, GError **error);

SlTable *sl_result_free_to_table (SlResult *result, const SlDatabase *database);
