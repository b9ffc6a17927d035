/* Reads JSON traces piece by piece, on one thread: the containers around the events, and whatever is broken.
 *
 * This is the only authority on what the text means. Workers scan runs of plain events ahead of it, and their results
 * are used only where it would have done the same. */
#pragma once

#include "formats/chrome/import.h"

typedef enum
{
  SL_AT_TOP,    /* between documents, or between events that are in no array */
  SL_IN_ARRAY,  /* of events, at the top level */
  SL_IN_OBJECT, /* between its members */
  SL_IN_EVENTS, /* an object's traceEvents */
} SlJsonReaderState;

typedef struct
{
  SlImport *import;
  SlJsonReaderState state;
  SL_ARRAY (char) pending; /* text that has been given but could not be read yet */
  uint64_t offset;         /* of `pending` in the file */
  uint64_t retry_length;   /* reading again is worth it once `pending` is this long */
  uint64_t n_bad;
  SlBatch batch;
} SlJsonReader;

void sl_json_reader_clear (SlJsonReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlJsonReader, sl_json_reader_clear)

/* Whether the next byte stands between two events. */
gboolean sl_json_reader_expects_event (const SlJsonReader *reader);

/* `offset` is that of `text` in the file. Failures go to the sink. */
void sl_json_reader_read (SlJsonReader *reader, SlText text, uint64_t offset);
void sl_json_reader_end (SlJsonReader *reader);

/* Skips white space, commas, byte-order marks and the NULs that a crash leaves. */
const char *sl_json_skip_filler (const char *at, const char *end);

/* The size of the pieces that are scanned in parallel. Tests make it tiny. */
void sl_json_set_chunk_bytes (uint32_t bytes);
