#include "formats/shared/counters.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static gboolean
read_number (const SlValue *value, double *number)
{
  char *end = NULL;

  if (value->type != SL_VALUE_NUMBER && value->type != SL_VALUE_STRING)
    return FALSE;
  *number = g_ascii_strtod (value->raw.bytes, &end);
  return value->raw.length > 0 && end == value->raw.bytes + value->raw.length && isfinite (*number);
}

void
sl_chrome_add_counter (SlSink *sink, SlNotePlace place, uint32_t track, SlText name, SlText id, const char *args,
                       GString *scratch)
{
  uint32_t process = sl_sink_get_track (sink, place.track)->process;
  SlArgsIter iter;
  SlValue key, value;
  double number;

  if (args[1] == SL_ARGS_END)
    sl_sink_note (sink, SL_NOTE_BAD_EVENT, place, _ ("a counter has no values"));
  for (sl_args_iter_init_stored (&iter, args); sl_args_iter_next (&iter, &key, &value);)
    {
      SlText series = sl_value_text (&key, scratch);

      if (sl_text_equal (series, SL_TEXT (".file")) || sl_text_equal (series, SL_TEXT (".line")))
        continue;
      if (read_number (&value, &number))
        sl_sink_counter (sink, track != SL_NONE ? track : sl_sink_counter_track (sink, process, name, id, series),
                         place.time, number);
      else
        sl_sink_note (sink, SL_NOTE_BAD_EVENT, place, _ ("a counter’s value is not a number"));
    }
}
