#include "formats/profiles/text.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"

enum
{
  BATCH_BYTES = 128 << 10,
  BATCH_LINES = 4096,
  MOST_IDS = 1 << 16,
  LONGEST_WITH_ID = 512,
  LONGEST_LINE_MIB = 16,
};

typedef struct
{
  SlLine line; /* with no id, its text is the batch's next */
  uint32_t id;
} Entry;

typedef struct
{
  SL_ARRAY (Entry) entries;
  SL_ARRAY (char) texts; /* one after the other, each with a NUL */
} Batch;

/* One core reads and splits the text while another makes sense of it. */
typedef struct
{
  SlSink *sink;
  SlLineFunc read;
  gpointer state;
  SlLines *lines;
  SlInterner *ids;
  GError *error; /* of fetching */
  Batch *batches;
} Reading;

static SlText
trim_end (SlText text)
{
  while (text.length > 0 && g_ascii_isspace (text.bytes[text.length - 1]))
    text.length--;
  return text;
}

static gboolean
check_line (const SlLine *line, GError **error)
{
  if (line->text.length + 1 >= LONGEST_LINE_MIB << 20)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("line %.0f is longer than the limit of %d MiB"),
                 (double) line->number, LONGEST_LINE_MIB);
  else if (line->number == 1 && memchr (line->text.bytes, '\r', trim_end (line->text).length))
    g_set_error_literal (error, SL_ERROR, SL_ERROR_INPUT, _ ("its lines end in carriage returns alone"));
  return *error == NULL;
}

static void
add_line (Batch *batch, SlInterner *ids, SlLine line)
{
  SlText text = trim_end (line.text);
  uint32_t id = 0;

  if (text.length > 0 && text.length <= LONGEST_WITH_ID && text.bytes[0] == '\t' && !sl_interner_find (ids, text, &id)
      && sl_interner_count (ids) < MOST_IDS)
    id = sl_interner_add (ids, text);
  line.text = id > 0 ? sl_interner_get (ids, id) : (SlText){ NULL, text.length };
  *sl_array_add (&batch->entries) = (Entry){ line, id };
  if (id > 0)
    return;
  sl_array_reserve (&batch->texts, batch->texts.len + text.length + 1);
  *(char *) mempcpy (batch->texts.items + batch->texts.len, text.bytes, text.length) = '\0';
  batch->texts.len += text.length + 1;
}

static gboolean
fetch_batch (uint32_t slot, gpointer data)
{
  Reading *reading = data;
  Batch batch = reading->batches[slot];

  batch.texts.len = batch.entries.len = 0;
  for (SlLine line; !reading->error && batch.texts.len < BATCH_BYTES && batch.entries.len < BATCH_LINES
                    && sl_lines_next (reading->lines, &line, &reading->error) && check_line (&line, &reading->error);)
    add_line (&batch, reading->ids, line);
  reading->batches[slot] = batch;
  return batch.entries.len > 0;
}

static gboolean
read_batch (uint32_t slot, gpointer data)
{
  const Reading *reading = data;
  const Batch batch = reading->batches[slot];

  for (uint64_t i = 0, used = 0; i < batch.entries.len; i++)
    {
      SlLine line = batch.entries.items[i].line;

      if (!line.text.bytes)
        {
          line.text.bytes = batch.texts.items + used;
          used += line.text.length + 1;
        }

      const char *fault = reading->read (reading->state, line.text, batch.entries.items[i].id);
      g_autofree char *cause = fault ? g_strdup_printf (_ ("line %.0f: %s"), (double) line.number, fault) : NULL;
      if (cause || line.was_repaired)
        sl_sink_note (reading->sink, cause ? SL_NOTE_BAD_EVENT : SL_NOTE_BAD_TEXT, sl_place_in_file (line.offset),
                      cause);
    }
  return sl_sink_check (reading->sink);
}

void
sl_read_lines (SlSource *source, SlSink *sink, SlLineFunc read, gpointer state)
{
  static const SlPipeline pipeline = { fetch_batch, NULL, read_batch, .runs_ahead = TRUE };
  g_autoptr (SlLines) lines = sl_lines_new (source, LONGEST_LINE_MIB << 20);
  g_autoptr (SlInterner) ids = sl_interner_new ();
  g_autofree Batch *batches = g_new0 (Batch, sl_parallel_slots ());
  Reading reading = { sink, read, state, lines, ids, .batches = batches };

  sl_parallel_pipeline (&pipeline, &reading);
  if (reading.error)
    sl_sink_fail (sink, reading.error);
  for (uint32_t slot = 0; slot < sl_parallel_slots (); slot++)
    {
      sl_array_clear (&batches[slot].texts);
      sl_array_clear (&batches[slot].entries);
    }
}

gboolean
sl_take_line (SlText *head, SlText *line)
{
  const char *end = head->bytes + head->length;

  if (head->length >= 3 && memcmp (head->bytes, "\xEF\xBB\xBF", 3) == 0)
    *head = sl_text_between (head->bytes + 3, end);
  for (line->length = 0; line->length == 0 && head->length > 0;)
    {
      const char *newline = memchr (head->bytes, '\n', head->length);

      *line = trim_end (sl_text_between (head->bytes, newline ? newline : end));
      *head = sl_text_between (newline ? newline + 1 : end, end);
    }
  return line->length > 0;
}

SlText
sl_take_first_word (SlText *text)
{
  const char *end = text->bytes + text->length, *start = text->bytes, *at;

  while (start < end && g_ascii_isspace (*start))
    start++;
  for (at = start; at < end && !g_ascii_isspace (*at);)
    at++;

  SlText word = sl_text_between (start, at);
  while (at < end && g_ascii_isspace (*at))
    at++;
  *text = sl_text_between (at, end);
  return word;
}

SlText
sl_take_last_word (SlText *text)
{
  const char *end = text->bytes + trim_end (*text).length, *at = end;

  while (at > text->bytes && !g_ascii_isspace (at[-1]))
    at--;
  *text = trim_end (sl_text_between (text->bytes, at));
  return sl_text_between (at, end);
}

gboolean
sl_is_made_of (SlText text, const char *bytes)
{
  for (size_t i = 0; i < text.length; i++)
    if (text.bytes[i] == '\0' || !strchr (bytes, text.bytes[i]))
      return FALSE;
  return text.length > 0;
}
