/* Writes a view as a spanlane-cli command line. */
#pragma once

#include "model/trace.h"
#include "query/view/view.h"

/* A line for a shell that gives what the window shows. `command` is "summary", "flamegraph" and so on; only the parts
 * of the view that it uses are written. `options` are further words, such as "--sort" and "count", and may be NULL.
 * Both lists end with NULL. For selected tracks, put sl_filter_for_tracks() into the view's filter first. */
char *sl_view_command (const SlView *view, const SlTrace *trace, const char *command, const char *const *options,
                       const char *const *paths);

/* The line that opens the window at a span, which is an sl_span_describe(). */
char *sl_select_command (const char *span, const char *const *paths);
