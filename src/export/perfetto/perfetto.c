#include "export/perfetto/perfetto.h"

#include <math.h>

#include "export/perfetto/spans.h"
#include "export/perfetto/tracks.h"
#include "query/aggregate/counters.h"

/* Perfetto has no negative times, so a trace that would need them, or times past the limit, starts at 0. */
static int64_t
choose_origin (const SlTrace *trace)
{
  int64_t end = trace->duration;

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    end = MAX (end, trace->tracks.items[i].end);
  return trace->origin >= 0 && trace->origin < SL_MAX_TIME - end ? trace->origin : 0;
}

static void
add_counter_value (SlProtoWriter *event, double value)
{
  if (!signbit (value) && value < 0x1p53 && value == (double) (uint64_t) value)
    sl_proto_add_varint (event, SL_PF_EVENT_VALUE, (uint64_t) value);
  else
    sl_proto_add_double (event, SL_PF_EVENT_DOUBLE_VALUE, value);
}

/* A value that holds from before the range is written at its start. */
static void
write_counter (SlSequence *sequence, const SlCounter *counter, SlRange range)
{
  SlSampleRange samples = sl_counter_samples_in (counter, range);

  sl_sequence_use_track (sequence, sl_uuid_of_track (counter->track), 0, samples.end - samples.first);
  for (uint64_t i = samples.first; i < samples.end && !sequence->packets->stopped; i++)
    {
      add_counter_value (sl_sequence_open_event (sequence, SL_PF_TYPE_COUNTER, MAX (counter->times[i], range.from)),
                         counter->values[i]);
      sl_sequence_close_event (sequence);
    }
}

/* A span with no end lasts until the last event, and the one that was last may have been left out. */
static void
mark_end (SlSequence *sequence, int64_t end)
{
  if (sequence->latest >= end)
    return;
  sl_sequence_use_track (sequence, 0, 0, 1);
  sl_proto_add_bytes (sl_sequence_open_event (sequence, SL_PF_TYPE_INSTANT, end), SL_PF_EVENT_NAME,
                      SL_TEXT ("End of trace"));
  sl_sequence_close_event (sequence);
}

gboolean
sl_perfetto_write (const SlScope *given, SlOutput *output, SlJob *job, GError **error)
{
  g_autoptr (SlScope) scope = sl_scope_with_kinds (given, 1U << SL_KIND_STEP);
  const SlTrace *trace = scope->trace;
  SlExportParts parts;
  SlPackets packets;
  SlSequence sequence;

  sl_export_parts_init (&parts, scope);
  sl_packets_init (&packets, output, job);
  sl_sequence_init (&sequence, &packets, choose_origin (trace));
  sl_packets_flush_plain (&packets);

  sl_perfetto_write_tracks (&packets, trace, &parts);
  gboolean has_open_spans = sl_perfetto_write_spans (&sequence, scope, &parts);
  for (uint64_t i = 0; i < trace->counters.len; i++)
    if (parts.has_track[trace->counters.items[i].track])
      write_counter (&sequence, &trace->counters.items[i], scope->range);
  if (has_open_spans)
    mark_end (&sequence, MIN (scope->range.to, trace->duration));
  sl_packets_flush (&packets);

  sl_sequence_clear (&sequence);
  sl_packets_clear (&packets);
  sl_export_parts_clear (&parts);
  return !sl_job_cancelled (job) || sl_job_check (job, error);
}

gboolean
sl_perfetto_suits_path (const char *path)
{
  static const char *const endings[] = { ".pftrace", ".perfetto-trace", ".pb", NULL };
  const char *dot = strrchr (path, '.');
  g_autofree char *ending = g_ascii_strdown (dot ? dot : "", -1);

  return g_strv_contains (endings, ending);
}
