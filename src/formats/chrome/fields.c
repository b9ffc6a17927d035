#include "formats/chrome/fields.h"

#include <pthread.h>

static const char FIELD_KEYS[SL_N_FIELDS][9] = {
  "",    "ph",    "ts", "dur", "tts",     "tdur",    "pid",      "tid", "name",  "cat", "args",  "id",
  "id2", "scope", "s",  "bp",  "bind_id", "flow_in", "flow_out", "sf",  "stack", "sl",  "cname",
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

static void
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

void
sl_fields_prepare (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, fill_field_table);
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

static void
keep_as_guess (SlJoint *joint, const char *from, const char *to)
{
  size_t length = to - from;

  if (length > sizeof joint->bytes)
    return;
  joint->length = (uint32_t) length;
  memcpy (joint->bytes, from, length);
  memset (joint->mask, 0xFF, length);
}

/* Reads a joint in full, and gives its end. */
static const char *
read_joint (SlLexer *lexer, const char *from, gboolean is_first, SlJoint *joint, gboolean *opens_events)
{
  const char *at = sl_lex_space (from + is_first), *value;
  SlValue key;

  *joint = (SlJoint){ .field = SL_N_FIELDS };
  if (!is_first && *at != ',' && *at != '}')
    return sl_lex_fail (lexer, at);
  if (*(at = sl_lex_commas (at)) == '}')
    {
      keep_as_guess (joint, from, at + 1);
      return at + 1;
    }
  if (!(value = sl_lex_key (lexer, at, &key)))
    return NULL;

  joint->field = key.escaped ? field_of_escaped (&key) : field_of_plain (key.raw);
  joint->place = joint->field ? joint->field : SL_N_FIELDS + sl_text_hash (key.raw) % SL_OTHER_KEY_PLACES;
  joint->dotted = at[1] == '.' ? (uint32_t) (at - from) : 0;
  if (sl_text_equal (key.raw, SL_TEXT ("traceEvents")))
    *opens_events = *value == '[';
  else if (!key.escaped)
    keep_as_guess (joint, from, value);
  return value;
}

static inline gboolean
is_joint (const SlJoint *guess, const char *at)
{
  uint64_t bytes[2];

  memcpy (bytes, at, sizeof bytes);
  return (bytes[0] & guess->mask[0]) == guess->bytes[0] && (bytes[1] & guess->mask[1]) == guess->bytes[1]
         && guess->length > 0;
}

/* A producer writes its keys in one order or a few, so a comparison nearly always replaces reading a key. */
static inline SlScan
scan_members (SlLexer *lexer, const char *at, SlFields *fields)
{
  for (SlJoint *guesses = fields->guesses[0];;)
    {
      const SlJoint *joint = guesses;
      const char *from = at;

      if (G_LIKELY (is_joint (joint, at)) || is_joint (++joint, at))
        at += joint->length;
      else
        {
          gboolean opens_events = FALSE;

          guesses[1] = guesses[0];
          joint = guesses;
          if (!(at = read_joint (lexer, at, guesses == fields->guesses[0], guesses, &opens_events)) || opens_events)
            return (SlScan){ at ? SL_SCAN_DOCUMENT : SL_SCAN_FAILED };
        }
      if (joint->field == SL_N_FIELDS)
        return (SlScan){ fields->present & 1u << SL_FIELD_PH ? SL_SCAN_EVENT
                         : fields->present                   ? SL_SCAN_OTHER
                                                             : SL_SCAN_EMPTY,
                         at };

      guesses = fields->guesses[joint->place];
      fields->present |= 1u << joint->field;
      if (!(at = sl_lex_value (lexer, at, &fields->values[joint->field])))
        return (SlScan){ SL_SCAN_FAILED };
      if (joint->dotted)
        add_dotted (fields, from + joint->dotted, at);
    }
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
