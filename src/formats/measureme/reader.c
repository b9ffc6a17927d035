/* Loads a measureme profile: its strings, its metadata and its events. */
#include <glib/gi18n-lib.h>

#include "formats/loaders.h"
#include "formats/measureme/backwards.h"
#include "formats/measureme/forwards.h"
#include "formats/measureme/metadata.h"

static void
load_streams (SlPages *pages, SlSource *source, SlEvents *events)
{
  SlSink *sink = events->sink;
  g_autoptr (SlStringTable) strings = sl_string_table_new (pages, sink);
  g_autoptr (SlForwards) forwards = sl_forwards_new (strings, events);
  SlNotePlace nowhere = sl_place_in_file (SL_NO_OFFSET);

  if (!sl_pages_open (pages, source, sink, sl_forwards_follower (forwards)) || !sl_string_table_finish (strings))
    return;
  sl_measureme_read_metadata (strings, events->process);
  sl_pages_note_cut_record (pages, SL_STREAM_EVENTS, sl_record_bytes (pages->word));
  if (pages->fd >= 0)
    sl_measureme_read_backwards (strings, events);
  else
    sl_forwards_finish (forwards);

  gboolean has_threads = g_hash_table_size (events->threads) > 0;
  /* Integers have no time, but the report can show them. */
  if (!has_threads && events->has_integers)
    sl_sink_cover (sink, 0, 0);
  if (has_threads && (strings->has_lost_strings || pages->streams[SL_STREAM_INDEX].length == 0))
    sl_sink_note (sink, SL_NOTE_TRUNCATED, nowhere, _ ("the names of some events were never written"));
  if (strings->has_bad_text)
    sl_sink_note (sink, SL_NOTE_BAD_TEXT, nowhere, _ ("the string table"));
}

void
sl_load_measureme (SlSource *source, SlSink *sink)
{
  g_auto (SlPages) pages = { 0 };
  g_auto (SlEvents) events;

  sl_events_init (&events, sink);
  load_streams (&pages, source, &events);
}
