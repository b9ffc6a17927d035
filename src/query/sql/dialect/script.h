/* Runs a text of statements in Perfetto's dialect, and says where a mistake in it is. */
#pragma once

#include "query/sql/dialect/statement.h"

/* A last statement that has columns is not run, but left in `last` and `names`, as the `prepared` and `written` of an
 * SlStatement. They are otherwise NULL. On failure `mistake` is a part of `text`, or has NULL bytes. */
gboolean sl_script_run (SlDatabase *database, const char *text, sqlite3_stmt **last, sqlite3_stmt **names,
                        SlText *mistake, GError **error);
