/* Loads a measureme profile: its strings, its metadata and its events. */
#include <glib/gi18n-lib.h>

#include "formats/measureme/backwards.h"
#include "formats/measureme/forwards.h"
#include "formats/measureme/metadata.h"
#include "import/input.h"

static void
load_streams (SlPages *pages, SlSource *source, SlSink *sink)
{
  SlBuilder *builder = sink->builder;
  g_autoptr (SlStringTable) strings = sl_string_table_new (pages, builder);
  g_autoptr (SlForwards) forwards = sl_forwards_new (strings, sink);
  SlNotePlace nowhere = sl_place_in_file (SL_NO_OFFSET);

  if (!sl_pages_open (pages, source, builder, sl_forwards_follower (forwards)) || !sl_string_table_finish (strings))
    return;
  sl_measureme_read_metadata (strings);
  sl_pages_note_cut_record (pages, SL_STREAM_EVENTS, sl_record_bytes (pages->word));
  if (pages->fd >= 0)
    sl_measureme_read_backwards (strings, sink);
  else
    sl_forwards_finish (forwards);
  /* Integers have no time, but the report can show them. */
  if (builder->threads.len == 0 && builder->trace->tallies.len > 0)
    {
      sl_builder_cover (builder, 0, 0);
      builder->processes.items[0].has_events = TRUE;
    }
  if (builder->threads.len > 0 && (strings->has_lost_strings || pages->streams[SL_STREAM_INDEX].length == 0))
    sl_builder_note (builder, SL_NOTE_TRUNCATED, nowhere, _ ("the names of some events were never written"));
  if (strings->has_bad_text)
    sl_builder_note (builder, SL_NOTE_BAD_TEXT, nowhere, _ ("the string table"));
}

SlLoadedFile *
sl_load_measureme (SlSource *source, SlJob *job, GError **error)
{
  g_autoptr (SlBuilder) builder = sl_builder_new (job);
  g_auto (SlPages) pages = { 0 };
  g_auto (SlSink) sink;

  sl_sink_init (&sink, builder);
  load_streams (&pages, source, &sink);
  return sl_builder_finish (builder, error);
}
