#include "query/sql/virtual-table.h"

void
sl_sql_give (sqlite3_context *context, SlSqlValue value)
{
  if (value.type == SQLITE_INTEGER)
    sqlite3_result_int64 (context, value.integer);
  else if (value.type == SQLITE_FLOAT)
    sqlite3_result_double (context, value.real);
  else if (value.type == SQLITE_TEXT)
    sqlite3_result_text64 (context, value.text.bytes, value.text.length,
                           value.is_lasting ? SQLITE_STATIC : SQLITE_TRANSIENT, SQLITE_UTF8);
  else
    sqlite3_result_null (context);
}

gboolean
sl_sql_read_integer (sqlite3_value *value, int64_t *integer)
{
  int type = sqlite3_value_numeric_type (value);

  *integer = sqlite3_value_int64 (value);
  return type == SQLITE_INTEGER || (type == SQLITE_FLOAT && sqlite3_value_double (value) == (double) *integer);
}

gboolean
sl_sql_read_index (sqlite3_value *value, uint64_t end, uint32_t *index)
{
  int64_t integer;
  gboolean is_whole = sl_sql_read_integer (value, &integer);

  *index = (uint32_t) integer;
  return is_whole && (uint64_t) integer < end;
}

gboolean
sl_sql_rows_narrow (SlDatabase *database, SlSqlRows *rows)
{
  if (!sl_job_reserve (database->job, rows->n / 8, &database->failure))
    return FALSE;
  rows->bits = sl_new0 (uint64_t, rows->n / 64 + 1);
  return TRUE;
}

const char *
sl_sql_type_name (SlSqlType type)
{
  return type == SL_SQL_STRING ? "TEXT" : type == SL_SQL_FLOAT ? "REAL" : "INTEGER";
}

int32_t
sl_sql_find_column (const SlSqlTable *table, const char *name)
{
  for (int32_t i = 0; table->columns[i].name; i++)
    if (g_str_equal (table->columns[i].name, name))
      return i;
  return -1;
}
