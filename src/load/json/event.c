#include "load/json/event.h"

#include <glib/gi18n-lib.h>

#include "load/json/number.h"

typedef enum
{
  UNKNOWN,
  PH,
  TS,
  DUR,
  TTS,
  TDUR,
  PID,
  TID,
  NAME,
  CAT,
  ARGS,
  ID,
  ID2,
  SCOPE,
  S,
  BP,
  BIND_ID,
  FLOW_IN,
  FLOW_OUT,
  SF,
  STACK,
  SL,
  N_FIELDS,
} Field;

static const char FIELD_KEYS[N_FIELDS][9] = {
  "",   "ph",  "ts",    "dur", "tts", "tdur",    "pid",     "tid",      "name", "cat",   "args",
  "id", "id2", "scope", "s",   "bp",  "bind_id", "flow_in", "flow_out", "sf",   "stack", "sl",
};

typedef struct
{
  uint32_t present; /* a bit for each field */
  SlValue values[N_FIELDS];
  SlText dotted; /* members such as Miri's ".file" that stand side by side */
} Fields;

/* Every key fits in eight bytes, so it is looked up as one number. */
static struct
{
  uint64_t key;
  Field field;
} field_table[256];

static inline uint8_t
slot_of (uint64_t key)
{
  return (uint8_t) (key * 0x9e3779b97f4a7c15 >> 56);
}

static inline uint64_t
short_text (SlText text)
{
  uint64_t word;

  memcpy (&word, text.bytes, sizeof word);
  return GUINT64_FROM_LE (word) & (UINT64_MAX >> (64 - 8 * text.length));
}

__attribute__ ((constructor)) static void
fill_field_table (void)
{
  for (Field field = PH; field < N_FIELDS; field++)
    {
      uint64_t key = short_text (sl_text (FIELD_KEYS[field]));
      uint8_t slot = slot_of (key);
      while (field_table[slot].key != 0)
        slot++;
      field_table[slot].key = key;
      field_table[slot].field = field;
    }
}

static inline Field
field_of_plain (SlText key)
{
  if (key.length - 1 >= 8)
    return UNKNOWN;

  uint64_t word = short_text (key);
  uint8_t slot = slot_of (word);
  while (G_UNLIKELY (field_table[slot].key != word) && field_table[slot].key != 0)
    slot++;
  return field_table[slot].field;
}

static Field
field_of_escaped (const SlValue *key)
{
  g_autoptr (GString) scratch = g_string_sized_new (16);

  return field_of_plain (sl_lex_text (key, scratch));
}

static inline gboolean
has (const Fields *fields, Field field)
{
  return (fields->present >> field & 1) != 0;
}

static inline gboolean
has_value (const Fields *fields, Field field)
{
  const SlValue *value = &fields->values[field];

  return has (fields, field) && (value->type != SL_VALUE_LITERAL || value->raw.bytes[0] != 'n');
}

static inline void
add_dotted (Fields *fields, const char *start, const char *end, SlBatch *batch)
{
  if (fields->dotted.length == 0)
    fields->dotted = (SlText){ start, end - start };
  else if (start == fields->dotted.bytes + fields->dotted.length + 1)
    fields->dotted.length = end - fields->dotted.bytes;
  else if (batch)
    g_string_append_c (g_string_append_len (batch->more_args, start, end - start), ',');
}

static inline const char *
skip_commas (const char *at)
{
  for (at = sl_lex_space (at); *at == ',';)
    at = sl_lex_space (at + 1);
  return at;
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
  *guess = (SlKeyGuess){ fits ? short_text (text) : 1, fits ? UINT64_MAX >> (64 - 8 * text.length) : 0,
                         (uint32_t) text.length, key.escaped ? field_of_escaped (&key) : field_of_plain (key.raw),
                         slot_of (short_text (text)) };
  *opens_events = *value == '[' && sl_text_equal (key.raw, SL_TEXT ("traceEvents"));
  return value;
}

