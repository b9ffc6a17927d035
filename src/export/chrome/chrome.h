/* Writes a scope as Chrome trace JSON, streamed, so that it loads again with the same summary. */
#pragma once

#include "base/output.h"
#include "query/scope/scope.h"
#include "query/view/state.h"

/* Spans are cut to the scope's range, whose start becomes time 0. A failed write stops it early without an error: that
 * is for sl_output_commit() to report. */
gboolean sl_chrome_write (const SlScope *scope, SlOutput *output, SlJob *job, GError **error);

#define SL_SHARE_ENDING ".spanlane"

/* A shared file: the same, packed, with the state and with what the trace says of its files. Unless the scope has
 * everything, the state is cut to fit. */
gboolean sl_share_write (const SlScope *scope, SlState *state, SlOutput *output, SlJob *job, GError **error);
