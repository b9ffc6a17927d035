/* Spans and instants as Chrome events, stack after stack and parents first. */
#include "export/chrome/writer.h"
#include "query/scope/walk.h"

/* Each total is on a thread of its own, as they were recorded. No system's thread ids are this high. */
#define FIRST_TOTAL_TID UINT64_C (1000000000)

/* The rows of a lane that are searched for the span around an instant. */
#define MAX_ROWS_SEARCHED 64

#define PROGRESS_STEP 65536

typedef struct
{
  SlChromeWriter *writer;
  const SlTrack *track;
  uint32_t number;          /* of the stack at hand */
  GHashTable *first_of_cat; /* the first outermost span written on this lane, by category */
} TrackWriter;

/* An id is the reference of the outermost span that has it. */
static void
add_id (SlChromeWriter *writer, SlSpanRef outermost)
{
  char text[] = "{\"local\":\"0x0123456789abcdef\"}";
  char *last_digit = text + sizeof text - 4;

  for (int i = 0; i < 16; i++, outermost >>= 4)
    last_digit[-i] = "0123456789abcdef"[outermost % 16];
  sl_json_add_raw (writer->text, "id2", (SlText){ text, sizeof text - 1 });
}

/* −1 if it is not known, as for a span that the range cuts. */
static int64_t
cpu_time (const SlTrace *trace, SlSpanRef ref, SlSpan span, int64_t start, int64_t end)
{
  const SlRow *row = sl_trace_row (trace, ref);

  return start == span.start && end == span.end ? sl_row_cpu (row, sl_span_ref_index (ref)) : -1;
}

static void
write_complete (SlChromeWriter *writer, SlText place, SlSpanRef ref, SlSpan span, int64_t start, int64_t end)
{
  const SlRow *row = sl_trace_row (writer->trace, ref);
  int64_t cpu = cpu_time (writer->trace, ref, span, start, end);

  sl_chrome_begin (writer, 'X', place, start);
  sl_json_add_thousandths (writer->text, "dur", end - start);
  if (cpu >= 0)
    sl_json_add_thousandths (writer->text, "tdur", cpu);
  sl_chrome_add_name (writer, span.name);
  sl_chrome_add_args (writer, span.args);
  sl_chrome_end (writer, writer->row_numbers[sl_span_ref_row (ref)],
                 (span.unfinished ? SL_CHROME_UNFINISHED : 0) | (row->kind == SL_KIND_SAMPLE ? SL_CHROME_SAMPLE : 0)
                     | (row->kind == SL_KIND_TOTAL ? SL_CHROME_TOTAL : 0));
}

static void
visit_complete (const TrackWriter *self, SlVisit *visit)
{
  if (visit->passes && !visit->leaving)
    write_complete (self->writer, sl_chrome_place_of (self->writer, visit->ref), visit->ref, visit->span, visit->start,
                    visit->end);
}

/* An unfinished span has no end. The thread's CPU clock is not kept, so each span's starts with the wall clock. */
static void
visit_begin_or_end (const TrackWriter *self, SlVisit *visit)
{
  SlChromeWriter *writer = self->writer;
  int64_t cpu = cpu_time (writer->trace, visit->ref, visit->span, visit->start, visit->end);

  if (!visit->passes || (visit->leaving && visit->span.unfinished))
    return;

  sl_chrome_begin (writer, visit->leaving ? 'E' : 'B', sl_chrome_place_of (self->writer, visit->ref),
                   visit->leaving ? visit->end : visit->start);
  if (cpu >= 0)
    sl_json_add_thousandths (writer->text, "tts", sl_time_add (visit->start, visit->leaving ? cpu : 0));
  sl_chrome_add_name (writer, visit->span.name);
  if (!visit->leaving)
    sl_chrome_add_args (writer, visit->span.args);
  sl_chrome_end (writer, self->number, 0);
}

