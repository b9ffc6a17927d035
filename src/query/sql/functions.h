/* The functions that queries have beyond SQLite's own. */
#pragma once

#include "query/sql/database.h"

typedef struct
{
  const char *name;
  const char *call; /* for people: its arguments in brackets */
  int32_t n_arguments;
  void (*run) (sqlite3_context *context, int n_values, sqlite3_value **values); /* NULL for a percentile */
} SlSqlFunction;

/* It ends with a row of zeroes. */
extern const SlSqlFunction sl_sql_functions[];

gboolean sl_sql_add_functions (SlDatabase *database);
