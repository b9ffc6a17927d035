/* Which events a span has, and the order in which Perfetto meets them.
 *
 * It sorts events by time, and leaves those of one time as they are in the file. The file has stack after stack, each
 * depth first, and then the rows of instants. */
#pragma once

#include "query/scope/scope.h"

typedef enum
{
  SL_AT_BEGIN, /* also an instant's one event */
  SL_AT_END,
  SL_AT_NEITHER,
} SlSpanEvent;

/* Whether a passing span goes without an end, which is how Perfetto knows that it is unfinished. */
gboolean sl_perfetto_stays_open (const SlScope *scope, SlSpanRef ref, gboolean parent_stays_open);

/* A flow leaves with the begin of its span, and must arrive with a later event of the other. This gives the first. */
SlSpanEvent sl_perfetto_arrival (const SlScope *scope, const SlEdge *edge);
