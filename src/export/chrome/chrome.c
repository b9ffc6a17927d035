#include "export/chrome/chrome.h"

#include "export/chrome/writer.h"
#include "query/aggregate/counters.h"

/* The children of a span that are searched for a moment between them. */
#define MAX_CHILDREN_SEARCHED 256

/* A value that holds from before the range is written at its start. */
static void
write_counter (SlChromeWriter *writer, const SlCounter *counter)
{
  const SlTrack *track = &writer->trace->tracks.items[counter->track];
  SlRange range = writer->scope->range;
  SlSampleRange samples = sl_counter_samples_in (counter, range);

  for (uint64_t i = samples.first; i < samples.end && !writer->stopped; i++)
    {
      sl_chrome_begin (writer, 'C', sl_chrome_place (writer, track->thread != SL_NONE ? track->thread : track->process),
                       MAX (counter->times[i], range.from));
      sl_json_add_string (writer->text, "name", track->name);
      if (*track->id)
        sl_json_add_string (writer->text, "id", track->id);
      sl_json_open (writer->text, "args", '{');
      sl_json_add_number (writer->text, *track->labels ? track->labels : "value", counter->values[i]);
      sl_json_close (writer->text, '}');
      sl_chrome_end (writer, writer->track_numbers[counter->track], 0);
    }
}

static gboolean
binds_to (const SlChromeWriter *writer, SlSpanRef ref, int64_t time)
{
  SlRange range = writer->scope->range;
  uint32_t top_row = sl_span_ref_row (ref) - sl_trace_row (writer->trace, ref)->depth;

  return time >= range.from && time <= range.to && sl_trace_enclosing (writer->trace, top_row, time) == ref;
}

/* An end of an arrow binds to the innermost span at its time. Where that is another, as when the file named the span
 * by `bind_id`, the end moves to a moment at which the span has no child. */
static int64_t
moment_in (const SlChromeWriter *writer, SlSpanRef ref, int64_t time)
{
  SlSpan span = sl_trace_span (writer->trace, ref);
  SlRange range = writer->scope->range;
  SlSpanRef child;

  time = CLAMP (time, MAX (span.start, range.from), MIN (span.end, range.to));
  if (binds_to (writer, ref, time))
    return time;
  if (binds_to (writer, ref, span.start))
    return span.start;

  uint64_t n_children = sl_trace_children (writer->trace, ref, &child);
  for (uint64_t i = 0; i < MIN (n_children, MAX_CHILDREN_SEARCHED); i++)
    {
      int64_t end = sl_trace_span (writer->trace, child + i).end;

      if (end < span.end && binds_to (writer, ref, end + 1))
        return end + 1;
    }
  return time;
}

/* Time alone finds the innermost span of a track with one stack. For any other, the span is spelled out. */
static void
name_span (SlChromeWriter *writer, SlSpanRef ref)
{
  const SlTrace *trace = writer->trace;
  const SlTrack *track = &trace->tracks.items[sl_trace_row (trace, ref)->track];
  uint32_t last_row = track->first_row + track->n_rows - 1;
  SlSpan span = sl_trace_span (trace, ref);

  last_row -= last_row != sl_span_ref_row (ref) && trace->rows.items[last_row].kind == SL_KIND_INSTANT;
  if (trace->rows.items[last_row].depth == last_row - track->first_row && span.start < span.end)
    return;
  sl_json_open (writer->text, "args", '{');
  sl_json_open (writer->text, "span", '[');
  sl_json_add_integer (writer->text, NULL, MAX (span.start - writer->scope->range.from, 0));
  sl_json_add_string (writer->text, NULL, sl_trace_name (trace, span)->name);
  sl_json_add_string (writer->text, NULL, sl_trace_name (trace, span)->cat);
  if (sl_trace_name (trace, span)->cname)
    sl_json_add_string (writer->text, NULL, sl_cname_text (sl_trace_name (trace, span)->cname));
  sl_json_close (writer->text, ']');
  sl_json_close (writer->text, '}');
}

static void
write_flow_end (SlChromeWriter *writer, char phase, uint64_t edge, SlSpanRef ref, int64_t time)
{
  sl_chrome_begin (writer, phase, sl_chrome_place_of (writer, ref), moment_in (writer, ref, time));
  sl_chrome_add_name (writer, writer->trace->edges.items[edge].name);
  sl_json_add_unsigned (writer->text, "id", edge + 1);
  if (phase == 'f')
    sl_json_add_string (writer->text, "bp", "e");
  name_span (writer, ref);
  sl_chrome_end (writer, writer->track_numbers[sl_trace_row (writer->trace, ref)->track], 0);
}

static void
write_flows (SlChromeWriter *writer)
{
  for (uint64_t i = 0; i < writer->trace->edges.len && !writer->stopped; i++)
    {
      const SlEdge *edge = &writer->trace->edges.items[i];

      if (!sl_scope_passes (writer->scope, edge->from) || !sl_scope_passes (writer->scope, edge->to))
        continue;
      write_flow_end (writer, 's', i, edge->from, edge->from_time);
      write_flow_end (writer, 'f', i, edge->to, edge->to_time);
    }
}

/* Before the events, since a process or a thread may be no more than the heading of other tracks. */
static void
write_names (SlChromeWriter *writer)
{
  const SlTrace *trace = writer->trace;

  for (uint32_t i = 0; i < trace->tracks.len; i++)
    if (writer->parts.has_track[i])
      sl_chrome_place (writer, i);
  for (uint64_t i = 0; writer->parts.everything && i < trace->tallies.len; i++)
    sl_chrome_place (writer, trace->tallies.items[i].process);
}

static gboolean
write_trace (const SlScope *given, const char *state, SlOutput *output, SlJob *job, GError **error)
{
  g_autoptr (SlScope) scope = sl_scope_with_kinds (given, 1U << SL_KIND_STEP);
  g_auto (SlChromeWriter) writer;

  sl_chrome_writer_init (&writer, scope, output, job);
  writer.state = state;
  writer.keeps_profile = sl_chrome_keeps_profile (&writer);
  for (uint64_t i = 0; writer.keeps_profile && i < scope->trace->profile.lists.len; i++)
    for (uint32_t track = scope->trace->profile.lists.items[i].track; track != SL_NONE;
         track = scope->trace->tracks.items[track].parent)
      writer.parts.has_track[track] = TRUE;
  sl_chrome_write_header (&writer);
  write_names (&writer);
  sl_chrome_write_spans (&writer);
  for (uint64_t i = 0; i < scope->trace->counters.len; i++)
    if (writer.parts.has_track[scope->trace->counters.items[i].track])
      write_counter (&writer, &scope->trace->counters.items[i]);
  write_flows (&writer);
  if (!writer.stopped)
    sl_output_print (output, g_string_append (writer.text, "\n]}\n")->str);
  return !sl_job_cancelled (job) || sl_job_check (job, error);
}

gboolean
sl_chrome_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error)
{
  return write_trace (scope, NULL, output, job, error);
}

gboolean
sl_share_write (const SlScope *scope, SlState *state, SlOutput *output, SlJob *job, GError **error)
{
  const SlTrace *trace = scope->trace;

  if (!sl_scope_is_everything (scope))
    sl_state_cut (state, (SlRange){ MIN (scope->range.from, trace->duration), MIN (scope->range.to, trace->duration) });

  g_autofree char *json = sl_state_to_json (state, NULL);
  sl_output_pack (output);
  return write_trace (scope, json, output, job, error);
}
