#include "export/perfetto/spans.h"

#include "export/perfetto/annotations.h"
#include "export/perfetto/order.h"
#include "export/perfetto/tracks.h"
#include "query/scope/walk.h"

enum
{
  PROGRESS_STEP = 65536
};

typedef struct
{
  SlSequence *sequence;
  const SlScope *scope;
  const SlExportParts *parts;
  SlJob *job;
  GString *scratch;
  uint64_t n_spans;
  uint32_t n_staying_open; /* of the spans that the walk is in, from the outermost on */
  gboolean left_any_open;
  int64_t cpu_clock; /* the trace has only each span's CPU time, so this adds those up */
} SpanWriter;

/* Each edge is a flow of its own. */
static void
add_flows (const SpanWriter *self, SlSpanRef ref, SlSpanEvent event)
{
  const SlEdges *edges = &self->scope->trace->edges;
  SlProtoWriter *out = self->sequence->packets->out;

  if (edges->len == 0)
    return;

  SlEdgeList leaving = event == SL_AT_BEGIN ? sl_edges_at (edges, ref, SL_LEAVING) : (SlEdgeList){ NULL, 0 };
  for (uint64_t i = 0; i < leaving.n; i++)
    if (sl_perfetto_arrival (self->scope, &edges->items[leaving.indexes[i]]) != SL_AT_NEITHER)
      sl_proto_add_fixed64 (out, SL_PF_EVENT_FLOW, (uint64_t) leaving.indexes[i] + 1);

  SlEdgeList arriving = sl_edges_at (edges, ref, SL_ARRIVING);
  for (uint64_t i = 0; i < arriving.n; i++)
    if (sl_perfetto_arrival (self->scope, &edges->items[arriving.indexes[i]]) == event)
      sl_proto_add_fixed64 (out, SL_PF_EVENT_ENDING_FLOW, (uint64_t) arriving.indexes[i] + 1);
}

static void
add_interned (SlSequence *sequence, uint32_t field, SlInternTable table, const char *text)
{
  uint32_t id = sl_sequence_intern (sequence, table, sl_text (text));

  if (id != 0)
    sl_proto_add_varint (sequence->packets->out, field, id);
}

/* A begin or an instant. */
static void
write_first_event (SpanWriter *self, uint32_t type, SlSpanRef ref, int64_t time, int64_t cpu_clock)
{
  const SlTrace *trace = self->scope->trace;
  SlSpan span = sl_trace_span (trace, ref);

  sl_sequence_open_timed_event (self->sequence, type, time, cpu_clock);
  add_interned (self->sequence, SL_PF_EVENT_CATEGORY_IID, SL_INTERN_CATEGORY, sl_trace_name (trace, span)->cat);
  add_interned (self->sequence, SL_PF_EVENT_NAME_IID, SL_INTERN_NAME, sl_trace_name (trace, span)->name);
  if (span.args != 0)
    sl_perfetto_add_annotations (self->sequence, trace, span.args, self->scratch);
  add_flows (self, ref, SL_AT_BEGIN);
  sl_sequence_close_event (self->sequence);
  if (++self->n_spans % PROGRESS_STEP == 0)
    sl_job_advance (self->job, 1);
}

static void
write_end (const SpanWriter *self, SlSpanRef ref, int64_t time, int64_t cpu_clock)
{
  sl_sequence_open_timed_event (self->sequence, SL_PF_TYPE_END, time, cpu_clock);
  add_flows (self, ref, SL_AT_END);
  sl_sequence_close_event (self->sequence);
}

/* −1 if it is not known, as for a span that the range cuts. */
static int64_t
cpu_time (const SpanWriter *self, const SlVisit *visit)
{
  gboolean is_whole = visit->start == visit->span.start && visit->end == visit->span.end;

  return is_whole ? sl_row_cpu (sl_trace_row (self->scope->trace, visit->ref), sl_span_ref_index (visit->ref)) : -1;
}

