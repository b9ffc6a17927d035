/* Finds the Swift runtime's function counters among a program's other output.
 *
 * The text has no clock. Time counts snapshots: an owner's next one starts where one of its counters repeats. */
#include <glib/gi18n-lib.h>

#include "base/lines.h"
#include "formats/loaders.h"

enum
{
  /* Other output may stand before a counter on its line. Only so much of a line's end is looked at. */
  LINE_TAIL = 1024,
};

typedef struct
{
  int64_t snapshot; /* the first of the dump at hand */
  int64_t length;   /* of that dump: 2 if it has before and after values */
} Owner;

typedef struct
{
  SlSink *sink;
  GRegex *global_line, *object_line, *value_line;
  SlInterner *owner_names;
  SL_ARRAY (Owner) owners;
  SL_ARRAY (int64_t) series_snapshots; /* by track: the dump that it was last seen in */
  int64_t last_snapshot;
  uint32_t process;
  uint32_t object; /* the owner that "name = value" lines belong to, or 0 */
} Reader;

static uint32_t
owner_for (Reader *reader, SlText name)
{
  uint32_t owner = sl_interner_add (reader->owner_names, name);

  while (reader->owners.len <= owner)
    *sl_array_add (&reader->owners) = (Owner){ 0, 1 };
  return owner;
}

static SlText
group_text (const GMatchInfo *match, gint group)
{
  gint start = -1, end = -1;

  g_match_info_fetch_pos (match, group, &start, &end);
  return (SlText){ g_match_info_get_string (match) + MAX (start, 0), (size_t) (end - start) };
}

/* The counters are 32 bits wide, and one form prints them signed. */
static double
counter_value (SlText digits)
{
  return (uint32_t) g_ascii_strtoll (digits.bytes, NULL, 10);
}

static void
add_values (Reader *reader, uint32_t owner_id, SlText function, const SlText *values, int64_t n_values)
{
  Owner *owner = &reader->owners.items[owner_id];
  uint32_t series = sl_sink_counter_track (reader->sink, reader->process,
                                           sl_interner_get (reader->owner_names, owner_id), SL_TEXT (""), function);

  while (reader->series_snapshots.len <= series)
    *sl_array_add (&reader->series_snapshots) = -1;
  if (reader->series_snapshots.items[series] == owner->snapshot)
    *owner = (Owner){ owner->snapshot + owner->length, 1 };
  reader->series_snapshots.items[series] = owner->snapshot;
  owner->length = MAX (owner->length, n_values);
  reader->last_snapshot = MAX (reader->last_snapshot, owner->snapshot + n_values - 1);
  for (int64_t i = 0; i < n_values; i++)
    sl_sink_counter (reader->sink, series, owner->snapshot + i, counter_value (values[i]));
}

static void
read_line (Reader *reader, const char *line, size_t length)
{
  g_autoptr (GMatchInfo) global = NULL;
  g_autoptr (GMatchInfo) object = NULL;
  g_autoptr (GMatchInfo) value = NULL;

  if (memmem (line, length, "at offset", 9)
      && g_regex_match_full (reader->global_line, line, (gssize) length, 0, 0, &global, NULL))
    {
      const SlText values[] = { group_text (global, 2), group_text (global, 3) };
      add_values (reader, owner_for (reader, SL_TEXT ("global")), group_text (global, 1), values,
                  values[1].length ? 2 : 1);
    }
  else if (memmem (line, length, "at address", 10)
           && g_regex_match_full (reader->object_line, line, (gssize) length, 0, 0, &object, NULL))
    reader->object = owner_for (reader, group_text (object, 1));
  else if (reader->object && g_regex_match_full (reader->value_line, line, (gssize) length, 0, 0, &value, NULL))
    add_values (reader, reader->object, group_text (value, 1), (SlText[]){ group_text (value, 2) }, 1);
}

static gboolean
read_lines (Reader *reader, SlSource *source)
{
  g_autoptr (SlLines) lines = sl_lines_new (source, LINE_TAIL);
  GError *error = NULL;
  SlLine line;

  while (sl_lines_next (lines, &line, &error) && (line.number % 1024 != 0 || sl_sink_check (reader->sink)))
    read_line (reader, line.text.bytes, line.text.length);
  return !error || sl_sink_fail (reader->sink, error);
}

/* A program's output may have a stray NUL. */
gboolean
sl_may_have_swift_counters (SlText head)
{
  size_t nuls = 0;

  for (size_t i = 0; i < head.length; i++)
    nuls += head.bytes[i] == '\0';
  return nuls * 32 < head.length;
}

void
sl_load_swift_counters (SlSource *source, SlSink *sink)
{
  g_autoptr (SlInterner) owner_names = sl_interner_new ();
  g_autoptr (GRegex) global_line = g_regex_new (
      "counter +[0-9]+ *: *([A-Za-z0-9_]+) at offset: *[0-9]+: *(?|before +(-?[0-9]+) +after +(-?[0-9]+)|(-?[0-9]+))",
      G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) object_line
      = g_regex_new ("Runtime counters for object at address +((?:0x)?[0-9a-fA-F]+)", G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) value_line
      = g_regex_new ("^\\s*(_*swift_[A-Za-z0-9_]+) *= *(-?[0-9]+)\\s*$", G_REGEX_RAW, 0, NULL);
  Reader reader
      = { sink, global_line, object_line, value_line, owner_names, .process = sl_sink_process (sink, SL_TEXT ("0")) };

  sl_sink_set_unit (sink, SL_TEXT ("snapshots"));
  sl_sink_set_text (sink, reader.process, SL_TRACK_NAME, SL_TEXT ("Swift runtime"));
  sl_sink_explain_empty (sink, _ ("not a Chrome trace, a Perfetto trace, a measureme profile, a sampled profile, a "
                                  "build log or Swift’s counters"));
  /* The last snapshot is as long as the others, or it could not be seen. */
  if (read_lines (&reader, source) && reader.series_snapshots.len > 0)
    sl_sink_cover (sink, 0, reader.last_snapshot + 1);
  sl_array_clear (&reader.owners);
  sl_array_clear (&reader.series_snapshots);
}
