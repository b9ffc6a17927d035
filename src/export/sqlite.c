/* SQLite needs a file that it can seek in, so it writes a nameless one in the cache folder, which is then copied. */
#include "export/sqlite.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "base/error.h"
#include "base/spill-file.h"
#include "query/sql/catalogue.h"
#include "query/sql/connection.h"

enum
{
  COPY_BYTES = 1 << 20,
};

typedef struct
{
  SlDatabase *source;
  sqlite3 *copy;
  int fd;
} Writer;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

static void
writer_clear (Writer *writer)
{
  sl_database_free (writer->source);
  sqlite3_close (writer->copy);
  if (writer->fd >= 0)
    close (writer->fd);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Writer, writer_clear)

static gboolean
fail (const char *cause, GError **error)
{
  g_autofree char *folder = g_filename_display_name (sl_spill_file_folder ());

  g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("%s: the database cannot be put together there: %s"), folder, cause);
  return FALSE;
}

static gboolean
execute (const Writer *writer, const char *sql, GError **error)
{
  return sqlite3_exec (writer->copy, sql, NULL, NULL, NULL) == SQLITE_OK || fail (sqlite3_errmsg (writer->copy), error);
}

static gboolean
open_copy (Writer *writer, GError **error)
{
  g_autofree char *path = g_build_filename (sl_spill_file_folder (), "spanlane-XXXXXX", NULL);

  g_mkdir_with_parents (sl_spill_file_folder (), 0700);
  if ((writer->fd = g_mkstemp (path)) < 0)
    return fail (g_strerror (errno), error);
  sqlite3_open_v2 (path, &writer->copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  g_unlink (path);
  return execute (writer, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN", error);
}

static char *
define_table (const SlSqlTable *table, GString *insert)
{
  GString *sql = g_string_new (NULL);

  g_string_printf (sql, "CREATE TABLE %s (", table->name);
  g_string_printf (insert, "INSERT INTO %s VALUES (", table->name);
  for (const SlSqlColumn *column = table->columns; column->name; column++)
    if (!(column->traits & SL_SQL_HIDDEN))
      {
        gboolean is_first = column == table->columns;

        g_string_append_printf (sql, "%s%s %s%s", is_first ? "" : ", ", column->name, sl_sql_type_name (column->type),
                                is_first && sl_sql_is_row_number (column) ? " PRIMARY KEY" : "");
        g_string_append (insert, is_first ? "?" : ",?");
      }
  g_string_append_c (insert, ')');
  g_string_append (sql, ");");
  return g_string_free (sql, FALSE);
}

/* For the columns that tables are joined by: the first, and those with the id of a slice. */
static gboolean
add_indexes (const Writer *writer, const SlSqlTable *table, GError **error)
{
  g_autoptr (GString) sql = g_string_new (NULL);

  for (const SlSqlColumn *column = table->columns; column->name; column++)
    if ((column == table->columns || column->type == SL_SQL_SLICE_ID) && !sl_sql_is_row_number (column))
      g_string_append_printf (sql, "CREATE INDEX %s_by_%s ON %s (%s);", table->name, column->name, table->name,
                              column->name);
  return execute (writer, sql->str, error);
}

static gboolean
copy_rows (const Writer *writer, sqlite3_stmt *select, sqlite3_stmt *insert, GError **error)
{
  int result;

  while ((result = sqlite3_step (select)) == SQLITE_ROW)
    {
      for (int32_t i = 0; i < sqlite3_column_count (select); i++)
        sqlite3_bind_value (insert, i + 1, sqlite3_column_value (select, i));
      if (sqlite3_step (insert) != SQLITE_DONE)
        return fail (sqlite3_errmsg (writer->copy), error);
      sqlite3_reset (insert);
    }
  return result == SQLITE_DONE || sl_database_fail (writer->source, error);
}

static gboolean
copy_table (const Writer *writer, const SlSqlTable *table, GError **error)
{
  g_autoptr (GString) insert_text = g_string_new (NULL);
  g_autofree char *definition = define_table (table, insert_text);
  g_autofree char *select_text = g_strconcat ("SELECT * FROM ", table->name, NULL);
  g_autoptr (sqlite3_stmt) select = NULL, insert = NULL;

  if (!execute (writer, definition, error))
    return FALSE;
  if (sqlite3_prepare_v2 (writer->copy, insert_text->str, -1, &insert, NULL) != SQLITE_OK)
    return fail (sqlite3_errmsg (writer->copy), error);
  return sqlite3_prepare_v2 (writer->source->connection, select_text, -1, &select, NULL) == SQLITE_OK
             ? copy_rows (writer, select, insert, error) && add_indexes (writer, table, error)
             : sl_database_fail (writer->source, error);
}

static gboolean
pass_on (const Writer *writer, SlOutput *output, GError **error)
{
  g_autofree char *bytes = g_malloc (COPY_BYTES);
  ssize_t length = 0;

  while (!sl_output_failed (output) && (length = read (writer->fd, bytes, COPY_BYTES)) > 0)
    {
      if (!sl_job_check (writer->source->job, error))
        return FALSE;
      sl_output_write (output, bytes, (size_t) length);
    }
  return length >= 0 || fail (g_strerror (errno), error);
}

gboolean
sl_sqlite_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error)
{
  g_auto (Writer) writer = { sl_database_open (scope, job, error), .fd = -1 };

  if (!writer.source || !open_copy (&writer, error))
    return FALSE;
  for (const SlSqlTable *const *table = sl_sql_tables; *table; table++)
    if (!(*table)->list && !copy_table (&writer, *table, error))
      return FALSE;
  return (sl_sql_add_views (writer.copy) || fail (sqlite3_errmsg (writer.copy), error))
         && execute (&writer, "COMMIT", error) && pass_on (&writer, output, error);
}
