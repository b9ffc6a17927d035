/* Reads the events of a profile that can be read at any position, once its strings are there.
 *
 * Spans are written as they end, so the events are read from the last to the first: parents then come before their
 * children, and each span goes straight into its row. Workers decode batches, and merge them in that order. */
#pragma once

#include "formats/measureme/events.h"
#include "formats/measureme/string-table.h"

void sl_measureme_read_backwards (SlStringTable *strings, SlEvents *events);
