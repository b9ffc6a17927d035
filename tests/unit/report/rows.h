/* Scopes and tables in a form that tests can write down. */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"
#include "support.h"

/* `filter` may be NULL. */
SlScope *sl_test_scope (const SlTrace *trace, const char *filter, SlRange range);

/* A line for each row, with "|" between cells. `columns` has ids with spaces between them, or is NULL for all. */
char *sl_test_rows (const SlTable *table, const char *columns);

#define assert_rows(table, columns, expected)                                                                          \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    g_autofree char *rows = sl_test_rows (table, columns);                                                             \
    g_assert_cmpstr (rows, ==, expected);                                                                              \
  }                                                                                                                    \
  G_STMT_END
