#include "formats/measureme/decode.h"

#include "base/json/value.h"

/* The text of an event's id is a name, then arguments. rustc writes it as a plain name, or as a reference to one and
 * then one argument. Those forms are read without expanding them: the name is remembered by its address, and the
 * argument stays where it is, as the string table's end byte is also the end of a stored set. An argument that is
 * made of references, as an item's path is, is left to the merge, which expands each only once. */
G_STATIC_ASSERT (SL_STRING_END == SL_ARGS_END);

SlDecoder *
sl_decoder_new (SlStringTable *strings)
{
  SlDecoder *decoder = g_new0 (SlDecoder, 1);

  decoder->strings = strings;
  decoder->text = g_string_new (NULL);
  decoder->kind_text = g_string_new (NULL);
  return decoder;
}

void
sl_decoder_free (SlDecoder *decoder)
{
  if (!decoder)
    return;
  sl_array_clear (&decoder->names_of);
  sl_array_clear (&decoder->args);
  sl_array_clear (&decoder->unnamed);
  sl_local_ids_clear (&decoder->names);
  sl_interner_free (decoder->copies);
  g_string_free (decoder->text, TRUE);
  g_string_free (decoder->kind_text, TRUE);
  g_free (decoder);
}

/* Leaves the whole text in the decoder, and gives where its arguments start, or NULL. */
static const char *
expand (SlDecoder *decoder, uint64_t kind, uint64_t address, uint32_t *name)
{
  sl_string_expand (decoder->strings, sl_string_address (decoder->strings, kind), decoder->kind_text);
  sl_string_expand (decoder->strings, address, decoder->text);

  const char *text = decoder->text->str, *separator = strchr (text, SL_ARGS_SEPARATOR);
  *name = sl_local_ids_add (&decoder->names,
                            (SlText){ text, separator ? (size_t) (separator - text) : decoder->text->len },
                            (SlText){ decoder->kind_text->str, decoder->kind_text->len });
  return separator ? separator + 1 : NULL;
}

static inline uint64_t
first_slot (uint64_t kind, uint64_t address)
{
  return (address + (kind << 20)) * 0x9e3779b97f4a7c15 >> (64 - SL_KNOWN_LABEL_BITS);
}

static void
forget_labels (SlDecoder *decoder)
{
  memset (decoder->known, 0, sizeof decoder->known);
  decoder->n_known = 0;
}

static inline const SlKnownLabel *
know_label (SlDecoder *decoder, uint64_t kind, uint64_t address)
{
  if (G_UNLIKELY (decoder->n_known > G_N_ELEMENTS (decoder->known) / 2))
    forget_labels (decoder);
  for (uint64_t slot = first_slot (kind, address);; slot++)
    {
      SlKnownLabel *known = &decoder->known[slot % G_N_ELEMENTS (decoder->known)];
      if (G_UNLIKELY (known->name == 0))
        {
          *known = (SlKnownLabel){ kind, address };
          known->has_args = expand (decoder, kind, address, &known->name) != NULL;
          decoder->n_known++;
        }
      if (known->label == address && known->kind == kind)
        return known;
    }
}

/* Where the arguments after a separator are: there, or behind a lone reference. */
static inline const char *
find_args (SlStringTable *strings, const char *at)
{
  if (!sl_string_is_lone_reference (strings, at))
    return at;

  uint64_t address = sl_string_address (strings, sl_read_word (at + 1, strings->word));
  return address == SL_NO_ADDRESS ? at : strings->data + address;
}

static const char *
copy_args (SlDecoder *decoder, uint64_t kind, uint64_t address, uint32_t *name)
{
  const char *args = expand (decoder, kind, address, name);

  if (!args)
    return NULL;

  size_t start = args - decoder->text->str;
  g_string_append_c (decoder->text, SL_ARGS_END);
  decoder->copies = decoder->copies ? decoder->copies : sl_interner_new ();
  uint32_t copy = sl_interner_add (decoder->copies, (SlText){ decoder->text->str + start, decoder->text->len - start });
  return sl_interner_get (decoder->copies, copy).bytes;
}

static inline void
look_up (SlDecoder *decoder, uint64_t kind, uint64_t id, uint32_t record)
{
  SlStringTable *strings = decoder->strings;
  uint64_t address = sl_string_address (strings, id), label = address;
  const char *text = strings->data + address, *args = NULL;

  if (address != SL_NO_ADDRESS && sl_string_has_args (strings, text))
    {
      label = sl_string_address (strings, sl_read_word (text + 1, strings->word));
      args = find_args (strings, text + 2 + strings->word);
    }

  const SlKnownLabel *known = know_label (decoder, kind, label);
  uint32_t name = known->name;
  if (G_UNLIKELY (known->has_args))
    args = copy_args (decoder, kind, address, &name);
  decoder->names_of.items[record] = name;
  if (args)
    *sl_array_add (&decoder->args) = (SlRecordArgs){
      args, record, !known->has_args && !sl_string_has_plain_args (strings, id) && !sl_string_plain_end (strings, args)
    };
}

/* Most records have a plain name that has been seen before, but which ones is as good as random. So this pass has no
 * branch, and leaves the others to look_up(). */
G_ALWAYS_INLINE static inline void
name_known (SlDecoder *decoder, const char *bytes, uint64_t stride, uint32_t word)
{
  const SlStringTable *strings = decoder->strings;
  uint32_t *names = decoder->names_of.items;

  for (uint64_t i = 0, n = decoder->names_of.len; i < n; i++, bytes += stride)
    {
      uint64_t kind = sl_read_word (bytes, word);
      uint64_t address = sl_string_unchecked_address (strings, sl_read_word (bytes + word, word));
      const SlKnownLabel *known = &decoder->known[first_slot (kind, address)];

      names[i] = known->name
                 & -(uint32_t) (((known->label ^ address) | (known->kind ^ kind) | (uint64_t) known->has_args) == 0);
      __builtin_prefetch (strings->data + MIN (address, strings->length));
    }
}

static void
look_up_unnamed (SlDecoder *decoder, const char *bytes, uint64_t stride, uint32_t word)
{
  uint32_t *unnamed = decoder->unnamed.items, n_unnamed = 0;
  const uint32_t *names = decoder->names_of.items;

  for (uint32_t i = 0, n = (uint32_t) decoder->names_of.len; i < n; i++)
    {
      unnamed[n_unnamed] = i;
      n_unnamed += names[i] == 0;
    }
  for (uint32_t i = 0; i < n_unnamed; i++)
    {
      const char *record = bytes + unnamed[i] * stride;
      look_up (decoder, sl_read_word (record, word), sl_read_word (record + word, word), unnamed[i]);
    }
}

void
sl_decoder_run (SlDecoder *decoder, SlIdPairs ids)
{
  if (sl_local_ids_begin (&decoder->names))
    forget_labels (decoder);
  g_clear_pointer (&decoder->copies, sl_interner_free);
  sl_array_reserve (&decoder->names_of, ids.n);
  sl_array_reserve (&decoder->unnamed, ids.n);
  decoder->names_of.len = ids.n;
  decoder->args.len = 0;
  /* Two calls, so that each is compiled for its size of word. */
  if (ids.word == 8)
    name_known (decoder, ids.bytes, ids.stride, 8);
  else
    name_known (decoder, ids.bytes, ids.stride, 4);
  look_up_unnamed (decoder, ids.bytes, ids.stride, ids.word);
}
