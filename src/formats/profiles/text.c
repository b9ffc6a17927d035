#include "formats/profiles/text.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"

enum
{
  HEAD_BYTES = 4096,
  LONGEST_LINE_MIB = 16,
};

static SlText
trim_end (SlText text)
{
  while (text.length > 0 && g_ascii_isspace (text.bytes[text.length - 1]))
    text.length--;
  return text;
}

void
sl_read_lines (SlSource *source, SlSink *sink, const char *(*read) (gpointer state, SlText line), gpointer state)
{
  g_autoptr (SlLines) lines = sl_lines_new (source, LONGEST_LINE_MIB << 20);
  GError *error = NULL;

  for (SlLine line; !error && sl_lines_next (lines, &line, &error)
                    && ((line.number % 1024 != 0 && line.text.length < HEAD_BYTES) || sl_sink_check (sink));)
    {
      const char *fault = line.text.length + 1 >= LONGEST_LINE_MIB << 20 ? NULL : read (state, trim_end (line.text));
      g_autofree char *cause = fault ? g_strdup_printf (_ ("line %.0f: %s"), (double) line.number, fault) : NULL;

      if (line.text.length + 1 >= LONGEST_LINE_MIB << 20)
        g_set_error (&error, SL_ERROR, SL_ERROR_LIMIT, _ ("line %.0f is longer than the limit of %d MiB"),
                     (double) line.number, LONGEST_LINE_MIB);
      else if (line.number == 1 && memchr (line.text.bytes, '\r', trim_end (line.text).length))
        g_set_error_literal (&error, SL_ERROR, SL_ERROR_INPUT, _ ("its lines end in carriage returns alone"));
      else if (cause || line.was_repaired)
        sl_sink_note (sink, cause ? SL_NOTE_BAD_EVENT : SL_NOTE_BAD_TEXT, sl_place_in_file (line.offset), cause);
    }
  if (error)
    sl_sink_fail (sink, error);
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
