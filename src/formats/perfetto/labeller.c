#include "formats/perfetto/labeller.h"

#include <glib/gi18n-lib.h>

#include "import/sink-bulk.h"

enum
{
  MAX_CACHE_BYTES = 256 << 10,
  BYTES_BETWEEN_CHECKS = 1 << 20,
  MAX_CATEGORY_BYTES = 4096, /* no more categories are added to so long a list */
};

typedef struct
{
  SlPfLabel label;
  uint32_t late; /* its index among the sets that wait, or SL_NONE */
} Cached;

typedef struct
{
  uint32_t id, generation;
  SlInterner *keys; /* the bytes of the labels that it has used lately, or NULL */
  SL_ARRAY (Cached) cache;
  uint64_t cache_bytes;
} Sequence;

typedef struct
{
  uint64_t offset, n_events;
  uint32_t generation, event; /* in `late_events` */
  uint32_t set, noted_flaws;
  uint32_t n_changes; /* that interned entries had gone through */
} LateSet;

struct SlPfLabeller
{
  SlSink *sink;
  SlPfInterned interned;
  SlPfSchema schema;
  SlPfArgs *args;
  SlPfNews *news;
  GString *categories, *name, *scratch[2];
  SlInterner *names, *late_events;
  SlPairIndex sequence_keys, late_keys;
  SL_ARRAY (Sequence) sequences;
  SL_ARRAY (LateSet) late;
  uint32_t n_generations, n_sets;
  uint64_t unchecked_bytes;
};

void
sl_pf_news_clear (SlPfNews *news)
{
  sl_array_clear (&news->names);
  sl_array_clear (&news->bytes);
  sl_array_clear (&news->sets);
  sl_array_clear (&news->hashes);
}

static void
clear_cache (Sequence *sequence)
{
  g_clear_pointer (&sequence->keys, sl_interner_free);
  sl_array_clear (&sequence->cache);
  sequence->cache_bytes = 0;
}

SlPfLabeller *
sl_pf_labeller_new (SlSink *sink)
{
  SlPfLabeller *labeller = g_new (SlPfLabeller, 1);

  *labeller = (SlPfLabeller){ sink,
                              .categories = g_string_new (NULL),
                              g_string_new (NULL),
                              { g_string_new (NULL), g_string_new (NULL) },
                              sl_interner_new (),
                              sl_interner_new () };
  sl_pf_interned_init (&labeller->interned);
  sl_pf_schema_init (&labeller->schema);
  labeller->args = sl_pf_args_new (sink, &labeller->interned, &labeller->schema);
  return labeller;
}

void
sl_pf_labeller_free (SlPfLabeller *labeller)
{
  for (uint64_t i = 0; i < labeller->sequences.len; i++)
    clear_cache (&labeller->sequences.items[i]);
  sl_pf_args_free (labeller->args);
  sl_pf_schema_clear (&labeller->schema);
  sl_pf_interned_clear (&labeller->interned);
  g_string_free (labeller->categories, TRUE);
  g_string_free (labeller->name, TRUE);
  g_string_free (labeller->scratch[0], TRUE);
  g_string_free (labeller->scratch[1], TRUE);
  sl_interner_free (labeller->names);
  sl_interner_free (labeller->late_events);
  sl_pair_index_clear (&labeller->sequence_keys);
  sl_pair_index_clear (&labeller->late_keys);
  sl_array_clear (&labeller->sequences);
  sl_array_clear (&labeller->late);
  g_free (labeller);
}

/* With interned texts, a batch of small packets can make much more text than it holds, and the sink copies it all. */
static void
count_bytes (SlPfLabeller *labeller, uint64_t bytes)
{
  uint64_t entries = labeller->interned.entries.len + labeller->interned.changes.len + labeller->late.len
                     + sl_interner_count (labeller->names);

  labeller->unchecked_bytes += bytes;
  if (labeller->unchecked_bytes > BYTES_BETWEEN_CHECKS
      && sl_sink_reserve (labeller->sink, labeller->news->bytes.len + 2 * bytes)
      && sl_sink_check_table (labeller->sink, 2 * entries + 8 * (uint64_t) labeller->n_generations))
    labeller->unchecked_bytes = 0;
}

