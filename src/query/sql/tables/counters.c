/* The table of counters' values. */
#include <glib/gi18n-lib.h>

#include "query/sql/tables/tables.h"

typedef enum
{
  ID,
  TS,
  TRACK,
  VALUE,
} Field;

static const SlSqlColumn columns[] = {
  { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW },
  { "ts", SL_SQL_INT, TS, SL_SQL_ASCENDS },
  { "track_id", SL_SQL_INT, TRACK },
  { "value", SL_SQL_FLOAT, VALUE, 0, N_ ("It holds until the track’s next") },
  { NULL },
};

static uint64_t
count_values (const SlTrace *trace, uint32_t counter)
{
  return trace->counters.items[counter].n_samples;
}

static int64_t
time_of (const SlTrace *trace, SlSpanRef item)
{
  return trace->counters.items[sl_span_ref_row (item)].times[sl_span_ref_index (item)];
}

static uint64_t
count_all (const SlTrace *trace)
{
  uint64_t n = 0;

  for (uint32_t i = 0; i < trace->counters.len; i++)
    n += count_values (trace, i);
  return n;
}

/* Filters are about spans, so only the range counts. */
static gboolean
open_values (SlDatabase *database, SlSqlRows *rows)
{
  static const SlRunReader runs = { count_values, time_of };
  const SlTrace *trace = database->trace;
  SlRange range = database->scope->range;

  database->counters
      = sl_time_order_new (trace, (uint32_t) trace->counters.len, &runs, database->job, &database->failure);
  if (!database->counters || !sl_sql_rows_narrow (database, rows))
    return FALSE;
  for (uint32_t id = 0; id < rows->n; id++)
    {
      int64_t time = time_of (trace, sl_time_order_item (database->counters, id));

      if (time >= range.from && time <= range.to)
        sl_sql_rows_add (rows, id);
    }
  return TRUE;
}

static SlSqlValue
read_value (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlTrace *trace = database->trace;
  SlSpanRef item = sl_time_order_item (database->counters, row);
  const SlCounter *counter = &trace->counters.items[sl_span_ref_row (item)];

  return field == ID      ? SL_SQL_INTEGER (row)
         : field == TS    ? sl_sql_moment (trace, time_of (trace, item))
         : field == TRACK ? SL_SQL_INTEGER (counter->track)
                          : SL_SQL_REAL (counter->values[sl_span_ref_index (item)]);
}

const SlSqlTable sl_sql_counter
    = { "counter", N_ ("The values of counters"), columns, count_all, open_values, read_value };
