#include "model/full-names.h"

static const char *const general_waits[] = {
  "(idle)",
  "idle",
  "wait",
  "waiting",
  "sleep",
  "nanosleep",
  "usleep",
  "epoll_wait",
  "pthread_join",
  "pthread_cond_wait",
  "pthread_cond_timedwait",
  "linux:schedule",
  NULL,
};

/* Counts the tracks of a type by their full names. */
static GHashTable *
count_full_names (const SlTrace *trace, SlTrackType type)
{
  GHashTable *counts = g_hash_table_new (g_str_hash, g_str_equal);

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    if (trace->tracks.items[i].type == type)
      {
        gpointer name = (gpointer) trace->tracks.items[i].full_name;
        g_hash_table_insert (counts, name,
                             GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) + 1));
      }
  return counts;
}

/* NULL if it would say nothing new. */
typedef char *(*Lengthen) (const SlTrace *trace, const SlTrack *track);

static char *
with_id (const SlTrace *trace, const SlTrack *track)
{
  return track->named && *track->id ? g_strdup_printf ("%s %s", track->full_name, track->id) : NULL;
}

static char *
with_place (const SlTrace *trace, const SlTrack *track)
{
  return g_strdup_printf ("%s · %s", track->full_name,
                          track->type == SL_TRACK_THREAD ? sl_trace_track (trace, track->process)->full_name
                                                         : trace->files.items[track->file].name);
}

static void
lengthen_namesakes (SlTrace *trace, SlTrackType type, Lengthen lengthen)
{
  g_autoptr (GHashTable) counts = count_full_names (trace, type);

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    {
      SlTrack *track = &trace->tracks.items[i];
      gboolean is_shared = track->type == type && GPOINTER_TO_UINT (g_hash_table_lookup (counts, track->full_name)) > 1;
      g_autofree char *longer = is_shared ? lengthen (trace, track) : NULL;

      if (longer)
        track->full_name = sl_interner_get (trace->texts, sl_interner_add (trace->texts, sl_text (longer))).bytes;
    }
}

static gboolean
fits (const char *pattern, SlText text)
{
  gboolean any_start = pattern[0] == '*', any_end = g_str_has_suffix (pattern, "*");
  size_t length = strlen (pattern) - any_start - any_end;

  return (any_start || any_end ? text.length >= length : text.length == length)
         && g_ascii_strncasecmp (text.bytes + (any_start ? text.length - length : 0), pattern + any_start, length) == 0;
}

static const char *
find_work (const SlTrace *trace, const SlTrack *track)
{
  const uint64_t most_spans = 64;
  const SlThreadWork *work = trace->files.items[track->file].producer->thread_works;
  SlSpan longest = { 0, -1 };

  if (!work || track->type != SL_TRACK_THREAD || track->named || track->n_rows == 0)
    return NULL;
  for (uint64_t i = 0; i < MIN (trace->rows.items[track->first_row].n_spans, most_spans); i++)
    {
      SlSpan span = sl_trace_span (trace, sl_span_ref (track->first_row, i));
      longest = span.end - span.start > longest.end - longest.start ? span : longest;
    }
  while (work->span && !fits (work->span, sl_text (sl_trace_name (trace, longest)->name)))
    work++;
  return work->work;
}

void
sl_trace_name_tracks_fully (SlTrace *trace)
{
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    {
      SlTrack *track = &trace->tracks.items[i];
      const char *work = find_work (trace, track);
      g_autofree char *name = work ? g_strjoin (" ", work, track->id, NULL) : NULL;

      track->labels = work ? work : track->labels;
      track->full_name
          = work ? sl_interner_get (trace->texts, sl_interner_add (trace->texts, sl_text (name))).bytes : track->name;
    }
  lengthen_namesakes (trace, SL_TRACK_PROCESS, with_id);
  lengthen_namesakes (trace, SL_TRACK_PROCESS, with_place);
  lengthen_namesakes (trace, SL_TRACK_THREAD, with_id);
  lengthen_namesakes (trace, SL_TRACK_THREAD, with_place);
}

gboolean
sl_trace_has_namesakes (const SlTrace *trace, SlTrackType type)
{
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    if (trace->tracks.items[i].type == type && sl_track_has_namesake (&trace->tracks.items[i]))
      return TRUE;
  return FALSE;
}

static const char *
suffix_of (const SlTrace *trace, const SlName *name)
{
  if (name->place_text != 0)
    return sl_interner_get (trace->texts, name->place_text).bytes;
  for (const SlAside *aside = trace->producer->asides; aside && aside->cat; aside++)
    if (g_str_equal (aside->cat, name->cat))
      return aside->suffix;
  return NULL;
}

SlText
sl_full_name (const SlTrace *trace, const SlName *name, GString *scratch)
{
  const char *suffix = suffix_of (trace, name);

  if (!suffix)
    return sl_interner_get (trace->texts, name->name_text);
  g_string_printf (scratch, name->place_text != 0 ? "%s %s" : "%s (%s)", name->name, suffix);
  return (SlText){ scratch->str, scratch->len };
}

gboolean
sl_trace_has_asides (const SlTrace *trace)
{
  for (uint64_t i = 0; i < trace->names.len && (trace->producer->asides || trace->profile.calls.len > 0); i++)
    if (suffix_of (trace, &trace->names.items[i]))
      return TRUE;
  return FALSE;
}

static gboolean
fits_any (const char *const *patterns, SlText text)
{
  for (; patterns && *patterns; patterns++)
    if (fits (*patterns, text))
      return TRUE;
  return FALSE;
}

gboolean
sl_is_waiting (const SlTrace *trace, SlText full_name)
{
  return fits_any (general_waits, full_name) || fits_any (trace->producer->waits, full_name);
}

SlText
sl_item_of (const SlTrace *trace, SlText detail, GString *scratch)
{
  const size_t most_read = 4096;

  if (!trace->producer->item_of || detail.length == 0)
    return (SlText){ detail.bytes, 0 };

  g_autofree char *start = g_utf8_make_valid (detail.bytes, (gssize) MIN (detail.length, most_read));
  trace->producer->item_of (start, scratch);
  return (SlText){ scratch->str, scratch->len };
}

SlText
sl_respell (const SlTrace *trace, SlText text, GString *scratch)
{
  if (!trace || !trace->producer->respell || text.length == 0 || text.length > PATH_MAX
      || !memmem (text.bytes, text.length, "{{", 2))
    return text;

  g_autofree char *copy = g_strndup (text.bytes, text.length);
  trace->producer->respell (copy, scratch);
  return (SlText){ scratch->str, scratch->len };
}
