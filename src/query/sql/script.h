/* Runs a text of statements in Perfetto's dialect, and says where a mistake in it is. */
#pragma once

#include "query/sql/database.h"

enum
{
  SL_SQL_MOST_BYTES = 128 << 10,
  /* Names, keywords and operators. When SQLite expands views, each can add a level to its recursion, which no limit of
   * its own bounds. So many fit in 2 MiB, the smallest stack that a thread gets by default. */
  SL_SQL_MOST_WORDS = 4000,
};

/* A last statement that has columns is not run, but left prepared in `last`, which is otherwise NULL. On
 * failure `mistake` is a part of `text`, or has NULL bytes. */
gboolean sl_script_run (SlDatabase *database, const char *text, sqlite3_stmt **last, SlText *mistake, GError **error);
