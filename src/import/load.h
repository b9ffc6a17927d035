/* Turns files, folders, archives and pipes into one trace. */
#pragma once

#include "base/job.h"
#include "model/trace.h"

/* `paths` ends with NULL, and "-" is standard input. An error's message names the file and the cause. */
SlTrace *sl_load (const char *const *paths, SlJob *job, GError **error);

/* The same for one file that is already in memory. */
SlTrace *sl_load_bytes (GBytes *bytes, const char *name, SlJob *job, GError **error);
