/* How a table over the model is described.
 *
 * A table numbers its rows from 0 and reads a cell when it is asked for. module.c does the rest for all of them:
 * planning, searching and indexing. */
#pragma once

#include "query/sql/database.h"

typedef struct
{
  int32_t type;        /* SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT or SQLITE_NULL */
  gboolean is_lasting; /* the text is the trace's own */
  union
  {
    int64_t integer;
    double real;
    SlText text;
  };
} SlSqlValue;

#define SL_SQL_NULL ((SlSqlValue){ SQLITE_NULL })
#define SL_SQL_INTEGER(value) ((SlSqlValue){ SQLITE_INTEGER, .integer = (int64_t) (value) })
#define SL_SQL_REAL(value) ((SlSqlValue){ SQLITE_FLOAT, .real = (value) })
#define SL_SQL_TEXT(value) ((SlSqlValue){ SQLITE_TEXT, .text = (value) })

static inline SlSqlValue
sl_sql_index (uint32_t index)
{
  return index == SL_NONE ? SL_SQL_NULL : SL_SQL_INTEGER (index);
}

/* For text that lasts as long as the database. */
static inline SlSqlValue
sl_sql_lasting (SlText text)
{
  return (SlSqlValue){ SQLITE_TEXT, TRUE, .text = text };
}

/* The same, and the empty one is NULL. */
static inline SlSqlValue
sl_sql_name (const char *name)
{
  return name && *name ? sl_sql_lasting (sl_text (name)) : SL_SQL_NULL;
}

/* A moment on the file's own clock, and a length. */
static inline SlSqlValue
sl_sql_moment (const SlTrace *trace, int64_t time)
{
  return trace->profile.lacks_times ? SL_SQL_NULL : SL_SQL_INTEGER (trace->origin + time);
}

static inline SlSqlValue
sl_sql_length (const SlTrace *trace, int64_t length)
{
  return trace->profile.lacks_times ? SL_SQL_NULL : SL_SQL_INTEGER (length);
}

void sl_sql_give (sqlite3_context *context, SlSqlValue value);

/* FALSE unless the value is a whole number, and for an index one below `end`. */
gboolean sl_sql_read_integer (sqlite3_value *value, int64_t *integer);
gboolean sl_sql_read_index (sqlite3_value *value, uint64_t end, uint32_t *index);

typedef enum
{
  SL_SQL_INT,
  SL_SQL_SLICE_ID, /* an integer, declared so that a result can tell */
  SL_SQL_FLOAT,
  SL_SQL_STRING,
} SlSqlType;

#define SL_SQL_SLICE_ID_TYPE "SLICE_INT"

/* As other programs know it. */
const char *sl_sql_type_name (SlSqlType type);

typedef enum
{
  SL_SQL_ASCENDS = 1 << 0,                 /* with the number of the row */
  SL_SQL_IS_ROW = 1 << 1 | SL_SQL_ASCENDS, /* it is that number */
  SL_SQL_IS_RARE = 1 << 2,                 /* few rows have the same value */
  SL_SQL_HIDDEN = 1 << 3,                  /* from `*`; these come last */
} SlSqlTraits;

typedef struct
{
  const char *name;
  SlSqlType type;
  uint32_t field; /* for the table's `read` */
  uint32_t traits;
  const char *about; /* marked with N_(), or NULL */
} SlSqlColumn;

static inline gboolean
sl_sql_is_row_number (const SlSqlColumn *column)
{
  return (column->traits & SL_SQL_IS_ROW) == SL_SQL_IS_ROW;
}

typedef struct
{
  uint32_t n;
  uint64_t *bits; /* of those that are in the view, or NULL for all */
} SlSqlRows;

/* Gives the rows bits, all clear. */
gboolean sl_sql_rows_narrow (SlDatabase *database, SlSqlRows *rows);

static inline void
sl_sql_rows_add (SlSqlRows *rows, uint32_t row)
{
  rows->bits[row / 64] |= UINT64_C (1) << row % 64;
}

static inline gboolean
sl_sql_rows_have (const SlSqlRows *rows, uint32_t row)
{
  return !rows->bits || sl_bits_get (rows->bits, row);
}

typedef SL_ARRAY (uint32_t) SlSqlRowList;

/* A function that fails sets the database's `failure`. */
typedef struct
{
  const char *name;
  const char *about;                                        /* marked with N_() */
  const SlSqlColumn *columns;                               /* the last has no name */
  uint64_t (*count) (const SlTrace *trace);                 /* of its rows; a guess will do if `open` sets `n` */
  gboolean (*open) (SlDatabase *database, SlSqlRows *rows); /* may be NULL; it may narrow the rows */
  SlSqlValue (*read) (SlDatabase *database, uint32_t row, uint32_t field);
  /* For a table that is called with a row: adds its rows in any order. */
  void (*list) (SlDatabase *database, uint32_t row, SlSqlRowList *list);
} SlSqlTable;

/* SQLite takes the first hidden column of a table that is called for its argument, so those have none of their own. */
static inline gboolean
sl_sql_table_has (const SlSqlTable *table, const SlSqlColumn *column)
{
  return column->name && !(table->list && column->traits & SL_SQL_HIDDEN);
}

/* -1 if it has none of that name. */
int32_t sl_sql_find_column (const SlSqlTable *table, const char *name);
