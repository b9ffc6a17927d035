#include "export/chrome/chrome.h"

#include <inttypes.h>

#include "base/json/text.h"
#include "export/chrome/writer.h"
#include "query/aggregate/counters.h"

/* The children of a span that are searched for a moment between them. */
#define MAX_CHILDREN_SEARCHED 256

static void
write_tallies (SlChromeWriter *writer)
{
  const SlTrace *trace = writer->trace;

  for (uint64_t i = 0; i < trace->tallies.len; i++)
    {
      const SlTally *tally = &trace->tallies.items[i];

      g_string_append_printf (writer->text, "%s[%s", i > 0 ? "," : "", writer->pids[tally->process]);
      sl_chrome_add_text (writer, ",", trace->names.items[tally->name].cat);
      sl_chrome_add_text (writer, ",", trace->names.items[tally->name].name);
      g_string_append_printf (writer->text, ",%" PRIu64 "]", tally->value);
    }
}

/* What Spanlane needs to read the file back as the same trace. Other viewers ignore the key. */
static void
write_header (SlChromeWriter *writer, gboolean everything)
{
  const SlTrace *trace = writer->trace;
  SlRange range = writer->scope->range;

  sl_chrome_add_text (writer, "{\"spanlane\":{\"version\":1,\"producer\":", sl_producer_name (trace->producer));
  sl_chrome_add_text (writer, ",\"unit\":", trace->unit);
  g_string_append (writer->text, ",\"scales\":[");
  for (uint64_t i = 0; i < trace->scales.len; i++)
    {
      sl_chrome_add_text (writer, i > 0 ? ",[" : "[", trace->scales.items[i].name);
      g_string_append_printf (writer->text, ",%" PRId64 "]", trace->scales.items[i].factor);
    }
  g_string_append_printf (writer->text, "],\"origin\":%" PRId64 ",\"duration\":%" PRId64 ",\"tallies\":[",
                          (int64_t) ((uint64_t) trace->origin + (uint64_t) MIN (range.from, trace->duration)),
                          MAX (range.to - range.from, 0));
  if (everything)
    write_tallies (writer);
  g_string_append (writer->text, "]},\n\"displayTimeUnit\":\"ns\",\n");
  if (trace->metadata && !g_str_equal (trace->metadata, "{}"))
    {
      sl_json_append_value (g_string_append (writer->text, "\"otherData\":"), sl_text (trace->metadata));
      g_string_append (writer->text, ",\n");
    }
  g_string_append (writer->text, "\"traceEvents\":[");
  for (uint64_t i = 0; everything && i < trace->tallies.len; i++)
    sl_chrome_place (writer, trace->tallies.items[i].process, SL_NONE);
}

/* A value that holds from before the range is written at its start. `thread` is any of the process's, since an event
 * with no tid would add a thread 0. */
static void
write_counter (SlChromeWriter *writer, const SlCounter *counter, uint32_t thread)
{
  SlRange range = writer->scope->range;
  SlSampleRange samples = sl_counter_samples_in (counter, range);

  for (uint64_t i = samples.first; i < samples.end && !writer->stopped; i++)
    {
      sl_chrome_begin (writer, 'C', sl_chrome_place (writer, counter->process, thread),
                       MAX (counter->times[i], range.from));
      sl_chrome_add_text (writer, ",\"name\":", counter->name);
      if (*counter->id)
        sl_chrome_add_text (writer, ",\"id\":", counter->id);
      sl_chrome_add_text (writer, ",\"args\":{", counter->series);
      g_string_append_c (writer->text, ':');
      sl_json_append_number (writer->text, counter->values[i]);
      g_string_append_c (writer->text, '}');
      sl_chrome_end (writer);
    }
}

/* Filters are about spans, so counters stay unless all the tracks of their process are left out. */
static void
write_counters (SlChromeWriter *writer)
{
  const SlTrace *trace = writer->trace;
  g_autofree uint8_t *has_tracks = g_new0 (uint8_t, trace->processes.len + 1);
  g_autofree uint8_t *has_track_in = g_new0 (uint8_t, trace->processes.len + 1);
  g_autofree uint32_t *threads = g_new (uint32_t, trace->processes.len + 1);

  for (uint64_t i = 0; i < trace->processes.len; i++)
    threads[i] = SL_NONE;
  for (uint32_t i = 0; i < trace->threads.len; i++)
    threads[trace->threads.items[i].process] = MIN (threads[trace->threads.items[i].process], i);
  for (uint32_t i = 0; i < trace->tracks.len; i++)
    {
      has_tracks[trace->tracks.items[i].process] = TRUE;
      has_track_in[trace->tracks.items[i].process] |= sl_scope_has_track (writer->scope, i);
    }
  for (uint64_t i = 0; i < trace->counters.len; i++)
    {
      uint32_t process = trace->counters.items[i].process;

      if (has_track_in[process] || !has_tracks[process])
        write_counter (writer, &trace->counters.items[i], threads[process]);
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
  SlSpan span = sl_trace_read (writer->trace, ref);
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
      int64_t end = sl_trace_read (writer->trace, child + i).end;

      if (end < span.end && binds_to (writer, ref, end + 1))
        return end + 1;
    }
  return time;
}

static void
write_flow_end (SlChromeWriter *writer, char phase, uint64_t flow, SlSpanRef ref, int64_t time)
{
  const SlTrace *trace = writer->trace;
  const GString *place = sl_chrome_place (writer, sl_span_process (trace, ref), sl_trace_span_thread (trace, ref));

  sl_chrome_begin (writer, phase, place, time);
  sl_chrome_add_name (writer, trace->flows.items[flow].name);
  g_string_append_printf (writer->text, ",\"id\":%" PRIu64 "%s", flow + 1, phase == 'f' ? ",\"bp\":\"e\"" : "");
  sl_chrome_end (writer);
}

static void
write_flows (SlChromeWriter *writer)
{
  for (uint64_t i = 0; i < writer->trace->flows.len && !writer->stopped; i++)
    {
      const SlFlow *flow = &writer->trace->flows.items[i];

      if (!sl_scope_passes (writer->scope, flow->from) || !sl_scope_passes (writer->scope, flow->to))
        continue;
      write_flow_end (writer, 's', i, flow->from, moment_in (writer, flow->from, flow->from_time));
      write_flow_end (writer, 'f', i, flow->to, moment_in (writer, flow->to, flow->to_time));
    }
}

gboolean
sl_chrome_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error)
{
  /* Totals and tallies describe a whole run, and would mislead beside a part of it. */
  gboolean everything = sl_scope_is_everything (scope);
  g_auto (SlChromeWriter) writer;

  sl_chrome_writer_init (&writer, scope, output, job);
  write_header (&writer, everything);
  sl_chrome_write_spans (&writer, everything);
  write_counters (&writer);
  write_flows (&writer);
  g_string_append (writer.text, "\n]}\n");
  sl_chrome_flush (&writer);
  return !sl_job_cancelled (job) || sl_job_check (job, error);
}
