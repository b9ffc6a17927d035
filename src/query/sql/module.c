#include "query/sql/module.h"

#include "base/sort.h"
#include "query/sql/end-index.h"
#include "query/sql/plan.h"

enum
{
  MOST_COLUMNS = 32,
  CHECK_EVERY = 1024,
};

typedef struct
{
  sqlite3_vtab base;
  SlDatabase *database;
  const SlSqlTable *about;
  int32_t n_columns;
  gboolean is_open;
  SlSqlRows rows;
  /* By column; each is made when it is first used. An SlEndIndex is over that column's index, or the last over all. */
  SlColumnIndex **indexes;
  SlEndIndex **end_indexes;
} Table;

/* A value that a row must have. */
typedef struct
{
  uint32_t field;
  SlSqlValue value;
  GString *copy; /* of its text */
} Test;

typedef struct
{
  sqlite3_vtab_cursor base;
  uint32_t row;
  const uint32_t *list; /* NULL for all rows */
  uint64_t first, end;  /* what is left of it, besides that row */
  gboolean goes_backwards, is_done;
  int32_t indexed;        /* the column whose index the list is a part of, or the number of columns */
  uint64_t offset;        /* of that part */
  const SlEndIndex *ends; /* NULL, or what skips the rows that end before `least_end` */
  int64_t least_end;
  SlSqlRowList listed;
  Test tests[SL_PLAN_MOST_STEPS];
  uint32_t n_tests;
  uint32_t known_columns; /* a bit each. SQLite asks again for each row of an inner loop */
  SlSqlValue cells[MOST_COLUMNS];
} Cursor;

static Table *
table_of (const Cursor *cursor)
{
  return (Table *) cursor->base.pVtab;
}

/* Only for a column that is NOT NULL does SQLite find a min() by asking for the first row. */
static void
declare_column (GString *text, const SlSqlColumn *column, const SlTrace *trace)
{
  gboolean is_always_there = column->traits & SL_SQL_ASCENDS && !trace->profile.lacks_times;

  g_string_append_printf (text, "%s %s%s%s", column->name,
                          column->type == SL_SQL_SLICE_ID ? SL_SQL_SLICE_ID_TYPE : sl_sql_type_name (column->type),
                          column->traits & SL_SQL_HIDDEN ? " HIDDEN" : "", is_always_there ? " NOT NULL" : "");
}

static int
connect_table (sqlite3 *connection, gpointer data, int n_words, const char *const *words, sqlite3_vtab **made,
               char **message)
{
  g_autoptr (GString) text = g_string_new ("CREATE TABLE x");
  Table table = *(const Table *) data;

  for (const SlSqlColumn *column = table.about->columns; sl_sql_table_has (table.about, column); column++)
    declare_column (g_string_append_c (text, table.n_columns++ == 0 ? '(' : ','), column, table.database->trace);

  int result
      = sqlite3_declare_vtab (connection, g_string_append (text, table.about->list ? ",of_id HIDDEN)" : ")")->str);
  if (result != SQLITE_OK)
    return result;
  g_assert (table.n_columns < MOST_COLUMNS);
  table.indexes = g_new0 (SlColumnIndex *, table.n_columns + 1);
  table.end_indexes = g_new0 (SlEndIndex *, table.n_columns + 1);
  *made = g_memdup2 (&table, sizeof table);
  return SQLITE_OK;
}

static int
disconnect_table (sqlite3_vtab *base)
{
  g_autofree Table *table = (Table *) base;

  for (int32_t i = 0; i <= table->n_columns; i++)
    {
      sl_column_index_free (table->indexes[i]);
      sl_end_index_free (table->end_indexes[i]);
    }
  g_free (table->indexes);
  g_free (table->end_indexes);
  sl_free (table->rows.bits);
  return SQLITE_OK;
}

static int
plan (sqlite3_vtab *base, sqlite3_index_info *info)
{
  const Table *table = (Table *) base;

  return sl_sql_plan (table->about, table->n_columns, (double) table->about->count (table->database->trace), info);
}

