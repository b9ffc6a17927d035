/* A span's arguments as debug annotations. */
#pragma once

#include "export/perfetto/sequence.h"
#include "model/trace.h"

/* Adds them to the open event. `scratch` is overwritten. */
void sl_perfetto_add_annotations (SlSequence *sequence, const SlTrace *trace, uint32_t args, GString *scratch);
