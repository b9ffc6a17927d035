#include "load/json/fields.h"

static const char FIELD_KEYS[SL_N_FIELDS][9] = {
  "",   "ph",  "ts",    "dur", "tts", "tdur",    "pid",     "tid",      "name", "cat",   "args",
  "id", "id2", "scope", "s",   "bp",  "bind_id", "flow_in", "flow_out", "sf",   "stack", "sl",
};

/* Every key fits in eight bytes, so it is looked up as one number. */
static struct
{
  uint64_t key;
  SlField field;
} field_table[256];

static inline uint8_t
slot_of (uint64_t key)
{
  return (uint8_t) (key * 0x9e3779b97f4a7c15 >> 56);
}

__attribute__ ((constructor)) static void
fill_field_table (void)
{
  for (SlField field = SL_FIELD_PH; field < SL_N_FIELDS; field++)
    {
      uint64_t key = sl_short_text (sl_text (FIELD_KEYS[field]));
      uint8_t slot = slot_of (key);
      while (field_table[slot].key != 0)
        slot++;
      field_table[slot].key = key;
      field_table[slot].field = field;
    }
}

static inline SlField
field_of_plain (SlText key)
{
  if (key.length - 1 >= 8)
    return SL_FIELD_UNKNOWN;

  uint64_t word = sl_short_text (key);
  uint8_t slot = slot_of (word);
  while (G_UNLIKELY (field_table[slot].key != word) && field_table[slot].key != 0)
    slot++;
  return field_table[slot].field;
}

static SlField
field_of_escaped (const SlValue *key)
{
  g_autoptr (GString) scratch = g_string_sized_new (16);

  return field_of_plain (sl_lex_text (key, scratch));
}

static inline void
add_dotted (SlFields *fields, const char *start, const char *end)
{
  SlText *last = fields->dotted.len > 0 ? sl_array_last (&fields->dotted) : NULL;

  if (last && start == last->bytes + last->length + 1)
    last->length = end - last->bytes;
  else
    /* NOLINTNEXTLINE(clang-analyzer-core.*): adding to an array never fails */
    *sl_array_add (&fields->dotted) = (SlText){ start, end - start };
}

/* Reads a key in full, and makes it the guess. A key that is too long for that gets a guess that never matches. */
static const char *
learn_key (SlLexer *lexer, const char *at, SlKeyGuess *guess, gboolean *opens_events)
{
  SlValue key;
  const char *value = sl_lex_key (lexer, at, &key);

  if (!value)
    return NULL;

  SlText text = { at, MIN (value - at, 8) };
  gboolean fits = value - at <= 8 && !key.escaped && value < lexer->end;
  *guess = (SlKeyGuess){ fits ? sl_short_text (text) : 1, fits ? UINT64_MAX >> (64 - 8 * text.length) : 0,
                         (uint32_t) text.length, key.escaped ? field_of_escaped (&key) : field_of_plain (key.raw),
                         slot_of (sl_short_text (text)) };
  *opens_events = *value == '[' && sl_text_equal (key.raw, SL_TEXT ("traceEvents"));
  return value;
}

/* A producer writes its keys in the same order each time, so one comparison nearly always replaces reading a key. */
static inline SlScan
scan_members (SlLexer *lexer, const char *at, SlFields *fields)
{
  uint32_t place = G_N_ELEMENTS (fields->guesses) - 1;

  for (at = sl_lex_commas (at + 1); *at != '}';)
    {
      SlKeyGuess *guess = &fields->guesses[place];
      const char *member = at;
      gboolean opens_events = FALSE;

      if (G_LIKELY ((sl_short_text ((SlText){ at, 8 }) & guess->mask) == guess->bytes && guess->length > 0))
        at = sl_lex_space (at + guess->length);
      else if (!(at = learn_key (lexer, at, guess, &opens_events)) || opens_events)
        return (SlScan){ at ? SL_SCAN_DOCUMENT : SL_SCAN_FAILED };

      SlField field = guess->field;
      place = guess->place;
      fields->present |= 1u << field;
      if (!(at = sl_lex_value (lexer, at, &fields->values[field])))
        return (SlScan){ SL_SCAN_FAILED };
      if (field == SL_FIELD_UNKNOWN && member[1] == '.')
        add_dotted (fields, member, at);

      if (G_LIKELY (at[0] == ',' && at[1] == '"'))
        at++;
      else if (*(at = sl_lex_space (at)) != ',' && *at != '}')
        return (SlScan){ SL_SCAN_FAILED, sl_lex_fail (lexer, at) };
      else
        at = sl_lex_commas (at);
    }
  return (SlScan){ fields->present & 1u << SL_FIELD_PH ? SL_SCAN_EVENT
                   : fields->present                   ? SL_SCAN_OTHER
                                                       : SL_SCAN_EMPTY,
                   at + 1 };
}

SlScan
sl_scan_fields (SlLexer *lexer, const char *at, SlFields *fields)
{
  fields->present = 0;
  fields->dotted.len = 0;
  lexer->flaws = 0;

  SlScan scan = scan_members (lexer, at, fields);
  scan.has_phase = (fields->present & 1u << SL_FIELD_PH) != 0;
  return scan;
}

gboolean
sl_looks_like_event (SlLexer *lexer, const char *at)
{
  SlValue key;

  return *at == '{' && sl_lex_key (lexer, sl_lex_space (at + 1), &key)
         && (field_of_plain (key.raw) != SL_FIELD_UNKNOWN || key.raw.bytes[0] == '.');
}
