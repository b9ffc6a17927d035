/* What a trace says about the program and the machine that it was recorded on. */
#pragma once

#include "formats/perfetto/values.h"

/* Takes a packet's field: Chromium's bundle or metadata, or the system's. */
void sl_pf_add_metadata (SlSink *sink, const SlProtoField *field, uint64_t offset);
