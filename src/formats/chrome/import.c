/* What a JSON trace says about itself: names, order and metadata. */
#include "formats/chrome/import.h"

#include <glib/gi18n-lib.h>

#include "base/json/number.h"

void
sl_import_init (SlImport *import, SlSink *sink)
{
  *import = (SlImport){ sink, sl_samples_new (sink), .scratch = { g_string_new (NULL), g_string_new (NULL) } };
}

void
sl_import_clear (SlImport *import)
{
  sl_samples_free (import->samples);
  sl_array_clear (&import->converted.tracks);
  sl_array_clear (&import->named_without_tid);
  g_string_free (import->scratch[0], TRUE);
  g_string_free (import->scratch[1], TRUE);
}

static gboolean
find_arg (SlText args, const char *key, SlValue *value)
{
  SlArgsIter iter;

  sl_args_iter_init_stored (&iter, args.bytes);
  return sl_args_iter_find (&iter, sl_text (key), value) && value->type != SL_VALUE_LITERAL;
}

static int64_t
integer_of (const SlValue *value)
{
  int64_t number = 0;

  return sl_decimal_parse (value->raw, 0, &number) ? number : 0;
}

void
sl_import_metadata_event (SlImport *import, const char *name, uint32_t thread, gboolean has_tid, SlText args)
{
  SlSink *sink = import->sink;
  uint32_t process = sl_sink_get_track (sink, thread)->process;
  SlValue value;

  if (strcmp (name, "process_name") == 0 && find_arg (args, "name", &value))
    sl_sink_set_text (sink, process, SL_TRACK_NAME, sl_value_text (&value, import->scratch[0]));
  else if (strcmp (name, "process_labels") == 0 && find_arg (args, "labels", &value))
    sl_sink_set_text (sink, process, SL_TRACK_LABELS, sl_value_text (&value, import->scratch[0]));
  else if (strcmp (name, "process_sort_index") == 0 && find_arg (args, "sort_index", &value))
    sl_sink_set_rank (sink, process, integer_of (&value));
  else if (strcmp (name, "thread_sort_index") == 0 && find_arg (args, "sort_index", &value))
    sl_sink_set_rank (sink, thread, integer_of (&value));
  else if (strcmp (name, "thread_name") == 0 && find_arg (args, "name", &value))
    {
      sl_sink_set_text (sink, thread, SL_TRACK_NAME, sl_value_text (&value, import->scratch[0]));
      if (!has_tid)
        *sl_array_add (&import->named_without_tid) = thread;
    }
}

/* uftrace puts the thread's id where the pid belongs. */
static void
name_threads_by_pid (SlImport *import)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  SlSink *sink = import->sink;

  for (uint64_t i = 0; i < import->named_without_tid.len; i++)
    {
      const SlTrack *given = sl_sink_get_track (sink, import->named_without_tid.items[i]);
      g_hash_table_insert (names, (gpointer) sl_sink_get_track (sink, given->process)->id, (gpointer) given->name);
    }
  for (uint32_t i = 0; i < sl_sink_count_tracks (sink); i++)
    {
      const SlTrack *track = sl_sink_get_track (sink, i);
      const char *name
          = track->type == SL_TRACK_THREAD && !*track->name ? g_hash_table_lookup (names, track->id) : NULL;

      if (name)
        sl_sink_set_text (sink, i, SL_TRACK_NAME, sl_text (name));
    }
}

void
sl_import_note_bad (SlImport *import, SlNotePlace place, const char *cause)
{
  sl_sink_note (import->sink, SL_NOTE_BAD_EVENT, place, cause);
  if (import->has_explained)
    return;

  g_autofree char *why = g_strdup_printf (_ ("not a Chrome trace: it has no usable events (%s)"), cause);
  sl_sink_explain_empty (import->sink, why);
  import->has_explained = TRUE;
}

/* Looks for the reason why a file that was meant as a trace would give no events. */
static void
explain_member (SlImport *import, SlText key, const SlValue *value)
{
  g_autofree char *valid = g_utf8_make_valid (key.bytes, MIN (key.length, 100));
  g_autofree char *why = NULL;
  SlValue inner;

  if (sl_value_member (value, "traceEvents", &inner))
    why = g_strdup_printf (_ ("its “traceEvents” are inside the object “%s”, not at the top level"), valid);
  else if (sl_text_equal (key, SL_TEXT ("traceEvents")))
    why = g_strdup (_ ("its “traceEvents” is not an array"));
  else if (sl_text_equal (key, SL_TEXT ("head"))
           && (sl_value_member (value, "functionName", &inner) || sl_value_member (value, "callFrame", &inner)))
    why = g_strdup (_ ("it is a V8 profile in the old format, with a “head” tree in place of “nodes”; record it again "
                       "with a newer Node or Chrome"));
  else if (value->type == SL_VALUE_ARRAY && sl_value_member (value, "0", &inner)
           && sl_value_member (&inner, "ph", &inner))
    why = g_strdup_printf (_ ("its events are under “%s”, not under “traceEvents”"), valid);
  if (why)
    sl_sink_explain_empty (import->sink, why);
  import->has_explained |= why != NULL;
}

/* The date at which the file's clock read 0. LLVM gives it in microseconds, Kineto and VizTracer in nanoseconds. */
static void
read_date (SlImport *import, SlText key, const SlValue *value)
{
  SlValue inner;
  int64_t date = -1;

  if (sl_text_equal (key, SL_TEXT ("beginningOfTime")))
    date = sl_json_time (value, &date) ? date : -1;
  else if (sl_text_equal (key, SL_TEXT ("baseTimeNanoseconds")))
    date = sl_decimal_parse (value->raw, 0, &date) ? date : -1;
  else if (sl_text_equal (key, SL_TEXT ("viztracer_metadata"))
           && sl_value_member (value, "baseTimeNanoseconds", &inner))
    date = sl_decimal_parse (inner.raw, 0, &date) ? date : -1;
  if (date >= 0 && !import->converted.is_present)
    sl_sink_set_date (import->sink, date);
}

void
sl_import_member (SlImport *import, SlText key, SlText json)
{
  SlValue value = sl_value_from_json (json.bytes);

  if (sl_samples_take_member (import->samples, key, &value))
    return;
  if (sl_text_equal (key, SL_TEXT ("spanlane")) && value.type == SL_VALUE_OBJECT)
    sl_converted_read (&import->converted, import->sink, &value);
  else if (sl_text_equal (key, SL_TEXT ("spanlane_samples")) && import->converted.is_present)
    sl_converted_read_samples (&import->converted, import->sink, &value);
  else if (sl_sink_metadata (import->sink, key, json))
    {
      explain_member (import, key, &value);
      read_date (import, key, &value);
    }
}

void
sl_import_finish (SlImport *import)
{
  sl_samples_finish (import->samples);
  name_threads_by_pid (import);
}
