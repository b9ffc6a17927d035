#include "export/chrome/writer.h"

#include "model/args.h"

#define FLUSH_BYTES ((size_t) 256 * 1024)

/* A number where every reader takes it for the same one, since some know no other ids. */
static GStrv
ids_as_json (const SlTrace *trace)
{
  GStrv ids = sl_export_distinct_ids (trace, NULL);

  for (char **id = ids; *id; id++)
    {
      const char *digits = *id + (**id == '-');
      size_t length = strspn (digits, G_CSET_DIGITS);
      if (length > 0 && length <= 15 && digits[length] == '\0' && (digits[0] != '0' || g_str_equal (*id, "0")))
        continue;

      GString *quoted = g_string_new (NULL);
      sl_json_add_string (quoted, NULL, *id);
      g_free (*id);
      *id = g_string_free (quoted, FALSE);
    }
  return ids;
}

static void
free_members (gpointer members)
{
  if (members)
    g_string_free (members, TRUE);
}

static GPtrArray *
members_cache_new (uint64_t length)
{
  GPtrArray *cache = g_ptr_array_new_with_free_func (free_members);

  g_ptr_array_set_size (cache, (int) length);
  return cache;
}

void
sl_chrome_writer_init (SlChromeWriter *writer, const SlScope *scope, SlOutput *output, SlJob *job)
{
  *writer = (SlChromeWriter){
    .scope = scope,
    .trace = scope->trace,
    .output = output,
    .job = job,
    .text = g_string_sized_new (FLUSH_BYTES * 2),
    .ids = ids_as_json (scope->trace),
    .track_numbers = sl_new0 (uint32_t, scope->trace->tracks.len),
    .row_numbers = sl_new0 (uint32_t, scope->trace->rows.len),
    .names = members_cache_new (scope->trace->names.len),
    .places = members_cache_new (scope->trace->tracks.len),
  };
  sl_export_parts_init (&writer->parts, scope);
}

void
sl_chrome_writer_clear (SlChromeWriter *writer)
{
  g_string_free (writer->text, TRUE);
  sl_export_parts_clear (&writer->parts);
  g_strfreev (writer->ids);
  sl_free (writer->track_numbers);
  sl_free (writer->row_numbers);
  g_ptr_array_unref (writer->names);
  g_ptr_array_unref (writer->places);
}

/* The last byte stays, since it shows whether a comma is due. */
void
sl_chrome_flush (SlChromeWriter *writer)
{
  if (!writer->stopped)
    sl_output_write (writer->output, writer->text->str, writer->text->len - 1);
  g_string_erase (writer->text, 0, (gssize) writer->text->len - 1);
  writer->stopped = writer->stopped || sl_output_failed (writer->output) || sl_job_cancelled (writer->job);
}

static SlText
text_of (const GString *string)
{
  return (SlText){ string->str, string->len };
}

static void
open_event (SlChromeWriter *writer, char phase, SlText place)
{
  char opening[] = "{\"ph\":\"?\"";

  opening[sizeof opening - 3] = phase;
  sl_json_new_line (writer->text);
  sl_json_add_raw (writer->text, NULL, (SlText){ opening, sizeof opening - 1 });
  if (place.length > 0)
    sl_json_add_raw (writer->text, NULL, place);
}

void
sl_chrome_begin (SlChromeWriter *writer, char phase, SlText place, int64_t time)
{
  open_event (writer, phase, place);
  sl_json_add_thousandths (writer->text, "ts", (uint64_t) (time - writer->scope->range.from));
}

void
sl_chrome_end (SlChromeWriter *writer, uint32_t number, SlChromeFlags flags)
{
  if (number != 0 || flags != 0)
    sl_json_add_unsigned (writer->text, "sl", (uint64_t) number << 3 | flags);
  sl_json_close (writer->text, '}');
  if (writer->text->len >= FLUSH_BYTES)
    sl_chrome_flush (writer);
}

void
sl_chrome_add_name (SlChromeWriter *writer, uint32_t name)
{
  GString *members = writer->names->pdata[name];

  if (G_UNLIKELY (!members))
    {
      writer->names->pdata[name] = members = g_string_new (NULL);
      sl_json_add_string (members, "name", writer->trace->names.items[name].name);
      sl_json_add_string (members, "cat", writer->trace->names.items[name].cat);
      if (writer->trace->names.items[name].cname)
        sl_json_add_string (members, "cname", sl_cname_text (writer->trace->names.items[name].cname));
    }
  sl_json_add_raw (writer->text, NULL, text_of (members));
}

void
sl_chrome_add_args (SlChromeWriter *writer, uint32_t args)
{
  if (args == 0)
    return;
  sl_json_add_key (writer->text, SL_TEXT ("args"));
  sl_args_append_json (writer->trace, args, writer->text);
}

/* With no `text`, the value is `number`. */
static void
write_metadata (SlChromeWriter *writer, const GString *place, const char *what, const char *key, const char *text,
                uint32_t number)
{
  open_event (writer, 'M', text_of (place));
  sl_json_add_string (writer->text, "name", what);
  sl_json_open (writer->text, "args", '{');
  if (text)
    sl_json_add_string (writer->text, key, text);
  else
    sl_json_add_unsigned (writer->text, key, number);
  sl_json_close (writer->text, '}');
  sl_chrome_end (writer, 0, 0);
}

/* The position itself is written, since the order also comes from things that are not, such as file names. */
static SlText
process_place (SlChromeWriter *writer, uint32_t index)
{
  if (index == SL_NONE)
    return SL_TEXT ("");
  if (writer->places->pdata[index])
    return text_of (writer->places->pdata[index]);

  const SlTrack *process = &writer->trace->tracks.items[index];
  GString *place = writer->places->pdata[index] = g_string_new (NULL);
  sl_json_add_raw (place, "pid", sl_text (writer->ids[index]));
  if (process->named || writer->trace->files.len > 1)
    write_metadata (writer, place, "process_name", "name", process->name, 0);
  if (*process->labels)
    write_metadata (writer, place, "process_labels", "labels", process->labels, 0);
  write_metadata (writer, place, "process_sort_index", "sort_index", NULL, index);
  return text_of (place);
}

SlText
sl_chrome_place (SlChromeWriter *writer, uint32_t track)
{
  if (G_LIKELY (track != SL_NONE && writer->places->pdata[track]))
    return text_of (writer->places->pdata[track]);

  const SlTrack *thread = sl_trace_track (writer->trace, track);
  SlText pid = process_place (writer, thread->process);
  if (thread->type != SL_TRACK_THREAD)
    return pid;

  GString *place = writer->places->pdata[track] = g_string_new (pid.bytes);
  sl_json_add_raw (place, "tid", sl_text (writer->ids[track]));
  if (thread->named)
    write_metadata (writer, place, "thread_name", "name", thread->name, 0);
  write_metadata (writer, place, "thread_sort_index", "sort_index", NULL, track);
  return text_of (place);
}

SlText
sl_chrome_place_of (SlChromeWriter *writer, SlSpanRef ref)
{
  uint32_t thread = sl_trace_span_thread (writer->trace, ref);

  return sl_chrome_place (writer, thread != SL_NONE ? thread : sl_span_process (writer->trace, ref));
}
