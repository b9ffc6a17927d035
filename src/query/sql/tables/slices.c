/* The table of spans, and the two that are called with a span. */
#include <glib/gi18n-lib.h>

#include "query/sql/tables/tables.h"

typedef enum
{
  ID,
  TS,
  DUR,
  TRACK,
  CATEGORY,
  NAME,
  DEPTH,
  PARENT,
  STACK,
  PARENT_STACK,
  ARG_SET,
  CPU,
  NOT_RECORDED,
  SELF,
  KIND,
  DETAIL,
  UNFINISHED,
  VIEW_DUR,
  VIEW_SELF,
} Field;

static const SlSqlColumn columns[] = {
  { "id", SL_SQL_SLICE_ID, ID, SL_SQL_IS_ROW, N_ ("In order of start, parents first") },
  { "ts", SL_SQL_INT, TS, SL_SQL_ASCENDS, N_ ("Nanoseconds on the file’s own clock") },
  { "dur", SL_SQL_INT, DUR, SL_SQL_IS_RARE, N_ ("Nanoseconds; 0 for an instant") },
  { "track_id", SL_SQL_INT, TRACK },
  { "category", SL_SQL_STRING, CATEGORY },
  { "name", SL_SQL_STRING, NAME },
  { "depth", SL_SQL_INT, DEPTH },
  { "parent_id", SL_SQL_SLICE_ID, PARENT, SL_SQL_IS_RARE },
  { "stack_id", SL_SQL_INT, STACK, 0, N_ ("The same for the same names from the top down") },
  { "parent_stack_id", SL_SQL_INT, PARENT_STACK },
  { "arg_set_id", SL_SQL_INT, ARG_SET, SL_SQL_IS_RARE },
  { "thread_ts", SL_SQL_INT, NOT_RECORDED },
  { "thread_dur", SL_SQL_INT, CPU, 0, N_ ("CPU time") },
  { "thread_instruction_count", SL_SQL_INT, NOT_RECORDED },
  { "thread_instruction_delta", SL_SQL_INT, NOT_RECORDED },
  { "cat", SL_SQL_STRING, CATEGORY },
  { "slice_id", SL_SQL_SLICE_ID, ID, SL_SQL_IS_ROW },
  { "self_dur", SL_SQL_INT, SELF, 0, N_ ("Its length less that of its children") },
  { "kind", SL_SQL_STRING, KIND, 0, "thread, async, instant, sample, total, step" },
  { "detail", SL_SQL_STRING, DETAIL, SL_SQL_IS_RARE, N_ ("The argument that says what it is about") },
  { "unfinished", SL_SQL_INT, UNFINISHED, 0, N_ ("1 if it had not ended when the trace did") },
  { "view_dur", SL_SQL_INT, VIEW_DUR, SL_SQL_HIDDEN, N_ ("Its part in the range; for samples, their weight") },
  { "view_self_dur", SL_SQL_INT, VIEW_SELF, SL_SQL_HIDDEN, N_ ("Its view_dur less that of its children") },
  { NULL },
};

gboolean
sl_sql_number_slices (SlDatabase *database)
{
  if (!database->slices && !database->failure)
    database->slices = sl_trace_time_order (database->trace, database->job, &database->failure);
  return database->slices != NULL;
}

/* They would count the time of the spans beside them twice, in a query that was written for Perfetto. */
static gboolean
hides_samples (const SlDatabase *database)
{
  const uint32_t spans = 1U << SL_KIND_THREAD | 1U << SL_KIND_ASYNC;
  const SlScope *scope = database->scope;

  return scope->trace->span_counts[SL_KIND_SAMPLE] > 0 && !database->tells_kinds
         && !(scope->wanted_kinds >> SL_KIND_SAMPLE & 1) && sl_scope_kinds (scope) & spans;
}

static gboolean
open_slices (SlDatabase *database, SlSqlRows *rows)
{
  const SlScope *scope = database->scope;
  gboolean hides = hides_samples (database);

  if (!sl_sql_number_slices (database))
    return FALSE;
  if (!hides && sl_scope_count (scope) == rows->n)
    return TRUE;
  if (!sl_sql_rows_narrow (database, rows))
    return FALSE;
  for (uint32_t row = 0; row < database->trace->rows.len; row++)
    {
      uint64_t index, end;

      if (hides && database->trace->rows.items[row].kind == SL_KIND_SAMPLE)
        continue;
      sl_scope_row_bounds (scope, row, &index, &end);
      for (; (index = sl_scope_next_in_row (scope, row, index, end)) < end; index++)
        sl_sql_rows_add (rows, sl_time_order_id (database->slices, sl_span_ref (row, index)));
    }
  return TRUE;
}

