/* Folded stacks: lines of `root;…;leaf count`, or with two counts for before and after. */
#include <glib/gi18n-lib.h>

#include "base/json/number.h"
#include "formats/loaders.h"
#include "formats/profiles/text.h"

enum
{
  HEAD_BYTES = 4096,
};

/* A leaf can end with a number too, so which it is shows only once all lines are read. */
typedef struct
{
  uint32_t caller, leaf; /* the leaf's text has the first of two counts */
  long double count;
} Line;

typedef struct
{
  SlSink *sink;
  SlInterner *texts;
  SL_ARRAY (SlLabel) labels; /* by text, or SL_UNFINISHED until it is needed */
  SL_ARRAY (Line) lines;
  gboolean has_single_count;
} Reader;

static gboolean
take_count (SlText *line, long double *count)
{
  SlText word = sl_take_last_word (line);
  int64_t whole, millionths;

  if (!sl_is_made_of (word, "0123456789.-+eE") || !sl_decimal_parse (word, 0, &whole))
    return FALSE;
  *count = sl_decimal_parse (word, 6, &millionths) ? (long double) millionths / 1000000 : (long double) whole;
  return line->length > 0;
}

static gboolean
fits (SlText head, gboolean needs_stack)
{
  gboolean is_cut = head.length == HEAD_BYTES, has_stack = FALSE;
  uint32_t n_good = 0, n_bad = 0;
  long double count;

  if (memchr (head.bytes, '\0', head.length) || sl_text_has (head, " at offset"))
    return FALSE;
  for (SlText line; sl_take_line (&head, &line);)
    {
      gboolean is_stack = memchr (line.bytes, ';', line.length) != NULL;

      if (take_count (&line, &count) || (is_cut && head.length == 0 && is_stack && (n_good > 0 || !needs_stack)))
        {
          n_good++;
          has_stack |= is_stack;
        }
      else
        n_bad += !(is_cut && head.length == 0) && line.bytes[0] != '#';
    }
  return n_good > 0 && (needs_stack ? has_stack && n_bad <= n_good / 8 : n_bad <= (has_stack ? n_good : 0));
}

gboolean
sl_is_folded (SlText head)
{
  return fits (head, TRUE);
}

gboolean
sl_may_be_folded (SlText head)
{
  return fits (head, FALSE);
}

/* py-spy writes "function (file:line)". Its frames keep their names, so that the graph is the same as any other tool's.
 */
static SlLabel
make_label (SlSink *sink, SlText text)
{
  SlFrame frame = { text.length > 0 ? text : SL_TEXT ("(none)") };
  const char *end = text.bytes + text.length, *open = memrchr (text.bytes, '(', text.length),
             *colon = memrchr (text.bytes, ':', text.length);

  if (open && colon > open && end[-1] == ')' && sl_is_made_of (sl_text_between (colon + 1, end - 1), G_CSET_DIGITS)
      && sl_decimal_parse (sl_text_between (colon + 1, end - 1), 0, &frame.line))
    frame.file = sl_text_between (open + 1, colon);
  return sl_frame_label (sink, &frame);
}

static uint32_t
call (Reader *reader, uint32_t caller, SlText text)
{
  uint32_t id = sl_interner_add (reader->texts, text);

  while (reader->labels.len <= id)
    *sl_array_add (&reader->labels) = SL_UNFINISHED;
  if (reader->labels.items[id] == SL_UNFINISHED)
    reader->labels.items[id] = make_label (reader->sink, text);
  return sl_sink_call (reader->sink, caller, reader->labels.items[id]);
}

static const char *
read_line (gpointer state, SlText text, uint32_t id)
{
  Reader *reader = state;
  Line line = { SL_NONE };
  long double count;

  if (text.length == 0 || (text.length > 1 && memcmp (text.bytes, "# ", 2) == 0 && !sl_text_has (text, ";")))
    return NULL;
  if (!take_count (&text, &line.count))
    return text.bytes[0] == '#' ? NULL : _ ("it is not a stack and a number");

  const char *end = text.bytes + text.length;
  for (const char *next; (next = memchr (text.bytes, ';', text.length)); text = sl_text_between (next + 1, end))
    line.caller = call (reader, line.caller, sl_text_between (text.bytes, next));
  line.leaf = sl_interner_add (reader->texts, text);
  reader->has_single_count |= !take_count (&text, &count);
  *sl_array_add (&reader->lines) = line;
  return NULL;
}

typedef struct
{
  long double counts[2];
} Sum;

static int64_t
round_count (long double count)
{
  return (int64_t) CLAMP (count + (count < 0 ? -0.5L : 0.5L), -0x1p62L, 0x1p62L);
}

/* Fractions are added up before they are rounded. */
static void
add_samples (Reader *reader)
{
  SlSink *sink = reader->sink;
  uint32_t thread = sl_sink_thread (sink, SL_TEXT ("0"), SL_TEXT ("0"));
  uint32_t before = reader->has_single_count ? SL_NONE : sl_sink_metric (sink, SL_TEXT ("before"), SL_TEXT ("samples"));
  uint32_t last
      = sl_sink_metric (sink, sl_text (reader->has_single_count ? SL_METRIC_SAMPLES : "after"), SL_TEXT ("samples"));
  SL_ARRAY (Sum) sums = { 0 };

  for (uint64_t i = 0; i < reader->lines.len && (i % 4096 != 0 || sl_sink_check (sink)); i++)
    {
      const Line *line = &reader->lines.items[i];
      SlText leaf = sl_interner_get (reader->texts, line->leaf);
      long double first = 0;

      if (!reader->has_single_count)
        take_count (&leaf, &first);

      uint32_t stack = call (reader, line->caller, leaf);
      while (sums.len <= stack)
        *sl_array_add (&sums) = (Sum){ { 0 } };
      sums.items[stack].counts[0] += first;
      sums.items[stack].counts[1] += line->count;
    }
  for (uint32_t stack = 0; stack < sums.len; stack++)
    {
      const long double *counts = sums.items[stack].counts;

      if (counts[0] == 0 && counts[1] == 0)
        continue;
      if (round_count (counts[0]) == 0 && round_count (counts[1]) == 0)
        sl_sink_note (sink, SL_NOTE_BAD_EVENT, sl_place_in_file (SL_NO_OFFSET), _ ("a stack’s number rounds to 0"));
      if (before != SL_NONE && counts[0] != 0)
        {
          sl_sink_sample (sink, (SlNewSample){ thread, stack, .count = round_count (counts[0]) });
          sl_sink_weigh (sink, before, round_count (counts[0]));
        }
      sl_sink_sample (sink, (SlNewSample){ thread, stack, .count = round_count (counts[1]) });
      sl_sink_weigh (sink, last, round_count (counts[1]));
    }
  sl_array_clear (&sums);
}

void
sl_load_folded (SlSource *source, SlSink *sink)
{
  g_autoptr (SlInterner) texts = sl_interner_new ();
  Reader reader = { sink, texts };

  sl_sink_lack_times (sink);
  sl_read_lines (source, sink, read_line, &reader);
  add_samples (&reader);
  sl_array_clear (&reader.labels);
  sl_array_clear (&reader.lines);
}
