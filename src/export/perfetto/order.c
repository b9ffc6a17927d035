#include "export/perfetto/order.h"

/* An end closes the innermost open span, so no other span may end or begin after one that stays open. */
gboolean
sl_perfetto_stays_open (const SlScope *scope, SlSpanRef ref, gboolean parent_stays_open)
{
  const SlTrace *trace = scope->trace;
  const SlRow *row = sl_trace_row (trace, ref);
  SlSpan span = sl_trace_span (trace, ref);
  uint64_t next = sl_span_ref_index (ref) + 1;

  return span.unfinished && parent_stays_open && span.end >= MIN (scope->range.to, trace->duration)
         && (next == row->n_spans || !sl_range_holds (scope->range, sl_row_span (row, next)));
}

/* The rank of a span's stack in the file. */
static uint64_t
stack_rank (const SlTrace *trace, SlSpanRef ref)
{
  const SlRow *row = sl_trace_row (trace, ref);

  return (row->kind == SL_KIND_INSTANT ? trace->rows.len : 0) + sl_span_ref_row (ref) - row->depth;
}

static SlSpanRef
ancestor_at (const SlTrace *trace, SlSpanRef ref, uint32_t row)
{
  while (sl_span_ref_row (ref) > row)
    ref = sl_trace_parent (trace, ref);
  return ref;
}

static gboolean
is_written_before (const SlTrace *trace, SlSpanRef from, SlSpanRef to, SlSpanEvent event)
{
  if (stack_rank (trace, from) != stack_rank (trace, to))
    return stack_rank (trace, from) < stack_rank (trace, to);

  uint32_t upper_row = MIN (sl_span_ref_row (from), sl_span_ref_row (to));
  SlSpanRef around_from = ancestor_at (trace, from, upper_row), around_to = ancestor_at (trace, to, upper_row);
  if (around_from != around_to)
    return around_from < around_to;
  return event == SL_AT_END || sl_span_ref_row (from) < sl_span_ref_row (to);
}

static gboolean
leaves_before (const SlScope *scope, const SlEdge *edge, SlSpanEvent event)
{
  SlSpan to = sl_trace_span (scope->trace, edge->to);
  int64_t leaves = MAX (sl_trace_span (scope->trace, edge->from).start, scope->range.from);
  int64_t arrives = CLAMP (event == SL_AT_BEGIN ? to.start : to.end, scope->range.from, scope->range.to);

  return leaves != arrives ? leaves < arrives : is_written_before (scope->trace, edge->from, edge->to, event);
}

SlSpanEvent
sl_perfetto_arrival (const SlScope *scope, const SlEdge *edge)
{
  if (!sl_scope_passes (scope, edge->from) || !sl_scope_passes (scope, edge->to))
    return SL_AT_NEITHER;
  if (leaves_before (scope, edge, SL_AT_BEGIN))
    return SL_AT_BEGIN;

  gboolean has_end = sl_trace_row (scope->trace, edge->to)->kind != SL_KIND_INSTANT
                     && !sl_perfetto_stays_open (scope, edge->to, TRUE);
  return has_end && leaves_before (scope, edge, SL_AT_END) ? SL_AT_END : SL_AT_NEITHER;
}
