#include "query/sql/result.h"

#include <math.h>

#include "base/json/writer.h"

enum
{
  CHECK_EVERY_BYTES = 1 << 20,
};

typedef union
{
  int64_t integer; /* or the id of a text */
  double real;
} Stored;

struct SlResult
{
  SL_ARRAY (SlColumn) columns;
  SL_ARRAY (Stored) values;
  SL_ARRAY (uint8_t) types;
  SlInterner *texts, *ids;
  uint64_t n_rows, n_bytes, n_checked_bytes;
  uint32_t slice, ts, dur; /* columns, or SL_NONE */
  const SlTrace *trace;
  const SlTimeOrder *slices; /* NULL if the query read none */
};

/* A second `name` is `name:1`, as SQLite has it in a subquery. */
static const char *
make_id (SlResult *result, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name ? name : "", -1);
  g_autoptr (GString) id = g_string_new (valid);
  uint32_t n_before = sl_interner_count (result->ids);

  for (uint32_t n = 1; sl_interner_add (result->ids, sl_text (id->str)) != n_before; n++)
    g_string_printf (id, "%s:%u", valid, n);
  return sl_interner_get (result->ids, n_before).bytes;
}

/* How sure it is that a column has the id of the row's own slice. A temporary table forgets our declared type. */
static uint32_t
rate_as_slice (const char *name, const char *type)
{
  gboolean is_named = g_ascii_strcasecmp (name, "id") == 0 || g_ascii_strcasecmp (name, "slice_id") == 0;

  if (g_strcmp0 (type, SL_SQL_SLICE_ID_TYPE) == 0)
    return is_named ? 4 : 2;
  return g_ascii_strcasecmp (name, "slice_id") == 0 ? 3 : is_named && g_strcmp0 (type, "INTEGER") != 0;
}

SlResult *
sl_result_new (sqlite3_stmt *statement)
{
  SlResult *result = g_new (SlResult, 1);
  uint32_t best = 0;

  *result = (SlResult){
    .texts = sl_interner_new (), .ids = sl_interner_new (), .slice = SL_NONE, .ts = SL_NONE, .dur = SL_NONE
  };
  for (int32_t i = 0; i < sqlite3_column_count (statement); i++)
    {
      const char *id = make_id (result, sqlite3_column_name (statement, i));
      uint32_t rating = rate_as_slice (id, sqlite3_column_decltype (statement, i));

      *sl_array_add (&result->columns) = (SlColumn){ id, NULL, SL_COLUMN_COUNT, .is_verbatim = TRUE };
      result->slice = rating > best ? (uint32_t) i : result->slice;
      best = MAX (best, rating);
      result->ts = g_ascii_strcasecmp (id, "ts") == 0 ? (uint32_t) i : result->ts;
      result->dur = g_ascii_strcasecmp (id, "dur") == 0 ? (uint32_t) i : result->dur;
    }
  return result;
}

void
sl_result_free (SlResult *result)
{
  sl_array_clear (&result->columns);
  sl_array_clear (&result->values);
  sl_array_clear (&result->types);
  sl_interner_free (result->texts);
  sl_interner_free (result->ids);
  g_free (result);
}

static char *
to_hex (SlText blob)
{
  GString *text = g_string_new ("x'");

  for (size_t i = 0; i < blob.length; i++)
    g_string_append_printf (text, "%02X", (uint8_t) blob.bytes[i]);
  return g_string_free (g_string_append_c (text, '\''), FALSE);
}

static gboolean
store_text (SlResult *result, sqlite3_value *value, Stored *stored, SlJob *job, GError **error)
{
  SlText text = { sqlite3_value_blob (value), (size_t) sqlite3_value_bytes (value) };
  uint32_t n_before = sl_interner_count (result->texts);

  if (!sl_job_reserve_text (job, 6 * text.length, error))
    return FALSE;
  text = text.bytes ? text : SL_TEXT ("");

  g_autofree char *made = sqlite3_value_type (value) == SQLITE_BLOB ? to_hex (text)
                          : g_utf8_validate_len (text.bytes, text.length, NULL)
                              ? NULL
                              : g_utf8_make_valid (text.bytes, (gssize) text.length);
  stored->integer = sl_interner_add (result->texts, made ? sl_text (made) : text);
  result->n_bytes += stored->integer == n_before ? text.length + 3 * sizeof (char *) : 0;
  return TRUE;
}

