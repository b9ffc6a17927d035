/* A measureme file's strings: from an id to an address, and from there to text. Reading is thread-safe. */
#pragma once

#include "base/json/value.h"
#include "formats/measureme/pages.h"

enum
{
  SL_METADATA_ID = 100000001, /* the last virtual id */
  SL_FIRST_CONCRETE_ID = 100000003,
  SL_IDS_PER_BLOCK = 1 << 14,
  SL_MAPPED_BYTES = 5, /* of a virtual id's address, which limits the strings to 512 GiB */
};

#define SL_STRING_REFERENCE '\xFE'
#define SL_STRING_END '\xFF'

/* No string starts inside the stream's header. */
#define SL_NO_ADDRESS 0

/* On a virtual id's address: the string has arguments, and they have been found to be plain text. */
#define SL_PLAIN_ARGS (UINT64_C (1) << (8 * SL_MAPPED_BYTES - 1))

typedef struct
{
  SlPages *pages;
  SlSink *sink;
  uint32_t word;
  uint64_t n_mapped;   /* entries of the index */
  uint64_t checked_to; /* the address up to which arguments were checked as they came */
  GBytes *store;
  const char *data; /* followed by some SL_STRING_END, so that every string ends */
  uint64_t length;
  char *blocks[SL_METADATA_ID / SL_IDS_PER_BLOCK + 1]; /* of addresses, by virtual id */
  _Atomic int64_t budget;                              /* the bytes that may still be expanded */
  _Atomic gboolean has_lost_strings, has_bad_text;
} SlStringTable;

/* `pages` are not open yet. Failures here and below go to the sink. */
SlStringTable *sl_string_table_new (SlPages *pages, SlSink *sink);
void sl_string_table_free (SlStringTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStringTable, sl_string_table_free)

/* Takes in the index as far as it has been unpacked. */
void sl_string_table_follow (SlStringTable *table);

/* Once the pages are open. Only then can strings be read. */
gboolean sl_string_table_finish (SlStringTable *table);

/* A virtual id's address, with SL_PLAIN_ARGS, and above that some bytes of the next. */
static inline uint64_t
sl_string_mapped (const SlStringTable *table, uint64_t id)
{
  return sl_read_word (table->blocks[id / SL_IDS_PER_BLOCK] + id % SL_IDS_PER_BLOCK * SL_MAPPED_BYTES, 8);
}

/* It may lie beyond the data. Virtual and concrete ids are mixed at random, so this does not branch. */
static inline uint64_t
sl_string_unchecked_address (const SlStringTable *table, uint64_t id)
{
  uint64_t virtual_id = id & -(uint64_t) (id <= SL_METADATA_ID);
  uint64_t mapped = sl_string_mapped (table, virtual_id);

  return (mapped & (SL_PLAIN_ARGS - 1) & -(uint64_t) (id <= SL_METADATA_ID))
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

/* Whether the string is a reference to a name, then arguments. They start 2 + `word` bytes in. */
static inline gboolean
sl_string_has_args (const SlStringTable *table, const char *text)
{
  return *text == SL_STRING_REFERENCE && text[1 + table->word] == SL_ARGS_SEPARATOR;
}

static inline gboolean
sl_string_is_lone_reference (const SlStringTable *table, const char *text)
{
  return *text == SL_STRING_REFERENCE && text[1 + table->word] == SL_STRING_END;
}

/* FALSE says nothing: only those of a file that is read once are checked ahead. */
static inline gboolean
sl_string_has_plain_args (const SlStringTable *table, uint64_t id)
{
  return id <= SL_METADATA_ID && (sl_string_mapped (table, id) & SL_PLAIN_ARGS) != 0;
}

/* The string's end, if valid text runs there from `at` with no reference on the way. Else NULL. */
static inline const char *
sl_string_plain_end (const SlStringTable *table, const char *at)
{
  const uint64_t ones = UINT64_MAX / 0xFF;
  const char *end = at;

  /* Eight bytes at a time, while none is 0 or has its high bit set. */
  for (uint64_t eight; memcpy (&eight, end, 8), ((eight | (eight - ones)) & ones << 7) == 0;)
    end += 8;
  while ((int8_t) *end > 0)
    end++;
  if (*end == SL_STRING_REFERENCE)
    return NULL;
  if (G_UNLIKELY (*end != SL_STRING_END) && g_utf8_validate_len (end, table->data + table->length + 1 - end, &end))
    return NULL;
  return *end == SL_STRING_END && end < table->data + table->length ? end : NULL;
}

/* Replaces `text` with the string, its references followed, as valid UTF-8. */
void sl_string_expand (SlStringTable *table, uint64_t address, GString *text);
