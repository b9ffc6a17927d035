/* Finds places in source code among a span's texts, and opens them in the user's editor. */
#pragma once

#include "app/document/document.h"
#include "model/args.h"

/* Each gives "path" or "path:line", or NULL. */

/* From a pair of arguments such as `.file` and `.line`. */
char *sl_location_from_arguments (const SlTrace *trace, uint32_t args);

/* From text that has "path:line" in it, or that is an absolute path. */
char *sl_location_from_text (SlText text);

/* Looks for the file, a relative one in and above the trace's folder and the current one, and opens it as plain text.
 * Failures are toasted. The owner of `runner` must be the document. */
void sl_location_open (SlRunner *runner, SlDocument *document, const char *location);
