#include "query/sql/database.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "query/keys/during.h"
#include "query/keys/key-values.h"

enum
{
  STEPS_A_MEMORY_CHECK = 1024,
  LARGEST_BLOCK = 512 << 20,
};

gboolean
sl_sql_refuse_memory (GError **error)
{
  g_set_error_literal (error, SL_ERROR, SL_ERROR_LIMIT, _ ("the query needs more memory than the budget leaves"));
  return FALSE;
}

/* An aggregate such as group_concat() that is refused memory says so only at its end, which may never come. */
static gboolean
check_requests (SlDatabase *database)
{
  sqlite3_int64 latest, largest;

  sqlite3_status64 (SQLITE_STATUS_MALLOC_SIZE, &latest, &largest, TRUE);
  return largest <= MIN (database->allowed_bytes / 2, LARGEST_BLOCK) || sl_sql_refuse_memory (&database->failure);
}

gboolean
sl_database_must_stop (SlDatabase *database)
{
  return database->failure
         || ((++database->n_steps % STEPS_A_MEMORY_CHECK == 0 || sl_job_cancelled (database->job))
             && !(sl_job_check (database->job, &database->failure) && check_requests (database)));
}

SlDatabase *
sl_database_new (const SlScope *scope, SlJob *job)
{
  SlDatabase *database = g_new (SlDatabase, 1);

  *database = (SlDatabase){
    .scope = sl_scope_ref (scope),
    .trace = sl_trace_plain (scope->trace),
    .job = job,
    .scratch = g_string_new (NULL),
    .keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) sl_key_values_unref),
    .hosts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) sl_during_free)
  };
  return database;
}

void
sl_database_free (SlDatabase *database)
{
  if (!database)
    return;
  for (sqlite3_stmt *left; database->connection && (left = sqlite3_next_stmt (database->connection, NULL));)
    sqlite3_finalize (left);
  sqlite3_close (database->connection);
  sl_time_order_free (database->counters);
  sl_time_order_free (database->samples);
  sl_free (database->set_ids);
  sl_array_clear (&database->sets);
  sl_interner_free (database->frames);
  sl_free (database->counts);
  sl_free (database->stacks);
  sl_array_clear (&database->leaves.list);
  sl_array_clear (&database->leaves.flat_keys);
  sl_interner_free (database->leaves.keys);
  g_hash_table_unref (database->keys);
  g_hash_table_unref (database->hosts);
  sl_argument_walk_clear (&database->arguments);
  g_string_free (database->scratch, TRUE);
  g_clear_error (&database->failure);
  sl_scope_unref (database->scope);
  g_free (database);
}

gboolean
sl_database_fail (SlDatabase *database, GError **error)
{
  int code = sqlite3_errcode (database->connection);
  g_autofree char *message = g_utf8_make_valid (sqlite3_errmsg (database->connection), -1);

  if (database->failure)
    g_propagate_error (error, g_steal_pointer (&database->failure));
  else if (code == SQLITE_NOMEM || code == SQLITE_FULL)
    sl_sql_refuse_memory (error);
  else if (code == SQLITE_AUTH || g_str_has_prefix (message, "not authorized"))
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE,
                         _ ("a query may only read the trace, and make temporary tables and views"));
  else
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, message);
  return FALSE;
}
