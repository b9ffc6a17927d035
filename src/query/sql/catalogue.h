/* All tables and views that a query can name, and their descriptions. */
#pragma once

#include "query/sql/virtual-table.h"

/* It ends with NULL. */
extern const SlSqlTable *const sl_sql_tables[];

/* The views are plain SQL over the tables, so a converted file has them too. */
gboolean sl_sql_add_views (sqlite3 *connection);

/* Queries for `.tables`, and for `.schema` with a table's name or NULL. The second is NULL for a wrong name. */
char *sl_sql_describe_tables (void);
char *sl_sql_describe_columns (SlDatabase *database, const char *name);
