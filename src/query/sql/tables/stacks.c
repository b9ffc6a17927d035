/* The tables of the samples' stacks and frames. Like tracks, they are whole whatever the view is. */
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
