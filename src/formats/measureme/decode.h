/* Looks up the names and arguments of a run of events. Decoders work in parallel. */
#pragma once

#include "formats/measureme/string-table.h"
#include "formats/shared/local-ids.h"

#define SL_KNOWN_LABEL_BITS 13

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
  SL_ARRAY (uint32_t) names_of; /* for each record, its name's local id */
  SL_ARRAY (SlRecordArgs) args; /* of the records that have any */
  SlLocalIds names;

  SL_ARRAY (uint32_t) unnamed; /* records whose name was not found at the first try */
  SlKnownLabel known[1 << SL_KNOWN_LABEL_BITS];
  uint32_t n_known;
  SlInterner *copies;
  GString *text, *kind_text;
} SlDecoder;

SlDecoder *sl_decoder_new (SlStringTable *strings);
void sl_decoder_free (SlDecoder *decoder);

/* The ids of each record's kind and text: two little-endian words, `stride` bytes from the next pair. */
typedef struct
{
  const char *bytes;
  uint64_t n;
  uint32_t stride, word;
} SlIdPairs;

void sl_decoder_run (SlDecoder *decoder, SlIdPairs ids);
