/* Lets a table see a bound on `ts + dur`, which SQLite keeps from it, since it is on no single column.
 *
 * `b.ts + b.dur > x` becomes `(b.ts + b.dur > x AND hint(b.ts, x) AND hint(b.dur, x))`, which has the same value.
 * SQLite hands a hint to the table that its column comes from, through any view; see plan.h. */
#pragma once

#include "query/sql/database.h"

/* For a statement that is right. NULL if it has no such bound. */
char *sl_sql_add_end_hints (SlDatabase *database, const char *text);
