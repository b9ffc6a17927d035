/* One statement of a query: how it is found, handed to SQLite, and blamed for a mistake. What gives FALSE has set the
 * error and the mistake. */
#pragma once

#include "query/sql/database.h"
#include "query/sql/tokens.h"

enum
{
  SL_SQL_MOST_BYTES = 128 << 10,
  /* Names, keywords and operators. When SQLite expands views, each can add a level to its recursion, which no limit of
   * its own bounds. So many fit in half the usual stack of 8 MiB. */
  SL_SQL_MOST_WORDS = 4000,
  SL_SQL_MOST_PARAMETERS = 16, /* SQLite leaves no more of its constraints to a table */
};

typedef struct
{
  SlDatabase *database;
  const char *start, *end;
  const char *script;     /* the text that it is a part of */
  sqlite3_stmt *prepared; /* what it comes to, if it has still to be run */
  sqlite3_stmt *written;  /* the same without hints, so it has the columns' own names */
  SlText *mistake;
  GError **error;
} SlStatement;

/* Moves to the next that is not empty. At the end it is FALSE, and that is no error. */
gboolean sl_statement_next (SlStatement *statement);

/* Moves past a list such as `(a LONG, b JOINID(slice.id))`, if there is one, and gives its names after a prefix. */
GStrv sl_statement_read_names (const SlStatement *statement, SlText *token, const char *prefix);

/* Moves past a function's or a macro's parameters, and RETURNS. They start with `$`, and are set even on failure. */
gboolean sl_statement_read_parameters (const SlStatement *statement, SlText *token, GStrv *parameters);

/* `format` may have a %s for the text. */
gboolean sl_statement_refuse (const SlStatement *statement, SlText text, const char *format);
gboolean sl_statement_refuse_token (const SlStatement *statement, SlText token);

/* For SQLite's last error. `offset` is SQLite's, counted from `from`, or -1. */
gboolean sl_statement_fail (const SlStatement *statement, const char *from, int64_t offset);

/* Prepares `head`, followed by the statement from `rest` on. */
gboolean sl_statement_prepare (SlStatement *statement, const char *head, const char *rest);

/* SQLite would take an unknown one for NULL. `known` ends with NULL. */
gboolean sl_statement_check_parameters (const SlStatement *statement, const char *const *known);

/* Runs what is prepared, if anything is, and then drops it. */
gboolean sl_statement_run (SlStatement *statement);
void sl_statement_drop (SlStatement *statement);
