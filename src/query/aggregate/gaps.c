#include "query/aggregate/gaps.h"

#include <glib/gi18n-lib.h>

#include "base/parallel.h"
#include "query/keys/key.h"
#include "query/scope/walk.h"

enum
{
  CHECK_EVERY = 1 << 14,
  STEPS_BEFORE_SEARCH = 4,
  MOST_PERIODS = 16, /* each costs a search of every row */
};

typedef struct
{
  int64_t start; /* of the span at `index` */
  uint32_t row;
  uint64_t index, end;
} Cursor;

/* Merges rows by start, and gives the passing spans that reach further than all before them. */
typedef struct
{
  const SlScope *scope;
  SL_ARRAY (Cursor) heap;
  int64_t reach;
} Sweep;

static gboolean
comes_first (const Cursor *a, const Cursor *b)
{
  return a->start < b->start || (a->start == b->start && a->row < b->row);
}

static void
sift_down (Sweep *sweep, uint64_t at)
{
  Cursor *heap = sweep->heap.items, moving = heap[at];

  for (uint64_t child; (child = 2 * at + 1) < sweep->heap.len; at = child)
    {
      child += child + 1 < sweep->heap.len && comes_first (&heap[child + 1], &heap[child]);
      if (!comes_first (&heap[child], &moving))
        break;
      heap[at] = heap[child];
    }
  heap[at] = moving;
}

/* Moves from a passing span to one that ends after the reach. FALSE if there is none. */
static gboolean
advance (const Sweep *sweep, Cursor *cursor)
{
  const SlRow *row = &sweep->scope->trace->rows.items[cursor->row];

  for (uint32_t steps = 0; cursor->index < cursor->end && sl_row_end (row, cursor->index) <= sweep->reach; steps++)
    {
      uint64_t next = steps < STEPS_BEFORE_SEARCH || sweep->reach == INT64_MAX
                          ? cursor->index + 1
                          : sl_row_first_reaching (row, sweep->reach + 1);
      cursor->index = sl_scope_next_in_row (sweep->scope, cursor->row, next, cursor->end);
    }
  if (cursor->index == cursor->end)
    return FALSE;
  cursor->start = sl_row_start (row, cursor->index);
  return TRUE;
}

static void
sweep_init (Sweep *sweep, const SlScope *scope, SlKind kind, uint32_t first_row, uint32_t n_rows)
{
  *sweep = (Sweep){ .scope = scope, .reach = -1 };
  for (uint32_t i = first_row; i < first_row + n_rows; i++)
    {
      const SlRow *row = &scope->trace->rows.items[i];
      Cursor cursor = { .row = i };

      if (row->kind != kind || (row->depth > 0 && !scope->filter))
        continue;
      sl_scope_row_bounds (scope, i, &cursor.index, &cursor.end);
      cursor.index = sl_scope_next_in_row (scope, i, cursor.index, cursor.end);
      if (advance (sweep, &cursor))
        *sl_array_add (&sweep->heap) = cursor;
    }
  for (uint64_t i = sweep->heap.len / 2; i-- > 0;)
    sift_down (sweep, i);
}

static void
sweep_clear (Sweep *sweep)
{
  sl_array_clear (&sweep->heap);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sweep, sweep_clear)

static SlSpanRef
sweep_next (Sweep *sweep)
{
  while (sweep->heap.len > 0)
    {
      Cursor *top = sweep->heap.items;
      SlSpanRef ref = sl_span_ref (top->row, top->index);
      int64_t before = sweep->reach;

      sweep->reach = MAX (before, sl_trace_span (sweep->scope->trace, ref).end);
      if (!advance (sweep, top))
        *top = sweep->heap.items[--sweep->heap.len];
      sift_down (sweep, 0);
      if (sweep->reach > before)
        return ref;
    }
  return SL_NO_SPAN;
}

typedef struct
{
  const SlScope *scope;
  SlKind kind;
  SlJob *job;
  int64_t n_periods;
  _Atomic int64_t covered;
} Covering;

static void
cover_period (uint64_t task, uint32_t worker, gpointer data)
{
  Covering *covering = data;
  SlScope period = *covering->scope;
  int64_t length = (period.range.to - period.range.from) / covering->n_periods, covered = 0;
  g_auto (Sweep) sweep;
  SlSpanRef ref;

  period.range.from += (int64_t) task * length;
  period.range.to = (int64_t) task + 1 < covering->n_periods ? period.range.from + length : period.range.to;

  SlRange left = period.range;
  sweep_init (&sweep, &period, covering->kind, 0, (uint32_t) period.trace->rows.len);
  for (uint64_t n = 0; (ref = sweep_next (&sweep)) != SL_NO_SPAN; n++)
    {
      if (n % CHECK_EVERY == 0 && sl_job_cancelled (covering->job))
        return;
      covered += sl_range_overlap (left, sl_trace_span (period.trace, ref));
      left.from = sweep.reach;
    }
  covering->covered += covered;
}