static void
visit_async (const TrackWriter *self, SlVisit *visit)
{
  SlChromeWriter *writer = self->writer;

  if (!visit->leaving)
    visit->mark = visit->depth > 0 ? visit[-1].mark : SL_NO_SPAN;
  if (!visit->passes)
    return;
  if (visit->mark == SL_NO_SPAN)
    {
      const char *cat = sl_trace_name (writer->trace, visit->span)->cat;

      visit->mark = visit->ref;
      if (!g_hash_table_contains (self->first_of_cat, cat))
        g_hash_table_insert (self->first_of_cat, (gpointer) cat, g_memdup2 (&visit->ref, sizeof visit->ref));
    }

  sl_chrome_begin (writer, visit->leaving ? 'e' : 'b', sl_chrome_place_of (self->writer, visit->ref),
                   visit->leaving ? visit->end : visit->start);
  sl_chrome_add_name (writer, visit->span.name);
  add_id (writer, visit->mark);
  if (!visit->leaving)
    sl_chrome_add_args (writer, visit->span.args);
  sl_chrome_end (writer, self->number, visit->leaving && visit->span.unfinished ? SL_CHROME_UNFINISHED : 0);
}

/* An async instant finds its lane through the id and category of a span there: one around it, or else any. */
static SlSpanRef
id_for_instant (const TrackWriter *self, const SlVisit *visit)
{
  const SlTrace *trace = self->writer->trace;
  const char *cat = sl_trace_name (trace, visit->span)->cat;
  uint32_t end_row = self->track->first_row + MIN (self->track->n_rows - 1, MAX_ROWS_SEARCHED);

  for (uint32_t index = self->track->first_row; index < end_row; index++)
    {
      const SlRow *row = &trace->rows.items[index];
      uint64_t started = row->depth == 0 ? sl_row_count_started (row, visit->start) : 0;

      if (started > 0 && sl_row_end (row, started - 1) >= visit->start
          && sl_trace_name (trace, sl_row_span (row, started - 1))->cat == cat
          && sl_scope_passes (self->writer->scope, sl_span_ref (index, started - 1)))
        return sl_span_ref (index, started - 1);
    }

  const SlSpanRef *any = g_hash_table_lookup (self->first_of_cat, cat);
  return any ? *any : visit->ref;
}

static void
visit_instant (const TrackWriter *self, SlVisit *visit)
{
  SlChromeWriter *writer = self->writer;
  SlTrackType type = self->track->type;
  gboolean is_async = type != SL_TRACK_THREAD && type != SL_TRACK_GLOBAL_EVENTS && type != SL_TRACK_PROCESS_EVENTS;

  if (!visit->passes || visit->leaving)
    return;

  sl_chrome_begin (writer, is_async ? 'n' : 'i', sl_chrome_place_of (self->writer, visit->ref), visit->start);
  sl_chrome_add_name (writer, visit->span.name);
  if (is_async)
    add_id (writer, id_for_instant (self, visit));
  else
    sl_json_add_string (writer->text, "s",
                        type == SL_TRACK_GLOBAL_EVENTS    ? "g"
                        : type == SL_TRACK_PROCESS_EVENTS ? "p"
                                                          : "t");
  sl_chrome_add_args (writer, visit->span.args);
  sl_chrome_end (writer, self->number, 0);
}

/* Times alone would put a span of no length into the next span of its row, if that starts at the same moment, and
 * after a parent that ends at that moment or has no length either. */
static gboolean
times_would_misplace (const SlTrace *trace, SlSpanRef ref)
{
  SlSpan span = sl_trace_span (trace, ref);
  SlSpanRef above = sl_trace_parent (trace, ref);

  return (sl_span_ref_index (ref) + 1 < sl_trace_row (trace, ref)->n_spans
          && sl_trace_span (trace, ref + 1).start == span.end)
         || (above != SL_NO_SPAN && sl_trace_span (trace, above).end == span.end);
}

/* Begins and ends keep such a span's place by their order. They can stand only for a stack whose unfinished spans last
 * to the end. */
