#include "query/aggregate/span-table.h"

#include <glib/gi18n-lib.h>

#include "model/args.h"
#include "query/aggregate/span-list.h"
#include "query/keys/key.h"

typedef enum
{
  KIND,
  NAME,
  CAT,
  DETAIL,
  PID,
  TID,
  PROCESS,
  THREAD,
  DEPTH,
  START,
  DURATION,
  SELF,
  CPU,
  UNFINISHED,
  ARGS,
  N_COLUMNS,
} Column;

static const SlColumn columns[N_COLUMNS] = {
  [KIND] = { "kind", NULL, SL_COLUMN_TEXT, TRUE },
  [NAME] = { "name", NULL, SL_COLUMN_TEXT },
  [CAT] = { "cat", NULL, SL_COLUMN_TEXT, TRUE },
  [DETAIL] = { "detail", NULL, SL_COLUMN_TEXT },
  [PID] = { "pid", NULL, SL_COLUMN_TEXT, TRUE },
  [TID] = { "tid", NULL, SL_COLUMN_TEXT, TRUE },
  [PROCESS] = { "process", NULL, SL_COLUMN_TEXT, TRUE },
  [THREAD] = { "thread", NULL, SL_COLUMN_TEXT },
  [DEPTH] = { "depth", NULL, SL_COLUMN_COUNT },
  [START] = { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT },
  [DURATION] = { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME },
  [SELF] = { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
  [CPU] = { "cpu_ns", N_ ("CPU"), SL_COLUMN_TIME, TRUE },
  [UNFINISHED] = { "unfinished", N_ ("Unfinished"), SL_COLUMN_BOOL, TRUE },
  [ARGS] = { "args", N_ ("Arguments"), SL_COLUMN_JSON, TRUE },
};

static const SlKey keys[DEPTH] = {
  [KIND] = { SL_KEY_KIND }, [NAME] = { SL_KEY_NAME }, [CAT] = { SL_KEY_CAT },         [DETAIL] = { SL_KEY_DETAIL },
  [PID] = { SL_KEY_PID },   [TID] = { SL_KEY_TID },   [PROCESS] = { SL_KEY_PROCESS }, [THREAD] = { SL_KEY_THREAD },
};

static SlCell
figure_cell (const SlScope *scope, const SlListedSpan *entry, Column column)
{
  const SlRow *row = sl_trace_row (scope->trace, entry->ref);
  SlSpan span = sl_trace_span (scope->trace, entry->ref);
  int64_t duration = sl_range_overlap (scope->range, span);

  switch (column)
    {
    case DEPTH:
      return SL_CELL_INTEGER (row->depth);
    case START:
      return SL_CELL_INTEGER (MAX (span.start, scope->range.from));
    case DURATION:
      return SL_CELL_INTEGER (duration);
    case SELF:
      return SL_CELL_INTEGER (entry->self);
    case CPU:
      /* A trace does not say when in a span its CPU time was spent, so a part of one has none. */
      if (sl_row_cpu (row, sl_span_ref_index (entry->ref)) < 0 || duration < span.end - span.start)
        return SL_CELL_UNKNOWN;
      return SL_CELL_INTEGER (sl_row_cpu (row, sl_span_ref_index (entry->ref)));
    default:
      return SL_CELL_INTEGER (span.unfinished);
    }
}

static SlCell
read_cell (gconstpointer data, uint64_t row, uint32_t column, GString *scratch)
{
  const SlTrace *trace = sl_span_list_scope (data)->trace;
  const SlListedSpan *entry = sl_span_list_get (data, row);

  if (column < G_N_ELEMENTS (keys))
    return (SlCell){ .text = sl_key_text (&keys[column], trace, entry->ref, scratch) };
  if (column != ARGS)
    return figure_cell (sl_span_list_scope (data), entry, column);
  sl_args_append_json (trace, sl_trace_span (trace, entry->ref).args, g_string_truncate (scratch, 0));
  return (SlCell){ .text = { scratch->str, scratch->len } };
}

static SlTarget
read_target (gconstpointer data, uint64_t row)
{
  return SL_SPAN_TARGET (sl_span_list_get (data, row)->ref);
}

static uint64_t
room_to_read (gconstpointer data, uint64_t row)
{
  const SlTrace *trace = sl_span_list_scope (data)->trace;

  return sl_args_room (trace, sl_trace_span (trace, sl_span_list_get (data, row)->ref).args);
}

static void
prepare (gpointer data, SlJob *job)
{
  sl_span_list_complete (data, job);
}

SlTable *
sl_span_table_new (const SlScope *scope, SlJob *job, GError **error)
{
  static const SlTableSource functions
      = { read_cell, read_target, (GDestroyNotify) sl_span_list_free, room_to_read, prepare };
  SlSpanList *list = sl_span_list_new (scope, job, error);

  return list ? sl_table_new_lazy (scope->trace, columns, N_COLUMNS, sl_span_list_length (list), &functions, list)
              : NULL;
}