gboolean
sl_coverage (const SlScope *scope, SlCoverage *coverage, SlJob *job, GError **error)
{
  Covering covering = { scope, sl_scope_main_kind (scope), job, MIN (2 * sl_parallel_workers (), MOST_PERIODS) };

  sl_parallel_for ((uint64_t) covering.n_periods, cover_period, &covering);
  *coverage = (SlCoverage){ covering.covered, scope->range.to - scope->range.from };
  return sl_job_check (job, error);
}

typedef enum
{
  PROCESS,
  THREAD,
  START,
  DURATION,
  BEFORE,
  AFTER,
  PID,
  TID,
  N_COLUMNS,
} Column;

static const SlColumn columns[N_COLUMNS] = {
  [PROCESS] = { "process", NULL, SL_COLUMN_TEXT, TRUE },
  [THREAD] = { "thread", NULL, SL_COLUMN_TEXT },
  [START] = { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT },
  [DURATION] = { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME },
  [BEFORE] = { "before", N_ ("Span Before"), SL_COLUMN_TEXT },
  [AFTER] = { "after", N_ ("Span After"), SL_COLUMN_TEXT },
  [PID] = { "pid", NULL, SL_COLUMN_TEXT, TRUE },
  [TID] = { "tid", NULL, SL_COLUMN_TEXT, TRUE },
};

typedef struct
{
  SlTrace *trace;
  SlGaps gaps;
} Source;

SlTarget
sl_gap_target (const SlTrace *trace, SlGap gap)
{
  SlRange range = { sl_trace_span (trace, gap.before).end, sl_trace_span (trace, gap.after).start };

  return (SlTarget){ SL_NO_SPAN, range, sl_trace_row (trace, gap.after)->track };
}

static SlTarget
read_target (gconstpointer data, uint64_t row)
{
  const Source *source = data;

  return sl_gap_target (source->trace, source->gaps.items[row]);
}

static SlCell
read_cell (gconstpointer data, uint64_t row, uint32_t column, GString *scratch)
{
  const Source *source = data;
  const SlGap *gap = &source->gaps.items[row];
  static const SlKeyType types[N_COLUMNS]
      = { [PROCESS] = SL_KEY_PROCESS, [THREAD] = SL_KEY_THREAD, [BEFORE] = SL_KEY_NAME,
          [AFTER] = SL_KEY_NAME,      [PID] = SL_KEY_PID,       [TID] = SL_KEY_TID };
  const SlKey key = { types[column] };

  if (column != START && column != DURATION)
    return (SlCell){ .text = sl_key_text (&key, source->trace, column == BEFORE ? gap->before : gap->after, scratch) };

  SlRange range = read_target (data, row).range;
  return SL_CELL_INTEGER (column == START ? range.from : range.to - range.from);
}

static void
free_source (gpointer data)
{
  Source *source = data;

  sl_array_clear (&source->gaps);
  g_free (source);
}

/* A stand-in starts with the first span that it stands for, but ends before the last. */
static gboolean
has_true_end (const SlTrace *trace, SlSpanRef ref)
{
  return trace->excerpt.shortest == 0
         || !g_str_equal (sl_trace_name (trace, sl_trace_span (trace, ref))->name, SL_SHORT_STAND_IN);
}

static gboolean
find_on_track (SlGaps *gaps, const SlScope *scope, const SlTrack *track, SlJob *job, GError **error)
{
  g_auto (Sweep) sweep;
  SlGap gap;

  sweep_init (&sweep, scope, SL_KIND_THREAD, track->first_row, track->n_rows);
  gap.before = sweep_next (&sweep);
  for (uint64_t n = 0; (gap.after = sweep_next (&sweep)) != SL_NO_SPAN; gap.before = gap.after, n++)
    {
      if (n % CHECK_EVERY == 0 && !sl_job_check (job, error))
        return FALSE;
      if (sl_trace_span (scope->trace, gap.after).start > sl_trace_span (scope->trace, gap.before).end
          && has_true_end (scope->trace, gap.before))
        *sl_array_add (gaps) = gap;
    }
  return TRUE;
}

gboolean
sl_gaps_find (SlGaps *gaps, const SlScope *scope, SlJob *job, GError **error)
{
  for (uint64_t i = 0; i < scope->trace->tracks.len; i++)
    if (!find_on_track (gaps, scope, &scope->trace->tracks.items[i], job, error))
      return FALSE;
  return TRUE;
}

SlTable *
sl_gap_table_new (const SlScope *scope, SlJob *job, GError **error)
{
  static const SlTableSource functions = { read_cell, read_target, free_source };
  Source *source = g_new0 (Source, 1);

  source->trace = scope->trace;
  if (!sl_gaps_find (&source->gaps, scope, job, error))
    {
      free_source (source);
      return NULL;
    }

  g_autoptr (SlTable) table
      = sl_table_new_lazy (scope->trace, columns, N_COLUMNS, source->gaps.len, &functions, source);
  return sl_table_sorted (table, DURATION, TRUE, job, error);
}
