/* The tables of tracks, threads and processes. All have the model's tracks as their rows, so a utid or a upid is also
 * the id of a track. They are whole whatever the view is, since they only describe the rows of other tables. */
#include <glib/gi18n-lib.h>

#include "query/sql/tables/tables.h"

typedef enum
{
  ID,
  NAME,
  PARENT,
  TYPE,
  THREAD,
  PROCESS,
  UNIT,
  NUMBER,
  GIVEN_NAME,
  IS_MAIN,
  FILE_NAME,
  START,
  END,
} Field;

#define TRACK_COLUMNS                                                                                                  \
  { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW }, { "name", SL_SQL_STRING, NAME },                                            \
      { "parent_id", SL_SQL_INT, PARENT, SL_SQL_IS_RARE },                                                             \
  {                                                                                                                    \
    "type", SL_SQL_STRING, TYPE, 0, "process, thread, async, track, samples, counter, slot, …"                       \
  }
#define UTID_COLUMN                                                                                                    \
  {                                                                                                                    \
    "utid", SL_SQL_INT, THREAD, SL_SQL_IS_RARE                                                                         \
  }
#define UPID_COLUMN                                                                                                    \
  {                                                                                                                    \
    "upid", SL_SQL_INT, PROCESS, SL_SQL_IS_RARE                                                                        \
  }
#define UNIT_COLUMN                                                                                                    \
  {                                                                                                                    \
    "unit", SL_SQL_STRING, UNIT                                                                                        \
  }

static uint64_t
count_tracks (const SlTrace *trace)
{
  return trace->tracks.len;
}

static gboolean
keep (SlDatabase *database, SlSqlRows *rows, gboolean (*suits) (const SlTrack *track), gboolean is_counter)
{
  if (!sl_sql_rows_narrow (database, rows))
    return FALSE;
  for (uint32_t i = 0; i < rows->n; i++)
    if (suits (&database->trace->tracks.items[i])
        && (database->trace->tracks.items[i].counter != SL_NONE) == is_counter)
      sl_sql_rows_add (rows, i);
  return TRUE;
}

static gboolean
is_any (const SlTrack *track)
{
  return TRUE;
}

static gboolean
is_thread (const SlTrack *track)
{
  return track->type == SL_TRACK_THREAD;
}

static gboolean
is_process (const SlTrack *track)
{
  return track->type == SL_TRACK_PROCESS;
}

/* A lane has a thread too if only one wrote to it, but it belongs to the process. */
static gboolean
is_of_thread (const SlTrack *track)
{
  return track->thread != SL_NONE && track->type != SL_TRACK_LANE && track->type != SL_TRACK_PROCESS_EVENTS
         && track->type != SL_TRACK_GLOBAL_EVENTS;
}

static gboolean
is_of_process (const SlTrack *track)
{
  return track->process != SL_NONE && !is_of_thread (track) && !is_process (track);
}

#define DEFINE_OPEN(name, suits, is_counter)                                                                           \
  static gboolean name (SlDatabase *database, SlSqlRows *rows) { return keep (database, rows, (suits), (is_counter)); }

DEFINE_OPEN (open_threads, is_thread, FALSE)
DEFINE_OPEN (open_processes, is_process, FALSE)
DEFINE_OPEN (open_of_threads, is_of_thread, FALSE)
DEFINE_OPEN (open_of_processes, is_of_process, FALSE)
DEFINE_OPEN (open_counters, is_any, TRUE)
DEFINE_OPEN (open_thread_counters, is_of_thread, TRUE)
DEFINE_OPEN (open_process_counters, is_of_process, TRUE)

/* JSON allows any text as a pid or a tid. */
static SlSqlValue
read_number (const SlTrack *track)
{
  gint64 number;

  return g_ascii_string_to_signed (track->id, 10, INT64_MIN, INT64_MAX, &number, NULL) ? SL_SQL_INTEGER (number)
                                                                                       : SL_SQL_NULL;
}

/* Perfetto has a track for each series of a counter, named after both. */
static SlSqlValue
read_name (const SlTrack *track, GString *scratch)
{
  if (track->counter == SL_NONE)
    return sl_sql_name (track->name);
  g_string_assign (scratch, track->name);
  if (*track->id)
    g_string_append_printf (scratch, " id: %s", track->id);
  if (*track->labels)
    g_string_append_printf (scratch, " %s", track->labels);
  return SL_SQL_TEXT (((SlText){ scratch->str, scratch->len }));
}