static gboolean
needs_begins_and_ends (const SlScope *scope, SlSlice stack, const SlJob *job)
{
  SlSpan spans[SL_BLOCK_SPANS];
  gboolean needed = FALSE;

  for (uint32_t row = stack.top_row; row < stack.top_row + stack.n_rows; row++)
    {
      uint64_t first, end;

      sl_scope_row_bounds (scope, row, &first, &end);
      for (uint64_t n; (n = MIN (end - first, G_N_ELEMENTS (spans))) > 0 && !sl_job_cancelled (job); first += n)
        {
          sl_row_read (&scope->trace->rows.items[row], first, n, spans);
          for (uint64_t i = 0; i < n; i++)
            {
              if (spans[i].unfinished && spans[i].end < scope->range.to)
                return FALSE;
              needed = needed
                       || (spans[i].start == spans[i].end
                           && times_would_misplace (scope->trace, sl_span_ref (row, first + i)));
            }
        }
    }
  return needed;
}

typedef void (*Visitor) (const TrackWriter *self, SlVisit *visit);

static Visitor
choose_visitor (const SlChromeWriter *writer, SlSlice stack)
{
  SlKind kind = writer->trace->rows.items[stack.top_row].kind;

  if (kind == SL_KIND_ASYNC || kind == SL_KIND_STEP || kind == SL_KIND_INSTANT)
    return kind == SL_KIND_INSTANT ? visit_instant : visit_async;
  return needs_begins_and_ends (writer->scope, stack, writer->job) ? visit_begin_or_end : visit_complete;
}

static void
write_stack (const TrackWriter *self, uint32_t top_row)
{
  SlChromeWriter *writer = self->writer;
  SlSlice slice = sl_slice_of_stack (writer->scope, top_row);
  Visitor visitor = choose_visitor (writer, slice);
  g_auto (SlWalk) walk;

  sl_walk_init (&walk, writer->scope, &slice, writer->job);
  for (SlVisit *visit; !writer->stopped && (visit = sl_walk_next (&walk));)
    {
      if (visit->passes && !visit->leaving && ++writer->n_spans % PROGRESS_STEP == 0)
        sl_job_advance (writer->job, 1);
      visitor (self, visit);
    }
}

static void
write_totals (const TrackWriter *self, uint32_t row)
{
  SlChromeWriter *writer = self->writer;
  gboolean all = writer->parts.everything;
  SlRange range = writer->scope->range;

  for (uint64_t i = 0; i < writer->trace->rows.items[row].n_spans; i++)
    {
      SlSpanRef ref = sl_span_ref (row, i);
      SlSpan span = sl_trace_span (writer->trace, ref);

      if (!all && !sl_scope_passes (writer->scope, ref))
        continue;

      g_autoptr (GString) place = g_string_new (sl_chrome_place (writer, self->track->process).bytes);
      sl_json_add_unsigned (place, "tid", FIRST_TOTAL_TID + row - self->track->first_row);
      write_complete (writer, (SlText){ place->str, place->len }, ref, span, MAX (span.start, range.from),
                      all ? span.end : MIN (span.end, range.to));
    }
}

void
sl_chrome_write_spans (SlChromeWriter *writer)
{
  const SlTrace *trace = writer->trace;
  g_autoptr (GHashTable) first_of_cat = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  sl_job_expect (writer->job, sl_scope_count (writer->scope) / PROGRESS_STEP);
  for (uint32_t row = 0; row < trace->rows.len && !writer->stopped && !sl_job_cancelled (writer->job); row++)
    {
      uint32_t track = trace->rows.items[row].track;
      TrackWriter self = { writer, &trace->tracks.items[track], writer->row_numbers[row], first_of_cat };

      if (row == self.track->first_row)
        g_hash_table_remove_all (first_of_cat);
      if (self.track->type == SL_TRACK_TOTALS)
        write_totals (&self, row);
      else if (trace->rows.items[row].depth == 0 && writer->parts.has_row[row]
               && !(writer->state && writer->keeps_profile && sl_trace_sample_sums (trace, track)))
        write_stack (&self, row);
    }
}
