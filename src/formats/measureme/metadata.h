/* Reads what a measureme profile says about itself. */
#pragma once

#include "formats/measureme/string-table.h"

/* Adds the profile's one process, and sets its date, unit, producer and metadata. */
void sl_measureme_read_metadata (SlStringTable *strings);
