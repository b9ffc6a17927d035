/* The tables of the samples' stacks and frames, which like tracks are whole whatever the view is, and of their sums. */
#include <glib/gi18n-lib.h>

#include "query/sql/tables/tables.h"

enum
{
  CHECK_EVERY = 1 << 16,
};

typedef enum
{
  ID,
  DEPTH,
  PARENT,
  FRAME,
  NAME,
  MODULE,
  SOURCE,
  LINE,
  SELF,
  TOTAL,
} Field;

static uint64_t
count_calls (const SlTrace *trace)
{
  return trace->profile.calls.len;
}

/* The interner's first id is that of the empty text. */
static uint32_t
frame_of (SlDatabase *database, uint64_t call)
{
  const SlLabel *label = &database->trace->profile.calls.items[call].label;

  return sl_interner_add (database->frames, (SlText){ (const char *) label, sizeof *label }) - 1;
}

static gboolean
open_stacks (SlDatabase *database, SlSqlRows *rows)
{
  if (database->frames)
    return TRUE;
  database->frames = sl_interner_new ();
  for (uint64_t i = 0; i < count_calls (database->trace); i++)
    {
      if (i % CHECK_EVERY == 0 && !sl_job_check (database->job, &database->failure))
        return FALSE;
      frame_of (database, i);
    }
  return TRUE;
}

static SlSqlValue
read_stack (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlCall *call = &database->trace->profile.calls.items[row];

  return sl_sql_index (field == ID       ? row
                       : field == DEPTH  ? call->depth - 1
                       : field == PARENT ? call->caller
                                         : frame_of (database, row));
}

const SlSqlTable sl_sql_stack = {
  "stack",
  N_ ("The samples’ stacks: each is a frame on top of another stack"),
  (const SlSqlColumn[]){
      { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW },
      { "depth", SL_SQL_INT, DEPTH },
      { "parent_id", SL_SQL_INT, PARENT, SL_SQL_IS_RARE },
      { "frame_id", SL_SQL_INT, FRAME, SL_SQL_IS_RARE },
      { NULL },
  },
  count_calls,
  open_stacks,
  read_stack,
};

static gboolean
open_frames (SlDatabase *database, SlSqlRows *rows)
{
  if (!open_stacks (database, rows))
    return FALSE;
  rows->n = sl_interner_count (database->frames) - 1;
  return TRUE;
}

static SlSqlValue
read_frame (SlDatabase *database, uint32_t row, uint32_t field)
{
  SlLabel label;

  memcpy (&label, sl_interner_get (database->frames, row + 1).bytes, sizeof label);
  switch (field)
    {
    case ID:
      return SL_SQL_INTEGER (row);
    case NAME:
      return sl_sql_name (database->trace->names.items[sl_label_name (label)].name);
    case LINE:
      return sl_sql_find_argument (database, sl_label_args (label), "line", SQLITE_INTEGER);
    default:
      return sl_sql_find_argument (database, sl_label_args (label), field == MODULE ? "module" : "file", SQLITE_TEXT);
    }
}

const SlSqlTable sl_sql_frame = {
  "frame",
  N_ ("The functions and lines in the samples’ stacks"),
  (const SlSqlColumn[]){
      { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW },
      { "name", SL_SQL_STRING, NAME, SL_SQL_IS_RARE },
      { "module", SL_SQL_STRING, MODULE },
      { "file", SL_SQL_STRING, SOURCE },
      { "line", SL_SQL_INT, LINE },
      { NULL },
  },
  count_calls,
  open_frames,
  read_frame,
};

/* A call comes after its caller. */
static void
add_up (SlDatabase *database, const SlSqlRows *samples, SlSqlRows *rows)
{
  const SlSqlTable *table = &sl_sql_sample;
  uint32_t stack = table->columns[sl_sql_find_column (table, "callsite_id")].field;
  uint32_t count = table->columns[sl_sql_find_column (table, "count")].field;
  SlStackCounts *counts = database->counts = sl_new0 (SlStackCounts, rows->n + 1);

  for (uint32_t row = 0; row < samples->n && !sl_database_must_stop (database); row++)
    {
      SlSqlValue call = sl_sql_rows_have (samples, row) ? table->read (database, row, stack) : SL_SQL_NULL;

      if (call.type != SQLITE_NULL)
        counts[call.integer].self = sl_time_add (counts[call.integer].self, table->read (database, row, count).integer);
    }
  for (uint32_t call = rows->n; call-- > 0;)
    {
      uint32_t caller = database->trace->profile.calls.items[call].caller;

      counts[call].total = sl_time_add (counts[call].total, counts[call].self);
      if (caller != SL_NONE)
        counts[caller].total = sl_time_add (counts[caller].total, counts[call].total);
      if (counts[call].total != 0)
        sl_sql_rows_add (rows, call);
    }
}

static gboolean
open_sums (SlDatabase *database, SlSqlRows *rows)
{
  SlSqlRows samples = { (uint32_t) sl_sql_sample.count (database->trace) };
  gboolean is_open = open_stacks (database, rows) && sl_sql_sample.open (database, &samples)
                     && sl_sql_rows_narrow (database, rows)
                     && sl_job_reserve (database->job, rows->n * sizeof (SlStackCounts), &database->failure);

  g_clear_pointer (&database->counts, sl_free);
  if (is_open)
    add_up (database, &samples, rows);
  sl_free (samples.bits);
  return is_open && !database->failure;
}

static SlSqlValue
read_sum (SlDatabase *database, uint32_t row, uint32_t field)
{
  if (field == SELF || field == TOTAL)
    return SL_SQL_INTEGER (field == SELF ? database->counts[row].self : database->counts[row].total);
  return field == ID || field == PARENT ? read_stack (database, row, field)
                                        : read_frame (database, frame_of (database, row), field);
}

const SlSqlTable sl_sql_summary_tree = {
  "cpu_profiling_summary_tree",
  N_ ("The stacks of the samples in the view, with their frames and counts"),
  (const SlSqlColumn[]){
      { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW },
      { "parent_id", SL_SQL_INT, PARENT, SL_SQL_IS_RARE },
      { "name", SL_SQL_STRING, NAME, SL_SQL_IS_RARE },
      { "mapping_name", SL_SQL_STRING, MODULE },
      { "source_file", SL_SQL_STRING, SOURCE },
      { "line_number", SL_SQL_INT, LINE },
      { "self_count", SL_SQL_INT, SELF },
      { "cumulative_count", SL_SQL_INT, TOTAL, 0, N_ ("With the stacks on top of it") },
      { NULL },
  },
  count_calls,
  open_sums,
  read_sum,
};
