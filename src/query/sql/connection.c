#include "query/sql/connection.h"

#include "base/budget.h"
#include "base/parallel.h"
#include "query/sql/catalogue.h"
#include "query/sql/functions.h"
#include "query/sql/memory-files.h"
#include "query/sql/module.h"
#include "query/sql/tables/flow-searches.h"

enum
{
  INSTRUCTIONS_A_STEP = 256,
  MOST_SORTING_THREADS = 4,
  LEAST_MEMORY = 8 << 20,
};

static gboolean
is_one_of (const char *name, const char *const *names)
{
  while (*names && g_ascii_strcasecmp (name, *names) != 0)
    names++;
  return *names != NULL;
}

/* Both `main` and `temp` are in memory and end with the query, so anything may be done to their tables. */
static int
authorize (gpointer data, int action, const char *first, const char *second, const char *schema, const char *view)
{
  switch (action)
    {
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_CREATE_VTABLE:
    case SQLITE_CREATE_TRIGGER:
    case SQLITE_CREATE_TEMP_TRIGGER:
      return SQLITE_DENY;
    case SQLITE_PRAGMA:
      return is_one_of (first, (const char *const[]){ "table_info", "table_xinfo", NULL }) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_FUNCTION:
      return is_one_of (second, (const char *const[]){ "load_extension", "fts3_tokenizer", NULL }) ? SQLITE_DENY
                                                                                                   : SQLITE_OK;
    default:
      return SQLITE_OK;
    }
}

static int
must_stop (gpointer database)
{
  return sl_database_must_stop (database);
}

/* The limit is one for all connections. It leaves half for indexes and results, and for other programs. */
static void
limit_memory (SlDatabase *database)
{
  uint64_t room = CLAMP (sl_memory_room (), SL_HEADROOM, INT64_MAX / 2) - SL_HEADROOM;

  database->allowed_bytes = (int64_t) room / 2 + LEAST_MEMORY;
  sqlite3_hard_heap_limit64 (sqlite3_memory_used () + database->allowed_bytes);
  sqlite3_status64 (SQLITE_STATUS_MALLOC_SIZE, &(sqlite3_int64){ 0 }, &(sqlite3_int64){ 0 }, TRUE);
}

static gboolean
set_up (SlDatabase *database)
{
  static const char *kept_modules[] = { "json_each", "json_tree", NULL };
  sqlite3 *connection = database->connection;

  sqlite3_drop_modules (connection, kept_modules);
  sqlite3_limit (connection, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit (connection, SQLITE_LIMIT_WORKER_THREADS, (int) MIN (sl_parallel_workers (), MOST_SORTING_THREADS));
  sqlite3_db_config (connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config (connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
  sqlite3_db_config (connection, SQLITE_DBCONFIG_DQS_DML, 1, NULL);
  sqlite3_db_config (connection, SQLITE_DBCONFIG_DQS_DDL, 1, NULL);
  sqlite3_progress_handler (connection, INSTRUCTIONS_A_STEP, must_stop, database);
  if (sqlite3_exec (connection, "PRAGMA temp_store = FILE", NULL, NULL, NULL) != SQLITE_OK
      || !sl_sql_add_functions (database))
    return FALSE;
  for (const SlSqlTable *const *table = sl_sql_tables; *table; table++)
    if (!sl_sql_add_table (database, *table))
      return FALSE;
  return sl_sql_add_views (connection) && sl_sql_add_flow_searches (database)
         && sqlite3_set_authorizer (connection, authorize, NULL) == SQLITE_OK;
}

SlDatabase *
sl_database_open (const SlScope *scope, SlJob *job, GError **error)
{
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  g_autoptr (SlDatabase) database = sl_database_new (scope, job);

  limit_memory (database);
  if (sqlite3_open_v2 (":memory:", &database->connection, flags, sl_memory_files ()) == SQLITE_OK && set_up (database))
    return g_steal_pointer (&database);
  sl_database_fail (database, error);
  return NULL;
}