static int
open_cursor (sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
  Table *table = (Table *) base;

  if (!table->is_open)
    {
      table->rows.n = (uint32_t) MIN (table->about->count (table->database->trace), UINT32_MAX);
      if (table->about->open && !table->about->open (table->database, &table->rows))
        return SQLITE_ERROR;
      table->is_open = TRUE;
    }
  *made = (sqlite3_vtab_cursor *) g_new0 (Cursor, 1);
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *base)
{
  g_autofree Cursor *cursor = (Cursor *) base;

  for (uint32_t i = 0; i < SL_PLAN_MOST_STEPS; i++)
    if (cursor->tests[i].copy)
      g_string_free (cursor->tests[i].copy, TRUE);
  sl_array_clear (&cursor->listed);
  return SQLITE_OK;
}

static uint32_t
row_at (const Cursor *cursor, uint64_t place)
{
  return cursor->list ? cursor->list[place] : (uint32_t) place;
}

static gboolean
passes (const Cursor *cursor)
{
  const Table *table = table_of (cursor);
  gboolean is_in = sl_sql_rows_have (&table->rows, cursor->row);

  for (const Test *test = cursor->tests; is_in && test < cursor->tests + cursor->n_tests; test++)
    {
      SlSqlValue value = table->about->read (table->database, cursor->row, test->field);

      is_in = value.type == test->value.type
              && (value.type == SQLITE_TEXT ? sl_text_equal (value.text, test->value.text)
                                            : value.integer == test->value.integer);
    }
  return is_in;
}

static gboolean
has_more (Cursor *cursor)
{
  if (cursor->ends && cursor->first < cursor->end)
    cursor->first
        = sl_end_index_next (cursor->ends, cursor->offset + cursor->first, cursor->least_end) - cursor->offset;
  return cursor->first < cursor->end;
}

static int
advance (sqlite3_vtab_cursor *base)
{
  Cursor *cursor = (Cursor *) base;
  SlDatabase *database = table_of (cursor)->database;

  cursor->known_columns = 0;
  cursor->is_done = TRUE;
  for (uint32_t n_seen = 1; cursor->is_done && has_more (cursor); n_seen++)
    {
      cursor->row = row_at (cursor, cursor->goes_backwards ? --cursor->end : cursor->first++);
      cursor->is_done = !passes (cursor);
      if (n_seen % CHECK_EVERY == 0 && sl_database_must_stop (database))
        break;
    }
  return database->failure ? SQLITE_ERROR : SQLITE_OK;
}

static void
use_list (Cursor *cursor, SlFoundRows found)
{
  cursor->list = found.rows;
  cursor->end = found.n;
}

static const SlColumnIndex *
get_index (Table *table, int32_t column)
{
  if (!table->indexes[column] && !table->database->failure)
    table->indexes[column]
        = sl_column_index_new (table->database, table->about, &table->about->columns[column], &table->rows);
  return table->indexes[column];
}

static gint
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  return (*(const uint32_t *) a > *(const uint32_t *) b) - (*(const uint32_t *) a < *(const uint32_t *) b);
}

static void
call (Cursor *cursor, sqlite3_value *argument)
{
  const Table *table = table_of (cursor);
  uint32_t row;

  cursor->listed.len = 0;
  if (sl_sql_read_index (argument, table->rows.n, &row))
    table->about->list (table->database, row, &cursor->listed);
  sl_sort_items (cursor->listed.items, cursor->listed.len, sizeof (uint32_t), compare_rows, NULL);
  use_list (cursor, (SlFoundRows){ cursor->listed.items, cursor->listed.len });
}

