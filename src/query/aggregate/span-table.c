#include "query/aggregate/span-table.h"

#include <glib/gi18n-lib.h>

#include "base/parallel.h"
#include "model/args.h"
#include "query/keys/key.h"
#include "query/scope/walk.h"

enum
{
  TASK_SPANS = 1 << 16,
  BLOCK_SPANS = 256,
};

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

typedef struct
{
  SlSpanRef ref;
  int64_t self;
} Entry;

typedef struct
{
  SlScope *scope;
  Entry *entries; /* row by row of the trace */
} Source;

/* Part of a row, and where its passing spans go. */
typedef struct
{
  uint32_t row;
  uint64_t first, end, entry;
} Piece;

typedef struct
{
  const SlScope *scope;
  SlJob *job;
  SL_ARRAY (Piece) pieces;
  Entry *entries;
} Lister;

static SlCell
figure_cell (const SlScope *scope, const Entry *entry, Column column)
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
  const Source *source = data;
  const SlTrace *trace = source->scope->trace;
  const Entry *entry = &source->entries[row];

  if (column < G_N_ELEMENTS (keys))
    return (SlCell){ .text = sl_key_text (&keys[column], trace, entry->ref, scratch) };
  if (column != ARGS)
    return figure_cell (source->scope, entry, column);
  sl_args_append_json (trace, sl_trace_span (trace, entry->ref).args, g_string_truncate (scratch, 0));
  return (SlCell){ .text = { scratch->str, scratch->len } };
}

static SlTarget
read_target (gconstpointer data, uint64_t row)
{
  return SL_SPAN_TARGET (((const Source *) data)->entries[row].ref);
}

static uint64_t
room_to_read (gconstpointer data, uint64_t row)
{
  const Source *source = data;
  const SlTrace *trace = source->scope->trace;

  return sl_args_room (trace, sl_trace_span (trace, source->entries[row].ref).args);
}

static void
free_source (gpointer data)
{
  Source *source = data;

  sl_scope_unref (source->scope);
  sl_free (source->entries);
  g_free (source);
}

static void
list_piece (uint64_t task, uint32_t worker, gpointer data)
{
  const Lister *lister = data;
  const SlScope *scope = lister->scope;
  const Piece *piece = &lister->pieces.items[task];
  Entry *entry = lister->entries + piece->entry;
  int64_t self[BLOCK_SPANS];

  for (uint64_t first = piece->first; (first = sl_scope_next_in_row (scope, piece->row, first, piece->end)) < piece->end
                                      && !sl_job_cancelled (lister->job);
       first += BLOCK_SPANS)
    {
      SlSpanRef ref = sl_span_ref (piece->row, first);
      uint64_t n = MIN (BLOCK_SPANS, piece->end - first);

      sl_self_times (scope->trace, ref, n, scope->range, self);
      for (uint64_t i = 0; i < n; i++)
        if (sl_scope_matches (scope, ref + i))
          *entry++ = (Entry){ ref + i, self[i] };
    }
}

/* Gives the number of entries. */
static uint64_t
cut_rows (Lister *lister)
{
  const SlScope *scope = lister->scope;
  uint64_t n_entries = 0, first, row_end;

  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    for (sl_scope_row_bounds (scope, row, &first, &row_end); first < row_end; first += TASK_SPANS)
      {
        uint64_t end = MIN (first + TASK_SPANS, row_end);

        *sl_array_add (&lister->pieces) = (Piece){ row, first, end, n_entries };
        n_entries += scope->bits ? sl_bits_count (scope->bits[row], first, end) : end - first;
      }
  return n_entries;
}

SlTable *
sl_span_table_new (const SlScope *scope, SlJob *job, GError **error)
{
  static const SlTableSource functions = { read_cell, read_target, free_source, room_to_read };
  Lister lister = { .scope = scope, .job = job };
  uint64_t n_entries = cut_rows (&lister);
  G_GNUC_UNUSED sl_autofree Piece *pieces = lister.pieces.items;

  if (!sl_job_reserve (job, n_entries * sizeof (Entry), error))
    return NULL;

  Source source = { sl_scope_ref (scope), lister.entries = sl_new (Entry, n_entries) };
  g_autoptr (SlTable) table
      = sl_table_new_lazy (scope->trace, columns, N_COLUMNS, n_entries, &functions, g_memdup2 (&source, sizeof source));
  sl_parallel_for (lister.pieces.len, list_piece, &lister);
  /* The sort is stable, and a parent's row comes before its children's. */
  return sl_job_check (job, error) ? sl_table_sorted (table, START, FALSE, job, error) : NULL;
}