static gboolean
check_room (SlResult *result, SlJob *job, GError **error)
{
  result->n_checked_bytes = result->n_bytes;
  return result->n_bytes <= sl_memory_room () ? sl_job_check (job, error) : sl_sql_refuse_memory (error);
}

gboolean
sl_result_add_row (SlResult *result, sqlite3_stmt *statement, SlJob *job, GError **error)
{
  for (uint32_t i = 0; i < result->columns.len; i++)
    {
      sqlite3_value *value = sqlite3_column_value (statement, (int) i);
      SlColumn *column = &result->columns.items[i];
      Stored *stored = sl_array_add (&result->values);
      int type = sqlite3_value_type (value);

      if (type == SQLITE_FLOAT)
        {
          stored->real = sqlite3_value_double (value);
          column->type = column->type == SL_COLUMN_TEXT ? SL_COLUMN_TEXT : SL_COLUMN_NUMBER;
        }
      else if (type == SQLITE_INTEGER || type == SQLITE_NULL)
        stored->integer = sqlite3_value_int64 (value);
      else if (store_text (result, value, stored, job, error))
        column->type = SL_COLUMN_TEXT;
      else
        return FALSE;
      *sl_array_add (&result->types) = (uint8_t) type;
    }
  result->n_rows++;
  result->n_bytes += result->columns.len * (sizeof (Stored) + 1);
  return result->n_bytes - result->n_checked_bytes < CHECK_EVERY_BYTES || check_room (result, job, error);
}

static SlCell
read_cell (gconstpointer data, uint64_t row, uint32_t column, GString *scratch)
{
  const SlResult *result = data;
  Stored stored = result->values.items[row * result->columns.len + column];
  uint8_t type = result->types.items[row * result->columns.len + column];

  if (type == SQLITE_NULL || (type == SQLITE_FLOAT && !isfinite (stored.real)))
    return (SlCell){ SL_TEXT (""), .unknown = TRUE };
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
    return (SlCell){ sl_interner_get (result->texts, (uint32_t) stored.integer) };

  SlCell cell = { .integer = type == SQLITE_INTEGER ? stored.integer : llrint (CLAMP (stored.real, -9e18, 9e18)),
                  .number = type == SQLITE_INTEGER ? (double) stored.integer : stored.real,
                  .is_numeral = TRUE };
  if (scratch && type == SQLITE_INTEGER)
    sl_json_add_integer (g_string_truncate (scratch, 0), NULL, stored.integer);
  else if (scratch)
    sl_json_add_number (g_string_truncate (scratch, 0), NULL, stored.real);
  cell.text = scratch ? (SlText){ scratch->str, scratch->len } : SL_TEXT ("");
  return cell;
}

static SlCell
read_number (const SlResult *result, uint64_t row, uint32_t column)
{
  return column == SL_NONE ? SL_CELL_UNKNOWN : read_cell (result, row, column, NULL);
}

/* A time is left out where it is just the slice's own. */
static SlTarget
read_target (gconstpointer data, uint64_t row)
{
  const SlResult *result = data;
  const SlTrace *trace = result->trace;
  SlCell id = read_number (result, row, result->slice), ts = read_number (result, row, result->ts);
  int64_t from = sl_time_add (ts.integer, -trace->origin);
  int64_t to = sl_time_add (from, MAX (read_number (result, row, result->dur).integer, 0));
  SlTarget target = SL_NO_TARGET;

  if (id.is_numeral && result->slices && (uint64_t) id.integer < result->slices->n_items)
    target.span = sl_time_order_item (result->slices, (uint32_t) id.integer);
  if (ts.is_numeral && to >= 0 && from <= trace->duration
      && (target.span == SL_NO_SPAN || sl_trace_span (trace, target.span).start != from))
    target.range = (SlRange){ MAX (from, 0), MIN (to, trace->duration) };
  return target;
}

SlTable *
sl_result_free_to_table (SlResult *result, const SlDatabase *database)
{
  static const SlTableSource source = { read_cell, read_target, (GDestroyNotify) sl_result_free };

  result->trace = database->scope->trace;
  result->slices = database->slices;
  return sl_table_new_lazy (result->trace, result->columns.items, (uint32_t) result->columns.len, result->n_rows,
                            &source, result);
}
