#include "query/sql/defined-function.h"

#include <glib/gi18n-lib.h>

enum
{
  MOST_OPEN_CALLS = 64,
};

typedef struct
{
  SlDatabase *database;
  sqlite3_stmt *body; /* the database finalises it */
  gboolean is_running;
  int32_t places[]; /* of the parameters in it, or 0 for one that it does not use */
} Defined;

static void
call_defined (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  Defined *function = sqlite3_user_data (context);
  SlDatabase *database = function->database;
  g_autoptr (GError) error = NULL;

  if (function->is_running || database->n_open_calls >= MOST_OPEN_CALLS)
    {
      sqlite3_result_error (context, _ ("functions call each other too deeply"), -1);
      return;
    }
  for (int32_t i = 0; i < n_values; i++)
    if (function->places[i] > 0)
      sqlite3_bind_value (function->body, function->places[i], values[i]);
  function->is_running = TRUE;
  database->n_open_calls++;

  int result = sqlite3_step (function->body);
  database->n_open_calls--;
  function->is_running = FALSE;
  if (result == SQLITE_ROW)
    sqlite3_result_value (context, sqlite3_column_value (function->body, 0));
  else if (result != SQLITE_DONE)
    {
      sl_database_fail (database, &error);
      database->failure = g_steal_pointer (&error);
      sqlite3_result_error_code (context, SQLITE_ERROR);
    }
  sqlite3_reset (function->body);
}

gboolean
sl_sql_define_function (SlDatabase *database, const char *name, const char *const *parameters, sqlite3_stmt *body)
{
  guint n_parameters = g_strv_length ((GStrv) parameters);
  Defined *function = g_malloc (sizeof (Defined) + n_parameters * sizeof (int32_t));

  *function = (Defined){ database, body };
  for (guint i = 0; i < n_parameters; i++)
    function->places[i] = sqlite3_bind_parameter_index (body, parameters[i]);
  return sqlite3_create_function_v2 (database->connection, name, (int) n_parameters, SQLITE_UTF8, function,
                                     call_defined, NULL, NULL, g_free)
         == SQLITE_OK;
}
