#include "query/sql/functions.h"

#include "query/keys/during.h"
#include "query/keys/key-cache.h"
#include "query/sql/percentile.h"
#include "query/sql/tables/tables.h"

static SlDatabase *
database_of (sqlite3_context *context)
{
  return sqlite3_user_data (context);
}

static const char *
text_of (sqlite3_value *value)
{
  return (const char *) sqlite3_value_text (value);
}

/* Gives the value, unless the database has failed meanwhile. */
static void
finish (sqlite3_context *context, SlSqlValue value)
{
  if (database_of (context)->failure)
    sqlite3_result_error_code (context, SQLITE_ERROR);
  else
    sl_sql_give (context, value);
}

/* Ours for the parts of a source location, or the same. */
static const char *
rename_key (const char *key)
{
  static const char *const names[][2] = {
    { "task.posted_from.file_name", "src_file" },     { "source.file_name", "src_file" },
    { "task.posted_from.function_name", "src_func" }, { "source.function_name", "src_func" },
    { "task.posted_from.line_number", "src_line" },   { "source.line_number", "src_line" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (key, names[i][0]))
      return names[i][1];
  return key;
}

/* A trace does not keep which of its arguments were debug annotations, so either prefix will do, or none. */
static void
extract_arg (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  SlDatabase *database = database_of (context);
  SlArgumentWalk *walk = &database->arguments;
  const char *key = text_of (values[1]);
  uint32_t id;

  if (!key || !sl_sql_number_sets (database) || !sl_sql_read_index (values[0], database->sets.len, &id))
    {
      finish (context, SL_SQL_NULL);
      return;
    }
  key += g_str_has_prefix (key, "args.") || g_str_has_prefix (key, "debug.") ? strcspn (key, ".") + 1 : 0;

  const char *renamed = rename_key (key);
  for (sl_argument_walk_start (walk, database->trace, database->sets.items[id], SL_TEXT (""));
       sl_argument_walk_next (walk, database->scratch);)
    if (g_str_equal (walk->key->str, key) || (renamed != key && g_str_equal (walk->key->str, renamed)))
      {
        finish (context, sl_sql_argument (database, &walk->value));
        return;
      }
}

static gboolean
read_slice (SlDatabase *database, sqlite3_value *value, SlSpanRef *ref)
{
  uint32_t id;

  if (!sl_sql_number_slices (database) || !sl_sql_read_index (value, database->slices->n_items, &id))
    return FALSE;
  *ref = sl_time_order_item (database->slices, id);
  return TRUE;
}

static void
slice_is_ancestor (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  SlDatabase *database = database_of (context);
  SlSpanRef above, ref;

  if (!read_slice (database, values[0], &above) || !read_slice (database, values[1], &ref))
    {
      finish (context, SL_SQL_NULL);
      return;
    }
  do
    ref = sl_sql_parent (database->trace, ref);
  while (ref != SL_NO_SPAN && ref > above);
  finish (context, SL_SQL_INTEGER (ref == above));
}

static void
slice_key (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  SlDatabase *database = database_of (context);
  const char *key = text_of (values[1]);
  SlKeyValues *known = key ? g_hash_table_lookup (database->keys, key) : NULL;
  SlSpanRef ref;

  if (key && !known && !database->failure
      && (known = sl_key_cache_get (database->scope->trace, key, database->job, &database->failure)))
    g_hash_table_insert (database->keys, g_strdup (key), known);
  finish (context, known && read_slice (database, values[0], &ref)
                       ? sl_sql_lasting (sl_key_values_text (known, sl_key_values_of (known, ref)))
                       : SL_SQL_NULL);
}

static void
during (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  SlDatabase *database = database_of (context);
  const SlTrace *trace = database->trace;
  const char *name = text_of (values[2]);
  SlDuring *hosts = name ? g_hash_table_lookup (database->hosts, name) : NULL;
  uint32_t track, host = SL_NONE;

  if (name && !hosts && !database->failure && (hosts = sl_during_new (trace, name, database->job, &database->failure)))
    g_hash_table_insert (database->hosts, g_strdup (name), hosts);
  if (hosts && sl_sql_read_index (values[0], trace->tracks.len, &track)
      && sqlite3_value_type (values[1]) != SQLITE_NULL)
    {
      SlDuringReader reader = sl_during_read (hosts, track);

      host = sl_during_next (&reader, sl_time_add (sqlite3_value_int64 (values[1]), -trace->origin), SL_NO_SPAN);
    }
  finish (context, host == SL_NONE
                       ? SL_SQL_NULL
                       : SL_SQL_TEXT (sl_key_subject (trace, sl_during_host (hosts, host), database->scratch)));
}

static void
trace_start (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  finish (context, sl_sql_moment (database_of (context)->trace, 0));
}

static void
trace_end (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  finish (context, sl_sql_moment (database_of (context)->trace, database_of (context)->trace->duration));
}

static void
trace_dur (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  finish (context, sl_sql_length (database_of (context)->trace, database_of (context)->trace->duration));
}

static void
str_split (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  const char *text = text_of (values[0]), *separator = text_of (values[1]);
  int64_t wanted = sqlite3_value_int64 (values[2]);

  for (const char *end; text && separator && *separator && wanted >= 0; text = end ? end + strlen (separator) : NULL)
    {
      end = strstr (text, separator);
      if (wanted-- == 0)
        finish (context, SL_SQL_TEXT (((SlText){ text, end ? (size_t) (end - text) : strlen (text) })));
    }
}

/* Perfetto's queries use it to make an integer of a text. It is 64 bits of FNV-1a. */
static void
hash (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  uint64_t sum = 0xCBF29CE484222325;

  for (int32_t i = 0; i < n_values; i++)
    {
      int64_t integer = GINT64_TO_LE (sqlite3_value_int64 (values[i]));
      gboolean is_integer = sqlite3_value_type (values[i]) == SQLITE_INTEGER;
      const uint8_t *bytes = is_integer ? (const uint8_t *) &integer : sqlite3_value_text (values[i]);

      for (int32_t k = 0; bytes && k < (is_integer ? (int32_t) sizeof integer : sqlite3_value_bytes (values[i])); k++)
        sum = (sum ^ bytes[k]) * 0x100000001B3;
    }
  sqlite3_result_int64 (context, (int64_t) sum);
}

/* For `text REGEXP pattern`. */
static void
regexp (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  const char *pattern = text_of (values[0]), *text = text_of (values[1]);
  g_autoptr (GError) error = NULL;
  GRegex *known = sqlite3_get_auxdata (context, 0);

  if (!pattern || !text || !g_utf8_validate (pattern, -1, NULL) || !g_utf8_validate (text, -1, NULL))
    return;

  GRegex *regex = known ? known : g_regex_new (pattern, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, &error);
  sqlite3_result_int (context, regex && g_regex_match_full (regex, text, -1, 0, G_REGEX_MATCH_DEFAULT, NULL, &error));
  if (error)
    sqlite3_result_error (context, error->message, -1);
  if (regex && !known)
    sqlite3_set_auxdata (context, 0, regex, (GDestroyNotify) g_regex_unref);
}

const SlSqlFunction sl_sql_functions[] = {
  { "extract_arg", "(arg_set_id, key)", 2, extract_arg },
  { "slice_is_ancestor", "(ancestor_id, id)", 2, slice_is_ancestor },
  { "slice_key", "(id, key)", 2, slice_key },
  { "during", "(track_id, ts, name)", 3, during },
  { "trace_start", "()", 0, trace_start },
  { "trace_end", "()", 0, trace_end },
  { "trace_dur", "()", 0, trace_dur },
  { "str_split", "(text, separator, index)", 3, str_split },
  { "hash", "(value, …)", -1, hash },
  { "regexp", "(pattern, text)", 2, regexp },
  { "percentile", "(value, 0…100)", 2 },
  { "median", "(value)", 1 },
  { NULL },
};

typedef struct
{
  const char *name;
  int64_t nanoseconds;
} Unit;

static void
time_from (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  const Unit *unit = sqlite3_user_data (context);
  int64_t product;

  if (sqlite3_value_numeric_type (values[0]) == SQLITE_INTEGER
      && !__builtin_mul_overflow (sqlite3_value_int64 (values[0]), unit->nanoseconds, &product))
    sqlite3_result_int64 (context, product);
  else if (sqlite3_value_type (values[0]) != SQLITE_NULL)
    sqlite3_result_double (context, sqlite3_value_double (values[0]) * (double) unit->nanoseconds);
}

static void
time_to (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  const Unit *unit = sqlite3_user_data (context);

  if (sqlite3_value_numeric_type (values[0]) == SQLITE_INTEGER)
    sqlite3_result_int64 (context, sqlite3_value_int64 (values[0]) / unit->nanoseconds);
  else if (sqlite3_value_type (values[0]) != SQLITE_NULL)
    sqlite3_result_double (context, sqlite3_value_double (values[0]) / (double) unit->nanoseconds);
}

static gboolean
add (sqlite3 *connection, const SlSqlFunction *function, gconstpointer data)
{
  return sqlite3_create_function (connection, function->name, function->n_arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                  (gpointer) data, function->run, NULL, NULL)
         == SQLITE_OK;
}

gboolean
sl_sql_add_functions (SlDatabase *database)
{
  static const Unit units[] = { { "ns", 1 },
                                { "us", 1000 },
                                { "ms", 1000000 },
                                { "s", 1000000000 },
                                { "min", 60000000000 },
                                { "hours", 3600000000000 },
                                { "days", 86400000000000 } };
  gboolean is_fine = TRUE;

  for (const SlSqlFunction *function = sl_sql_functions; function->name; function++)
    is_fine &= function->run ? add (database->connection, function, database)
                             : sl_sql_add_percentile (database->connection, function->name, function->n_arguments);
  for (const Unit *unit = units; unit < units + G_N_ELEMENTS (units); unit++)
    {
      g_autofree char *from = g_strconcat ("time_from_", unit->name, NULL);
      g_autofree char *to = g_strconcat ("time_to_", unit->name, NULL);

      is_fine &= add (database->connection, &(SlSqlFunction){ from, NULL, 1, time_from }, unit)
                 && add (database->connection, &(SlSqlFunction){ to, NULL, 1, time_to }, unit);
    }
  return is_fine;
}
