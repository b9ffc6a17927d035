/* Lets a table see a bound on `ts + dur`, which SQLite keeps from it, since it is on no single column.
 *
 * `b.ts + b.dur > x` becomes `(b.ts + b.dur > x AND hint(b.ts, x) AND hint(b.dur, 0))`. A hint is always true, so the
 * result is the same, but SQLite hands it to the table that its column comes from, through any view. Each comparison
 * has a hint of its own, so a table that gets one on both columns knows that its own spans are meant. */
#pragma once

#include "query/sql/database.h"

/* For a statement that is right. NULL if it has no such bound. */
char *sl_sql_add_end_hints (SlDatabase *database, const char *text);

/* As xFindFunction. */
int sl_sql_find_end_hint (sqlite3_vtab *table, int n_values, const char *name,
                          void (**function) (sqlite3_context *, int, sqlite3_value **), gpointer *data);

/* Of a constraint's `op`, from SQLITE_INDEX_CONSTRAINT_FUNCTION on: whether spans must end by its value, or from it on.
 */
static inline gboolean
sl_sql_hint_is_latest_end (uint8_t op)
{
  return op % 2 == 0;
}
