/* The sink's notes, its limits and its first failure. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "import/sink-private.h"

/* Tracks go by their ids, since their indexes depend on the direction in which a file is read. */
static gboolean
is_earlier (const SlSink *sink, SlNotePlace a, SlNotePlace b)
{
  if (a.offset != b.offset)
    return a.offset < b.offset;
  if (a.time != b.time)
    return a.time < b.time;
  if (a.track == b.track || MAX (a.track, b.track) == SL_NONE)
    return a.track < b.track;

  int order = strverscmp (sink->tracks.items[a.track].info.id, sink->tracks.items[b.track].info.id);
  return order != 0 ? order < 0 : a.track < b.track;
}

static void
add_repairs (SlSink *sink, SlNoteCode code, SlNotePlace place, const char *cause, uint64_t count)
{
  SlRepair *repair = &sink->file->repairs[code];

  pthread_mutex_lock (&sink->lock);
  if (repair->count == 0 || is_earlier (sink, place, repair->first))
    {
      g_free (repair->cause);
      repair->first = place;
      repair->cause = g_strdup (cause);
    }
  /* One file is cut once, however many signs of it there are. */
  repair->count = code == SL_NOTE_TRUNCATED ? 1 : repair->count + count;
  pthread_mutex_unlock (&sink->lock);
}

void
sl_sink_note (SlSink *sink, SlNoteCode code, SlNotePlace place, const char *cause)
{
  add_repairs (sink, code, place, cause, 1);
}

void
sl_sink_unsupported (SlSink *sink, SlNotePlace place, const char *kind, uint64_t count)
{
  sl_loaded_file_count_unsupported (sink->file, sl_text (kind), count);
  add_repairs (sink, SL_NOTE_UNSUPPORTED_EVENT, place, NULL, count);
}

gboolean
sl_sink_fail (SlSink *sink, GError *error)
{
  pthread_mutex_lock (&sink->lock);
  if (sink->error)
    g_error_free (error);
  else
    sink->error = error;
  sink->failed = TRUE;
  pthread_mutex_unlock (&sink->lock);
  return FALSE;
}

gboolean
sl_sink_failed (const SlSink *sink)
{
  return sink->failed;
}

gboolean
sl_sink_reserve (SlSink *sink, uint64_t bytes)
{
  GError *error = NULL;

  return !sink->failed && (sl_job_reserve (sink->job, bytes, &error) || sl_sink_fail (sink, error));
}

gboolean
sl_sink_reserve_heap (SlSink *sink, uint64_t bytes)
{
  GError *error = NULL;

  return !sink->failed && (sl_job_reserve_heap (sink->job, bytes, &error) || sl_sink_fail (sink, error));
}

static gboolean
check_count (SlSink *sink, uint64_t count)
{
  return count <= INT32_MAX - (1 << 24)
         || sl_sink_fail (sink, g_error_new_literal (SL_ERROR, SL_ERROR_LIMIT,
                                                     _ ("it has over two billion names, arguments or async events")));
}

gboolean
sl_sink_check_table (SlSink *sink, uint64_t entries)
{
  /* A hash table that doubles takes up to this much for each entry, all at once. */
  const uint64_t doubling_bytes = 24;

  return check_count (sink, entries) && sl_sink_reserve (sink, entries * doubling_bytes);
}

gboolean
sl_sink_check (SlSink *sink)
{
  if (sink->n_threads > SL_MAX_THREADS)
    return sl_sink_fail (
        sink, g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("it has more threads than the limit of %d"), SL_MAX_THREADS));
  if (sink->tracks.len > SL_MAX_ROWS)
    return sl_sink_fail (
        sink, g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("it has more tracks than the limit of %u"), SL_MAX_ROWS));
  return check_count (sink, MAX (sink->trace->arg_sets.len, MAX (sink->async.len, sink->flow_points.len)))
         && sl_sink_check_table (sink,
                                 sl_interner_count (sink->args) + 2 * sink->trace->names.len
                                     + MAX (sl_interner_count (sink->async_ids), sl_interner_count (sink->flow_ids)));
}
