/* Chooses a loader by a source's first bytes, and unwraps compression and archives on the way. */
#pragma once

#include "load/part.h"
#include "load/source.h"

/* One file on disk, as it is read. An archive gives several parts. */
typedef struct
{
  SlJob *job;
  GPtrArray *parts;
  gboolean named_directly; /* formats that have no signature are tried only then */
  uint32_t depth;          /* of containers */
  uint64_t n_skipped;
  char *first_skipped; /* a name, and why it is no trace */
} SlInput;

/* Adds the source's traces to `input`. An error's message gives the cause and leaves naming the source to the caller.
 */
gboolean sl_input_read (SlInput *input, SlSource *source, const char *name, GError **error);

/* Counts a file that gave SL_ERROR_NOT_A_TRACE, and clears that error. Any other stays, and the result is FALSE. */
gboolean sl_input_skip (SlInput *input, const char *name, GError **error);

/* The loaders. */
SlPart *sl_load_json (SlSource *source, SlJob *job, GError **error);
SlPart *sl_load_measureme (SlSource *source, SlJob *job, GError **error);
SlPart *sl_load_swift (SlSource *source, SlJob *job, GError **error);
gboolean sl_load_archive (SlInput *input, SlSource *source, const char *name, GError **error);
