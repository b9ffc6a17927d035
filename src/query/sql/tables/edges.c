/* The tables of flows, of a build's steps, and of what each step waited for. */
#include <glib/gi18n-lib.h>

#include "model/steps.h"
#include "query/sql/tables/tables.h"

typedef enum
{
  ID,
  FROM,
  TO,
  TS,
  DUR,
  SLOT,
  OUTPUT,
  RULE,
  SLACK,
  CRITICAL,
  PROCESS,
} Field;

static uint64_t
count_edges (const SlTrace *trace)
{
  return trace->edges.len;
}

static gboolean
open_flows (SlDatabase *database, SlSqlRows *rows)
{
  const SlEdge *edges = database->trace->edges.items;

  if (!sl_sql_number_slices (database) || !sl_sql_rows_narrow (database, rows))
    return FALSE;
  for (uint32_t i = 0; i < rows->n; i++)
    if (sl_scope_passes (database->scope, edges[i].from) && sl_scope_passes (database->scope, edges[i].to))
      sl_sql_rows_add (rows, i);
  return TRUE;
}

static SlSqlValue
read_edge (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlEdge *edge = &database->trace->edges.items[row];

  return SL_SQL_INTEGER (field == ID ? row
                                     : sl_time_order_id (database->slices, field == FROM ? edge->from : edge->to));
}

/* In protobuf a flow states no direction, and Perfetto has it leave the slice that starts first. */
static SlSqlValue
read_flow (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlTrace *trace = database->trace;
  const SlEdge *edge = &trace->edges.items[row];
  gboolean is_turned = trace->files.items[trace->tracks.items[sl_trace_row (trace, edge->from)->track].file].is_protobuf
                       && sl_trace_span (trace, edge->from).start > sl_trace_span (trace, edge->to).start;

  return read_edge (database, row, field == ID || !is_turned ? field : field == FROM ? TO : FROM);
}

const SlSqlTable sl_sql_flow = {
  "flow",
  N_ ("Arrows from one slice to another"),
  (const SlSqlColumn[]){
      { "id", SL_SQL_INT, ID, SL_SQL_IS_ROW },
      { "slice_out", SL_SQL_SLICE_ID, FROM, SL_SQL_IS_RARE },
      { "slice_in", SL_SQL_SLICE_ID, TO, SL_SQL_IS_RARE },
      { NULL },
  },
  count_edges,
  open_flows,
  read_flow,
};

static gboolean
is_on_slot (const SlTrace *trace, SlSpanRef ref)
{
  return trace->tracks.items[sl_trace_row (trace, ref)->track].type == SL_TRACK_SLOT;
}

/* Steps may be none of the scope's tracks, but its filter and its range hold for them too. */
static gboolean
step_passes (const SlScope *scope, SlSpanRef ref)
{
  return sl_trace_row (scope->trace, ref)->kind != SL_KIND_STEP
         || (sl_scope_matches (scope, ref) && sl_range_holds (scope->range, sl_trace_span (scope->trace, ref)));
}

static gboolean
open_dependencies (SlDatabase *database, SlSqlRows *rows)
{
  const SlTrace *trace = database->trace;
  const SlEdge *edges = trace->edges.items;

  if (!sl_sql_number_slices (database) || !sl_sql_rows_narrow (database, rows))
    return FALSE;
  for (uint32_t i = 0; i < rows->n; i++)
    if (is_on_slot (trace, edges[i].from) && is_on_slot (trace, edges[i].to)
        && step_passes (database->scope, edges[i].from) && step_passes (database->scope, edges[i].to))
      sl_sql_rows_add (rows, i);
  return TRUE;
}

const SlSqlTable sl_sql_step_dependency = {
  "step_dependency",
  N_ ("What each step waited for. Where many wait for many, they meet in an id that is no step"),
  (const SlSqlColumn[]){
      { "step_id", SL_SQL_SLICE_ID, TO, SL_SQL_IS_RARE },
      { "needs_id", SL_SQL_SLICE_ID, FROM, SL_SQL_IS_RARE },
      { NULL },
  },
  count_edges,
  open_dependencies,
  read_edge,
};

static uint64_t
count_steps (const SlTrace *trace)
{
  return trace->span_counts[SL_KIND_STEP];
}

/* Its rows are those of `slice`. */
static gboolean
open_steps (SlDatabase *database, SlSqlRows *rows)
{
  const SlTrace *trace = database->trace;

  rows->n = (uint32_t) sl_trace_n_spans (trace);
  if (!sl_sql_number_slices (database) || !sl_sql_rows_narrow (database, rows))
    return FALSE;
  for (uint32_t row = 0; row < trace->rows.len; row++)
    for (uint64_t i = 0; trace->rows.items[row].kind == SL_KIND_STEP && i < trace->rows.items[row].n_spans; i++)
      if (step_passes (database->scope, sl_span_ref (row, i)))
        sl_sql_rows_add (rows, sl_time_order_id (database->slices, sl_span_ref (row, i)));
  return TRUE;
}

static uint32_t
find_traced_process (const SlTrace *trace, SlSpanRef step)
{
  SlEdgeList leaving = sl_edges_at (&trace->edges, step, SL_LEAVING);

  for (uint64_t i = 0; i < leaving.n; i++)
    if (sl_edge_is (trace, &trace->edges.items[leaving.indexes[i]], SL_EDGE_TRACED))
      return sl_span_process (trace, trace->edges.items[leaving.indexes[i]].to);
  return SL_NONE;
}

static SlSqlValue
read_step (SlDatabase *database, uint32_t row, uint32_t field)
{
  const SlTrace *trace = database->trace;
  SlSpanRef ref = sl_time_order_item (database->slices, row);
  SlSpan span = sl_trace_span (trace, ref);

  switch (field)
    {
    case ID:
      return SL_SQL_INTEGER (row);
    case TS:
      return sl_sql_moment (trace, span.start);
    case DUR:
      return sl_sql_length (trace, span.end - span.start);
    case SLOT:
      return SL_SQL_INTEGER (sl_trace_row (trace, ref)->track);
    case OUTPUT:
      return sl_sql_name (sl_trace_name (trace, span)->name);
    case RULE:
      return sl_sql_name (sl_trace_name (trace, span)->cat);
    case PROCESS:
      return sl_sql_index (find_traced_process (trace, ref));
    default:
      return sl_sql_find_argument (database, span.args, field == SLACK ? "slack_ns" : "critical", SQLITE_INTEGER);
    }
}

const SlSqlTable sl_sql_step = {
  "step",
  N_ ("The steps of a build"),
  (const SlSqlColumn[]){
      { "id", SL_SQL_SLICE_ID, ID, SL_SQL_IS_ROW },
      { "ts", SL_SQL_INT, TS, SL_SQL_ASCENDS },
      { "dur", SL_SQL_INT, DUR },
      { "track_id", SL_SQL_INT, SLOT },
      { "output", SL_SQL_STRING, OUTPUT, SL_SQL_IS_RARE },
      { "rule", SL_SQL_STRING, RULE },
      { "slack", SL_SQL_INT, SLACK, 0, N_ ("How much longer it could take without delaying the build") },
      { "critical", SL_SQL_INT, CRITICAL, 0, N_ ("1 if it is on the critical path") },
      { "upid", SL_SQL_INT, PROCESS, SL_SQL_IS_RARE, N_ ("The process of its own trace") },
      { NULL },
  },
  count_steps,
  open_steps,
  read_step,
};