/* A visit's mark is the CPU clock at its begin. */
static void
enter_span (SpanWriter *self, SlVisit *visit)
{
  if (visit->span.unfinished)
    self->n_staying_open += sl_perfetto_stays_open (self->scope, visit->ref, visit->depth == self->n_staying_open);
  visit->mark = (uint64_t) self->cpu_clock;
  if (visit->passes)
    write_first_event (self, SL_PF_TYPE_BEGIN, visit->ref, visit->start,
                       cpu_time (self, visit) >= 0 ? self->cpu_clock : -1);
}

static void
leave_span (SpanWriter *self, const SlVisit *visit)
{
  gboolean stays_open = visit->depth < self->n_staying_open;

  self->n_staying_open -= stays_open;
  self->left_any_open |= visit->passes && stays_open;
  if (!visit->passes || stays_open)
    return;

  int64_t cpu = cpu_time (self, visit);
  if (cpu >= 0)
    self->cpu_clock = sl_time_add ((int64_t) visit->mark, cpu);
  write_end (self, visit->ref, visit->end, cpu >= 0 ? self->cpu_clock : -1);
}

static void
use_stack (SpanWriter *self, SlSlice stack)
{
  const SlTrace *trace = self->scope->trace;
  uint64_t n_spans = 0;

  for (uint32_t row = stack.top_row; row < stack.top_row + stack.n_rows; row++)
    n_spans += sl_scope_count_row (self->scope, row);
  sl_sequence_use_track (self->sequence, sl_uuid_of_stack (trace, stack.top_row),
                         sl_uuid_of_cpu_clock (trace, stack.top_row), 2 * n_spans);
  self->cpu_clock = 0;
}

static void
write_stack (SpanWriter *self, SlSlice stack)
{
  gboolean of_instants = self->scope->trace->rows.items[stack.top_row].kind == SL_KIND_INSTANT;
  g_auto (SlWalk) walk;

  sl_walk_init (&walk, self->scope, &stack, self->job);
  for (SlVisit *visit; !self->sequence->packets->stopped && (visit = sl_walk_next (&walk));)
    if (!of_instants)
      visit->leaving ? leave_span (self, visit) : enter_span (self, visit);
    else if (visit->passes && !visit->leaving)
      write_first_event (self, SL_PF_TYPE_INSTANT, visit->ref, visit->start, -1);
}

/* A walk would leave them out of a scope that has everything else. */
static void
write_totals (SpanWriter *self, uint32_t row)
{
  const SlTrace *trace = self->scope->trace;
  SlRange range = self->parts->everything ? SL_ALL_TIME : self->scope->range;

  for (uint64_t i = 0; i < trace->rows.items[row].n_spans; i++)
    {
      SlSpanRef ref = sl_span_ref (row, i);
      SlSpan span = sl_trace_span (trace, ref);

      if (!self->parts->everything && !sl_scope_passes (self->scope, ref))
        continue;
      write_first_event (self, SL_PF_TYPE_BEGIN, ref, MAX (span.start, range.from), -1);
      write_end (self, ref, MIN (span.end, range.to), -1);
    }
}

static void
write_rows (SpanWriter *self, gboolean instants)
{
  const SlTrace *trace = self->scope->trace;

  for (uint32_t i = 0; i < trace->rows.len && !self->sequence->packets->stopped && !sl_job_cancelled (self->job); i++)
    {
      const SlRow *row = &trace->rows.items[i];

      if (row->depth > 0 || !self->parts->has_row[i] || (row->kind == SL_KIND_INSTANT) != instants)
        continue;

      SlSlice stack = sl_slice_of_stack (self->scope, i);
      use_stack (self, stack);
      if (row->kind == SL_KIND_TOTAL)
        write_totals (self, i);
      else
        write_stack (self, stack);
    }
}

/* order.c relies on this order. */
gboolean
sl_perfetto_write_spans (SlSequence *sequence, const SlScope *scope, const SlExportParts *parts)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SpanWriter self = { sequence, scope, parts, sequence->packets->job, scratch };

  sl_job_expect (self.job, sl_scope_count (scope) / PROGRESS_STEP);
  write_rows (&self, FALSE);
  write_rows (&self, TRUE);
  return self.left_any_open;
}
