/* speedscope's JSON. Each of its profiles is a thread, and each stretch between two events a sample. */
#include <glib/gi18n-lib.h>

#include "formats/loaders.h"
#include "formats/shared/document.h"

typedef struct
{
  uint32_t stack;
  uint64_t frame;
} Open;

typedef struct
{
  SlSink *sink;
  SlWholeFile file;
  SL_ARRAY (SlLabel) frames;
  SlValues items, weights;
  GString *scratch[2];
  gboolean has_times;

  /* Of the profile at hand. */
  uint32_t thread, metric;
  long double factor, position;
  gboolean is_count;
  SL_ARRAY (Open) open;
  uint32_t *n_open; /* by frame; those that are not defined share one more */
} Reader;

gboolean
sl_is_speedscope (SlText head)
{
  return sl_is_other_json (head)
         && (sl_text_has (head, "speedscope.app")
             || (sl_text_has (head, "\"shared\"") && sl_text_has (head, "\"frames\""))
             || (sl_text_has (head, "\"profiles\"")
                 && (sl_text_has (head, "\"endValue\"") || sl_text_has (head, "\"events\"")
                     || sl_text_has (head, "\"samples\"") || sl_text_has (head, "\"weights\""))));
}

static void
read_frames (Reader *reader, SlValue frames)
{
  sl_list_items (frames, &reader->items);
  for (uint64_t i = 0; i < reader->items.len && sl_sink_check (reader->sink); i++)
    {
      SlValue given = reader->items.items[i];
      SlFrame frame = { sl_scalar_text (sl_member (given, "name"), reader->scratch[0]),
                        .file = sl_scalar_text (sl_member (given, "file"), reader->scratch[1]),
                        .line = sl_scaled (sl_member (given, "line"), 0, 0) };

      frame.function = frame.function.length > 0 ? frame.function : SL_TEXT ("(anonymous)");
      *sl_array_add (&reader->frames) = sl_frame_label (reader->sink, &frame);
    }
}

static gboolean
read_value (const Reader *reader, SlValue value, long double *number)
{
  *number = value.type == SL_VALUE_NUMBER ? g_ascii_strtod (value.raw.bytes, NULL) * reader->factor : 0;
  return value.type == SL_VALUE_NUMBER && *number > -0x1p60L && *number < 0x1p60L;
}

static int64_t
nearest (long double number)
{
  return (int64_t) (number + (number < 0 ? -0.5L : 0.5L));
}

/* Values are rounded after they have been added up. */
static void
advance (Reader *reader, uint32_t stack, long double position)
{
  int64_t time = nearest (reader->position), weight = nearest (position) - time;

  reader->position = position;
  if (weight == 0)
    return;
  sl_sink_sample (reader->sink,
                  (SlNewSample){ reader->thread, stack, reader->has_times ? time : 0, reader->has_times ? weight : 0,
                                 reader->is_count ? weight : stack != SL_NONE, reader->has_times });
  if (!reader->has_times)
    sl_sink_weigh (reader->sink, reader->metric, weight);
}

static gboolean
call (Reader *reader, uint32_t *stack, SlValue index)
{
  uint64_t frame = (uint64_t) sl_scaled (index, 0, -1);

  if (frame < reader->frames.len)
    *stack = sl_sink_call (reader->sink, *stack, reader->frames.items[frame]);
  else
    sl_note_value (reader->sink, &reader->file, index, _ ("a stack frame is not defined"));
  return frame < reader->frames.len;
}

static void
read_samples (Reader *reader, SlValue profile)
{
  sl_list_items (sl_member (profile, "samples"), &reader->items);
  sl_list_items (sl_member (profile, "weights"), &reader->weights);
  for (uint64_t i = 0; i < reader->items.len && sl_sink_check (reader->sink); i++)
    {
      uint32_t stack = SL_NONE;
      long double weight;
      SlArgsIter iter;
      SlValue key, index;

      for (sl_args_iter_init_value (&iter, &reader->items.items[i]); sl_args_iter_next (&iter, &key, &index);)
        call (reader, &stack, index);
      if (read_value (reader, sl_item (&reader->weights, (int64_t) i), &weight) && weight >= 0
          && reader->position + weight < 0x1p60L)
        advance (reader, stack, reader->position + weight);
      else
        sl_note_value (reader->sink, &reader->file, reader->items.items[i], _ ("a sample has no usable weight"));
    }
}

static uint32_t
open_stack (const Reader *reader)
{
  return reader->open.len > 0 ? sl_array_last (&reader->open)->stack : SL_NONE;
}

/* Gives the frame that it was. */
static uint64_t
close_innermost (Reader *reader)
{
  uint64_t frame = reader->open.items[--reader->open.len].frame;

  reader->n_open[frame]--;
  return frame;
}

