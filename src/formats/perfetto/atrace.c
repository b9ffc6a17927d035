#include "formats/perfetto/atrace.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  int64_t time;
  int32_t tid;
  uint32_t line;
} Print;

/* A line in its parts. Those that its letter does not have are empty. */
typedef struct
{
  char letter;
  int32_t pid;
  SlText track, name, number;
} Line;

struct SlPfAtrace
{
  SlSink *sink;
  SlPfProcesses *processes;
  GString *scratch;
  SlInterner *lines;
  SL_ARRAY (Print) prints;
};

SlPfAtrace *
sl_pf_atrace_new (SlSink *sink, SlPfProcesses *processes)
{
  SlPfAtrace *atrace = g_new (SlPfAtrace, 1);

  *atrace = (SlPfAtrace){ sink, processes, g_string_new (NULL), sl_interner_new () };
  return atrace;
}

void
sl_pf_atrace_free (SlPfAtrace *atrace)
{
  g_string_free (atrace->scratch, TRUE);
  sl_interner_free (atrace->lines);
  sl_array_clear (&atrace->prints);
  g_free (atrace);
}

static SlText
cut_first (SlText *rest)
{
  const char *bar = memchr (rest->bytes, '|', rest->length);
  SlText first = { rest->bytes, bar ? (size_t) (bar - rest->bytes) : rest->length };
  size_t used = first.length + (bar != NULL);

  *rest = (SlText){ rest->bytes + used, rest->length - used };
  return first;
}

static SlText
cut_last (SlText *rest)
{
  const char *bar = memrchr (rest->bytes, '|', rest->length), *start = bar ? bar + 1 : rest->bytes;
  SlText last = { start, (size_t) (rest->bytes + rest->length - start) };

  rest->length -= last.length + (bar != NULL);
  return last;
}

static gboolean
read_pid (SlText text, int32_t *pid)
{
  *pid = 0;
  for (size_t i = 0; i < text.length; i++)
    {
      if (!g_ascii_isdigit (text.bytes[i]) || i == 9)
        return FALSE;
      *pid = *pid * 10 + (text.bytes[i] - '0');
    }
  return TRUE;
}

/* A slice's name may have bars in it, and a counter may have a category after its value. */
static gboolean
parse (SlText text, Line *line)
{
  SlText letter = cut_first (&text);

  *line = (Line){ letter.length == 1 ? letter.bytes[0] : '?', 0, SL_TEXT (""), SL_TEXT (""), SL_TEXT ("") };
  if (!strchr ("BECSFINGH", line->letter) || !read_pid (cut_first (&text), &line->pid))
    return FALSE;
  if (strchr ("NGH", line->letter))
    line->track = cut_first (&text);
  if (strchr ("SFGH", line->letter))
    line->number = cut_last (&text);
  if (line->letter == 'C')
    {
      line->name = cut_first (&text);
      line->number = cut_first (&text);
    }
  else if (line->letter != 'E' && line->letter != 'H')
    line->name = text;
  return TRUE;
}

void
sl_pf_atrace_add (SlPfAtrace *atrace, int64_t time, int32_t tid, SlText text, uint64_t offset)
{
  Line line;

  while (text.length > 0 && (text.bytes[text.length - 1] == '\n' || text.bytes[text.length - 1] == '\0'))
    text.length--;
  text = sl_pf_noted_text (atrace->sink, offset, text, atrace->scratch);
  if (!parse (text, &line))
    {
      sl_sink_unsupported (atrace->sink, sl_place_in_file (offset), "print", 1);
      return;
    }
  if (line.letter == 'B' || (line.letter == 'I' && !sl_pf_task_pid (atrace->processes, tid)))
    sl_pf_set_task_pid (atrace->processes, tid, line.pid);
  *sl_array_add (&atrace->prints) = (Print){ time, tid, sl_interner_add (atrace->lines, text) };
}

static void
add_counter (const SlPfAtrace *atrace, const Print *print, const Line *line, uint32_t process)
{
  char *end;
  double value = g_ascii_strtod (line->number.bytes, &end);

  if (line->number.length > 0 && end == line->number.bytes + line->number.length && isfinite (value))
    sl_sink_counter (atrace->sink,
                     sl_sink_counter_track (atrace->sink, process, line->name, SL_TEXT (""), SL_TEXT ("")), print->time,
                     value);
  else
    sl_sink_note (atrace->sink, SL_NOTE_BAD_EVENT, sl_place_on_track (SL_NONE, print->time),
                  _ ("a counter’s value is not a number"));
}

/* A begin and an end have the same process, the same number, and the same name or track. */
static void
add_async (const SlPfAtrace *atrace, const Print *print, const Line *line, uint32_t process, SlLabel label)
{
  SlSink *sink = atrace->sink;
  gboolean has_track = line->letter == 'G' || line->letter == 'H';
  uint32_t track = has_track ? sl_sink_track (sink, process, SL_TRACK_OWN, line->track, SL_TEXT ("")) : SL_NONE;
  uint32_t id = sl_sink_async_id (
      sink, (SlScopedId){ { SL_NONE, has_track ? SL_NONE : sl_label_name (label), has_track ? track : process },
                          line->number });

  /* A server may print on behalf of another process. */
  gboolean is_own = sl_pf_task_pid (atrace->processes, print->tid) == line->pid;
  uint32_t thread = sl_pf_thread (atrace->processes, process, is_own ? print->tid : line->pid);
  if (has_track)
    sl_sink_route_async (sink, id, track);
  sl_sink_async (sink, (SlAsyncEvent){ print->time, label, id, thread,
                                       line->letter == 'S' || line->letter == 'G' ? SL_ASYNC_BEGIN : SL_ASYNC_END });
}

static void
add_print (const SlPfAtrace *atrace, const Print *print)
{
  SlSink *sink = atrace->sink;
  Line line;

  parse (sl_interner_get (atrace->lines, print->line), &line);

  SlLabel label = sl_label (sl_sink_name (sink, line.name, SL_TEXT ("")), 0);
  uint32_t track = strchr ("BEI", line.letter) ? sl_pf_task_track (atrace->processes, print->tid)
                                               : sl_pf_process (atrace->processes, line.pid);
  if (line.letter == 'B')
    sl_sink_begin (sink, track, print->time, label, SL_NO_TIME);
  else if (line.letter == 'E')
    sl_sink_end (sink, track, print->time, label, SL_NO_TIME);
  else if (line.letter == 'I')
    sl_sink_instant (sink, track, print->time, label, SL_NONE);
  else if (line.letter == 'N')
    sl_sink_instant (sink, sl_sink_track (sink, track, SL_TRACK_OWN, line.track, SL_TEXT ("")), print->time, label,
                     SL_NONE);
  else if (line.letter == 'C')
    add_counter (atrace, print, &line, track);
  else
    add_async (atrace, print, &line, track, label);
}

void
sl_pf_atrace_finish (SlPfAtrace *atrace)
{
  if (!sl_pf_sort_by_time (atrace->sink, &atrace->prints))
    return;
  for (uint64_t i = 0; i < atrace->prints.len && (i % 4096 != 0 || sl_sink_check (atrace->sink)); i++)
    add_print (atrace, &atrace->prints.items[i]);
  sl_array_clear (&atrace->prints);
}
