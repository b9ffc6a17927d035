#include "formats/perfetto/interned.h"

/* The tables that are used, numbered from 1. */
static const uint8_t TABLES[] = {
  [SL_PF_INTERNED_CATEGORY] = 1,  [SL_PF_INTERNED_NAME] = 2,     [SL_PF_INTERNED_ANNOTATION_NAME] = 3,
  [SL_PF_INTERNED_LOCATION] = 4,  [SL_PF_INTERNED_LOG_BODY] = 5, [SL_PF_INTERNED_HISTOGRAM] = 6,
  [SL_PF_INTERNED_TYPE_NAME] = 7, [SL_PF_INTERNED_STRING] = 8,
};

static inline uint32_t
key_of (uint32_t generation, uint32_t table)
{
  return generation * 8 + TABLES[table] - 1;
}

void
sl_pf_interned_init (SlPfInterned *interned)
{
  *interned = (SlPfInterned){ sl_interner_new () };
}

void
sl_pf_interned_clear (SlPfInterned *interned)
{
  sl_pair_index_clear (&interned->keys);
  sl_interner_free (interned->texts);
  sl_array_clear (&interned->entries);
  sl_array_clear (&interned->changes);
}

static gboolean
add_entry (SlPfInterned *interned, uint32_t generation, uint32_t table, SlText entry)
{
  SlProtoField fields[SL_PF_ENTRY_TEXT + 1];

  sl_proto_get_all (entry, fields, G_N_ELEMENTS (fields));

  uint32_t index = sl_pair_index_add (&interned->keys, key_of (generation, table), fields[SL_PF_ENTRY_IID].value);
  uint32_t text
      = sl_interner_add (interned->texts, table == SL_PF_INTERNED_LOCATION ? entry : fields[SL_PF_ENTRY_TEXT].bytes);
  if (index == interned->entries.len)
    *sl_array_add (&interned->entries) = text;
  if (interned->entries.items[index] == text)
    return FALSE;
  *sl_array_add (&interned->changes) = (SlPfChange){ index, interned->entries.items[index], text };
  interned->entries.items[index] = text;
  return TRUE;
}

gboolean
sl_pf_interned_add (SlPfInterned *interned, uint32_t generation, SlText data)
{
  gboolean changes = FALSE;
  SlProtoField field;

  for (SlProtoReader reader = sl_proto_reader (data); sl_proto_next (&reader, &field);)
    if (field.number < G_N_ELEMENTS (TABLES) && TABLES[field.number])
      changes |= add_entry (interned, generation, field.number, field.bytes);
  return changes;
}

void
sl_pf_interned_go_to (SlPfInterned *interned, uint64_t n_changes)
{
  const SlPfChange *changes = interned->changes.items;
  uint64_t n_done = interned->changes.len - interned->n_undone;

  for (; n_done > n_changes; n_done--)
    interned->entries.items[changes[n_done - 1].entry] = changes[n_done - 1].before;
  for (; n_done < n_changes; n_done++)
    interned->entries.items[changes[n_done].entry] = changes[n_done].after;
  interned->n_undone = interned->changes.len - n_done;
}

gboolean
sl_pf_interned_find (const SlPfInterned *interned, uint32_t generation, uint32_t table, uint64_t iid, SlText *entry)
{
  uint32_t index = sl_pair_index_find (&interned->keys, key_of (generation, table), iid);

  if (index != SL_NO_INDEX)
    *entry = sl_interner_get (interned->texts, interned->entries.items[index]);
  return index != SL_NO_INDEX;
}
