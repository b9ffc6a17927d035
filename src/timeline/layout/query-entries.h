/* The entries of an added track that shows the result of a query. */
#pragma once

#include "timeline/layout/outline-builder.h"

/* The trace may lack the track still, since a query takes its time. */
gboolean sl_outline_add_query_track (SlOutlineBuilder *builder, const SlAddedTrack *added, SlJob *job, GError **error);
