/* Makes a table over the model one of SQLite's virtual tables. */
#pragma once

#include "query/sql/virtual-table.h"

gboolean sl_sql_add_table (SlDatabase *database, const SlSqlTable *table);
