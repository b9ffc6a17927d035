/* Runs SQL over a scope, and gives the result as tables.
 *
 * Each query has a database of its own, so what one creates is gone for the next. It can reach nothing but the trace.
 */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"

typedef struct SlSql SlSql;

/* Runs it up to its first row. The job is for all calls. A wrong query is an SL_ERROR_USAGE, and `mistake` then is a
 * part of `text`, or has NULL bytes. */
SlSql *sl_sql_start (const SlScope *scope, const char *text, SlText *mistake, SlJob *job, GError **error);
void sl_sql_free (SlSql *sql);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlSql, sl_sql_free)

/* The next rows. A column has a type that suits these, and there is none if the last statement has no result. A row
 * leads to its slice if it has the id of one, and to its time if it has `ts`. */
SlTable *sl_sql_fetch (SlSql *sql, uint64_t most_rows, GError **error);

/* Counts the next rows without keeping them. */
gboolean sl_sql_skip (SlSql *sql, uint64_t most_rows, uint64_t *n_rows, GError **error);

gboolean sl_sql_has_more (const SlSql *sql);
gboolean sl_sql_has_columns (const SlSql *sql);

/* All rows at once. */
SlTable *sl_sql_run (const SlScope *scope, const char *text, SlText *mistake, SlJob *job, GError **error);

/* From 1, in characters. */
typedef struct
{
  uint32_t line, column;
} SlSqlPlace;

SlSqlPlace sl_sql_place (const char *text, SlText mistake);
