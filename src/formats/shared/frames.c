#include "formats/shared/frames.h"

#include <inttypes.h>

#include "base/json/writer.h"
#include "base/text/demangle.h"

static char *
copy_valid (SlSink *sink, SlText text)
{
  if (text.length > 0 && !g_utf8_validate_len (text.bytes, text.length, NULL))
    sl_sink_note (sink, SL_NOTE_BAD_TEXT, sl_place_in_file (SL_NO_OFFSET), NULL);
  return g_utf8_make_valid (text.length > 0 ? text.bytes : "", (gssize) text.length);
}

static const char *
last_part (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash && slash[1] ? slash + 1 : path;
}

static uint32_t
name_frame (SlSink *sink, const SlFrame *frame, const char *module, const char *file)
{
  g_autofree char *function = copy_valid (sink, frame->function), *category = copy_valid (sink, frame->category);
  g_autoptr (GString) name = g_string_new (NULL);

  if (*function && !sl_demangle (function, TRUE, name))
    g_string_assign (name, function);
  else if (!*function && (*module || frame->address != 0))
    g_string_printf (name, "%s%s0x%" PRIx64, module, *module ? "+" : "", frame->address);
  else if (!*function)
    g_string_assign (name, "[unknown]");
  if (!*file || (!g_str_equal (function, "(anonymous)") && !g_str_equal (function, "<lambda>")))
    return sl_sink_name (sink, sl_text (name->str), sl_text (category));

  g_autofree char *place = g_strdup_printf (frame->line > 0 ? "%s:%" PRId64 : "%s", last_part (file), frame->line);
  return sl_sink_anonymous_name (sink, sl_text (name->str), sl_text (category), sl_text (place));
}

SlLabel
sl_frame_label (SlSink *sink, const SlFrame *frame)
{
  if (!sl_sink_reserve_heap (sink, 12 * (frame->function.length + frame->file.length + frame->module.length)))
    return sl_label (sl_sink_name (sink, SL_TEXT (""), SL_TEXT ("")), 0);

  g_autofree char *module = copy_valid (sink, frame->module), *file = copy_valid (sink, frame->file);
  g_autoptr (GString) args = sl_json_open_args (g_string_new (NULL));
  if (*module)
    sl_json_add_string (args, "module", last_part (module));
  if (*file)
    sl_json_add_string (args, "file", file);
  if (*file && frame->line > 0)
    sl_json_add_integer (args, "line", frame->line);
  if (frame->more_args.length > 0)
    sl_json_add_raw (args, NULL, frame->more_args);
  return sl_label (name_frame (sink, frame, last_part (module), file), sl_sink_args (sink, sl_json_close_args (args)));
}

SlText
sl_unit_of_event (SlText name)
{
  return sl_text_has (name, "cpu-clock") || sl_text_has (name, "task-clock") ? SL_TEXT ("ns")
         : sl_text_has (name, "cycles")                                      ? SL_TEXT ("cycles")
         : sl_text_has (name, "instructions")                                ? SL_TEXT ("instructions")
                                                                             : SL_TEXT ("events");
}

int32_t
sl_decimals_of_time_unit (SlText unit)
{
  static const char *const names[][3] = { { "nanoseconds", "ns", "nanosecond" },
                                          { "microseconds", "us", "µs" },
                                          { "milliseconds", "ms", "tracing-ms" },
                                          { "seconds", "s", "second" } };

  for (int32_t i = 0; i < (int32_t) G_N_ELEMENTS (names); i++)
    for (size_t spelling = 0; spelling < G_N_ELEMENTS (names[0]); spelling++)
      if (sl_text_equal (unit, sl_text (names[i][spelling])))
        return 3 * i;
  return -1;
}
