/* A "C" event, which has a value for a series in each of its arguments. */
#pragma once

#include "import/sink.h"

/* `place` has the event's time and thread. The values go to `track`, or if that is SL_NONE to counters of the thread's
 * process. `args` is a stored set, and `scratch` is overwritten. */
void sl_chrome_add_counter (SlSink *sink, SlNotePlace place, uint32_t track, SlText name, SlText id, const char *args,
                            GString *scratch);
