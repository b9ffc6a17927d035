/* Writes a scope as Chrome trace JSON, streamed, so that it loads again with the same summary. */
#pragma once

#include "base/output.h"
#include "query/scope/scope.h"

/* Spans are cut to the scope's range, whose start becomes time 0. A failed write stops it early without an error: that
 * is for sl_output_commit() to report. */
gboolean sl_chrome_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error);