SlSpanRef
sl_sql_parent (const SlTrace *trace, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trace, ref);
  SlSpanRef parent = SL_NO_SPAN;

  if (row->kind != SL_KIND_INSTANT)
    return sl_trace_parent (trace, ref);
  for (uint32_t top = trace->tracks.items[row->track].first_row; top < sl_span_ref_row (ref) && parent == SL_NO_SPAN;
       top++)
    if (trace->rows.items[top].depth == 0)
      parent = sl_trace_enclosing (trace, top, sl_row_start (row, sl_span_ref_index (ref)));
  return parent;
}

static uint32_t
depth_of (const SlTrace *trace, SlSpanRef ref)
{
  SlSpanRef around = sl_trace_row (trace, ref)->kind == SL_KIND_INSTANT ? sl_sql_parent (trace, ref) : SL_NO_SPAN;

  return around == SL_NO_SPAN ? sl_trace_row (trace, ref)->depth : sl_trace_row (trace, around)->depth + 1;
}

/* FNV-1a, so that it is the same in every trace. The result keeps to the 53 bits that a double holds. */
static uint64_t
hash_onto (uint64_t stack, const SlName *name)
{
  const char *const texts[] = { name->cat, name->name };
  const uint64_t prime = 0x100000001B3;
  uint64_t hash = (stack ^ 0xCBF29CE484222325) * prime;

  for (uint32_t i = 0; i < G_N_ELEMENTS (texts); i++, hash *= prime)
    for (const char *at = texts[i]; *at; at++)
      hash = (hash ^ (uint8_t) *at) * prime;
  return (hash ^ hash >> 53) & ((UINT64_C (1) << 53) - 1);
}

/* For a span that is no instant, or SL_NO_SPAN. It climbs only to the first ancestor that it knows. */
static uint64_t
stack_of (SlDatabase *database, SlSpanRef ref)
{
  const SlTrace *trace = database->trace;
  uint32_t last = sl_span_ref_row (ref), first = last + 1;

  if (ref == SL_NO_SPAN)
    return 0;
  if (!database->stacks)
    database->stacks = sl_new0 (SlKnownStack, trace->rows.len);

  SlKnownStack *known = database->stacks;
  for (; ref != SL_NO_SPAN && known[first - 1].after_index != sl_span_ref_index (ref) + 1;
       ref = sl_trace_parent (trace, ref))
    known[--first].after_index = sl_span_ref_index (ref) + 1;
  for (uint32_t row = first; row <= last; row++)
    known[row].id
        = hash_onto (trace->rows.items[row].depth > 0 ? known[row - 1].id : 0,
                     sl_trace_name (trace, sl_row_span (&trace->rows.items[row], known[row].after_index - 1)));
  return known[last].id;
}

static int64_t
self_weight (const SlTrace *trace, SlSpanRef ref, SlRange range)
{
  int64_t self = sl_span_weight (trace, ref, range);
  SlSpanRef first;

  for (uint64_t n_children = sl_trace_children (trace, ref, &first), i = 0; i < n_children; i++)
    self -= sl_span_weight (trace, first + i, range);
  return self;
}

static SlSqlValue
read_set_id (SlDatabase *database, uint32_t set)
{
  return set > 0 && sl_sql_number_sets (database) ? SL_SQL_INTEGER (database->set_ids[set]) : SL_SQL_NULL;
}

static SlSqlValue
read_detail (SlDatabase *database, SlSpan span)
{
  SlValue value;

  if (!sl_args_detail (database->trace, span.args, sl_trace_name (database->trace, span)->name, &value)
      || !sl_job_reserve_text (database->job, sl_value_text_room (&value), &database->failure))
    return SL_SQL_NULL;
  return SL_SQL_TEXT (sl_value_text (&value, database->scratch));
}

static SlSqlValue
read_rare (SlDatabase *database, SlSpanRef ref, Field field)
{
  const SlTrace *trace = database->trace;
  const SlRow *row = sl_trace_row (trace, ref);
  SlSpan span = sl_trace_span (trace, ref);
  int64_t cpu = sl_row_cpu (row, sl_span_ref_index (ref));

  switch (field)
    {
    case DEPTH:
      return SL_SQL_INTEGER (depth_of (trace, ref));
    case STACK:
      return SL_SQL_INTEGER (hash_onto (stack_of (database, sl_sql_parent (trace, ref)), sl_trace_name (trace, span)));
    case PARENT_STACK:
      return SL_SQL_INTEGER (stack_of (database, sl_sql_parent (trace, ref)));
    case CPU:
      return cpu < 0 ? SL_SQL_NULL : SL_SQL_INTEGER (cpu);
    case SELF:
      return sl_sql_length (trace, sl_trace_self_time (trace, ref));
    case KIND:
      return sl_sql_name (sl_kind_name (row->kind));
    case DETAIL:
      return read_detail (database, span);
    case UNFINISHED:
      return SL_SQL_INTEGER (span.unfinished);
    case VIEW_DUR:
      return SL_SQL_INTEGER (sl_span_weight (trace, ref, database->scope->range));
    case VIEW_SELF:
      return SL_SQL_INTEGER (self_weight (trace, ref, database->scope->range));
    default:
      return SL_SQL_NULL;
    }
}

