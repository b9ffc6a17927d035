#include "query/sql/defined-function.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"

enum
{
  MOST_OPEN_CALLS = 64,
  GUESSED_ROWS = 8,
};

typedef struct
{
  SlDatabase *database;
  GStrv parameters;
  char *text, *declaration;
  int32_t n_columns;
  sqlite3_stmt *bodies[MOST_OPEN_CALLS]; /* for each of its calls that are open at once; the database finalises them */
  uint32_t n_open;
} Defined;

typedef SL_ARRAY (sqlite3_value *) Values;

static void
defined_free (gpointer data)
{
  g_autofree Defined *function = data;

  g_strfreev (function->parameters);
  g_free (function->text);
  g_free (function->declaration);
}

static void
values_clear (Values *values)
{
  for (uint64_t i = 0; i < values->len; i++)
    sqlite3_value_free (values->items[i]);
  sl_array_clear (values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Values, values_clear)

static int
read_rows (sqlite3_stmt *body, int32_t n_columns, uint64_t most_rows, Values *cells)
{
  int result = SQLITE_ROW;

  for (uint64_t row = 0; row < most_rows && (result = sqlite3_step (body)) == SQLITE_ROW; row++)
    for (int32_t i = 0; i < n_columns; i++)
      if (!(*sl_array_add (cells) = sqlite3_value_dup (sqlite3_column_value (body, i))))
        return SQLITE_NOMEM;
  return result == SQLITE_ROW ? SQLITE_DONE : result;
}

static int
run_body (Defined *function, sqlite3_value **arguments, uint64_t most_rows, Values *cells)
{
  sqlite3_stmt **body = &function->bodies[function->n_open];

  if (!*body && sqlite3_prepare_v2 (function->database->connection, function->text, -1, body, NULL) != SQLITE_OK)
    return SQLITE_ERROR;
  for (uint32_t i = 0; function->parameters[i]; i++)
    sqlite3_bind_value (*body, sqlite3_bind_parameter_index (*body, function->parameters[i]), arguments[i]);
  function->n_open++;
  function->database->n_open_calls++;

  int result = read_rows (*body, function->n_columns, most_rows, cells);
  function->database->n_open_calls--;
  function->n_open--;
  sqlite3_reset (*body);
  return result;
}

/* Rows are read at once, so that a statement is free for the next call. On failure the database has a `failure`. */
static gboolean
call (Defined *function, sqlite3_value **arguments, uint64_t most_rows, Values *cells)
{
  SlDatabase *database = function->database;
  g_autoptr (GError) error = NULL;
  int result = SQLITE_ERROR;

  if (database->n_open_calls >= MOST_OPEN_CALLS)
    g_set_error_literal (&error, SL_ERROR, SL_ERROR_USAGE, _ ("functions call each other too deeply"));
  else
    result = run_body (function, arguments, most_rows, cells);
  if (result == SQLITE_DONE)
    return TRUE;
  if (result == SQLITE_NOMEM)
    sl_sql_refuse_memory (&error);
  else if (!error)
    sl_database_fail (database, &error);
  g_clear_error (&database->failure);
  database->failure = g_steal_pointer (&error);
  return FALSE;
}

static void
call_for_value (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  g_auto (Values) cells = { NULL };

  if (!call (sqlite3_user_data (context), values, 1, &cells))
    sqlite3_result_error_code (context, SQLITE_ERROR);
  else if (cells.len > 0)
    sqlite3_result_value (context, cells.items[0]);
}

typedef struct
{
  sqlite3_vtab base;
  Defined *function;
} Table;

typedef struct
{
  sqlite3_vtab_cursor base;
  Defined *function;
  Values cells;
  uint64_t first; /* cell of its row */
} Cursor;

static int
connect_table (sqlite3 *connection, gpointer data, int n_words, const char *const *words, sqlite3_vtab **made,
               char **message)
{
  int result = sqlite3_declare_vtab (connection, ((const Defined *) data)->declaration);

  if (result == SQLITE_OK)
    *made = g_memdup2 (&(Table){ .function = data }, sizeof (Table));
  else
    *message = sqlite3_mprintf ("%s", sqlite3_errmsg (connection));
  return result;
}

static int
disconnect_table (sqlite3_vtab *table)
{
  g_free (table);
  return SQLITE_OK;
}

/* Its arguments are its hidden columns, which come last. */
static int
plan (sqlite3_vtab *table, sqlite3_index_info *info)
{
  const Defined *function = ((Table *) table)->function;

  for (int32_t parameter = 0; function->parameters[parameter]; parameter++)
    {
      int32_t i = 0;

      while (i < info->nConstraint
             && !(info->aConstraint[i].usable && info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ
                  && info->aConstraint[i].iColumn == function->n_columns + parameter))
        i++;
      if (i == info->nConstraint)
        return SQLITE_CONSTRAINT;
      info->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){ parameter + 1, .omit = TRUE };
    }
  info->estimatedRows = GUESSED_ROWS;
  /* It is dear to call, so it had better be an outer loop. */
  info->estimatedCost = 1000 * GUESSED_ROWS;
  return SQLITE_OK;
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **made)
{
  *made = g_memdup2 (&(Cursor){ .function = ((Table *) table)->function }, sizeof (Cursor));
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *base)
{
  values_clear (&((Cursor *) base)->cells);
  g_free (base);
  return SQLITE_OK;
}

