/* Runs a text of statements in Perfetto's dialect, and says where a mistake in it is. On failure `mistake` is a part of
 * the text as it was written, or has NULL bytes. */
#pragma once

#include "query/sql/dialect/macros.h"
#include "query/sql/dialect/statement.h"

/* Checks its limits, and expands its macros. */
SlExpansion *sl_script_read (const char *text, SlText *mistake, GError **error);

/* A last statement that has columns is not run, but left in `last` and `names`, as the `prepared` and `written` of an
 * SlStatement. They are otherwise NULL. */
gboolean sl_script_run (SlDatabase *database, const SlExpansion *script, sqlite3_stmt **last, sqlite3_stmt **names,
                        SlText *mistake, GError **error);
