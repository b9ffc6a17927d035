/* The text of `perf script`: a header for each sample, and then its frames, the innermost first. */
#include <glib/gi18n-lib.h>

#include "formats/loaders.h"
#include "formats/profiles/perf-lines.h"

enum
{
  MOST_KNOWN_LINES = 1 << 18,
  MOST_LISTED_FRAMES = 1 << 21,
};

typedef struct
{
  uint32_t metric;
  gboolean is_time;
} Event;

typedef struct
{
  SlSink *sink;
  SlInterner *lines; /* of frames; that of a frame with a place has the place too */
  SL_ARRAY (SlLabel) labels;
  SL_ARRAY (uint32_t) known;  /* by the id that a line comes with: its id in `lines`, or 0 */
  SlInterner *frame_lists;    /* what `frames` has been */
  SL_ARRAY (uint32_t) stacks; /* by list */
  uint64_t n_listed;          /* frames in all lists */
  SlInterner *spellings;
  SL_ARRAY (Event) events; /* by spelling */
  uint32_t n_metrics;
  GString *task, *scratch; /* `task` is the last header's start, which gave `sample.thread` */

  gboolean has_sample, has_any;
  gboolean has_times, lacks_times; /* neither, until one is known */
  gboolean has_own_frame;          /* the one in `frames` is from the header */
  SlNewSample sample;
  Event event;
  int64_t weight;
  SL_ARRAY (uint32_t) frames; /* ids in `lines` */
} Reader;

static gboolean
is_timed_sample (SlText line)
{
  SlPerfHeader header;
  SlFrame frame;

  return sl_perf_read_header (line, &header) && header.time != SL_NO_TIME && header.tid.length > 0
         && (header.period >= 0 || header.event.length > 0 || sl_perf_read_frame (header.rest, &frame));
}

