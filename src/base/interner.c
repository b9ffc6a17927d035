#include "base/interner.h"

enum
{
  FIRST_SLOTS = 16,
  FIRST_BLOCK = 256,
  LARGEST_BLOCK = 8 << 20,
};

typedef struct
{
  uint32_t hash;
  uint32_t id; /* 0 marks a free slot: the empty text is never looked up */
} Slot;

struct SlInterner
{
  Slot *slots;
  uint32_t mask;
  SL_ARRAY (const char *) copies; /* each has its length, a uint32_t, in front of it */
  GPtrArray *blocks;
  char *free_bytes;
  size_t n_free, block_size;
};

static const char *
keep_copy (SlInterner *interner, SlText text)
{
  uint32_t length = (uint32_t) text.length;
  size_t needed = sizeof length + text.length + 1;

  if (needed > interner->n_free)
    {
      interner->block_size = CLAMP (interner->block_size * 2, FIRST_BLOCK, LARGEST_BLOCK);
      interner->n_free = MAX (needed, interner->block_size);
      interner->free_bytes = sl_new (char, interner->n_free);
      g_ptr_array_add (interner->blocks, interner->free_bytes);
    }
  char *copy = mempcpy (interner->free_bytes, &length, sizeof length);
  *(char *) mempcpy (copy, text.bytes, text.length) = '\0';
  interner->free_bytes += needed;
  interner->n_free -= needed;
  return copy;
}

SlInterner *
sl_interner_new (void)
{
  SlInterner *interner = g_new0 (SlInterner, 1);

  interner->slots = sl_new0 (Slot, FIRST_SLOTS);
  interner->mask = FIRST_SLOTS - 1;
  interner->blocks = g_ptr_array_new_with_free_func (sl_free);
  *sl_array_add (&interner->copies) = keep_copy (interner, SL_TEXT (""));
  return interner;
}

void
sl_interner_free (SlInterner *interner)
{
  if (!interner)
    return;
  g_ptr_array_unref (interner->blocks);
  sl_free (interner->copies.items);
  sl_free (interner->slots);
  g_free (interner);
}

void
sl_interner_seal (SlInterner *interner)
{
  g_clear_pointer (&interner->slots, sl_free);
}

GBytes *
sl_interner_free_to_store (SlInterner *interner)
{
  sl_interner_seal (interner);
  return g_bytes_new_with_free_func ("", 0, (GDestroyNotify) sl_interner_free, interner);
}

SlText
sl_interner_get (const SlInterner *interner, uint32_t id)
{
  const char *copy = interner->copies.items[id];
  uint32_t length;

  memcpy (&length, copy - sizeof length, sizeof length);
  return (SlText){ copy, length };
}

void
sl_interner_redirect (SlInterner *interner, uint32_t id, uint32_t other)
{
  interner->copies.items[id] = interner->copies.items[other];
}

uint32_t
sl_interner_count (const SlInterner *interner)
{
  return (uint32_t) interner->copies.len;
}

static inline uint64_t
word_at (const char *bytes, size_t size)
{
  uint64_t word = 0;

  memcpy (&word, bytes, size);
  return word;
}

static inline uint64_t
fold (uint64_t a, uint64_t b)
{
  __extension__ unsigned __int128 product = (unsigned __int128) (a ^ 0x9e3779b97f4a7c15) * (b ^ 0xd1b54a32d192ed03);

  return (uint64_t) product ^ (uint64_t) (product >> 64);
}

/* Multiplies and folds 16 bytes a step. The last step overlaps the one before, so no byte is read alone. */
uint32_t
sl_text_hash (SlText text)
{
  const char *at = text.bytes, *end = text.bytes + text.length;
  uint64_t state = text.length * 0xff51afd7ed558ccd;

  if (text.length >= 16)
    {
      for (; end - at > 16; at += 16)
        state = fold (word_at (at, 8), word_at (at + 8, 8) ^ state);
      state = fold (word_at (end - 16, 8), word_at (end - 8, 8) ^ state);
    }
  else if (text.length >= 8)
    state = fold (word_at (at, 8), word_at (end - 8, 8) ^ state);
  else if (text.length >= 4)
    state = fold (word_at (at, 4), word_at (end - 4, 4) ^ state);
  else if (text.length > 0)
    state = fold (word_at (at, 1) | word_at (at + text.length / 2, 1) << 8, word_at (end - 1, 1) ^ state);
  return (uint32_t) fold (state, 0);
}

