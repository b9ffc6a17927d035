/* Decodes a run of measureme's event records, and looks up their names and arguments. Decoders work in parallel. */
#pragma once

#include "load/local-ids.h"
#include "load/measureme/string-table.h"

#define SL_INSTANT_MARK ((UINT64_C (1) << 48) - 1)
#define SL_INTEGER_MARK ((UINT64_C (1) << 48) - 2)

typedef struct
{
  uint64_t first, second; /* a span's start and end, or a time or value and one of the marks above */
  const char *args;       /* NULL, or a stored set: in the string table, or else among the decoder's `copies` */
  uint32_t name;          /* a local id */
  uint32_t thread;
} SlRecord;

typedef struct
{
  uint64_t kind, label; /* an id and an address */
  uint32_t name;        /* 0 for a free entry */
  gboolean has_args;    /* the label is no plain name */
} SlKnownLabel;

typedef struct
{
  SlStringTable *strings;
  SL_ARRAY (SlRecord) records;
  SlLocalIds names;
  SlKnownLabel known[4096];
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
