/* Reads the lines of a .ninja_log. */
#pragma once

#include "formats/ninja/paths.h"
#include "formats/ninja/runs.h"

/* Lists the runs in the sink. The lines come in order of their runs, and a step's follow each other. */
void sl_ninja_read_log (SlSource *source, SlSink *sink, SlInterner *paths, SlNinjaLines *lines);