/* A producer writes its keys in the same order each time, so one comparison nearly always replaces reading a key. */
static inline SlScan
scan_fields (SlLexer *lexer, const char *at, Fields *fields, SlBatch *batch)
{
  SlKeyGuess unkept = { 0 };
  uint32_t place = G_N_ELEMENTS (batch->guesses) - 1;

  for (at = skip_commas (at + 1); *at != '}';)
    {
      SlKeyGuess *guess = batch ? &batch->guesses[place] : &unkept;
      const char *member = at;
      gboolean opens_events = FALSE;

      if (G_LIKELY ((short_text ((SlText){ at, 8 }) & guess->mask) == guess->bytes && guess->length > 0))
        at = sl_lex_space (at + guess->length);
      else if (!(at = learn_key (lexer, at, guess, &opens_events)) || opens_events)
        return (SlScan){ at ? SL_SCAN_DOCUMENT : SL_SCAN_FAILED };

      Field field = guess->field;
      place = guess->place;
      fields->present |= 1u << field;
      if (!(at = sl_lex_value (lexer, at, &fields->values[field])))
        return (SlScan){ SL_SCAN_FAILED };
      if (field == UNKNOWN && member[1] == '.')
        add_dotted (fields, member, at, batch);

      if (G_LIKELY (at[0] == ',' && at[1] == '"'))
        at++;
      else if (*(at = sl_lex_space (at)) != ',' && *at != '}')
        return (SlScan){ SL_SCAN_FAILED, sl_lex_fail (lexer, at) };
      else
        at = skip_commas (at);
    }
  return (SlScan){ has (fields, PH) ? SL_SCAN_EVENT : fields->present ? SL_SCAN_OTHER : SL_SCAN_EMPTY, at + 1 };
}

static inline void
append (SlBatch *batch, SlText text)
{
  sl_array_reserve (&batch->bytes, batch->bytes.len + text.length + 1);
  memcpy (batch->bytes.items + batch->bytes.len, text.bytes, text.length);
  batch->bytes.len += text.length;
}

static inline void
append_member (SlBatch *batch, SlText member)
{
  append (batch, member);
  batch->bytes.items[batch->bytes.len++] = ',';
}

static void
repair_args (SlBatch *batch, uint64_t start)
{
  GString *repaired = g_string_truncate (batch->scratch[0], 0);

  sl_lex_append_repaired (repaired, (SlText){ batch->bytes.items + start, batch->bytes.len - start });
  batch->bytes.len = start;
  append_member (batch, (SlText){ repaired->str, repaired->len });
}

static inline void
append_args (SlBatch *batch, const SlValue *args)
{
  if (args->type == SL_VALUE_OBJECT)
    {
      const char *first = skip_commas (args->raw.bytes + 1), *closer = args->raw.bytes + args->raw.length - 1;
      if (first < closer)
        append_member (batch, (SlText){ first, closer - first });
      return;
    }

  size_t quotes = args->type == SL_VALUE_STRING && args->raw.bytes[-1] == '"';
  append (batch, SL_TEXT ("\"args\":"));
  append_member (batch, (SlText){ args->raw.bytes - quotes, args->raw.length + 2 * quotes });
}

/* Each piece ends with a comma, and the last comma becomes the set's end. */
static inline void
read_args (SlBatch *batch, const Fields *fields, uint32_t flaws, SlEvent *event)
{
  uint64_t start = batch->bytes.len;

  *sl_array_add (&batch->bytes) = SL_ARGS_JSON;
  if (has_value (fields, ARGS))
    append_args (batch, &fields->values[ARGS]);
  if (fields->dotted.length > 0)
    append_member (batch, fields->dotted);
  if (G_UNLIKELY (batch->more_args->len > 0))
    append (batch, (SlText){ batch->more_args->str, batch->more_args->len });
  if (batch->bytes.len == start + 1)
    {
      batch->bytes.len = start;
      return;
    }
  if (G_UNLIKELY (flaws))
    repair_args (batch, start + 1);
  *sl_array_last (&batch->bytes) = SL_ARGS_END;
  event->args = (SlExtent){ (uint32_t) start, (uint32_t) (batch->bytes.len - start) };
}

/* Objects and arrays make no sense as names or ids, and their bytes are not checked here. */
static inline gboolean
has_scalar (const Fields *fields, Field field)
{
  return has_value (fields, field) && fields->values[field].type < SL_VALUE_OBJECT;
}

static inline SlText
text_of (const Fields *fields, Field field, GString *scratch)
{
  if (!has_scalar (fields, field))
    return SL_TEXT ("");
  return G_LIKELY (!fields->values[field].escaped) ? fields->values[field].raw
                                                   : sl_lex_text (&fields->values[field], scratch);
}