static int
start (sqlite3_vtab_cursor *base, int number, const char *text, int n_values, sqlite3_value **values)
{
  Cursor *cursor = (Cursor *) base;

  values_clear (&cursor->cells);
  cursor->first = 0;
  return call (cursor->function, values, UINT64_MAX, &cursor->cells) ? SQLITE_OK : SQLITE_ERROR;
}

static int
advance (sqlite3_vtab_cursor *base)
{
  ((Cursor *) base)->first += (uint64_t) ((Cursor *) base)->function->n_columns;
  return SQLITE_OK;
}

static int
is_done (sqlite3_vtab_cursor *base)
{
  return ((Cursor *) base)->first >= ((Cursor *) base)->cells.len;
}

static int
read_column (sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
  const Cursor *cursor = (Cursor *) base;

  if (column < cursor->function->n_columns)
    sqlite3_result_value (context, cursor->cells.items[cursor->first + (uint64_t) column]);
  return SQLITE_OK;
}

static int
read_rowid (sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
  *rowid = (int64_t) ((Cursor *) base)->first;
  return SQLITE_OK;
}

static char *
declare (const SlDefinition *definition)
{
  GString *text = g_string_new ("CREATE TABLE x");

  for (uint32_t i = 0; definition->columns[i]; i++)
    g_string_append_printf (text, "%c%s", i == 0 ? '(' : ',', definition->columns[i]);
  for (uint32_t i = 0; definition->parameters[i]; i++)
    g_string_append_printf (text, ",[argument %u] HIDDEN", i);
  return g_string_free (g_string_append_c (text, ')'), FALSE);
}

gboolean
sl_sql_define_function (SlDatabase *database, const SlDefinition *definition)
{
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
  };
  Defined *function = g_new (Defined, 1);

  *function = (Defined){ database, g_strdupv ((GStrv) definition->parameters), g_strdup (definition->body), NULL, 1 };
  if (!definition->columns)
    return sqlite3_create_function_v2 (database->connection, definition->name,
                                       (int) g_strv_length (function->parameters), SQLITE_UTF8, function,
                                       call_for_value, NULL, NULL, defined_free)
           == SQLITE_OK;
  function->declaration = declare (definition);
  function->n_columns = (int32_t) g_strv_length ((GStrv) definition->columns);
  return sqlite3_create_module_v2 (database->connection, definition->name, &module, function, defined_free)
         == SQLITE_OK;
}