static SlText
interned_text (const SlPfLabeller *labeller, uint32_t generation, uint32_t table, uint64_t iid, uint32_t *flaws)
{
  SlText text = SL_TEXT ("<unknown>");

  *flaws |= sl_pf_interned_find (&labeller->interned, generation, table, iid, &text) ? 0 : SL_PF_FLAW_MISSING;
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
add_interned_categories (SlPfLabeller *labeller, uint32_t generation, const SlProtoField *field, uint32_t *flaws)
{
  SlProtoReader packed = sl_proto_reader (field->bytes);
  uint64_t iid = field->value;

  for (gboolean is_single = field->type != SL_WIRE_BYTES; is_single || sl_proto_varint (&packed, &iid);
       is_single = FALSE)
    add_category (labeller->categories, interned_text (labeller, generation, SL_PF_INTERNED_CATEGORY, iid, flaws));
}

static uint32_t
number_name (SlPfLabeller *labeller, SlText name, SlText cat)
{
  GString *both = g_string_append_len (g_string_truncate (labeller->name, 0), name.bytes, (gssize) name.length);
  uint32_t n_known = sl_interner_count (labeller->names);

  g_string_append_len (g_string_append_c (both, '\0'), cat.bytes, (gssize) cat.length);

  uint32_t number = sl_interner_add (labeller->names, (SlText){ both->str, both->len });
  if (number == n_known)
    {
      *sl_array_add (&labeller->news->names) = sl_interner_get (labeller->names, number).bytes;
      count_bytes (labeller, 2 * both->len);
    }
  return number;
}

static uint32_t
make_name (SlPfLabeller *labeller, uint32_t generation, SlText event, uint32_t *flaws)
{
  SlText name = SL_TEXT ("");
  SlProtoField field;
  uint64_t iid = 0;

  g_string_truncate (labeller->categories, 0);
  for (SlProtoReader reader = sl_proto_reader (event); sl_proto_next (&reader, &field);)
    if (field.number == SL_PF_EVENT_NAME)
      name = field.bytes;
    else if (field.number == SL_PF_EVENT_NAME_IID)
      iid = field.value;
    else if (field.number == SL_PF_EVENT_LEGACY && iid == 0)
      iid = sl_proto_get (field.bytes, SL_PF_LEGACY_NAME_IID).value;
    else if (field.number == SL_PF_EVENT_CATEGORY)
      add_category (labeller->categories, field.bytes);
    else if (field.number == SL_PF_EVENT_CATEGORY_IID)
      add_interned_categories (labeller, generation, &field, flaws);
  name = iid ? interned_text (labeller, generation, SL_PF_INTERNED_NAME, iid, flaws) : name;

  SlText cat = { labeller->categories->str, labeller->categories->len };
  SlText valid_name = sl_pf_valid_text (name, labeller->scratch[0]),
         valid_cat = sl_pf_valid_text (cat, labeller->scratch[1]);
  *flaws |= valid_name.bytes != name.bytes || valid_cat.bytes != cat.bytes ? SL_PF_FLAW_TEXT : 0;
  return number_name (labeller, valid_name, valid_cat);
}

/* Its address is set once the batch's bytes no longer move. */
static uint32_t
number_set (SlPfLabeller *labeller, SlText set)
{
  SlPfNews *news = labeller->news;

  sl_array_reserve (&news->bytes, news->bytes.len + set.length + 1);
  memcpy (news->bytes.items + news->bytes.len, set.bytes, set.length);
  news->bytes.len += set.length;
  *sl_array_add (&news->sets) = (SlText){ NULL, set.length };
  count_bytes (labeller, set.length);
  return ++labeller->n_sets;
}

static uint32_t
put_off (SlPfLabeller *labeller, uint32_t generation, const SlPfPacket *packet, uint32_t flaws)
{
  uint32_t event = sl_interner_add_hashed (labeller->late_events, packet->label_bytes, packet->label_hash);
  uint32_t n_changes = (uint32_t) labeller->interned.changes.len;
  uint32_t index = sl_pair_index_add (&labeller->late_keys, generation, (uint64_t) n_changes << 32 | event);

  if (index == labeller->late.len)
    *sl_array_add (&labeller->late)
        = (LateSet){ packet->offset, 0, generation, event, number_set (labeller, SL_TEXT ("")), flaws, n_changes };
  count_bytes (labeller, packet->label_bytes.length);
  return index;
}

static Cached
make_label (SlPfLabeller *labeller, uint32_t generation, const SlPfPacket *packet)
{
  if (sl_sink_failed (labeller->sink))
    return (Cached){ .late = SL_NONE };

  uint32_t flaws = 0, name = make_name (labeller, generation, packet->label_bytes, &flaws);
  SlText set = sl_pf_args_write (labeller->args, packet->label_bytes, generation, &flaws);
  if (!(flaws & SL_PF_FLAW_UNKNOWN))
    return (Cached){ { name, set.length > 0 ? number_set (labeller, set) : 0, flaws }, SL_NONE };

  uint32_t late = put_off (labeller, generation, packet, flaws);
  return (Cached){ { name, labeller->late.items[late].set, flaws & ~SL_PF_FLAW_UNKNOWN }, late };
}

/* The import cannot read a set that waits, so an event whose set it reads gets the fields that are known by now. The
 * one that waits still counts the others. */
static void
use_late_set (SlPfLabeller *labeller, SlPfPacket *packet, uint32_t late)
{
  uint32_t flaws = 0;

  labeller->late.items[late].n_events++;
  if (!(packet->flags & SL_PF_HAS_LEGACY)
      || !sl_pf_packet_needs_args (packet, sl_interner_get (labeller->names, packet->label.name).bytes))
    return;

  SlText set = sl_pf_args_write (labeller->args, packet->label_bytes, packet->generation, &flaws);
  packet->label.set = set.length > 0 ? number_set (labeller, set) : 0;
}

static inline void
label_event (SlPfLabeller *labeller, Sequence *sequence, SlPfPacket *packet)
{
  if (G_UNLIKELY (sequence->cache_bytes > MAX_CACHE_BYTES))
    clear_cache (sequence);
  if (G_UNLIKELY (!sequence->keys))
    sequence->keys = sl_interner_new ();

  uint32_t index = sl_interner_add_hashed (sequence->keys, packet->label_bytes, packet->label_hash) - 1;
  if (index >= sequence->cache.len)
    {
      *sl_array_add (&sequence->cache) = make_label (labeller, sequence->generation, packet);
      sequence->cache_bytes += packet->label_bytes.length + sizeof (Cached);
    }
  else if (G_UNLIKELY (sequence->cache.items[index].label.flaws & SL_PF_FLAW_MISSING))
    sequence->cache.items[index] = make_label (labeller, sequence->generation, packet);

  const Cached *cached = &sequence->cache.items[index];
  packet->label = cached->label;
  if (G_UNLIKELY (cached->late != SL_NONE))
    use_late_set (labeller, packet, cached->late);
}

static Sequence *
find_sequence (SlPfLabeller *labeller, uint32_t id)
{
  uint32_t index = sl_pair_index_add (&labeller->sequence_keys, id, 0);

  if (index == labeller->sequences.len)
    /* NOLINTNEXTLINE(clang-analyzer-core.*): adding to an array never fails */
    *sl_array_add (&labeller->sequences) = (Sequence){ id, labeller->n_generations++ };
  return &labeller->sequences.items[index];
}

static void
add_state (SlPfLabeller *labeller, Sequence *sequence, const SlPfPacket *packet)
{
  SlProtoField field;

  if (packet->flags & SL_PF_RESETS)
    {
      sequence->generation = labeller->n_generations++;
      clear_cache (sequence);
    }
  for (SlProtoReader reader = sl_proto_reader (packet->bytes); sl_proto_next (&reader, &field);)
    if (field.number == SL_PF_PACKET_EXTENSIONS)
      sl_pf_schema_add (&labeller->schema, field.bytes);
    else if (field.number == SL_PF_PACKET_INTERNED
             && sl_pf_interned_add (&labeller->interned, sequence->generation, field.bytes))
      clear_cache (sequence);
  count_bytes (labeller, packet->bytes.length);
}

void
sl_pf_labeller_read (SlPfLabeller *labeller, SlPfPacket *packets, uint64_t n, SlPfNews *news)
{
  Sequence *sequence = NULL;

  labeller->news = news;
  news->names.len = news->bytes.len = news->sets.len = news->hashes.len = 0;
  for (SlPfPacket *packet = packets; packet < packets + n; packet++)
    {
      if (!sequence || sequence->id != packet->sequence)
        sequence = find_sequence (labeller, packet->sequence);
      if (G_UNLIKELY (packet->flags & (SL_PF_RESETS | SL_PF_HAS_DEFINITIONS)))
        add_state (labeller, sequence, packet);
      packet->generation = sequence->generation;
      if (packet->label_bytes.length > 0)
        label_event (labeller, sequence, packet);
    }
  for (uint64_t i = 0, start = 0; i < news->sets.len; start += news->sets.items[i++].length)
    {
      news->sets.items[i].bytes = news->bytes.items + start;
      *sl_array_add (&news->hashes) = sl_text_hash (news->sets.items[i]);
    }
}

void
sl_pf_note_flaws (SlSink *sink, uint64_t offset, uint32_t flaws)
{
  if (flaws & SL_PF_FLAW_TEXT)
    sl_sink_note (sink, SL_NOTE_BAD_TEXT, sl_place_in_file (offset), NULL);
  if (flaws & SL_PF_FLAW_DAMAGE)
    sl_sink_note (sink, SL_NOTE_BAD_EVENT, sl_place_in_file (offset), _ ("an argument is damaged"));
  if (flaws & SL_PF_FLAW_MISSING)
    sl_sink_note (sink, SL_NOTE_LOST_DATA, sl_place_in_file (offset), _ ("an interned text is missing"));
}

void
sl_pf_labeller_finish (SlPfLabeller *labeller, const uint32_t *args)
{
  SlSink *sink = labeller->sink;

  for (uint64_t i = 0; i < labeller->late.len && (i % 16384 != 0 || sl_sink_check (sink)); i++)
    {
      const LateSet *late = &labeller->late.items[i];
      SlText event = sl_interner_get (labeller->late_events, late->event);
      uint32_t flaws = 0;

      sl_pf_interned_go_to (&labeller->interned, late->n_changes);

      SlText set = sl_pf_args_write (labeller->args, event, late->generation, &flaws);
      if (!sl_sink_reserve (sink, set.length))
        return;
      sl_sink_fill_args (sink, args[late->set], set);
      sl_pf_args_count_unknown (labeller->args, late->offset, late->n_events);
      for (uint64_t n = 0; n < late->n_events && (flaws & ~late->noted_flaws); n++)
        sl_pf_note_flaws (sink, late->offset, flaws & ~late->noted_flaws);
    }
}
