/* Finds the step in which each of a compiler's traces was written, by its name and its date. */
#pragma once

#include "import/loaded-file.h"

/* When a file with a date starts and ends, in nanoseconds since 1970. */
SlRange sl_file_dates (const SlLoadedFile *file);

/* Sets the `step` of those SlLoadedFiles that have one. A log knows its date only roughly, so this also moves that
 * until the traces lie within their steps. */
void sl_match_steps (SlLoadedFile *log, const GPtrArray *traces);
