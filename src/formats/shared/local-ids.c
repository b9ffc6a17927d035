#include "formats/shared/local-ids.h"

enum
{
  MOST_KEPT = 1 << 15
};

gboolean
sl_local_ids_begin (SlLocalIds *ids)
{
  if (ids->pairs && ids->indexes.len < MOST_KEPT)
    return FALSE;
  sl_local_ids_clear (ids);
  ids->pairs = sl_interner_new ();
  *sl_array_add (&ids->indexes) = SL_NONE;
  return TRUE;
}

void
sl_local_ids_clear (SlLocalIds *ids)
{
  g_clear_pointer (&ids->pairs, sl_interner_free);
  sl_array_clear (&ids->indexes);
  sl_array_clear (&ids->key);
}

static inline gboolean
is_pair (SlText pair, SlText first, SlText second)
{
  return pair.length == first.length + 1 + second.length && sl_text_equal ((SlText){ pair.bytes, first.length }, first)
         && pair.bytes[first.length] == '\0'
         && sl_text_equal ((SlText){ pair.bytes + first.length + 1, second.length }, second);
}

uint32_t
sl_local_ids_add (SlLocalIds *ids, SlText first, SlText second)
{
  size_t length = first.length + 1 + second.length;
  uint32_t hash = sl_text_hash (first) + (second.length ? 31 * sl_text_hash (second) : 0);
  uint32_t id = sl_interner_guess (ids->pairs, hash);

  /* Reading the copy below would wait for its stores. */
  if (G_LIKELY (is_pair (sl_interner_get (ids->pairs, id), first, second)))
    return id;
  sl_array_reserve (&ids->key, length);
  char *separator = mempcpy (ids->key.items, first.bytes, first.length);
  *separator = '\0';
  memcpy (separator + 1, second.bytes, second.length);

  id = sl_interner_add_hashed (ids->pairs, (SlText){ ids->key.items, length }, hash);
  if (id == ids->indexes.len)
    *sl_array_add (&ids->indexes) = SL_NONE;
  return id;
}

uint32_t
sl_local_ids_merge (SlLocalIds *ids, uint32_t id, SlIndexFunc index_of, SlSink *sink)
{
  SlText first = sl_text (sl_interner_get (ids->pairs, id).bytes);

  ids->indexes.items[id] = index_of (sink, first, sl_text (first.bytes + first.length + 1));
  return ids->indexes.items[id];
}