static SlSqlValue
read_slice (SlDatabase *database, uint32_t row, uint32_t field)
{
  if (field == ID)
    return SL_SQL_INTEGER (row);

  const SlTrace *trace = database->trace;
  SlSpanRef ref = sl_time_order_item (database->slices, row);

  /* Each case reads the span itself, so that only its own fields are unpacked. */
  switch (field)
    {
    case TS:
      return sl_sql_moment (trace, sl_trace_span (trace, ref).start);
    case DUR:
      return sl_sql_length (trace, sl_trace_span (trace, ref).end - sl_trace_span (trace, ref).start);
    case TRACK:
      return SL_SQL_INTEGER (sl_trace_row (trace, ref)->track);
    case CATEGORY:
      return sl_sql_name (sl_trace_name (trace, sl_trace_span (trace, ref))->cat);
    case NAME:
      return sl_sql_name (sl_trace_name (trace, sl_trace_span (trace, ref))->name);
    case PARENT:
      return sl_sql_index (sl_time_order_id (database->slices, sl_sql_parent (trace, ref)));
    case ARG_SET:
      return read_set_id (database, sl_trace_span (trace, ref).args);
    default:
      return read_rare (database, ref, field);
    }
}

static void
list_ancestors (SlDatabase *database, uint32_t id, SlSqlRowList *list)
{
  for (SlSpanRef ref = sl_time_order_item (database->slices, id);
       (ref = sl_sql_parent (database->trace, ref)) != SL_NO_SPAN;)
    *sl_array_add (list) = sl_time_order_id (database->slices, ref);
}

static void
list_instants_under (SlDatabase *database, SlSpanRef top, SlSqlRowList *list)
{
  const SlTrace *trace = database->trace;
  const SlTrack *track = &trace->tracks.items[sl_trace_row (trace, top)->track];
  const uint32_t last = track->first_row + track->n_rows - 1;
  const SlRow *row = &trace->rows.items[last];
  SlSpan span = sl_trace_span (trace, top);

  if (row->kind != SL_KIND_INSTANT || last == sl_span_ref_row (top))
    return;
  for (uint64_t i = sl_row_count_started (row, span.start - 1), end = sl_row_count_started (row, span.end); i < end;
       i++)
    {
      SlSpanRef above = sl_sql_parent (trace, sl_span_ref (last, i));

      while (above != SL_NO_SPAN && sl_span_ref_row (above) > sl_span_ref_row (top))
        above = sl_trace_parent (trace, above);
      if (above == top)
        *sl_array_add (list) = sl_time_order_id (database->slices, sl_span_ref (last, i));
    }
}

/* The children of neighbours are neighbours too. */
static void
list_descendants (SlDatabase *database, uint32_t id, SlSqlRowList *list)
{
  const SlTrace *trace = database->trace;
  SlSpanRef top = sl_time_order_item (database->slices, id);
  uint64_t first = sl_span_ref_index (top), end = first + 1;

  for (uint32_t index = sl_span_ref_row (top); first < end && sl_trace_row_has_children (trace, index); index++)
    {
      const SlRow *row = &trace->rows.items[index];

      first = sl_row_count_started (row + 1, sl_row_start (row, first) - 1);
      end = end < row->n_spans ? sl_row_count_started (row + 1, sl_row_start (row, end) - 1) : row[1].n_spans;
      for (uint64_t i = first; i < end; i++)
        *sl_array_add (list) = sl_time_order_id (database->slices, sl_span_ref (index + 1, i));
    }
  list_instants_under (database, top, list);
}

const SlSqlTable sl_sql_slice = {
  "slice", N_ ("Spans and instants"), columns, sl_trace_n_spans, open_slices, read_slice,
};

const SlSqlTable sl_sql_ancestor_slice = {
  "ancestor_slice",
  N_ ("Called with an id: the slices around that one"),
  columns,
  sl_trace_n_spans,
  open_slices,
  read_slice,
  .list = list_ancestors,
};

const SlSqlTable sl_sql_descendant_slice = {
  "descendant_slice",
  N_ ("Called with an id: the slices inside that one"),
  columns,
  sl_trace_n_spans,
  open_slices,
  read_slice,
  .list = list_descendants,
};