/* What perf prints on stderr can be in the file too, and mostly comes first. */
static gboolean
starts_message (SlText line)
{
  static const char *const starts[] = { "Warning:", "Error:", "Failed to open ", "no symbols found in " };

  for (size_t i = 0; i < G_N_ELEMENTS (starts); i++)
    if (line.length >= strlen (starts[i]) && memcmp (line.bytes, starts[i], strlen (starts[i])) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
has_timed_sample (SlText head)
{
  for (SlText line; sl_take_line (&head, &line);)
    if (line.bytes[0] != '#' && is_timed_sample (line))
      return TRUE;
  return FALSE;
}

gboolean
sl_is_perf_script (SlText head)
{
  gboolean has_banner = sl_text_has (head, "# ========") && sl_text_has (head, "# captured on");
  SlPerfHeader header;
  SlFrame frame;
  SlText line;

  while (sl_take_line (&head, &line) && line.bytes[0] == '#')
    continue;
  if (line.length == 0 || has_banner || memchr (line.bytes, '\0', line.length))
    return has_banner;
  if (starts_message (line))
    return has_timed_sample (head) || (sl_text_has (head, "\n\t ") && sl_text_has (head, "+0x"));
  if (line.bytes[0] == '\t')
    return sl_perf_read_frame (line, &frame) && (frame.module.length > 0 || sl_text_has (line, "      "));
  if (!sl_perf_read_header (line, &header))
    return FALSE;
  if (is_timed_sample (line))
    return TRUE;
  return sl_take_line (&head, &line) && (line.bytes[0] == '\t' || line.bytes[0] == ' ')
         && sl_perf_read_frame (line, &frame)
         && (frame.module.length > 0 || sl_text_has (line, "\t    ") || frame.address > UINT32_MAX
             || sl_text_has (line, "\tffff"));
}

/* Most stacks have been seen before, and then cost one lookup. */
static uint32_t
find_stack (Reader *reader)
{
  uint32_t id = sl_interner_add (
      reader->frame_lists, (SlText){ (const char *) reader->frames.items, reader->frames.len * sizeof (uint32_t) });
  uint32_t stack = SL_NONE;

  if (id <= reader->stacks.len)
    return reader->stacks.items[id - 1];
  for (uint64_t i = reader->frames.len; i-- > 0;)
    stack = sl_sink_call (reader->sink, stack, reader->labels.items[reader->frames.items[i] - 1]);
  reader->n_listed += reader->frames.len;
  return *sl_array_add (&reader->stacks) = stack;
}

static void
end_sample (Reader *reader)
{
  if (!reader->has_sample)
    return;
  reader->sample.stack = reader->frames.len > 0 ? find_stack (reader) : SL_NONE;
  reader->frames.len = 0;
  sl_sink_sample (reader->sink, reader->sample);
  sl_sink_weigh (reader->sink, reader->event.metric, reader->weight);
  reader->has_sample = reader->has_own_frame = FALSE;
  if (reader->labels.len < MOST_KNOWN_LINES && reader->n_listed < MOST_LISTED_FRAMES)
    return;
  sl_interner_free (reader->frame_lists);
  reader->frame_lists = sl_interner_new ();
  reader->stacks.len = reader->n_listed = 0;
  sl_interner_free (reader->lines);
  reader->lines = sl_interner_new ();
  reader->labels.len = reader->known.len = 0;
}

/* Nearly every line has been seen before. */
static gboolean
add_frame (Reader *reader, SlText text)
{
  uint32_t id;
  SlFrame frame;

  if (!sl_interner_find (reader->lines, text, &id) || id == 0)
    {
      const char *end = text.bytes + text.length, *newline = memchr (text.bytes, '\n', text.length);

      if (!sl_perf_read_frame (sl_text_between (text.bytes, newline ? newline : end), &frame))
        return FALSE;
      if (newline)
        sl_perf_read_place (sl_text_between (newline + 1, end), &frame);
      id = sl_interner_add (reader->lines, text);
      *sl_array_add (&reader->labels) = sl_frame_label (reader->sink, &frame);
    }
  *sl_array_add (&reader->frames) = id;
  return TRUE;
}

static gboolean
add_known_frame (Reader *reader, SlText text, uint32_t id)
{
  while (reader->known.len <= id)
    *sl_array_add (&reader->known) = 0;
  if (reader->known.items[id] > 0)
    *sl_array_add (&reader->frames) = reader->known.items[id];
  else if (!add_frame (reader, text))
    return FALSE;
  else if (id > 0)
    reader->known.items[id] = *sl_array_last (&reader->frames);
  return TRUE;
}

static void
add_place (Reader *reader, SlText line)
{
  SlText frame = sl_interner_get (reader->lines, reader->frames.items[--reader->frames.len]);
  const char *newline = memchr (frame.bytes, '\n', frame.length);

  g_string_append_len (g_string_truncate (reader->scratch, 0), frame.bytes,
                       newline ? newline - frame.bytes : (gssize) frame.length);
  g_string_append_len (g_string_append_c (reader->scratch, '\n'), line.bytes, (gssize) line.length);
  add_frame (reader, (SlText){ reader->scratch->str, reader->scratch->len });
}

/* Two events that differ only in their modifiers stay apart. */
static Event
find_event (Reader *reader, const SlPerfHeader *header)
{
  SlText spelling
      = header->event.length > 0 ? header->event : sl_text (header->period < 0 ? SL_METRIC_SAMPLES : "period");
  uint32_t id = sl_interner_add (reader->spellings, spelling);

  if (id > reader->events.len)
    {
      SlText unit = header->period < 0 ? SL_TEXT ("samples") : sl_unit_of_event (spelling),
             name = sl_perf_event_name (spelling);
      uint32_t metric = sl_sink_metric (reader->sink, name.length > 0 ? name : spelling, unit);

      metric = metric < reader->n_metrics ? sl_sink_metric (reader->sink, spelling, unit) : metric;
      reader->n_metrics = MAX (reader->n_metrics, metric + 1);
      *sl_array_add (&reader->events) = (Event){ metric, sl_text_equal (unit, SL_TEXT ("ns")) };
    }
  return reader->events.items[id - 1];
}

/* A thread has the last name that it was given, and a process that of its first thread. */
static void
find_thread (Reader *reader, const SlPerfHeader *header)
{
  GString *task = g_string_truncate (reader->scratch, 0);
  const SlText parts[] = { header->comm, header->pid, header->tid };

  for (size_t i = 0; i < G_N_ELEMENTS (parts); i++)
    g_string_append_c (g_string_append_len (task, parts[i].bytes, (gssize) parts[i].length), '\n');
  if (g_string_equal (task, reader->task))
    return;
  g_string_assign (reader->task, task->str);
  reader->sample.thread = sl_sink_thread (reader->sink, header->pid.length > 0 ? header->pid : SL_TEXT ("0"),
                                          header->tid.length > 0 ? header->tid : header->comm);
  sl_sink_set_text (reader->sink, reader->sample.thread, SL_TRACK_NAME, header->comm);

  uint32_t process = sl_sink_get_track (reader->sink, reader->sample.thread)->process;
  if (sl_text_equal (header->pid, header->tid) || !*sl_sink_get_track (reader->sink, process)->name)
    sl_sink_set_text (reader->sink, process, SL_TRACK_NAME, header->comm);
}

static const char *
start_sample (Reader *reader, const SlPerfHeader *header)
{
  end_sample (reader);
  if (!reader->has_any && !reader->has_times && header->time == SL_NO_TIME)
    {
      reader->lacks_times = TRUE;
      sl_sink_lack_times (reader->sink);
    }
  if (!reader->lacks_times && header->time == SL_NO_TIME)
    return _ ("it is neither a sample nor one of its frames");
  find_thread (reader, header);
  reader->has_sample = reader->has_any = TRUE;
  reader->event = find_event (reader, header);
  reader->weight = header->period < 0 ? 1 : header->period;
  reader->sample.time = reader->lacks_times ? 0 : header->time;
  reader->sample.length = reader->event.is_time && !reader->lacks_times ? reader->weight : 0;
  reader->has_own_frame = header->rest.length > 0 && add_frame (reader, header->rest);
  return NULL;
}

static const char *
read_line (gpointer state, SlText line, uint32_t id)
{
  Reader *reader = state;
  SlPerfHeader header;

  if (line.length == 0
      || (line.bytes[0] == '#'
          && (!reader->has_any || !sl_perf_read_header (line, &header) || header.time == SL_NO_TIME)))
    {
      /* Only without times can a blank line be all that stands between two samples. */
      if (reader->lacks_times && reader->frames.len > 0)
        end_sample (reader);
      return NULL;
    }

  if (line.bytes[0] != '\t' && starts_message (line))
    return _ ("it is a message from perf");

  gboolean is_header = line.bytes[0] != '\t' && sl_perf_read_header (line, &header);
  if (is_header && (header.time != SL_NO_TIME || line.bytes[0] != ' ' || header.event.length > 0))
    return sl_text_has (line, " PERF_RECORD_") ? NULL : start_sample (reader, &header);
  if (line.length > 2 && line.bytes[0] == ' ' && line.bytes[2] != ' ' && reader->frames.len > 0
      && !sl_text_has (line, "+0x"))
    {
      add_place (reader, line);
      return NULL;
    }
  if (!reader->has_sample && (reader->lacks_times || !reader->has_any) && g_ascii_isspace (line.bytes[0])
      && sl_perf_read_frame (line, &(SlFrame){ 0 }) && !sl_perf_read_header (SL_TEXT (""), &header))
    start_sample (reader, &header);
  if (!g_ascii_isspace (line.bytes[0]))
    end_sample (reader);
  reader->frames.len -= reader->has_own_frame;
  reader->has_own_frame = FALSE;
  return reader->has_sample && g_ascii_isspace (line.bytes[0]) && add_known_frame (reader, line, id)
             ? NULL
             : _ ("it is neither a sample nor one of its frames");
}

void
sl_load_perf_script (SlSource *source, SlSink *sink)
{
  g_autoptr (SlInterner) spellings = sl_interner_new ();
  g_autoptr (GString) task = g_string_new (NULL), scratch = g_string_new (NULL);
  Reader reader = { sink,
                    sl_interner_new (),
                    .frame_lists = sl_interner_new (),
                    .spellings = spellings,
                    .task = task,
                    .scratch = scratch,
                    .sample.count = 1 };
  SlText head;

  reader.has_times = sl_source_peek (source, &head, NULL) && has_timed_sample (head);
  sl_read_lines (source, sink, read_line, &reader);
  end_sample (&reader);
  sl_interner_free (reader.lines);
  sl_interner_free (reader.frame_lists);
  sl_array_clear (&reader.stacks);
  sl_array_clear (&reader.labels);
  sl_array_clear (&reader.known);
  sl_array_clear (&reader.events);
  sl_array_clear (&reader.frames);
}