static SlSqlValue
read_track (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlTrace *trace = database->trace;
  const SlTrack *track = sl_trace_track (trace, row);

  switch (field)
    {
    case ID:
      return SL_SQL_INTEGER (row);
    case NAME:
      return read_name (track, database->scratch);
    case PARENT:
      return sl_sql_index (track->parent);
    case TYPE:
      return sl_sql_name (sl_track_type_name (track->type));
    case THREAD:
      return sl_sql_index (track->thread);
    case PROCESS:
      return sl_sql_index (track->process);
    case UNIT:
      return sl_sql_name (track->unit);
    case NUMBER:
      return read_number (track);
    case GIVEN_NAME:
      return sl_sql_name (track->named ? track->name : read_number (track).type == SQLITE_NULL ? track->id : NULL);
    case IS_MAIN:
      return SL_SQL_INTEGER (g_str_equal (track->id, sl_trace_track (trace, track->process)->id));
    case FILE_NAME:
      return sl_sql_name (trace->files.items[track->file].name);
    default:
      return sl_sql_moment (trace, field == START ? 0 : trace->duration);
    }
}

static uint64_t
count_one (const SlTrace *trace)
{
  return 1;
}

#define TABLE(name, about, open, ...)                                                                                  \
  {                                                                                                                    \
    (name), (about), (const SlSqlColumn[]){ __VA_ARGS__, { NULL } }, count_tracks, (open), read_track                  \
  }

const SlSqlTable sl_sql_track = TABLE ("track", N_ ("All tracks, as a tree"), NULL, TRACK_COLUMNS);
const SlSqlTable sl_sql_thread_track
    = TABLE ("thread_track", N_ ("The tracks of threads"), open_of_threads, TRACK_COLUMNS, UTID_COLUMN);
const SlSqlTable sl_sql_process_track = TABLE ("process_track", N_ ("The tracks of processes, such as async lanes"),
                                               open_of_processes, TRACK_COLUMNS, UPID_COLUMN);
const SlSqlTable sl_sql_counter_track
    = TABLE ("counter_track", N_ ("A track for each series of a counter"), open_counters, TRACK_COLUMNS, UNIT_COLUMN);
const SlSqlTable sl_sql_thread_counter_track = TABLE ("thread_counter_track", N_ ("The counters of threads"),
                                                      open_thread_counters, TRACK_COLUMNS, UNIT_COLUMN, UTID_COLUMN);
const SlSqlTable sl_sql_process_counter_track = TABLE ("process_counter_track", N_ ("The counters of processes"),
                                                       open_process_counters, TRACK_COLUMNS, UNIT_COLUMN, UPID_COLUMN);
const SlSqlTable sl_sql_thread
    = TABLE ("thread", N_ ("Threads"), open_threads, { "utid", SL_SQL_INT, ID, SL_SQL_IS_ROW },
             { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW }, { "tid", SL_SQL_INT, NUMBER, SL_SQL_IS_RARE },
             { "name", SL_SQL_STRING, GIVEN_NAME }, UPID_COLUMN,
             { "is_main_thread", SL_SQL_INT, IS_MAIN, 0, N_ ("1 if its tid is the pid") });
const SlSqlTable sl_sql_process
    = TABLE ("process", N_ ("Processes"), open_processes, { "upid", SL_SQL_INT, ID, SL_SQL_IS_ROW },
             { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW }, { "pid", SL_SQL_INT, NUMBER, SL_SQL_IS_RARE },
             { "name", SL_SQL_STRING, GIVEN_NAME },
             { "file", SL_SQL_STRING, FILE_NAME, SL_SQL_IS_RARE, N_ ("The file that it was read from") });

const SlSqlTable sl_sql_trace_bounds = {
  "trace_bounds",
  N_ ("The start and the end of the whole trace"),
  (const SlSqlColumn[]){ { "start_ts", SL_SQL_INT, START }, { "end_ts", SL_SQL_INT, END }, { NULL } },
  count_one,
  .read = read_track,
};