static inline SlText
id_of (const Fields *fields, Field field, GString *scratch)
{
  return has_scalar (fields, field) ? sl_json_id (&fields->values[field], scratch) : SL_TEXT ("0");
}

/* 0 if the id is not a short number. */
static inline uint64_t
short_id (const Fields *fields, Field field)
{
  const SlValue *value = &fields->values[field];

  return has (fields, field) && value->type == SL_VALUE_NUMBER && value->raw.length <= 8 ? short_text (value->raw) : 0;
}

static inline uint32_t
read_thread (SlBatch *batch, const Fields *fields)
{
  uint64_t pid = short_id (fields, PID), tid = short_id (fields, TID);

  if (pid == 0 || tid == 0 || pid != batch->last_ids[0] || tid != batch->last_ids[1])
    {
      batch->last_ids[0] = pid;
      batch->last_ids[1] = tid;
      batch->last_thread = sl_local_ids_add (&batch->threads, id_of (fields, PID, batch->scratch[0]),
                                             id_of (fields, TID, batch->scratch[1]));
    }
  return batch->last_thread;
}

static SlText
repaired (SlBatch *batch, const SlValue *value)
{
  sl_lex_append_repaired (g_string_truncate (batch->scratch[1], 0), value->raw);
  return (SlText){ batch->scratch[1]->str, batch->scratch[1]->len };
}

static SlText
read_id2 (SlBatch *batch, const SlValue *id2, SlEvent *event)
{
  SlValue object = sl_value_from_json (repaired (batch, id2).bytes), key, value;
  SlArgsIter iter;

  sl_args_iter_init_value (&iter, &object);
  if (!sl_args_iter_next (&iter, &key, &value))
    return SL_TEXT ("0");
  event->flags |= sl_text_equal (key.raw, SL_TEXT ("local")) ? SL_EVENT_LOCAL_ID : SL_EVENT_GLOBAL_ID;
  return sl_json_id (&value, batch->scratch[0]);
}

static SlText
choose_id (SlBatch *batch, const Fields *fields, SlEvent *event)
{
  if (event->phase == 'X' || event->phase == 'B' || event->phase == 'E' || event->phase == 'i' || event->phase == 'I')
    return has_scalar (fields, BIND_ID) ? id_of (fields, BIND_ID, batch->scratch[0]) : SL_TEXT ("");
  if (event->phase == 'P' && has_scalar (fields, SF))
    {
      event->flags |= SL_EVENT_FRAME_ID;
      return id_of (fields, SF, batch->scratch[0]);
    }
  if (event->phase == 'P' && has (fields, STACK) && fields->values[STACK].type == SL_VALUE_ARRAY)
    {
      event->flags |= SL_EVENT_STACK;
      return repaired (batch, &fields->values[STACK]);
    }
  if (has (fields, ID2) && fields->values[ID2].type == SL_VALUE_OBJECT)
    return read_id2 (batch, &fields->values[ID2], event);
  return event->phase == 'C' && !has_scalar (fields, ID) ? SL_TEXT ("") : id_of (fields, ID, batch->scratch[0]);
}

static char
letter_of (const Fields *fields, Field field)
{
  return has_scalar (fields, field) && fields->values[field].raw.length > 0 ? fields->values[field].raw.bytes[0] : '\0';
}

static gboolean
is_true (const Fields *fields, Field field)
{
  return letter_of (fields, field) == 't' || letter_of (fields, field) == '1';
}

static void
read_links (SlBatch *batch, const Fields *fields, SlEvent *event)
{
  int64_t bits = 0;

  event->id.start = (uint32_t) batch->bytes.len;
  append (batch, text_of (fields, SCOPE, batch->scratch[0]));
  *sl_array_add (&batch->bytes) = '\0';
  append (batch, choose_id (batch, fields, event));
  event->id.length = (uint32_t) batch->bytes.len - event->id.start;
  *sl_array_add (&batch->bytes) = '\0';

  event->scope = letter_of (fields, S);
  event->flags |= (letter_of (fields, BP) == 'e' ? SL_EVENT_BINDS_ENCLOSING : 0)
                  | (is_true (fields, FLOW_IN) ? SL_EVENT_FLOW_IN : 0)
                  | (is_true (fields, FLOW_OUT) ? SL_EVENT_FLOW_OUT : 0);
  if (has (fields, SL) && sl_decimal_parse (fields->values[SL].raw, 0, &bits))
    event->flags |= (bits & 7) * SL_EVENT_UNFINISHED;
}

