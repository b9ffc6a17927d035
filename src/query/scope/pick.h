/* Picks one span out of a trace: by the text that `--select` takes, or as the counterpart of one in another run. */
#pragma once

#include "query/scope/scope.h"

/* The text is a filter, a time after "@", or both: `name=parse @1.5ms`. These fail with SL_ERROR_USAGE. */
gboolean sl_span_check_text (const char *text, GError **error);

/* The first match that starts at the time or later. */
gboolean sl_span_pick (const SlTrace *trace, const char *text, SlSpanRef *ref, SlJob *job, GError **error);

/* Text that picks this span. */
char *sl_span_describe (const SlTrace *trace, SlSpanRef ref);

/* The span of `other` that is as many in the order of those with this name and detail, or the last of them. It is
 * sought in the process of the same name first. */
gboolean sl_span_find_counterpart (const SlTrace *trace, SlSpanRef ref, const SlTrace *other, SlSpanRef *found,
                                   SlJob *job, GError **error);
