/* Writes a scope as Perfetto's protobuf, streamed and compressed. */
#pragma once

#include "base/output.h"
#include "query/scope/scope.h"

/* Spans are cut to the scope's range, and stay on the trace's own clock. A failed write stops it early without an
 * error: that is for sl_output_commit() to report. */
gboolean sl_perfetto_write (const SlScope *given, SlOutput *output, SlJob *job, GError **error);

/* Whether a file of this name should be in this format. */
gboolean sl_perfetto_suits_path (const char *path);