static inline Slot *
find_slot (const SlInterner *interner, SlText text, uint32_t hash)
{
  for (uint32_t i = hash;; i++)
    {
      Slot *slot = &interner->slots[i & interner->mask];
      if (slot->id == 0 || (slot->hash == hash && sl_text_equal (sl_interner_get (interner, slot->id), text)))
        return slot;
    }
}

static void
double_slots (SlInterner *interner)
{
  uint32_t mask = interner->mask * 2 + 1;
  Slot *slots = sl_new0 (Slot, (uint64_t) mask + 1);

  for (uint64_t old = 0; old <= interner->mask; old++)
    if (interner->slots[old].id != 0)
      {
        uint32_t i = interner->slots[old].hash;
        while (slots[i & mask].id != 0)
          i++;
        slots[i & mask] = interner->slots[old];
      }
  sl_free (interner->slots);
  interner->slots = slots;
  interner->mask = mask;
}

void
sl_interner_prefetch (const SlInterner *interner, uint32_t hash)
{
  __builtin_prefetch (&interner->slots[hash & interner->mask]);
}

uint32_t
sl_interner_add_hashed (SlInterner *interner, SlText text, uint32_t hash)
{
  if (text.length == 0)
    return 0;

  Slot *slot = find_slot (interner, text, hash);
  if (slot->id != 0)
    return slot->id;

  uint32_t id = sl_interner_count (interner);
  *slot = (Slot){ hash, id };
  *sl_array_add (&interner->copies) = keep_copy (interner, text);
  if (id > interner->mask / 4 * 3)
    double_slots (interner);
  return id;
}

uint32_t
sl_interner_guess (const SlInterner *interner, uint32_t hash)
{
  const Slot *first = &interner->slots[hash & interner->mask], *second = &interner->slots[(hash + 1) & interner->mask];

  return (first->id & -(uint32_t) (first->hash == hash))
         | (second->id & -(uint32_t) (second->hash == hash && first->hash != hash));
}

void
sl_interner_add_many (SlInterner *interner, const SlText *texts, const uint32_t *hashes, uint64_t n, uint32_t *ids)
{
  const uint64_t group = 64;

  for (uint64_t from = 0; from < n; from += group)
    {
      uint64_t to = MIN (n, from + group);
      for (uint64_t i = to; i < MIN (n, to + group); i++)
        sl_interner_prefetch (interner, hashes[i]);
      for (uint64_t i = from; i < to; i++)
        __builtin_prefetch (&interner->copies.items[ids[i] = sl_interner_guess (interner, hashes[i])]);
      for (uint64_t i = from; i < to; i++)
        {
          __builtin_prefetch (interner->copies.items[ids[i]] - sizeof (uint32_t));
          __builtin_prefetch (interner->copies.items[ids[i]] + MIN (texts[i].length, 60));
          __builtin_prefetch (interner->copies.items[ids[i]] + MIN (texts[i].length, 120));
        }
      for (uint64_t i = from; i < to; i++)
        if (G_UNLIKELY (!sl_text_equal (sl_interner_get (interner, ids[i]), texts[i])))
          ids[i] = sl_interner_add_hashed (interner, texts[i], hashes[i]);
    }
}

uint32_t
sl_interner_add (SlInterner *interner, SlText text)
{
  return text.length == 0 ? 0 : sl_interner_add_hashed (interner, text, sl_text_hash (text));
}

gboolean
sl_interner_find (const SlInterner *interner, SlText text, uint32_t *id)
{
  *id = text.length == 0 ? 0 : find_slot (interner, text, sl_text_hash (text))->id;
  return text.length == 0 || *id != 0;
}
