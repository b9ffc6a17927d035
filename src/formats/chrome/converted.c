#include "formats/chrome/converted.h"

#include "base/json/number.h"

typedef struct
{
  SlConverted *converted;
  SlSink *sink;
  GString *scratch[2];
} Reading;

static SlText
text_of (const SlValue *object, const char *key, GString *scratch)
{
  SlValue value;

  return sl_value_member (object, key, &value) ? sl_value_text (&value, scratch) : SL_TEXT ("");
}

static int64_t
integer_of (const SlValue *object, const char *key)
{
  SlValue value;
  int64_t number = 0;

  return sl_value_member (object, key, &value) && sl_decimal_parse (value.raw, 0, &number) ? number : 0;
}

/* Each is [pid, category, name, value]. */
static void
read_tally (const Reading *reading, const SlValue *tally)
{
  SlValue value;

  if (!sl_value_member (tally, "3", &value))
    return;

  uint32_t process = sl_sink_process (reading->sink, text_of (tally, "0", reading->scratch[0]));
  uint32_t name = sl_sink_name (reading->sink, text_of (tally, "2", reading->scratch[0]),
                                text_of (tally, "1", reading->scratch[1]));
  sl_sink_tally (reading->sink, process, name, g_ascii_strtoull (value.raw.bytes, NULL, 10));
}

/* An earlier track by its number, or a thread or a process by its ids, or SL_NONE. */
static uint32_t
find_above (const Reading *reading, const SlValue *entry)
{
  SlValue id;

  if (sl_value_member (entry, "tid", &id))
    return sl_sink_thread (reading->sink, text_of (entry, "pid", reading->scratch[0]),
                           sl_value_text (&id, reading->scratch[1]));
  if (sl_value_member (entry, "pid", &id))
    return sl_sink_process (reading->sink, sl_value_text (&id, reading->scratch[0]));
  return sl_converted_track (reading->converted, (uint64_t) integer_of (entry, "above"));
}

static SlTrackType
find_type (SlText name)
{
  for (SlTrackType type = 0; type < SL_TRACK_PROCESS; type++)
    if (type != SL_TRACK_THREAD && sl_text_equal (name, sl_text (sl_track_type_name (type))))
      return type;
  return SL_TRACK_OWN;
}

/* An entry is a child of the track above it, a further stack of it, or the samples of that thread. */
static uint32_t
read_track (const Reading *reading, const SlValue *entry)
{
  SlSink *sink = reading->sink;
  uint32_t above = find_above (reading, entry);
  SlText type_name = text_of (entry, "type", reading->scratch[0]);
  SlTrackType type = find_type (type_name);

  if (above != SL_NONE && sl_text_equal (type_name, SL_TEXT ("stack")))
    {
      uint32_t stack = sl_sink_add_track (sink, SL_NONE, SL_TRACK_OWN, SL_TEXT (""), SL_TEXT (""));
      sl_sink_join (sink, stack, above);
      return stack;
    }
  if (type == SL_TRACK_SAMPLES && above != SL_NONE && sl_sink_get_track (sink, above)->type == SL_TRACK_THREAD)
    return sl_sink_samples_track (sink, above);

  uint32_t track
      = sl_sink_add_track (sink, above, type == SL_TRACK_SAMPLES ? SL_TRACK_OWN : type,
                           text_of (entry, "name", reading->scratch[0]), text_of (entry, "id", reading->scratch[1]));
  sl_sink_set_text (sink, track, SL_TRACK_LABELS, text_of (entry, "series", reading->scratch[0]));
  sl_sink_set_text (sink, track, SL_TRACK_UNIT, text_of (entry, "unit", reading->scratch[0]));
  sl_sink_set_rank (sink, track, integer_of (entry, "rank"));
  sl_sink_order_children (sink, above, SL_ORDER_BY_RANK);
  return track;
}

void
sl_converted_read (SlConverted *converted, SlSink *sink, const SlValue *header)
{
  g_autoptr (GString) first = g_string_new (NULL), second = g_string_new (NULL);
  const Reading reading = { converted, sink, { first, second } };
  SlValue list, key, item;
  SlArgsIter iter;

  converted->is_present = TRUE;
  converted->tracks.len = 0;
  sl_sink_add_rules (sink, SL_RULE_EXACT);
  sl_sink_set_producer (sink, text_of (header, "producer", first));
  sl_sink_set_origin (sink, integer_of (header, "origin"));
  if (sl_value_member (header, "duration", &item))
    sl_sink_cover (sink, 0, MAX (integer_of (header, "duration"), 0));
  if (sl_value_member (header, "scales", &list))
    sl_sink_set_scales (sink, &list);
  if (sl_value_member (header, "unit", &item))
    sl_sink_set_unit (sink, sl_value_text (&item, first));
  if (sl_value_member (header, "tallies", &list))
    for (sl_args_iter_init_value (&iter, &list); sl_args_iter_next (&iter, &key, &item);)
      read_tally (&reading, &item);
  if (sl_value_member (header, "tracks", &list))
    for (sl_args_iter_init_value (&iter, &list); sl_args_iter_next (&iter, &key, &item) && sl_sink_check (sink);)
      {
        uint32_t track = read_track (&reading, &item);
        *sl_array_add (&converted->tracks) = track;
      }
}
