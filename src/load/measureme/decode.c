#include "load/measureme/decode.h"

#include "model/args.h"

/* The text of an event's id is a name, then arguments. rustc writes it as a plain name, or as a reference to one and
 * then one argument. Those forms are read without expanding them: the name is remembered by its address, and the
 * argument stays where it is, as the string table's end byte is also the end of a stored set. */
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
  sl_array_clear (&decoder->records);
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

static inline const SlKnownLabel *
know_label (SlDecoder *decoder, uint64_t kind, uint64_t address)
{
  SlKnownLabel *known = &decoder->known[(address + (kind << 20)) * 0x9e3779b97f4a7c15 >> 52];

  if (G_UNLIKELY (known->label != address || known->kind != kind || known->name == 0))
    {
      *known = (SlKnownLabel){ kind, address };
      known->has_args = expand (decoder, kind, address, &known->name) != NULL;
    }
  return known;
}

/* Whether valid text runs from `at` to its string's end, with no reference on the way. */
static inline gboolean
is_plain (const SlStringTable *strings, const char *at)
{
  const char *end = at;

  while ((int8_t) *end > 0)
    end++;
  if (G_UNLIKELY (*end != SL_STRING_END) && g_utf8_validate_len (end, strings->data + strings->length + 1 - end, &end))
    return FALSE;
  return *end == SL_STRING_END && end < strings->data + strings->length;
}

/* The arguments that follow a separator, if they can stay where they are. */
static inline const char *
args_in_place (SlStringTable *strings, const char *at)
{
  if (*at == SL_STRING_REFERENCE && at[1 + strings->word] == SL_STRING_END)
    {
      uint64_t address = sl_string_address (strings, sl_read_word (at + 1, strings->word));
      if (address == SL_NO_ADDRESS)
        return NULL;
      at = strings->data + address;
    }
  return is_plain (strings, at) ? at : NULL;
}

static void
copy_args (SlDecoder *decoder, uint64_t kind, uint64_t address, SlRecord *record)
{
  const char *args = expand (decoder, kind, address, &record->name);

  record->args = NULL;
  if (!args)
    return;

  size_t start = args - decoder->text->str;
  g_string_append_c (decoder->text, SL_ARGS_END);
  decoder->copies = decoder->copies ? decoder->copies : sl_interner_new ();
  uint32_t copy = sl_interner_add (decoder->copies, (SlText){ decoder->text->str + start, decoder->text->len - start });
  record->args = sl_interner_get (decoder->copies, copy).bytes;
}

static inline void
look_up (SlDecoder *decoder, uint64_t kind, uint64_t id, SlRecord *record)
{
  SlStringTable *strings = decoder->strings;
  uint64_t address = sl_string_address (strings, id), label = address;
  const char *text = strings->data + address;
  gboolean composite
      = address != SL_NO_ADDRESS && *text == SL_STRING_REFERENCE && text[1 + strings->word] == SL_ARGS_SEPARATOR;

  record->args = NULL;
  if (composite)
    {
      label = sl_string_address (strings, sl_read_word (text + 1, strings->word));
      record->args = args_in_place (strings, text + 2 + strings->word);
    }

  const SlKnownLabel *known = know_label (decoder, kind, label);
  record->name = known->name;
  if (G_UNLIKELY (known->has_args || (composite && !record->args)))
    copy_args (decoder, kind, address, record);
}

void
sl_decoder_run (SlDecoder *decoder, const char *bytes, uint64_t n_records)
{
  const uint32_t word = decoder->strings->word;

  if (sl_local_ids_begin (&decoder->names))
    memset (decoder->known, 0, sizeof decoder->known);
  g_clear_pointer (&decoder->copies, sl_interner_free);
  sl_array_reserve (&decoder->records, n_records);
  decoder->records.len = n_records;
  for (uint64_t i = 0; i < n_records; i++, bytes += sl_record_bytes (word))
    {
      const char *numbers = bytes + 2 * word;
      uint64_t high = sl_read_u32 (numbers + 12);
      SlRecord *record = &decoder->records.items[i];

      record->thread = sl_read_u32 (numbers);
      record->first = sl_read_u32 (numbers + 4) | (high >> 16) << 32;
      record->second = sl_read_u32 (numbers + 8) | (high & 0xFFFF) << 32;
      look_up (decoder, sl_read_word (bytes, word), sl_read_word (bytes + word, word), record);
    }
}
