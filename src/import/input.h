/* Chooses a loader by a source's first bytes, and unwraps compression and archives on the way. */
#pragma once

#include "base/source.h"
#include "import/loaded-file.h"

/* One file on disk, as it is read. An archive gives several loaded files. */
typedef struct
{
  SlJob *job;
  GPtrArray *files;          /* of SlLoadedFile */
  gboolean named_directly;   /* some loaders are tried only then */
  uint32_t depth;            /* of containers */
  SlExcerpt excerpt;         /* a loader may leave out what is surely not in it */
  const char *path;          /* NULL for a pipe, and inside an archive */
  gboolean looks_like_trace; /* some of it does, whether that loads or not */
  gboolean draws_activity;
  uint64_t n_skipped;
  char *first_skipped; /* a name, and why it is no trace */
} SlInput;

/* Adds the source's traces to `input`. After an error there are none of them. Its message gives the cause, and leaves
 * naming the source to the caller. */
gboolean sl_input_read (SlInput *input, SlSource *source, const char *name, GError **error);

/* Whether the other files can load without one that failed so. One that was only found may be damaged, too. */
gboolean sl_input_can_skip (const GError *error, gboolean named_directly);

void sl_input_skip (SlInput *input, const char *name, const char *cause);

/* Reads a zip, tar, xz or bzip2 file, and each of its members like a file. */
gboolean sl_load_archive (SlInput *input, SlSource *source, const char *name, GError **error);

/* Has the installed `perf` print a perf.data, and reads that. */
gboolean sl_load_perf_data (SlInput *input, SlSource *source, const char *name, GError **error);

/* Whether a file of this name is likely a trace or a log. */
gboolean sl_is_trace_name (const char *path);
