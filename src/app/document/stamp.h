/* A number that changes when the files of a trace do, found without reading them. */
#pragma once

#include "base/job.h"
#include "import/input.h"

/* The stamp of paths where there is no trace. */
#define SL_NO_STAMP 0

/* From the names, sizes and times of change of the files, and of those with a trace's name anywhere in the folders.
 * `paths` ends with NULL. It may be slow, so call it on a thread. */
uint64_t sl_stamp_of (const char *const *paths, const SlJob *job);

/* The folders among `paths`, and all below them. Call it on a thread. */
GStrv sl_list_folders (const char *const *paths, const SlJob *job);

/* Whether it gives its bytes only once. "-" is standard input. */
gboolean sl_is_pipe (const char *path);
