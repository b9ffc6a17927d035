#include "formats/perfetto/interned.h"

static const uint64_t TABLES_USED = 1 << SL_PF_INTERNED_CATEGORY | 1 << SL_PF_INTERNED_NAME
                                    | 1 << SL_PF_INTERNED_ANNOTATION_NAME | 1 << SL_PF_INTERNED_LOCATION
                                    | 1 << SL_PF_INTERNED_LOG_BODY | 1 << SL_PF_INTERNED_HISTOGRAM
                                    | 1 << SL_PF_INTERNED_TYPE_NAME | 1 << SL_PF_INTERNED_STRING;

void
sl_pf_interned_init (SlPfInterned *interned)
{
  *interned = (SlPfInterned){ sl_interner_new (), sl_interner_new () };
}

void
sl_pf_interned_clear (SlPfInterned *interned)
{
  sl_interner_free (interned->keys);
  sl_interner_free (interned->texts);
  sl_array_clear (&interned->entries);
}

static gboolean
add_entry (SlPfInterned *interned, uint32_t generation, uint32_t table, SlText entry)
{
  SlProtoField fields[SL_PF_ENTRY_TEXT + 1];

  sl_proto_get_all (entry, fields, G_N_ELEMENTS (fields));

  uint32_t index = sl_pf_index (interned->keys, (uint64_t) generation << 32 | table, fields[SL_PF_ENTRY_IID].value);
  uint32_t text
      = sl_interner_add (interned->texts, table == SL_PF_INTERNED_LOCATION ? entry : fields[SL_PF_ENTRY_TEXT].bytes);
  if (index == interned->entries.len)
    *sl_array_add (&interned->entries) = text;

  gboolean changes = interned->entries.items[index] != text;
  interned->entries.items[index] = text;
  return changes;
}

gboolean
sl_pf_interned_add (SlPfInterned *interned, uint32_t generation, SlText data)
{
  gboolean changes = FALSE;
  SlProtoField field;

  for (SlProtoReader reader = sl_proto_reader (data); sl_proto_next (&reader, &field);)
    if (field.number < 64 && (TABLES_USED >> field.number & 1))
      changes |= add_entry (interned, generation, field.number, field.bytes);
  return changes;
}

gboolean
sl_pf_interned_find (const SlPfInterned *interned, uint32_t generation, uint32_t table, uint64_t iid, SlText *entry)
{
  uint32_t index = sl_pf_find_index (interned->keys, (uint64_t) generation << 32 | table, iid);

  if (index != SL_NONE)
    *entry = sl_interner_get (interned->texts, interned->entries.items[index]);
  return index != SL_NONE;
}
