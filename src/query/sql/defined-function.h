/* The functions that a query defines for itself. */
#pragma once

#include "query/sql/database.h"

/* A function whose body is a query, which it takes. `parameters` are their names in that, such as "$x". */
gboolean sl_sql_define_function (SlDatabase *database, const char *name, const char *const *parameters,
                                 sqlite3_stmt *body);
