/* The table of arguments. The first query that reads it lists where each value lies in the trace. */
#include <errno.h>
#include <glib/gi18n-lib.h>

#include "query/sql/tables/tables.h"

enum
{
  CHECK_EVERY_BYTES = 1 << 20,
  CHECK_EVERY_SLICES = 1 << 12,
};

typedef enum
{
  SET,
  FLAT_KEY,
  KEY,
  INTEGER,
  STRING,
  REAL,
  TYPE,
  SHOWN,
} Field;

static const SlSqlColumn columns[] = {
  { "arg_set_id", SL_SQL_INT, SET, SL_SQL_ASCENDS | SL_SQL_IS_RARE },
  { "flat_key", SL_SQL_STRING, FLAT_KEY, 0, N_ ("The key without places in arrays") },
  { "key", SL_SQL_STRING, KEY, 0, N_ ("args.NAME; from protobuf, debug.NAME") },
  { "int_value", SL_SQL_INT, INTEGER },
  { "string_value", SL_SQL_STRING, STRING },
  { "real_value", SL_SQL_FLOAT, REAL },
  { "value_type", SL_SQL_STRING, TYPE, 0, "int, real, string, bool, null" },
  { "display_value", SL_SQL_STRING, SHOWN, 0, N_ ("Any value as text") },
  { NULL },
};

typedef enum
{
  UNUSED,
  FROM_JSON,
  FROM_PROTOBUF,
} Use;

/* By the first slice that has each, since the model's own numbers differ from one load to the next. */
gboolean
sl_sql_number_sets (SlDatabase *database)
{
  const SlTrace *trace = database->trace;

  if (database->set_ids)
    return TRUE;
  if (!sl_sql_number_slices (database)
      || !sl_job_reserve (database->job, 2 * trace->arg_sets.len * sizeof (uint32_t), &database->failure))
    return FALSE;
  database->set_ids = sl_new0 (uint32_t, trace->arg_sets.len + 1);
  *sl_array_add (&database->sets) = 0;
  for (uint32_t id = 0;
       id < database->slices->n_items && (id % CHECK_EVERY_SLICES != 0 || !sl_database_must_stop (database)); id++)
    {
      uint32_t set = sl_trace_span (trace, sl_time_order_item (database->slices, id)).args;

      if (set > 0 && database->set_ids[set] == 0)
        {
          database->set_ids[set] = (uint32_t) database->sets.len;
          *sl_array_add (&database->sets) = set;
        }
    }
  return !database->failure;
}

/* It errs upwards, since a join is quicker from the slices to here than back. */
static uint64_t
guess_leaves (const SlTrace *trace)
{
  return sl_trace_n_spans (trace) + trace->arg_sets.len;
}

/* Fills in a Use for each set. */
static void
find_uses (const SlDatabase *database, uint8_t *uses)
{
  const SlTrace *trace = database->trace;

  for (uint32_t row = 0; row < trace->rows.len && !sl_job_cancelled (database->job); row++)
    {
      gboolean is_protobuf = trace->files.items[trace->tracks.items[trace->rows.items[row].track].file].is_protobuf;
      uint64_t index, end;

      sl_scope_row_bounds (database->scope, row, &index, &end);
      for (; (index = sl_scope_next_in_row (database->scope, row, index, end)) < end; index++)
        uses[sl_row_span (&trace->rows.items[row], index).args] = is_protobuf ? FROM_PROTOBUF : FROM_JSON;
    }
}

static void
add_leaf (SlLeaves *leaves, uint32_t set_id, const SlArgumentWalk *walk)
{
  uint32_t key = sl_interner_add (leaves->keys, (SlText){ walk->key->str, walk->key->len });

  while (leaves->flat_keys.len <= key)
    *sl_array_add (&leaves->flat_keys) = 0;
  if (leaves->flat_keys.items[key] == 0)
    leaves->flat_keys.items[key] = sl_interner_add (leaves->keys, (SlText){ walk->flat_key->str, walk->flat_key->len });
  *sl_array_add (&leaves->list) = (SlLeaf){ walk->value.raw.bytes,
                                            (uint32_t) MIN (walk->value.raw.length, UINT32_MAX),
                                            set_id,
                                            key,
                                            (uint8_t) walk->value.type,
                                            (uint8_t) walk->value.escaped };
}

