#include "formats/measureme/events.h"

#include "import/sink-bulk.h"

void
sl_runs_read (SlRuns *runs, const char *records, uint64_t n, uint32_t word)
{
  const uint64_t size = sl_record_bytes (word);

  sl_array_reserve (&runs->spans, n);
  sl_array_reserve (&runs->labels, n);
  runs->spans.len = runs->labels.len = n;
  runs->runs.len = 0;
  for (uint32_t first = 0, end = 0; first < n; first = end)
    {
      uint32_t thread = sl_record_thread (records + first * size, word);
      SlRecordTimes times = { 0 };

      for (const char *record = records + first * size; end < n && sl_record_thread (record, word) == thread
                                                        && sl_record_is_span (times = sl_record_times (record, word));
           end++, record += size)
        {
          runs->spans.items[end].start = times.start;
          runs->spans.items[end].end = times.end;
        }
      *sl_array_add (&runs->runs) = (SlRun){ first, end - first, thread, times };
      end += end == first;
    }
}

void
sl_runs_clear (SlRuns *runs)
{
  sl_array_clear (&runs->spans);
  sl_array_clear (&runs->labels);
  sl_array_clear (&runs->runs);
}

void
sl_events_init (SlEvents *events, SlSink *sink)
{
  *events = (SlEvents){ sink, sl_sink_process (sink, SL_TEXT ("")), g_hash_table_new (NULL, NULL) };
}

void
sl_events_clear (SlEvents *events)
{
  g_clear_pointer (&events->threads, g_hash_table_unref);
}

static uint32_t
track_of (SlEvents *events, uint32_t id)
{
  uint32_t known = GPOINTER_TO_UINT (g_hash_table_lookup (events->threads, GUINT_TO_POINTER (id)));

  if (known == 0)
    {
      g_autofree char *tid = g_strdup_printf ("%u", id);
      known = 1 + sl_sink_add_track (events->sink, events->process, SL_TRACK_THREAD, SL_TEXT (""), sl_text (tid));
      g_hash_table_insert (events->threads, GUINT_TO_POINTER (id), GUINT_TO_POINTER (known));
    }
  return known - 1;
}

void
sl_events_add_integer (SlEvents *events, SlLabel label, int64_t value)
{
  events->has_integers = TRUE;
  sl_sink_tally (events->sink, events->process, sl_label_name (label), (uint64_t) value);
}

void
sl_events_add_run (SlEvents *events, SlRuns *runs, const SlRun *run)
{
  SlPackedSpan *spans = runs->spans.items + run->first;
  const SlLabel *labels = runs->labels.items + run->first;

  for (uint32_t i = 0; i < run->n_spans; i++)
    spans[i].label = labels[i];
  if (run->n_spans > 0)
    sl_sink_ended_spans (events->sink, track_of (events, run->thread), spans, run->n_spans);
  else if (sl_run_is_integer (run))
    sl_events_add_integer (events, *labels, run->times.start);
  else if (run->times.end == SL_INSTANT_MARK)
    sl_sink_instant (events->sink, track_of (events, run->thread), run->times.start, *labels, SL_NONE);
  else
    sl_sink_span (events->sink, track_of (events, run->thread), run->times.start, run->times.end, *labels, SL_NO_TIME);
}