/* Gives what is wrong, or NULL. */
static inline const char *
read_times (const Fields *fields, SlEvent *event)
{
  Field cpu = event->phase == 'X' ? TDUR : TTS;

  if (event->phase == 'M')
    return NULL;
  if (!has_value (fields, TS))
    return N_ ("it has no “ts”");
  if (!sl_json_time (&fields->values[TS], &event->time))
    return N_ ("its “ts” is not a time");
  if (has (fields, cpu) && !sl_json_time (&fields->values[cpu], &event->cpu))
    event->cpu = SL_NO_TIME;
  if (event->phase != 'X' || !has_value (fields, DUR))
    return NULL;
  event->flags |= SL_EVENT_HAS_DURATION;
  return sl_json_time (&fields->values[DUR], &event->duration) && event->time + event->duration < SL_MAX_TIME
             ? NULL
             : N_ ("its “dur” is not a time");
}

static inline void
add_event (SlBatch *batch, const Fields *fields, uint32_t flaws, const char *start)
{
  const uint32_t link_fields = 1u << BIND_ID | 1u << SL;
  SlEvent *event = sl_array_add (&batch->events);
  SlText phase = text_of (fields, PH, batch->scratch[0]);

  *event = (SlEvent){ .cpu = SL_NO_TIME,
                      .offset = (uint32_t) (start - batch->base),
                      .phase = phase.length == 1 && g_ascii_isgraph (phase.bytes[0]) ? phase.bytes[0] : '?',
                      .flags = (has_value (fields, TID) ? SL_EVENT_HAS_TID : 0)
                               | (flaws & SL_FLAW_TEXT ? SL_EVENT_BAD_TEXT : 0) };
  event->problem = read_times (fields, event);
  event->name = sl_local_ids_add (&batch->names, text_of (fields, NAME, batch->scratch[0]),
                                  text_of (fields, CAT, batch->scratch[1]));
  event->thread = read_thread (batch, fields);
  read_args (batch, fields, flaws, event);
  if ((event->phase != 'X' && event->phase != 'B' && event->phase != 'E') || (fields->present & link_fields))
    read_links (batch, fields, event);
}

SlScan
sl_scan_event (SlLexer *lexer, const char *at, SlBatch *batch)
{
  Fields fields;

  fields.present = 0;
  fields.dotted = (SlText){ 0 };
  lexer->flaws = 0;
  if (batch)
    batch->more_args->len = 0;

  SlScan scan = scan_fields (lexer, at, &fields, batch);
  scan.has_phase = has (&fields, PH);
  if (scan.outcome == SL_SCAN_EVENT && batch)
    add_event (batch, &fields, lexer->flaws, at);
  return scan;
}

gboolean
sl_looks_like_event (SlLexer *lexer, const char *at)
{
  SlValue key;

  return *at == '{' && sl_lex_key (lexer, sl_lex_space (at + 1), &key)
         && (field_of_plain (key.raw) != UNKNOWN || key.raw.bytes[0] == '.');
}

void
sl_batch_begin (SlBatch *batch, const char *base, uint64_t base_offset)
{
  if (!batch->more_args)
    {
      batch->more_args = g_string_new (NULL);
      batch->scratch[0] = g_string_new (NULL);
      batch->scratch[1] = g_string_new (NULL);
    }
  batch->events.len = batch->bytes.len = 0;
  batch->base = base;
  batch->base_offset = base_offset;
  batch->last_ids[0] = 0;
  sl_local_ids_begin (&batch->names);
  sl_local_ids_begin (&batch->threads);
}

/* This is a pass of its own, as hashing bytes that were just written would wait for the stores. */
void
sl_batch_seal (SlBatch *batch)
{
  for (uint64_t i = 0; i < batch->events.len; i++)
    batch->events.items[i].args_hash = sl_text_hash (sl_batch_text (batch, batch->events.items[i].args));
}

void
sl_batch_clear (SlBatch *batch)
{
  if (!batch->more_args)
    return;
  g_string_free (batch->more_args, TRUE);
  g_string_free (batch->scratch[0], TRUE);
  g_string_free (batch->scratch[1], TRUE);
  sl_array_clear (&batch->events);
  sl_array_clear (&batch->bytes);
  sl_local_ids_clear (&batch->names);
  sl_local_ids_clear (&batch->threads);
}
