#include "formats/perfetto/labels.h"

#include <glib/gi18n-lib.h>

#include "base/json/value.h"

enum
{
  MAX_CACHE_BYTES = 256 << 10,
  BYTES_BETWEEN_CHECKS = 1 << 20,
  MAX_CATEGORY_BYTES = 4096, /* no more categories are added to so long a list */
};

typedef struct
{
  uint64_t offset, n_events;
  uint32_t generation, event; /* in `late_events` */
  uint32_t args, noted_flaws;
} LateSet;

struct SlPfLabels
{
  SlSink *sink;
  const SlPfInterned *interned;
  SlPfArgs *args;
  uint32_t no_name;
  uint64_t unchecked_bytes;
  GString *categories, *scratch[2];
  SlInterner *late_events, *late_keys;
  SL_ARRAY (LateSet) late;
};

void
sl_pf_label_cache_clear (SlPfLabelCache *cache)
{
  g_clear_pointer (&cache->keys, sl_interner_free);
  sl_array_clear (&cache->labels);
  cache->bytes = 0;
}

SlPfLabels *
sl_pf_labels_new (SlSink *sink, const SlPfInterned *interned, SlPfSchema *schema)
{
  SlPfLabels *labels = g_new (SlPfLabels, 1);

  *labels = (SlPfLabels){ sink,
                          interned,
                          sl_pf_args_new (sink, interned, schema),
                          sl_sink_name (sink, SL_TEXT (""), SL_TEXT ("")),
                          .categories = g_string_new (NULL),
                          { g_string_new (NULL), g_string_new (NULL) },
                          sl_interner_new (),
                          sl_interner_new () };
  return labels;
}

void
sl_pf_labels_free (SlPfLabels *labels)
{
  sl_pf_args_free (labels->args);
  g_string_free (labels->categories, TRUE);
  g_string_free (labels->scratch[0], TRUE);
  g_string_free (labels->scratch[1], TRUE);
  sl_interner_free (labels->late_events);
  sl_interner_free (labels->late_keys);
  sl_array_clear (&labels->late);
  g_free (labels);
}

/* With interned texts, a batch of small packets can make much more text than it holds. */
static void
count_bytes (SlPfLabels *labels, uint64_t bytes)
{
  labels->unchecked_bytes += bytes;
  if (labels->unchecked_bytes > BYTES_BETWEEN_CHECKS && sl_sink_reserve (labels->sink, bytes))
    labels->unchecked_bytes = 0;
}

static SlText
interned_text (const SlPfLabels *labels, uint32_t generation, uint32_t table, uint64_t iid, uint32_t *flaws)
{
  SlText text = SL_TEXT ("<unknown>");

  *flaws |= sl_pf_interned_find (labels->interned, generation, table, iid, &text) ? 0 : SL_PF_FLAW_MISSING;
  return text;
}

static void
add_category (GString *list, SlText category)
{
  if (list->len < MAX_CATEGORY_BYTES)
    g_string_append_len (list->len > 0 ? g_string_append_c (list, ',') : list, category.bytes,
                         (gssize) category.length);
}

static void
add_interned_categories (SlPfLabels *labels, uint32_t generation, const SlProtoField *field, uint32_t *flaws)
{
  SlProtoReader packed = sl_proto_reader (field->bytes);
  uint64_t iid = field->value;

  for (gboolean is_single = field->type != SL_WIRE_BYTES; is_single || sl_proto_varint (&packed, &iid);
       is_single = FALSE)
    add_category (labels->categories, interned_text (labels, generation, SL_PF_INTERNED_CATEGORY, iid, flaws));
}

static uint32_t
make_name (SlPfLabels *labels, uint32_t generation, SlText event, uint32_t *flaws)
{
  SlText name = SL_TEXT ("");
  SlProtoField field;
  uint64_t iid = 0;

  g_string_truncate (labels->categories, 0);
  for (SlProtoReader reader = sl_proto_reader (event); sl_proto_next (&reader, &field);)
    if (field.number == SL_PF_EVENT_NAME)
      name = field.bytes;
    else if (field.number == SL_PF_EVENT_NAME_IID)
      iid = field.value;
    else if (field.number == SL_PF_EVENT_LEGACY && iid == 0)
      iid = sl_proto_get (field.bytes, SL_PF_LEGACY_NAME_IID).value;
    else if (field.number == SL_PF_EVENT_CATEGORY)
      add_category (labels->categories, field.bytes);
    else if (field.number == SL_PF_EVENT_CATEGORY_IID)
      add_interned_categories (labels, generation, &field, flaws);
  name = iid ? interned_text (labels, generation, SL_PF_INTERNED_NAME, iid, flaws) : name;

  SlText cat = { labels->categories->str, labels->categories->len };
  SlText valid_name = sl_pf_valid_text (name, labels->scratch[0]),
         valid_cat = sl_pf_valid_text (cat, labels->scratch[1]);
  *flaws |= valid_name.bytes != name.bytes || valid_cat.bytes != cat.bytes ? SL_PF_FLAW_TEXT : 0;
  count_bytes (labels, cat.length);
  return sl_sink_failed (labels->sink) ? labels->no_name : sl_sink_name (labels->sink, valid_name, valid_cat);
}

