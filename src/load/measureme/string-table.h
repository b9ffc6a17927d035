/* A measureme file's strings: from an id to an address, and from there to text. Reading is thread-safe. */
#pragma once

#include "load/measureme/pages.h"

enum
{
  SL_METADATA_ID = 100000001, /* the last virtual id */
  SL_FIRST_CONCRETE_ID = 100000003,
  SL_IDS_PER_BLOCK = 1 << 14,
};

#define SL_STRING_REFERENCE '\xFE'
#define SL_STRING_END '\xFF'

/* No string starts inside the stream's header. */
#define SL_NO_ADDRESS 0

typedef struct
{
  SlPages *pages;
  SlBuilder *builder;
  uint32_t word;
  uint64_t n_mapped; /* entries of the index */
  GBytes *store;
  const char *data; /* followed by some SL_STRING_END, so that every string ends */
  uint64_t length;
  uint64_t *blocks[SL_METADATA_ID / SL_IDS_PER_BLOCK + 1]; /* of addresses, by virtual id */
  _Atomic int64_t budget;                                  /* the bytes that may still be expanded */
  _Atomic gboolean has_lost_strings, has_bad_text;
} SlStringTable;

/* Opens `pages` and reads their strings. NULL if it fails; failures here and below go to the builder. */
SlStringTable *sl_string_table_load (SlPages *pages, SlSource *source, SlBuilder *builder);
void sl_string_table_free (SlStringTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStringTable, sl_string_table_free)

/* It may lie beyond the data. Virtual and concrete ids are mixed at random, so this does not branch. */
static inline uint64_t
sl_string_unchecked_address (const SlStringTable *table, uint64_t id)
{
  uint64_t virtual_id = id & -(uint64_t) (id <= SL_METADATA_ID);
  uint64_t mapped = table->blocks[virtual_id / SL_IDS_PER_BLOCK][virtual_id % SL_IDS_PER_BLOCK];

  return (mapped & -(uint64_t) (id <= SL_METADATA_ID))
         | ((id - SL_FIRST_CONCRETE_ID) & -(uint64_t) (id >= SL_FIRST_CONCRETE_ID));
}

/* SL_NO_ADDRESS for an id that is not mapped, or whose string was never written. */
static inline uint64_t
sl_string_address (SlStringTable *table, uint64_t id)
{
  uint64_t address = sl_string_unchecked_address (table, id);

  if (G_LIKELY (address < table->length))
    return address;
  table->has_lost_strings = TRUE;
  return SL_NO_ADDRESS;
}

/* Replaces `text` with the string, its references followed, as valid UTF-8. */
void sl_string_expand (SlStringTable *table, uint64_t address, GString *text);
