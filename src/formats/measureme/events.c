#include "formats/measureme/events.h"

void
sl_sink_init (SlSink *sink, SlBuilder *builder)
{
  *sink = (SlSink){ builder, g_hash_table_new (NULL, NULL), .last_thread = SL_NONE };
  sl_builder_process (builder, SL_TEXT (""));
}

void
sl_sink_clear (SlSink *sink)
{
  g_clear_pointer (&sink->threads, g_hash_table_unref);
  sl_array_clear (&sink->tallies);
}

void
sl_sink_switch_thread (SlSink *sink, uint32_t id)
{
  SlBuilder *builder = sink->builder;
  uint32_t known = GPOINTER_TO_UINT (g_hash_table_lookup (sink->threads, GUINT_TO_POINTER (id)));

  if (known == 0)
    {
      g_autofree char *tid = g_strdup_printf ("%u", id);
      known = 1 + sl_builder_thread (builder, SL_TEXT (""), sl_text (tid));
      g_hash_table_insert (sink->threads, GUINT_TO_POINTER (id), GUINT_TO_POINTER (known));
      builder->threads.items[known - 1].has_events = TRUE;
      sl_stacks_at (&builder->threads.items[known - 1].stacks, 0);
    }
  sink->last_id = id;
  sink->last_thread = known - 1;
}

static void
add_to_tally (SlSink *sink, uint32_t name, uint64_t value)
{
  SlTrace *trace = sink->builder->trace;

  while (sink->tallies.len <= name)
    *sl_array_add (&sink->tallies) = 0;
  if (sink->tallies.items[name] == 0)
    {
      *sl_array_add (&trace->tallies) = (SlTally){ name };
      sink->tallies.items[name] = (uint32_t) trace->tallies.len;
    }
  trace->tallies.items[sink->tallies.items[name] - 1].value += value;
}

void
sl_sink_add_other (SlSink *sink, SlPackedSpan record, uint32_t thread_id)
{
  if (record.end == SL_INTEGER_MARK)
    {
      add_to_tally (sink, record.name, (uint64_t) record.start);
      return;
    }

  SlDraftThread *thread = sl_sink_thread (sink, thread_id);
  gboolean is_instant = record.end == SL_INSTANT_MARK;
  record.end = record.start;
  sl_builder_cover (sink->builder, record.start, record.end);
  sl_draft_row_add (is_instant ? &thread->instants : &thread->spans, record, -1);
  if (!is_instant)
    sl_builder_note (sink->builder, SL_NOTE_NEGATIVE_DURATION, sl_place_on_thread (sink->last_thread, record.start),
                     NULL);
}