/* The place of the first row that is above a value, or with `or_equal` not below it. NULL is below all. */
static uint64_t
search (Cursor *cursor, uint32_t field, int64_t wanted, gboolean or_equal)
{
  uint64_t low = cursor->first, high = cursor->end;

  while (low < high)
    {
      uint64_t middle = low + (high - low) / 2;
      SlSqlValue value = table_of (cursor)->about->read (table_of (cursor)->database, row_at (cursor, middle), field);

      if (value.type == SQLITE_NULL || value.integer < wanted || (value.integer == wanted && !or_equal))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* A fraction is cut towards zero, which loses no whole number on either side. */
static void
cut (Cursor *cursor, SlPlanStep step, uint32_t field, sqlite3_value *bound)
{
  int type = sqlite3_value_numeric_type (bound);

  if (type == SQLITE_NULL)
    cursor->end = 0;
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
    return;
  if (step != SL_PLAN_TO)
    cursor->first = search (cursor, field, sqlite3_value_int64 (bound), TRUE);
  if (step != SL_PLAN_FROM)
    cursor->end = search (cursor, field, sqlite3_value_int64 (bound), FALSE);
}

/* No span ends before it starts. Unlike a column, a sum turns no text into a number. */
static void
cut_by_end (Cursor *cursor, SlPlanStep step, uint32_t field, sqlite3_value *bound)
{
  Table *table = table_of (cursor);
  SlEndIndex **ends = &table->end_indexes[cursor->indexed];

  if (sqlite3_value_type (bound) == SQLITE_TEXT || sqlite3_value_type (bound) == SQLITE_BLOB)
    return;
  if (step == SL_PLAN_ENDS_BY || sqlite3_value_type (bound) == SQLITE_NULL)
    cut (cursor, SL_PLAN_TO, field, bound);
  else if (!cursor->goes_backwards && cursor->first < cursor->end)
    {
      SlFoundRows all = cursor->list ? sl_column_index_sorted (table->indexes[cursor->indexed])
                                     : (SlFoundRows){ NULL, table->rows.n };

      cursor->least_end = MAX (cursor->ends ? cursor->least_end : INT64_MIN, sqlite3_value_int64 (bound));
      cursor->offset = cursor->list ? (uint64_t) (cursor->list - all.rows) : 0;
      cursor->ends = *ends = *ends ? *ends : sl_end_index_new (table->database, table->about, &table->rows, all);
    }
}

/* The value as the column would compare it, or NULL if it equals none of the column's. */
static SlSqlValue
convert (sqlite3_value *value, SlSqlType type)
{
  int64_t integer;

  if (type != SL_SQL_STRING)
    return sl_sql_read_integer (value, &integer) ? SL_SQL_INTEGER (integer) : SL_SQL_NULL;

  const char *text = sqlite3_value_type (value) == SQLITE_BLOB ? NULL : (const char *) sqlite3_value_text (value);
  return text ? SL_SQL_TEXT (((SlText){ text, (size_t) sqlite3_value_bytes (value) })) : SL_SQL_NULL;
}

static void
add_test (Cursor *cursor, uint32_t field, SlSqlValue value)
{
  Test *test = &cursor->tests[cursor->n_tests++];

  *test = (Test){ field, value, test->copy };
  if (value.type != SQLITE_TEXT)
    return;
  test->copy = test->copy ? g_string_truncate (test->copy, 0) : g_string_new (NULL);
  test->value.text.bytes = g_string_append_len (test->copy, value.text.bytes, (gssize) value.text.length)->str;
}

static void
match (Cursor *cursor, SlPlanStep step, int32_t column, sqlite3_value *given)
{
  Table *table = table_of (cursor);
  const SlSqlColumn *about = &table->about->columns[column];
  int type = step == SL_PLAN_LOOK_UP_NULL ? SQLITE_NULL : sqlite3_value_type (given);
  gboolean wants_null = type == SQLITE_NULL && (step == SL_PLAN_LOOK_UP_NULL || step == SL_PLAN_LOOK_UP_SAME);
  SlFoundRows found = { .has_others = TRUE };

  /* Whether '05' equals 5 depends on where the number comes from, which only SQLite knows. */
  if (about->type == SL_SQL_STRING && (type == SQLITE_INTEGER || type == SQLITE_FLOAT))
    return;

  SlSqlValue value = wants_null ? SL_SQL_NULL : convert (given, about->type);
  if (value.type == SQLITE_NULL && !wants_null)
    cursor->end = 0;
  else if (step != SL_PLAN_TEST && get_index (table, column))
    {
      found = sl_column_index_find (table->indexes[column], value);
      use_list (cursor, found);
      cursor->indexed = column;
    }
  if (found.has_others && cursor->first < cursor->end
      && sl_job_reserve_text (table->database->job, value.type == SQLITE_TEXT ? value.text.length : 0,
                              &table->database->failure))
    add_test (cursor, about->field, value);
}

static void
take_step (Cursor *cursor, SlPlanStep step, int32_t column, sqlite3_value *value)
{
  const Table *table = table_of (cursor);
  uint32_t row;

  if (step == SL_PLAN_CALL)
    call (cursor, value);
  else if (step == SL_PLAN_ROW)
    {
      cursor->end = sl_sql_read_index (value, table->rows.n, &row) ? (uint64_t) row + 1 : 0;
      cursor->first = row;
    }
  else if (step == SL_PLAN_FROM || step == SL_PLAN_TO || step == SL_PLAN_AT)
    cut (cursor, step, table->about->columns[column].field, value);
  else if (step == SL_PLAN_ENDS_FROM || step == SL_PLAN_ENDS_BY)
    cut_by_end (cursor, step, table->about->columns[column].field, value);
  else
    match (cursor, step, column, value);
}

static int
start (sqlite3_vtab_cursor *base, int order, const char *steps, int n_values, sqlite3_value **values)
{
  Cursor *cursor = (Cursor *) base;
  Table *table = table_of (cursor);

  cursor->first = cursor->n_tests = 0;
  cursor->indexed = table->n_columns;
  cursor->ends = NULL;
  cursor->goes_backwards = order == SL_PLAN_BACKWARDS;
  use_list (cursor, order >= 0 && get_index (table, order) ? sl_column_index_sorted (table->indexes[order])
                                                           : (SlFoundRows){ NULL, table->rows.n });
  for (int32_t i = 0; i < n_values && !table->database->failure; i++, steps += 2)
    take_step (cursor, (SlPlanStep) steps[0], steps[1] - SL_PLAN_FIRST_COLUMN, values[i]);
  return advance (base);
}

static int
is_done (sqlite3_vtab_cursor *base)
{
  return ((const Cursor *) base)->is_done;
}

static int
read_column (sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
  Cursor *cursor = (Cursor *) base;
  const Table *table = table_of (cursor);
  SlSqlValue *cell = &cursor->cells[column];

  if (column == table->n_columns)
    return SQLITE_OK;
  if (!(cursor->known_columns >> column & 1))
    *cell = table->about->read (table->database, cursor->row, table->about->columns[column].field);
  cursor->known_columns |= (uint32_t) (cell->type != SQLITE_TEXT || cell->is_lasting) << column;
  sl_sql_give (context, *cell);
  return table->database->failure ? SQLITE_ERROR : SQLITE_OK;
}

static int
read_rowid (sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
  *rowid = ((const Cursor *) base)->row;
  return SQLITE_OK;
}

gboolean
sl_sql_add_table (SlDatabase *database, const SlSqlTable *table)
{
  /* Without xCreate, the module is a table of its own name. */
  static const sqlite3_module module = {
    .xConnect = connect_table,
    .xBestIndex = plan,
    .xDisconnect = disconnect_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = start,
    .xNext = advance,
    .xEof = is_done,
    .xColumn = read_column,
    .xRowid = read_rowid,
    .xFindFunction = sl_sql_find_hint,
  };
  Table model = { .database = database, .about = table };

  return sqlite3_create_module_v2 (database->connection, table->name, &module, g_memdup2 (&model, sizeof model), g_free)
         == SQLITE_OK;
}
