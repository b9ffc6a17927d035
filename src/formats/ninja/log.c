#include "formats/ninja/log.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/lines.h"
#include "formats/loaders.h"

#define HEADER "# ninja log v"
#define MILLISECOND INT64_C (1000000)
#define YEAR_2001 INT64_C (1000000000000000000)

enum
{
  OLDEST_VERSION = 5,
  NEWEST_VERSION = 7,
  LONGEST_LINE = 16384,
};

typedef struct
{
  SlInterner *paths;
  SlNinjaLines *lines;
  SL_ARRAY (int64_t) dates; /* the last of each output */
  uint64_t version;
  gboolean follows_header;
} Reader;

gboolean
sl_is_ninja_log (SlText head)
{
  return head.length > 0
         && memmem (head.bytes, MIN (head.length, strlen ("\xEF\xBB\xBF" HEADER)), HEADER, strlen (HEADER));
}

static gboolean
read_number (const char **at, int64_t most, int64_t *number)
{
  char *end;

  *number = g_ascii_strtoll (*at, &end, 10);
  if (end == *at || *end != '\t' || *number > most)
    return FALSE;
  *at = end + 1;
  return TRUE;
}

/* An output that a step has left alone has the date that it had, which says nothing about this run. Otherwise it is
 * about that of the step's end in version 5, and of its start after that. */
static int64_t
date_of_run (Reader *reader, const SlNinjaLine *line, int64_t date)
{
  while (reader->dates.len <= line->output)
    *sl_array_add (&reader->dates) = 0;
  if (date < YEAR_2001 || date >= SL_MAX_TIME || reader->dates.items[line->output] == date)
    return 0;
  reader->dates.items[line->output] = date;
  return date - (reader->version == OLDEST_VERSION ? line->end : line->start);
}

static gboolean
read_step (Reader *reader, const char *at)
{
  int64_t start, end, date;

  if (!read_number (&at, UINT32_MAX, &start) || !read_number (&at, UINT32_MAX, &end)
      || !read_number (&at, INT64_MAX, &date) || start < 0 || end < start)
    return FALSE;

  const char *hash = strchr (at, '\t');
  if (!hash || hash == at || !g_ascii_isxdigit (hash[1]) || strchr (hash + 1, '\t'))
    return FALSE;

  SlNinjaLine line = { start * MILLISECOND, end * MILLISECOND, .command = g_ascii_strtoull (hash + 1, NULL, 16),
                       sl_ninja_add_path (reader->paths, (SlText){ at, (size_t) (hash - at) }),
                       .follows_header = reader->follows_header };
  line.date = date_of_run (reader, &line, date);
  *sl_array_add (reader->lines) = line;
  reader->follows_header = FALSE;
  return TRUE;
}

static void
read_header (Reader *reader, SlSink *sink, const char *number)
{
  reader->version = g_ascii_strtoull (number, NULL, 10);
  reader->follows_header = TRUE;
  if (strchr (number, '\r'))
    sl_sink_fail (sink, g_error_new_literal (SL_ERROR, SL_ERROR_INPUT, _ ("its lines end in carriage returns alone")));
  else if (reader->version < OLDEST_VERSION || reader->version > NEWEST_VERSION)
    sl_sink_fail (sink, g_error_new (SL_ERROR, SL_ERROR_INPUT,
                                     _ ("it is a ninja log of version %u, and only versions %d to %d are read"),
                                     (guint) reader->version, OLDEST_VERSION, NEWEST_VERSION));
}

void
sl_ninja_read_log (SlSource *source, SlSink *sink, SlInterner *paths, SlNinjaLines *lines)
{
  g_autoptr (SlLines) text = sl_lines_new (source, LONGEST_LINE);
  Reader reader = { paths, lines };
  uint64_t broken = SL_NO_OFFSET;
  GError *error = NULL;

  for (SlLine line; sl_lines_next (text, &line, &error) && !sl_sink_failed (sink)
                    && (line.number % 4096 != 0 || sl_sink_check (sink));)
    {
      if (line.text.length == 0)
        continue;
      if (broken != SL_NO_OFFSET)
        sl_sink_note (sink, SL_NOTE_BAD_EVENT, sl_place_in_file (broken),
                      _ ("it is not two times, a date, an output and a hash"));
      if (line.was_repaired)
        sl_sink_note (sink, SL_NOTE_BAD_TEXT, sl_place_in_file (line.offset), NULL);
      broken = SL_NO_OFFSET;
      if (g_str_has_prefix (line.text.bytes, HEADER))
        read_header (&reader, sink, line.text.bytes + strlen (HEADER));
      else if (!read_step (&reader, line.text.bytes))
        broken = line.offset;
    }
  if (broken != SL_NO_OFFSET && !sl_source_was_cut (source))
    sl_sink_note (sink, SL_NOTE_TRUNCATED, sl_place_in_file (broken), NULL);
  if (error)
    sl_sink_fail (sink, error);
  sl_array_clear (&reader.dates);
  if (lines->len > 0)
    sl_ninja_find_runs (sink, lines, sl_interner_count (paths));
}
