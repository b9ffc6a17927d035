#include "formats/profiles/perf-lines.h"

#include "base/json/number.h"

#define HEX_DIGITS G_CSET_DIGITS "abcdef"
#define MODIFIERS "ukhIGHpPSDWeb"

static gboolean
ends_with (SlText text, const char *end)
{
  return text.length >= strlen (end) && memcmp (text.bytes + text.length - strlen (end), end, strlen (end)) == 0;
}

static gboolean
read_time (SlText word, int64_t *time)
{
  word.length -= word.length > 0;
  return word.length > 0 && word.bytes[word.length] == ':' && memchr (word.bytes, '.', word.length)
         && sl_is_made_of (word, G_CSET_DIGITS ".") && sl_decimal_parse (word, 9, time);
}

static void
read_task (SlText text, SlPerfHeader *header)
{
  SlText rest = text, word = sl_take_last_word (&rest);

  if (word.length > 2 && word.bytes[0] == '[' && sl_is_made_of (word, G_CSET_DIGITS "[]-"))
    {
      text = rest;
      word = sl_take_last_word (&rest);
    }
  if (sl_is_made_of (word, G_CSET_DIGITS "/-"))
    {
      const char *slash = memchr (word.bytes, '/', word.length);

      header->pid = sl_text_between (word.bytes, slash ? slash : word.bytes);
      header->tid = slash ? sl_text_between (slash + 1, word.bytes + word.length) : word;
      text = rest;
    }
  rest = text;
  word = sl_take_last_word (&rest);
  rest = text;
  header->comm = sl_text_between (sl_take_first_word (&rest).bytes, word.bytes + word.length);
}

static void
read_event (SlText text, SlPerfHeader *header)
{
  SlText rest = text, word = sl_take_first_word (&rest), beyond = rest, next = sl_take_first_word (&beyond);

  /* An address can look like a period, but has a symbol after it. */
  if (sl_is_made_of (word, G_CSET_DIGITS)
      && (next.length == 0 || ends_with (next, ":") || (next.length >= 4 && sl_is_made_of (next, HEX_DIGITS)))
      && sl_decimal_parse (word, 0, &header->period))
    {
      text = rest;
      word = next;
      rest = beyond;
    }
  header->event = (SlText){ word.bytes, ends_with (word, ":") ? word.length - 1 : 0 };
  header->rest = header->event.length > 0 ? rest : text;
}

/* A name can hold anything, so all hangs on the time, or else on the event. */
gboolean
sl_perf_read_header (SlText line, SlPerfHeader *header)
{
  SlText rest = line, event = { 0 };

  *header = (SlPerfHeader){ SL_TEXT (""), SL_TEXT (""), SL_TEXT (""), SL_TEXT (""), SL_NO_TIME, -1, SL_TEXT ("") };
  for (SlText word; (word = sl_take_first_word (&rest)).length > 0;)
    if (read_time (word, &header->time))
      {
        read_task (sl_text_between (line.bytes, word.bytes), header);
        read_event (rest, header);
        return TRUE;
      }
    else if (!event.bytes && word.length > 1 && ends_with (word, ":"))
      event = word;
  header->time = SL_NO_TIME;
  if (!event.bytes)
    {
      read_task (line, header);
      return header->tid.length > 0;
    }

  /* Of two numbers before the event, the second is the period. */
  SlText task = sl_text_between (line.bytes, event.bytes), shorter = task, period = sl_take_last_word (&shorter);
  rest = shorter;
  if (sl_is_made_of (period, G_CSET_DIGITS) && sl_is_made_of (sl_take_last_word (&rest), G_CSET_DIGITS "/-[]"))
    task = sl_text_between (line.bytes, period.bytes);
  read_task (task, header);
  read_event (sl_text_between (task.bytes + task.length, line.bytes + line.length), header);
  return TRUE;
}

/* A path may have brackets of its own, as in "(/a (deleted))". */
static SlText
take_module (SlText *text)
{
  const char *end = text->bytes + text->length, *at = end;
  int32_t depth = 0;

  while (ends_with (*text, ")") && at-- > text->bytes && (depth += (*at == ')') - (*at == '(')) > 0)
    continue;
  if (at == end || at < text->bytes || (at > text->bytes && at[-1] != ' '))
    return SL_TEXT ("");
  *text = sl_text_between (text->bytes, at - (at > text->bytes));
  return sl_text_between (at + 1, end - 1);
}

gboolean
sl_perf_read_frame (SlText line, SlFrame *frame)
{
  SlText address = sl_take_first_word (&line), module = take_module (&line);
  const char *plus = line.length > 0 ? memrchr (line.bytes, '+', line.length) : NULL;

  if (!sl_is_made_of (address, HEX_DIGITS) || address.length > 16)
    return FALSE;
  if (plus && line.bytes + line.length - plus > 3 && plus[2] == 'x'
      && sl_is_made_of (sl_text_between (plus + 1, line.bytes + line.length), HEX_DIGITS "x"))
    line = sl_text_between (line.bytes, plus);
  *frame = (SlFrame){ sl_text_equal (line, SL_TEXT ("[unknown]")) ? SL_TEXT ("") : line };
  if (!sl_text_equal (module, SL_TEXT ("[unknown]")) && !sl_text_equal (module, SL_TEXT ("inlined")))
    frame->module = module;
  for (size_t i = 0; i < address.length && (frame->module.length > 0 || line.length == 0); i++)
    frame->address = frame->address << 4 | (uint64_t) g_ascii_xdigit_value (address.bytes[i]);
  return TRUE;
}

void
sl_perf_read_place (SlText line, SlFrame *frame)
{
  const char *remark = memmem (line.bytes, line.length, " (", 2);
  SlText place = remark && ends_with (line, ")") ? sl_text_between (line.bytes, remark) : line, rest = place;
  const char *start = sl_take_first_word (&rest).bytes, *colon = memrchr (place.bytes, ':', place.length);

  if (colon && colon > start && *start != '?'
      && sl_decimal_parse (sl_text_between (colon + 1, place.bytes + place.length), 0, &frame->line))
    frame->file = sl_text_between (start, colon);
}

SlText
sl_perf_event_name (SlText event)
{
  const char *end = event.bytes + event.length, *colon = memrchr (event.bytes, ':', event.length),
             *slash = memchr (event.bytes, '/', event.length);

  if (slash)
    {
      const char *term_end = slash + 1;

      while (term_end < end && !strchr ("/,=", *term_end))
        term_end++;
      return sl_text_between (event.bytes,
                              term_end == slash + 1 || (term_end < end && *term_end == '=') ? slash : term_end);
    }
  return colon && sl_is_made_of (sl_text_between (colon + 1, end), MODIFIERS) ? sl_text_between (event.bytes, colon)
                                                                              : event;
}
