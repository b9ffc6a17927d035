#include "export/chrome/writer.h"

#include <inttypes.h>

#include "base/json/text.h"
#include "model/args.h"

#define FLUSH_BYTES ((size_t) 256 * 1024)

/* A number where every reader takes it for the same one, since some know no other ids. */
static void
append_id (GString *out, const char *id)
{
  const char *digits = id + (*id == '-');
  size_t length = strspn (digits, G_CSET_DIGITS);

  if (length > 0 && length <= 15 && digits[length] == '\0' && (digits[0] != '0' || g_str_equal (id, "0")))
    g_string_append (out, id);
  else
    sl_json_append_string (out, sl_text (id));
}

/* Processes of different files may have the same pid. The first keeps it, and the others get unused numbers. */
static GStrv
distinct_pids (const SlTrace *trace)
{
  g_autoptr (GHashTable) owners = g_hash_table_new (g_str_hash, g_str_equal);
  GStrv pids = g_new0 (char *, trace->processes.len + 1);
  uint64_t unused = 0;

  for (uint64_t i = trace->processes.len; i-- > 0;)
    g_hash_table_insert (owners, (gpointer) trace->processes.items[i].pid, &trace->processes.items[i]);
  for (uint64_t i = 0; i < trace->processes.len; i++)
    {
      const SlProcess *process = &trace->processes.items[i];
      GString *pid = g_string_new (NULL);

      if (g_hash_table_lookup (owners, process->pid) == process)
        append_id (pid, process->pid);
      else
        do
          g_string_printf (pid, "%" PRIu64, ++unused);
        while (g_hash_table_contains (owners, pid->str));
      pids[i] = g_string_free (pid, FALSE);
    }
  return pids;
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
    .pids = distinct_pids (scope->trace),
    .names = members_cache_new (scope->trace->names.len),
    .processes = members_cache_new (scope->trace->processes.len),
    .threads = members_cache_new (scope->trace->threads.len),
  };
}

void
sl_chrome_writer_clear (SlChromeWriter *writer)
{
  g_string_free (writer->text, TRUE);
  g_strfreev (writer->pids);
  g_ptr_array_unref (writer->names);
  g_ptr_array_unref (writer->processes);
  g_ptr_array_unref (writer->threads);
}

void
sl_chrome_flush (SlChromeWriter *writer)
{
  if (!writer->stopped)
    sl_output_write (writer->output, writer->text->str, writer->text->len);
  g_string_truncate (writer->text, 0);
  writer->stopped = writer->stopped || sl_output_failed (writer->output) || sl_job_cancelled (writer->job);
}

/* g_string_append_len() is a call and several checks, which is half the time of an export. */
static inline void
append (GString *out, const char *bytes, size_t length)
{
  if (G_UNLIKELY (out->len + length >= out->allocated_len))
    {
      g_string_append_len (out, bytes, (gssize) length);
      return;
    }
  memcpy (out->str + out->len, bytes, length);
  out->len += length;
  out->str[out->len] = '\0';
}

static void
open_event (SlChromeWriter *writer, char phase, const GString *place)
{
  char opening[] = ",\n{\"ph\":\"?\"";

  opening[sizeof opening - 3] = phase;
  if (G_LIKELY (writer->has_events))
    append (writer->text, opening, sizeof opening - 1);
  else
    g_string_append (writer->text, opening + 1);
  append (writer->text, place->str, place->len);
  writer->has_events = TRUE;
}

void
sl_chrome_begin (SlChromeWriter *writer, char phase, const GString *place, int64_t time)
{
  open_event (writer, phase, place);
  sl_chrome_add_time (writer, SL_TEXT (",\"ts\":"), time - writer->scope->range.from);
}

void
sl_chrome_end (SlChromeWriter *writer)
{
  append (writer->text, "}", 1);
  if (writer->text->len >= FLUSH_BYTES)
    sl_chrome_flush (writer);
}

/* Microseconds, with three decimals unless they are all 0. */
void
sl_chrome_add_time (SlChromeWriter *writer, SlText key, int64_t time)
{
  char digits[24], *end = digits + sizeof digits, *at = end;
  uint64_t whole = (uint64_t) time / 1000, fraction = (uint64_t) time % 1000;

  if (fraction != 0)
    {
      for (int i = 0; i < 3; i++, fraction /= 10)
        *--at = (char) ('0' + fraction % 10);
      *--at = '.';
    }
  do
    *--at = (char) ('0' + whole % 10);
  while ((whole /= 10) != 0);
  append (writer->text, key.bytes, key.length);
  append (writer->text, at, (size_t) (end - at));
}

static void
append_text (GString *out, const char *key, const char *text)
{
  g_string_append (out, key);
  sl_json_append_string (out, sl_text (text));
}

void
sl_chrome_add_text (SlChromeWriter *writer, const char *key, const char *text)
{
  append_text (writer->text, key, text);
}

void
sl_chrome_add_name (SlChromeWriter *writer, uint32_t name)
{
  GString *members = writer->names->pdata[name];

  if (G_UNLIKELY (!members))
    {
      writer->names->pdata[name] = members = g_string_new (NULL);
      append_text (members, ",\"name\":", writer->trace->names.items[name].name);
      append_text (members, ",\"cat\":", writer->trace->names.items[name].cat);
    }
  append (writer->text, members->str, members->len);
}

void
sl_chrome_add_args (SlChromeWriter *writer, uint32_t args)
{
  if (args == 0)
    return;
  append (writer->text, ",\"args\":", strlen (",\"args\":"));
  sl_args_append_json (writer->trace, args, writer->text);
}

static void
write_label (SlChromeWriter *writer, const GString *place, const char *what, const char *key, const char *text)
{
  open_event (writer, 'M', place);
  g_string_append_printf (writer->text, ",\"name\":\"%s\",\"args\":{\"%s\":", what, key);
  sl_json_append_string (writer->text, sl_text (text));
  g_string_append_c (writer->text, '}');
  sl_chrome_end (writer);
}

/* The position itself, since the order also comes from things that are not written, such as file names. */
static void
write_position (SlChromeWriter *writer, const GString *place, const char *owner, uint32_t position)
{
  open_event (writer, 'M', place);
  g_string_append_printf (writer->text, ",\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%" PRIu32 "}", owner,
                          position);
  sl_chrome_end (writer);
}

static const GString *
process_place (SlChromeWriter *writer, uint32_t index)
{
  const SlProcess *process = &writer->trace->processes.items[index];
  GString *place = writer->processes->pdata[index];

  if (place)
    return place;

  writer->processes->pdata[index] = place = g_string_new (",\"pid\":");
  g_string_append (place, writer->pids[index]);
  if (process->named || writer->trace->files.len > 1)
    write_label (writer, place, "process_name", "name", process->name);
  if (*process->labels)
    write_label (writer, place, "process_labels", "labels", process->labels);
  write_position (writer, place, "process", index);
  return place;
}

const GString *
sl_chrome_place (SlChromeWriter *writer, uint32_t process, uint32_t thread)
{
  if (thread == SL_NONE)
    return process_place (writer, process);
  if (writer->threads->pdata[thread])
    return writer->threads->pdata[thread];

  const SlThread *described = &writer->trace->threads.items[thread];
  GString *place = g_string_new (process_place (writer, described->process)->str);
  append_id (g_string_append (place, ",\"tid\":"), described->tid);
  if (described->named)
    write_label (writer, place, "thread_name", "name", described->name);
  write_position (writer, place, "thread", thread);
  return writer->threads->pdata[thread] = place;
}