static uint32_t
put_off (SlPfLabels *labels, uint32_t generation, const SlPfPacket *packet, uint32_t flaws)
{
  uint32_t event = sl_interner_add_hashed (labels->late_events, packet->label, packet->label_hash);
  uint32_t index = sl_pf_index (labels->late_keys, generation, event);

  if (index == labels->late.len)
    *sl_array_add (&labels->late)
        = (LateSet){ packet->offset, 0, generation, event, sl_sink_promise_args (labels->sink), flaws };
  return index;
}

static SlPfLabel
make_label (SlPfLabels *labels, uint32_t generation, const SlPfPacket *packet)
{
  uint32_t flaws = 0, name = make_name (labels, generation, packet->label, &flaws);
  SlText set = sl_pf_args_write (labels->args, packet->label, generation, &flaws);

  count_bytes (labels, set.length);
  if (!(flaws & SL_PF_FLAW_UNKNOWN))
    return (SlPfLabel){ sl_label (name, sl_sink_args (labels->sink, set)), flaws, SL_NONE };

  uint32_t late = put_off (labels, generation, packet, flaws);
  return (SlPfLabel){ sl_label (name, labels->late.items[late].args), flaws, late };
}

static void
note_flaws (SlSink *sink, uint64_t offset, uint32_t flaws)
{
  if (flaws & SL_PF_FLAW_TEXT)
    sl_sink_note (sink, SL_NOTE_BAD_TEXT, sl_place_in_file (offset), NULL);
  if (flaws & SL_PF_FLAW_DAMAGE)
    sl_sink_note (sink, SL_NOTE_BAD_EVENT, sl_place_in_file (offset), _ ("an argument is damaged"));
  if (flaws & SL_PF_FLAW_MISSING)
    sl_sink_note (sink, SL_NOTE_LOST_DATA, sl_place_in_file (offset), _ ("an interned text is missing"));
}

SlLabel
sl_pf_labels_get (SlPfLabels *labels, SlPfLabelCache *cache, uint32_t generation, const SlPfPacket *packet)
{
  if (packet->label.length == 0)
    return sl_label (labels->no_name, 0);
  if (G_UNLIKELY (cache->bytes > MAX_CACHE_BYTES))
    sl_pf_label_cache_clear (cache);
  if (G_UNLIKELY (!cache->keys))
    cache->keys = sl_interner_new ();

  uint32_t index = sl_interner_add_hashed (cache->keys, packet->label, packet->label_hash) - 1;
  if (index == cache->labels.len)
    {
      *sl_array_add (&cache->labels) = make_label (labels, generation, packet);
      cache->bytes += packet->label.length + sizeof (SlPfLabel);
    }
  else if (G_UNLIKELY (cache->labels.items[index].flaws & SL_PF_FLAW_MISSING))
    cache->labels.items[index] = make_label (labels, generation, packet);

  const SlPfLabel *label = &cache->labels.items[index];
  if (G_UNLIKELY (label->flaws))
    {
      note_flaws (labels->sink, packet->offset, label->flaws);
      if (label->late != SL_NONE)
        labels->late.items[label->late].n_events++;
    }
  return label->label;
}

uint32_t
sl_pf_labels_read (SlPfLabels *labels, uint32_t generation, const SlPfPacket *packet, SlText *args)
{
  uint32_t flaws = 0, name = make_name (labels, generation, packet->label, &flaws);

  *args = sl_pf_args_write (labels->args, packet->label, generation, &flaws);
  *args = args->length > 0 ? *args : SL_TEXT (SL_ARGS_EMPTY);
  count_bytes (labels, args->length);
  note_flaws (labels->sink, packet->offset, flaws);
  sl_pf_args_count_unknown (labels->args, packet->offset, 1);
  return name;
}

void
sl_pf_labels_finish (SlPfLabels *labels)
{
  for (uint64_t i = 0; i < labels->late.len && (i % 4096 != 0 || sl_sink_check (labels->sink)); i++)
    {
      const LateSet *late = &labels->late.items[i];
      uint32_t flaws = 0;
      SlText set = sl_pf_args_write (labels->args, sl_interner_get (labels->late_events, late->event), late->generation,
                                     &flaws);

      count_bytes (labels, set.length);
      sl_sink_fill_args (labels->sink, late->args, set);
      sl_pf_args_count_unknown (labels->args, late->offset, late->n_events);
      for (uint64_t n = 0; n < late->n_events && (flaws & ~late->noted_flaws); n++)
        note_flaws (labels->sink, late->offset, flaws & ~late->noted_flaws);
    }
}
