/* Opens places in source code in the user's editor. */
#pragma once

#include "app/document/document.h"
#include "model/args.h"
#include "query/source/location.h"

/* Looks for the file, and opens it as plain text. Failures are toasted. The owner of `runner` must be the document. */
void sl_location_open (SlRunner *runner, SlDocument *document, const char *location);
