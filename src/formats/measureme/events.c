#include "formats/measureme/events.h"

#include "base/merge-sort.h"
#include "import/sink-bulk.h"

static void
find_runs (SlRuns *runs, const char *records, uint32_t n, uint32_t word)
{
  const uint64_t size = sl_record_bytes (word);

  for (uint32_t first = 0, end = 0; first < n; first = end)
    {
      const char *record = records + first * size;
      uint32_t thread = sl_record_thread (record, word);

      for (; end < n && sl_record_thread (record, word) == thread && sl_record_is_span (sl_record_times (record, word));
           record += size)
        end++;
      if (end == first)
        *sl_array_add (&runs->odd) = (SlOddRecord){ end++, thread, sl_record_times (record, word) };
      else
        {
          *sl_array_add (&runs->order) = (uint32_t) runs->runs.len;
          *sl_array_add (&runs->runs) = (SlRun){ first, end - first, thread };
        }
    }
}

static inline gboolean
has_lower_thread (uint32_t a, uint32_t b, gconstpointer runs)
{
  return ((const SlRun *) runs)[a].thread < ((const SlRun *) runs)[b].thread;
}

void
sl_runs_read (SlRuns *runs, const char *records, uint64_t n, uint32_t word)
{
  const uint64_t size = sl_record_bytes (word);

  sl_array_reserve (&runs->spans, n);
  sl_array_reserve (&runs->labels, n);
  runs->labels.len = n;
  runs->runs.len = runs->order.len = runs->odd.len = 0;
  find_runs (runs, records, (uint32_t) n, word);
  sl_merge_sort (runs->order.items, runs->order.len, has_lower_thread, runs->runs.items);

  SlPackedSpan *span = runs->spans.items;
  for (uint64_t i = 0; i < runs->order.len; i++)
    {
      SlRun run = runs->runs.items[runs->order.items[i]];

      for (uint32_t record = run.first; record < run.first + run.n; record++)
        {
          SlRecordTimes times = sl_record_times (records + record * size, word);
          *span++ = (SlPackedSpan){ times.start, times.end, record };
        }
    }
}

void
sl_runs_clear (SlRuns *runs)
{
  sl_array_clear (&runs->spans);
  sl_array_clear (&runs->labels);
  sl_array_clear (&runs->runs);
  sl_array_clear (&runs->order);
  sl_array_clear (&runs->odd);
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
sl_events_add_spans (SlEvents *events, SlRuns *runs)
{
  SlPackedSpan *spans = runs->spans.items;

  for (uint64_t i = 0, n = 0; i < runs->order.len; i++)
    {
      SlRun run = runs->runs.items[runs->order.items[i]];

      n += run.n;
      if (i + 1 < runs->order.len && runs->runs.items[runs->order.items[i + 1]].thread == run.thread)
        continue;
      for (uint64_t j = 0; j < n; j++)
        spans[j].label = runs->labels.items[spans[j].label];
      sl_sink_ended_spans (events->sink, track_of (events, run.thread), spans, n);
      spans += n;
      n = 0;
    }
}

void
sl_events_add_odd (SlEvents *events, const SlOddRecord *odd, SlLabel label)
{
  if (odd->times.end == SL_INTEGER_MARK)
    sl_events_add_integer (events, label, odd->times.start);
  else if (odd->times.end == SL_INSTANT_MARK)
    sl_sink_instant (events->sink, track_of (events, odd->thread), odd->times.start, label, SL_NONE);
  else
    sl_sink_span (events->sink, track_of (events, odd->thread), odd->times.start, odd->times.end, label, SL_NO_TIME);
}
