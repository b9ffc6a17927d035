/* Keeps a command from writing over what it reads. */
#pragma once

#include <glib.h>

/* Fails if `output`, or standard output if that is NULL, is one of the `inputs` or a trace in one that is a folder. */
gboolean sl_guard_inputs (const GPtrArray *inputs, const char *output, GError **error);
