/* Gives each distinct run of bytes a dense id, in order of first sight, and keeps one copy at a fixed address.
 *
 * Id 0 is the empty text. Copies end with a NUL. One thread may add at a time. */
#pragma once

#include <string.h>

#include "base/memory.h"

/* Bytes that belong to someone else, and need not end with a NUL. */
typedef struct
{
  const char *bytes;
  size_t length;
} SlText;

#define SL_TEXT(literal) ((SlText){ "" literal, sizeof (literal) - 1 })

static inline SlText
sl_text (const char *string)
{
  return (SlText){ string, strlen (string) };
}

static inline gboolean
sl_text_equal (SlText a, SlText b)
{
  return a.length == b.length && (a.length == 0 || memcmp (a.bytes, b.bytes, a.length) == 0);
}

typedef struct SlInterner SlInterner;

SlInterner *sl_interner_new (void);
void sl_interner_free (SlInterner *interner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlInterner, sl_interner_free)

uint32_t sl_interner_add (SlInterner *interner, SlText text);
gboolean sl_interner_find (const SlInterner *interner, SlText text, uint32_t *id);
SlText sl_interner_get (const SlInterner *interner, uint32_t id);
uint32_t sl_interner_count (const SlInterner *interner);

/* For hot loops: hash in parallel, prefetch some entries ahead, then add. */
uint32_t sl_text_hash (SlText text);
void sl_interner_prefetch (const SlInterner *interner, uint32_t hash);
uint32_t sl_interner_add_hashed (SlInterner *interner, SlText text, uint32_t hash);

/* The id that a text with this hash most likely has, or 0. */
uint32_t sl_interner_guess (const SlInterner *interner, uint32_t hash);

/* Adds `n` texts, as that many calls would, but overlaps their three cache misses: slot, address and copy. */
void sl_interner_add_many (SlInterner *interner, const SlText *texts, const uint32_t *hashes, uint64_t n,
                           uint32_t *ids);

/* From now on `id` gives the text of `other`. Its old text must not be looked up again. */
void sl_interner_redirect (SlInterner *interner, uint32_t id, uint32_t other);

/* Frees the hash table. After this only sl_interner_get() and sl_interner_count() work. */
void sl_interner_seal (SlInterner *interner);

/* Seals the interner, and gives what owns its copies from now on. */
GBytes *sl_interner_free_to_store (SlInterner *interner);
