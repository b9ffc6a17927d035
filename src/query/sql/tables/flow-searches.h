/* The tables that are called with a slice, and have the rows of `flow` that lead from it or to it. */
#pragma once

#include "query/sql/database.h"

typedef struct
{
  const char *name;
  const char *about; /* marked with N_() */
  const char *query;
} SlFlowSearch;

/* It ends with a row of zeroes. */
extern const SlFlowSearch sl_sql_flow_searches[];

gboolean sl_sql_add_flow_searches (SlDatabase *database);