/* A close also ends the frames that are still open inside its own. */
static void
open_or_close (Reader *reader, SlValue event)
{
  SlNotePlace place = sl_place_in_file ((uint64_t) (event.raw.bytes - reader->file.items));
  SlValue type = sl_member (event, "type"), index = sl_member (event, "frame");
  Open open = { open_stack (reader), MIN ((uint64_t) sl_scaled (index, 0, -1), reader->frames.len) };

  if (sl_text_equal (type.raw, SL_TEXT ("O")))
    {
      call (reader, &open.stack, index);
      *sl_array_add (&reader->open) = open;
      reader->n_open[open.frame]++;
    }
  else if (!sl_text_equal (type.raw, SL_TEXT ("C")))
    sl_note_value (reader->sink, &reader->file, event, _ ("an event neither opens nor closes a frame"));
  else if (reader->n_open[open.frame] == 0)
    sl_sink_note (reader->sink, SL_NOTE_UNMATCHED_END, place, NULL);
  else
    while (close_innermost (reader) != open.frame)
      sl_sink_note (reader->sink, SL_NOTE_UNFINISHED, place, _ ("a frame around it is closed first"));
}

static void
read_events (Reader *reader, SlValue profile)
{
  long double at;

  sl_list_items (sl_member (profile, "events"), &reader->items);
  for (uint64_t i = 0; i < reader->items.len && sl_sink_check (reader->sink); i++)
    {
      SlValue event = reader->items.items[i];

      if (!read_value (reader, sl_member (event, "at"), &at) || (at < reader->position && i > 0))
        sl_note_value (reader->sink, &reader->file, event, _ ("an event has no time, or is out of order"));
      else if (nearest (at) > nearest (reader->position) && i > 0)
        advance (reader, open_stack (reader), at);
      else
        reader->position = at;
      open_or_close (reader, event);
    }
  if (reader->open.len > 0 && read_value (reader, sl_member (profile, "endValue"), &at) && at > reader->position)
    advance (reader, open_stack (reader), at);
  for (; reader->open.len > 0; close_innermost (reader))
    sl_sink_note (reader->sink, SL_NOTE_UNFINISHED, sl_place_in_file (SL_NO_OFFSET), NULL);
}

static void
read_profile (Reader *reader, SlValue profile, uint64_t number)
{
  g_autofree char *tid = g_strdup_printf ("%" G_GUINT64_FORMAT, number);
  SlText unit = sl_scalar_text (sl_member (profile, "unit"), reader->scratch[0]);
  int32_t decimals = sl_decimals_of_time_unit (unit);

  unit = sl_text_equal (unit, SL_TEXT ("bytes")) ? unit : SL_TEXT ("samples");
  reader->metric = reader->has_times ? sl_sink_length_metric (reader->sink)
                                     : sl_sink_metric (reader->sink, decimals >= 0 ? SL_TEXT (SL_METRIC_TIME) : unit,
                                                       decimals >= 0 ? SL_TEXT ("ns") : unit);
  reader->is_count = decimals < 0 && sl_text_equal (unit, SL_TEXT ("samples"));
  for (reader->factor = 1; decimals > 0; decimals--)
    reader->factor *= 10;
  reader->thread = sl_sink_thread (reader->sink, SL_TEXT ("0"), sl_text (tid));
  sl_sink_set_text (reader->sink, reader->thread, SL_TRACK_NAME,
                    sl_scalar_text (sl_member (profile, "name"), reader->scratch[0]));
  if (!read_value (reader, sl_member (profile, "startValue"), &reader->position))
    reader->position = 0;
  if (sl_member (profile, "events").type == SL_VALUE_ARRAY)
    read_events (reader, profile);
  else if (sl_member (profile, "samples").type == SL_VALUE_ARRAY)
    read_samples (reader, profile);
  else
    sl_note_value (reader->sink, &reader->file, profile, _ ("a profile has neither samples nor events"));
}

void
sl_load_speedscope (SlSource *source, SlSink *sink)
{
  g_autoptr (GString) first = g_string_new (NULL), second = g_string_new (NULL);
  Reader reader = { sink, .scratch = { first, second }, .has_times = TRUE };
  SlValues profiles = { 0 };
  SlValue root;

  sl_sink_explain_empty (sink, _ ("the profile has no samples"));
  if (sl_read_whole_json (source, sink, &reader.file, &root))
    {
      read_frames (&reader, sl_member (sl_member (root, "shared"), "frames"));
      sl_list_items (sl_member (root, "profiles"), &profiles);
    }
  for (uint64_t i = 0; i < profiles.len; i++)
    reader.has_times &= sl_decimals_of_time_unit (sl_member (profiles.items[i], "unit").raw) >= 0;
  reader.n_open = sl_new0 (uint32_t, reader.frames.len + 1);
  if (!reader.has_times)
    sl_sink_lack_times (sink);
  for (uint64_t i = 0; i < profiles.len && sl_sink_check (sink); i++)
    read_profile (&reader, profiles.items[i], i + 1);
  sl_array_clear (&profiles);
  sl_array_clear (&reader.file);
  sl_array_clear (&reader.frames);
  sl_array_clear (&reader.open);
  sl_free (reader.n_open);
  sl_array_clear (&reader.items);
  sl_array_clear (&reader.weights);
}
