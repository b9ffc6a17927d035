/* Reads what a measureme profile says about itself. */
#pragma once

#include "formats/measureme/string-table.h"

/* Names the profile's one process, and sets its date, unit and metadata. */
void sl_measureme_read_metadata (SlStringTable *strings, uint32_t process);