static gboolean
open_leaves (SlDatabase *database, SlSqlRows *rows)
{
  const SlTrace *trace = database->trace;
  g_auto (SlArgumentWalk) walk = { 0 };

  if (!sl_sql_number_sets (database) || !sl_job_reserve (database->job, trace->arg_sets.len, &database->failure))
    return FALSE;

  sl_autofree uint8_t *uses = sl_new0 (uint8_t, trace->arg_sets.len);
  find_uses (database, uses);
  database->leaves.keys = sl_interner_new ();
  for (uint64_t id = 1, n_bytes = 0; id < database->sets.len; id++)
    {
      uint32_t set = database->sets.items[id];

      if (uses[set] == UNUSED)
        continue;
      sl_argument_walk_start (&walk, trace, set, uses[set] == FROM_JSON ? SL_TEXT ("args.") : SL_TEXT ("debug."));
      for (; sl_argument_walk_next (&walk, database->scratch); n_bytes %= CHECK_EVERY_BYTES)
        {
          add_leaf (&database->leaves, (uint32_t) id, &walk);
          n_bytes += sizeof (SlLeaf) + walk.key->len;
          if (n_bytes >= CHECK_EVERY_BYTES && !sl_job_check (database->job, &database->failure))
            return FALSE;
        }
    }
  rows->n = (uint32_t) MIN (database->leaves.list.len, UINT32_MAX);
  return sl_job_check (database->job, &database->failure);
}

static SlSqlValue
read_text (SlDatabase *database, const SlValue *value)
{
  if (!sl_job_reserve_text (database->job, sl_value_text_room (value), &database->failure))
    return SL_SQL_NULL;

  SlText text = sl_value_text (value, database->scratch);
  return (SlSqlValue){ SQLITE_TEXT, text.bytes == value->raw.bytes, .text = text };
}

SlSqlValue
sl_sql_argument (SlDatabase *database, const SlValue *value)
{
  char *end;

  if (value->type == SL_VALUE_LITERAL)
    return value->raw.bytes[0] == 'n' ? SL_SQL_NULL : SL_SQL_INTEGER (value->raw.bytes[0] == 't');
  if (value->type != SL_VALUE_NUMBER)
    return read_text (database, value);
  errno = 0;

  int64_t integer = g_ascii_strtoll (value->raw.bytes, &end, 10);
  return errno == 0 && end == value->raw.bytes + value->raw.length
             ? SL_SQL_INTEGER (integer)
             : SL_SQL_REAL (g_ascii_strtod (value->raw.bytes, NULL));
}

static SlSqlValue
only (SlSqlValue value, int32_t type)
{
  return value.type == type ? value : SL_SQL_NULL;
}

SlSqlValue
sl_sql_find_argument (SlDatabase *database, uint32_t set, const char *name, int32_t type)
{
  SlValue value;

  return sl_args_lookup (database->trace, set, (const char *const[]){ name, NULL }, &value)
             ? only (sl_sql_argument (database, &value), type)
             : SL_SQL_NULL;
}

static const char *
name_type (SlDatabase *database, const SlValue *value)
{
  if (value->type == SL_VALUE_LITERAL)
    return value->raw.bytes[0] == 'n' ? "null" : "bool";
  if (value->type == SL_VALUE_NUMBER)
    return sl_sql_argument (database, value).type == SQLITE_INTEGER ? "int" : "real";
  return "string";
}

static SlSqlValue
read_leaf (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlLeaves *leaves = &database->leaves;
  const SlLeaf *leaf = &leaves->list.items[row];
  const SlValue value = { leaf->type, leaf->escaped, { leaf->raw, leaf->length } };

  switch (field)
    {
    case SET:
      return SL_SQL_INTEGER (leaf->set_id);
    case FLAT_KEY:
      return sl_sql_lasting (sl_interner_get (leaves->keys, leaves->flat_keys.items[leaf->key]));
    case KEY:
      return sl_sql_lasting (sl_interner_get (leaves->keys, leaf->key));
    case INTEGER:
      return only (sl_sql_argument (database, &value), SQLITE_INTEGER);
    case STRING:
      return only (sl_sql_argument (database, &value), SQLITE_TEXT);
    case REAL:
      return only (sl_sql_argument (database, &value), SQLITE_FLOAT);
    case TYPE:
      return sl_sql_name (name_type (database, &value));
    default:
      return value.type == SL_VALUE_LITERAL && value.raw.bytes[0] == 'n' ? SL_SQL_NULL : read_text (database, &value);
    }
}

const SlSqlTable sl_sql_args = {
  "args", N_ ("The arguments of slices, by arg_set_id"), columns, guess_leaves, open_leaves, read_leaf,
};
