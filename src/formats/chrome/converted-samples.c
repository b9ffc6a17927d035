/* The member "spanlane_samples", as export/chrome/samples.c writes it. */
#include <glib/gi18n-lib.h>

#include "base/json/writer.h"
#include "formats/chrome/converted.h"
#include "formats/shared/document.h"

typedef struct
{
  const SlConverted *converted;
  SlSink *sink;
  gboolean has_times;
  SlValues items, fields;
  SL_ARRAY (uint32_t) metrics;
  SL_ARRAY (SlLabel) frames;
  SL_ARRAY (uint32_t) stacks; /* after SL_NONE */
  GString *scratch[3];
} Reading;

static uint64_t
number_at (const SlValues *values, uint64_t index)
{
  return (uint64_t) sl_scaled (sl_item (values, (int64_t) index), 0, -1);
}

static SlText
field_text (const Reading *reading, int64_t index)
{
  return sl_scalar_text (sl_item (&reading->fields, index), reading->scratch[index]);
}

static void
read_metrics (Reading *reading, SlValue profile)
{
  sl_list_items (sl_member (profile, "metrics"), &reading->items);
  for (uint64_t i = 0; i < reading->items.len && sl_sink_check (reading->sink); i++)
    {
      sl_list_items (reading->items.items[i], &reading->fields);
      *sl_array_add (&reading->metrics)
          = sl_text_equal (sl_item (&reading->fields, 2).raw, SL_TEXT ("true"))
                ? sl_sink_length_metric (reading->sink)
                : sl_sink_metric (reading->sink, field_text (reading, 0), field_text (reading, 1));
      if (i == 0 || sl_text_equal (sl_item (&reading->fields, 0).raw, sl_member (profile, "metric").raw))
        sl_sink_prefer_metric (reading->sink, *sl_array_last (&reading->metrics));
    }
}

static void
read_frame (Reading *reading, SlValue frame)
{
  SlValue given = sl_member (frame, "3"), key, value;
  SlArgsIter iter;

  sl_list_items (frame, &reading->fields);

  uint32_t name = sl_sink_anonymous_name (reading->sink, field_text (reading, 0), field_text (reading, 1),
                                          field_text (reading, 2));
  GString *args = sl_json_open_args (reading->scratch[0]);
  for (sl_args_iter_init_value (&iter, &given);
       given.type == SL_VALUE_OBJECT && sl_args_iter_next (&iter, &key, &value);)
    sl_json_add_member (args, &key, &value);
  *sl_array_add (&reading->frames) = sl_label (name, sl_sink_args (reading->sink, sl_json_close_args (args)));
}

static void
read_stacks (Reading *reading, SlValue profile)
{
  const SlValues *items = &reading->items;

  sl_list_items (sl_member (profile, "frames"), &reading->items);
  for (uint64_t i = 0; i < items->len && sl_sink_check (reading->sink); i++)
    read_frame (reading, items->items[i]);
  sl_list_items (sl_member (profile, "stacks"), &reading->items);
  *sl_array_add (&reading->stacks) = SL_NONE;
  for (uint64_t i = 0; number_at (items, i) < reading->stacks.len && number_at (items, i + 1) < reading->frames.len;
       i += 2)
    {
      uint32_t stack = sl_sink_stack (reading->sink, reading->stacks.items[number_at (items, i)],
                                      reading->frames.items[number_at (items, i + 1)]);
      *sl_array_add (&reading->stacks) = stack;
    }
}

static void
read_sample (Reading *reading, SlValue given)
{
  enum
  {
    TRACK,
    TIME,
    LENGTH,
    STACK,
    COUNT,
    RUN,
    WEIGHTS
  };
  const SlValues *fields = &reading->fields;

  sl_list_items (given, &reading->fields);

  uint32_t track = sl_converted_track (reading->converted, number_at (fields, TRACK));
  if (track == SL_NONE || sl_sink_get_track (reading->sink, track)->type != SL_TRACK_SAMPLES
      || number_at (fields, STACK) >= reading->stacks.len || reading->metrics.len == 0)
    {
      sl_sink_note (reading->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (SL_NO_OFFSET),
                    _ ("a sample has no time or no stack"));
      return;
    }
  sl_sink_sample (reading->sink,
                  (SlNewSample){ sl_sink_get_track (reading->sink, track)->thread,
                                 reading->stacks.items[number_at (fields, STACK)],
                                 (int64_t) number_at (fields, TIME) * reading->has_times,
                                 (int64_t) number_at (fields, LENGTH) * reading->has_times,
                                 (int64_t) number_at (fields, COUNT), (uint32_t) number_at (fields, RUN) });
  for (uint64_t i = WEIGHTS; number_at (fields, i) < reading->metrics.len; i += 2)
    sl_sink_weigh (reading->sink, reading->metrics.items[number_at (fields, i)], (int64_t) number_at (fields, i + 1));
}

void
sl_converted_read_samples (const SlConverted *converted, SlSink *sink, const SlValue *profile)
{
  g_autoptr (GString) first = g_string_new (NULL), second = g_string_new (NULL), third = g_string_new (NULL);
  Reading reading = { converted, sink, !sl_text_equal (sl_member (*profile, "times").raw, SL_TEXT ("false")),
                      .scratch = { first, second, third } };
  SlValue samples = sl_member (*profile, "samples"), key, sample;
  SlArgsIter iter;

  if (!reading.has_times)
    sl_sink_lack_times (sink);
  read_metrics (&reading, *profile);
  read_stacks (&reading, *profile);
  for (sl_args_iter_init_value (&iter, &samples); sl_args_iter_next (&iter, &key, &sample) && sl_sink_check (sink);)
    read_sample (&reading, sample);
  sl_array_clear (&reading.items);
  sl_array_clear (&reading.fields);
  sl_array_clear (&reading.metrics);
  sl_array_clear (&reading.frames);
  sl_array_clear (&reading.stacks);
}
