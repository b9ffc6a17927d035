/* Chooses how a table finds the rows for one of SQLite's loops, and tells it what that costs.
 *
 * A plan is a string with two characters for each value that SQLite will pass: a step, and a column. The first step may
 * choose a list of rows, and the others cut it or test each row. Bounds and texts may leave too many, so SQLite checks
 * those again. */
#pragma once

#include "query/sql/virtual-table.h"

typedef enum
{
  SL_PLAN_CALL = 'c',
  SL_PLAN_ROW = 'r',
  SL_PLAN_LOOK_UP = 'l',
  SL_PLAN_LOOK_UP_SAME = 's', /* for IS, which also finds NULL */
  SL_PLAN_LOOK_UP_NULL = 'n',
  SL_PLAN_TEST = 't',
  SL_PLAN_FROM = '>',
  SL_PLAN_TO = '<',
  SL_PLAN_AT = '=',
  SL_PLAN_ENDS_FROM = 'e', /* the two bounds on `ts + dur` */
  SL_PLAN_ENDS_BY = 'b',
} SlPlanStep;

enum
{
  SL_PLAN_FIRST_COLUMN = 'A',
  SL_PLAN_MOST_STEPS = 8,
  /* The plan's number is one of these, or the column of text to sort by. */
  SL_PLAN_FORWARDS = -1,
  SL_PLAN_BACKWARDS = -2,
};

/* As xBestIndex. The column after the table's own is its argument. */
int sl_sql_plan (const SlSqlTable *table, int32_t n_columns, double n_rows, sqlite3_index_info *info);

/* A hint is a function of a column and a bound, which is always true. A table that gets the same one on `ts` and on
 * `dur` may leave out the rows whose sum of those is beyond the bound. This makes one, and gives its name. */
char *sl_sql_new_hint (SlDatabase *database, gboolean is_latest_end);

/* As xFindFunction. */
int sl_sql_find_hint (sqlite3_vtab *table, int n_values, const char *name,
                      void (**function) (sqlite3_context *, int, sqlite3_value **), gpointer *data);
