#include "formats/measureme/naming.h"

#include "base/json/value.h"
#include "formats/measureme/records.h"
#include "import/sink-bulk.h"

enum
{
  RECENT_SETS = 1 << 12,
};

struct SlNamer
{
  SlSink *sink;
  SlStringTable *strings;
  SlInterner *copied_sets;
  SL_ARRAY (uint32_t) copied_ids; /* the trace's id for each of those */
  SlInterner *expanded;           /* addresses */
  SL_ARRAY (uint32_t) expanded_ids;
  GString *text;
  uint64_t n_unchecked;                 /* events; a check can be slow, and a batch as short as one */
  const char *recent_sets[RECENT_SETS]; /* in the string table, by a hash of their address */
  uint32_t recent_ids[RECENT_SETS];
};

SlNamer *
sl_namer_new (SlStringTable *strings)
{
  SlNamer *namer = g_new0 (SlNamer, 1);

  namer->sink = strings->sink;
  namer->strings = strings;
  namer->copied_sets = sl_interner_new ();
  namer->expanded = sl_interner_new ();
  namer->text = g_string_new (NULL);
  return namer;
}

void
sl_namer_free (SlNamer *namer)
{
  g_autoptr (GBytes) copies = sl_interner_free_to_store (namer->copied_sets);

  sl_sink_keep_store (namer->sink, copies);
  sl_sink_keep_store (namer->sink, namer->strings->store);
  sl_array_clear (&namer->copied_ids);
  sl_array_clear (&namer->expanded_ids);
  sl_interner_free (namer->expanded);
  g_string_free (namer->text, TRUE);
  g_free (namer);
}

static uint32_t
keep_copied_set (SlNamer *namer, const char *stored)
{
  SlText set = { stored, (const char *) rawmemchr (stored, (uint8_t) SL_ARGS_END) + 1 - stored };
  uint32_t copy = sl_interner_add (namer->copied_sets, set) - 1;

  if (copy == namer->copied_ids.len)
    *sl_array_add (&namer->copied_ids)
        = sl_sink_lend_args (namer->sink, sl_interner_get (namer->copied_sets, copy + 1).bytes);
  return namer->copied_ids.items[copy];
}

/* Equal sets need not share an id, so recent ones are enough to remember. */
static inline uint32_t
set_id (SlNamer *namer, const char *stored)
{
  uint64_t address = (uintptr_t) stored - (uintptr_t) namer->strings->data;

  if (G_UNLIKELY (address >= namer->strings->length))
    return keep_copied_set (namer, stored);

  uint64_t slot = address * 0x9e3779b97f4a7c15 >> 52;
  if (namer->recent_sets[slot] != stored)
    {
      namer->recent_sets[slot] = stored;
      namer->recent_ids[slot] = sl_sink_lend_args (namer->sink, stored);
    }
  return namer->recent_ids[slot];
}

static uint32_t
expanded_set_id (SlNamer *namer, const char *stored)
{
  uint64_t address = (uint64_t) (stored - namer->strings->data);
  uint32_t index = sl_interner_add (namer->expanded, (SlText){ (const char *) &address, sizeof address }) - 1;

  if (index == namer->expanded_ids.len)
    {
      sl_string_expand (namer->strings, address, namer->text);
      *sl_array_add (&namer->expanded_ids) = keep_copied_set (namer, g_string_append_c (namer->text, SL_ARGS_END)->str);
    }
  return namer->expanded_ids.items[index];
}

gboolean
sl_namer_apply (SlNamer *namer, SlDecoder *decoder, SlLabel *labels)
{
  for (uint64_t i = 0, n = decoder->names_of.len; i < n; i++)
    labels[i]
        = sl_label (sl_local_ids_index (&decoder->names, decoder->names_of.items[i], sl_sink_name, namer->sink), 0);
  for (uint64_t i = 0; i < decoder->args.len; i++)
    {
      SlRecordArgs args = decoder->args.items[i];
      labels[args.record]
          |= sl_label (0, args.unexpanded ? expanded_set_id (namer, args.stored) : set_id (namer, args.stored));
    }
  namer->n_unchecked += decoder->names_of.len;
  if (namer->n_unchecked < SL_RECORDS_PER_BATCH)
    return !sl_sink_failed (namer->sink);
  namer->n_unchecked = 0;
  return sl_sink_check (namer->sink)
         && sl_sink_check_table (namer->sink, namer->copied_ids.len + namer->expanded_ids.len);
}
