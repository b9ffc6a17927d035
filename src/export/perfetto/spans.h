/* Spans and instants as track events, with their flows. */
#pragma once

#include "export/parts.h"
#include "export/perfetto/sequence.h"

/* Gives whether any was left without an end. */
gboolean sl_perfetto_write_spans (SlSequence *sequence, const SlScope *scope, const SlExportParts *parts);
