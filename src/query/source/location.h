/* Finds places in source code among a span's texts, and their files on this disk. */
#pragma once

#include "model/trace.h"

/* These three give "path" or "path:line", or NULL. */

/* From a pair of arguments such as `.file` and `.line`. */
char *sl_location_from_arguments (const SlTrace *trace, uint32_t args);

/* From text that has "path:line" in it, or that is an absolute path. */
char *sl_location_from_text (SlText text);

/* From its arguments, its detail or its name. */
char *sl_location_of_span (const SlTrace *trace, SlSpanRef ref);

/* Gives the path. The line is 0 if it has none. */
char *sl_location_split (const char *location, uint32_t *line);

/* A regular file, or NULL. Each of `mappings`, which may be NULL, is "FROM=TO" for the start of a path. A relative path
 * is looked for in and above the trace's folder and the current one. */
char *sl_source_file_find (const char *path, const char *trace_path, const char *const *mappings);
