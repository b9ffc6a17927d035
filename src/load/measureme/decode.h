/* Decodes a run of measureme's event records, and looks up their names and arguments. Decoders work in parallel. */
#pragma once

#include "load/local-ids.h"
#include "load/measureme/string-table.h"

#define SL_KNOWN_LABEL_BITS 13
#define SL_INSTANT_MARK ((INT64_C (1) << 48) - 1)
#define SL_INTEGER_MARK ((INT64_C (1) << 48) - 2)

typedef struct
{
  const char *stored; /* in the string table, or else among the decoder's `copies` */
  uint32_t record;
  gboolean unexpanded;
} SlRecordArgs;

typedef struct
{
  uint64_t kind, label; /* an id and an address */
  uint32_t name;        /* 0 for a free entry */
  gboolean has_args;    /* the label is no plain name */
} SlKnownLabel;

typedef struct
{
  SlStringTable *strings;
  /* An instant's or an integer's `end` is one of the marks above. `name` and `args` are 0, for the merge to fill in. */
  SL_ARRAY (SlSpan) records;
  SL_ARRAY (uint32_t) threads, names_of; /* for each record, its thread's id and its name's local id */
  SL_ARRAY (SlRecordArgs) args;          /* of the records that have any */
  SlLocalIds names;

  SL_ARRAY (uint32_t) unnamed; /* records whose name was not found at the first try */
  SlKnownLabel known[1 << SL_KNOWN_LABEL_BITS];
  uint32_t n_known;
  SlInterner *copies;
  GString *text, *kind_text;
} SlDecoder;

SlDecoder *sl_decoder_new (SlStringTable *strings);
void sl_decoder_free (SlDecoder *decoder);

static inline uint64_t
sl_record_bytes (uint32_t word)
{
  return 2 * word + 16;
}

/* Replaces `records`. */
void sl_decoder_run (SlDecoder *decoder, const char *bytes, uint64_t n_records);
