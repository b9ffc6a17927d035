/* Gives events the trace's ids for the names and arguments that decoders found, one batch at a time. */
#pragma once

#include "formats/measureme/decode.h"

typedef struct SlNamer SlNamer;

SlNamer *sl_namer_new (SlStringTable *strings);

/* Hands the trace the text that its sets of arguments lie in. */
void sl_namer_free (SlNamer *namer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlNamer, sl_namer_free)

/* Fills in a label for each record of the decoder's last run. Gives FALSE if the load cannot go on. */
gboolean sl_namer_apply (SlNamer *namer, SlDecoder *decoder, SlLabel *labels);
