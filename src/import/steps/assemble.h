/* Makes one build of the logs and the compilers' traces among some files, before they are combined. */
#pragma once

#include "import/input.h"

/* Whether the file is a log, or the trace of one run of a compiler. */
gboolean sl_file_is_of_build (const SlLoadedFile *file);

/* Keeps the log that has the run that `excerpt` asks for, and gives each trace its step or marks it as left over. With
 * no log, `infers_steps` adds a file with a step for each trace. */
gboolean sl_assemble_build (SlInput *input, SlExcerpt excerpt, gboolean infers_steps, GError **error);
