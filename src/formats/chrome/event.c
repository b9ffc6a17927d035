#include "formats/chrome/event.h"

#include <glib/gi18n-lib.h>

#include "base/json/number.h"
#include "import/sink.h"

static inline gboolean
has (const SlFields *fields, SlField field)
{
  return (fields->present >> field & 1) != 0;
}

static inline gboolean
has_value (const SlFields *fields, SlField field)
{
  const SlValue *value = &fields->values[field];

  return has (fields, field) && (value->type != SL_VALUE_LITERAL || value->raw.bytes[0] != 'n');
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
      const char *first = sl_lex_commas (args->raw.bytes + 1), *closer = args->raw.bytes + args->raw.length - 1;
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
read_args (SlBatch *batch, const SlFields *fields, uint32_t flaws, SlEvent *event)
{
  uint64_t start = batch->bytes.len;

  *sl_array_add (&batch->bytes) = SL_ARGS_JSON;
  if (has_value (fields, SL_FIELD_ARGS))
    append_args (batch, &fields->values[SL_FIELD_ARGS]);
  for (uint64_t i = 0; i < fields->dotted.len; i++)
    append_member (batch, fields->dotted.items[i]);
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
has_scalar (const SlFields *fields, SlField field)
{
  return has_value (fields, field) && fields->values[field].type < SL_VALUE_OBJECT;
}

static inline SlText
text_of (const SlFields *fields, SlField field, GString *scratch)
{
  if (!has_scalar (fields, field))
    return SL_TEXT ("");
  return G_LIKELY (!fields->values[field].escaped) ? fields->values[field].raw
                                                   : sl_lex_text (&fields->values[field], scratch);
}

static inline SlText
id_of (const SlFields *fields, SlField field, GString *scratch)
{
  return has_scalar (fields, field) ? sl_json_id (&fields->values[field], scratch) : SL_TEXT ("0");
}

/* 0 if the id is there and is not a short number. */
static inline uint64_t
short_id (const SlFields *fields, SlField field)
{
  const SlValue *value = &fields->values[field];

  if (!has (fields, field))
    return '0';
  return value->type == SL_VALUE_NUMBER && value->raw.length <= 8 ? sl_short_text (value->raw) : 0;
}

static inline uint32_t
read_thread (SlBatch *batch, const SlFields *fields)
{
  uint64_t pid = short_id (fields, SL_FIELD_PID), tid = short_id (fields, SL_FIELD_TID);

  if (pid == 0 || tid == 0 || pid != batch->last_ids[0] || tid != batch->last_ids[1])
    {
      batch->last_ids[0] = pid;
      batch->last_ids[1] = tid;
      batch->last_thread = sl_local_ids_add (&batch->threads, id_of (fields, SL_FIELD_PID, batch->scratch[0]),
                                             id_of (fields, SL_FIELD_TID, batch->scratch[1]));
    }
  return batch->last_thread;
}

/* FALSE if it is too long, or is not in the input as it is meant. The input's padding makes it safe to read 32 bytes.
 */
G_ALWAYS_INLINE static inline gboolean
read_short_text (const SlFields *fields, SlField field, SlShortText *text)
{
  static const uint8_t ones_then_zeroes[2 * sizeof text->words] = {
    255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
    255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
  };
  const SlValue *value = &fields->values[field];

  *text = (SlShortText){ 0 };
  if (!has (fields, field))
    return TRUE;
  if (value->type != SL_VALUE_STRING || value->escaped || value->raw.length > sizeof text->words)
    return FALSE;

  const char *mask = (const char *) ones_then_zeroes + sizeof text->words - value->raw.length;
#pragma GCC unroll 4
  for (uint32_t i = 0; i < G_N_ELEMENTS (text->words); i++)
    text->words[i] = sl_eight_bytes (value->raw.bytes + 8 * i) & sl_eight_bytes (mask + 8 * i);
  return TRUE;
}

static inline uint64_t
difference (const SlShortText *a, const SlShortText *b)
{
  return (a->words[0] ^ b->words[0]) | (a->words[1] ^ b->words[1]) | (a->words[2] ^ b->words[2])
         | (a->words[3] ^ b->words[3]);
}

static uint32_t
look_up_name (SlBatch *batch, const SlFields *fields)
{
  return sl_local_ids_add (&batch->names, text_of (fields, SL_FIELD_NAME, batch->scratch[0]),
                           text_of (fields, SL_FIELD_CAT, batch->scratch[1]));
}

static inline uint32_t
read_name (SlBatch *batch, const SlFields *fields)
{
  SlShortText name, cat;

  if (!read_short_text (fields, SL_FIELD_NAME, &name) || !read_short_text (fields, SL_FIELD_CAT, &cat))
    return look_up_name (batch, fields);

  uint64_t mixed = name.words[0] + 3 * name.words[1] + 5 * name.words[2] + 9 * name.words[3] + cat.words[1];
  SlRecentName *recent = &batch->recent_names[(mixed ^ mixed >> 29) * 0x9e3779b97f4a7c15 >> (64 - SL_RECENT_NAME_BITS)];
  if (G_UNLIKELY ((difference (&recent->name, &name) | difference (&recent->cat, &cat)) != 0 || recent->id == 0))
    *recent = (SlRecentName){ name, cat, look_up_name (batch, fields) };
  return recent->id;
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
choose_id (SlBatch *batch, const SlFields *fields, SlEvent *event)
{
  if (event->phase == 'X' || event->phase == 'B' || event->phase == 'E' || event->phase == 'i' || event->phase == 'I')
    return has_scalar (fields, SL_FIELD_ID) ? id_of (fields, SL_FIELD_ID, batch->scratch[0]) : SL_TEXT ("");
  if (event->phase == 'P' && has_scalar (fields, SL_FIELD_SF))
    {
      event->flags |= SL_EVENT_FRAME_ID;
      return id_of (fields, SL_FIELD_SF, batch->scratch[0]);
    }
  if (event->phase == 'P' && has (fields, SL_FIELD_STACK) && fields->values[SL_FIELD_STACK].type == SL_VALUE_ARRAY)
    {
      event->flags |= SL_EVENT_STACK;
      return repaired (batch, &fields->values[SL_FIELD_STACK]);
    }
  if (has (fields, SL_FIELD_ID2) && fields->values[SL_FIELD_ID2].type == SL_VALUE_OBJECT)
    return read_id2 (batch, &fields->values[SL_FIELD_ID2], event);
  return event->phase == 'C' && !has_scalar (fields, SL_FIELD_ID) ? SL_TEXT ("")
                                                                  : id_of (fields, SL_FIELD_ID, batch->scratch[0]);
}

static char
letter_of (const SlFields *fields, SlField field)
{
  return has_scalar (fields, field) && fields->values[field].raw.length > 0 ? fields->values[field].raw.bytes[0] : '\0';
}

static gboolean
is_true (const SlFields *fields, SlField field)
{
  return letter_of (fields, field) == 't' || letter_of (fields, field) == '1';
}

static void
read_links (SlBatch *batch, const SlFields *fields, SlEvent *event)
{
  int64_t bits = 0;

  event->id.start = (uint32_t) batch->bytes.len;
  append (batch, text_of (fields, SL_FIELD_SCOPE, batch->scratch[0]));
  *sl_array_add (&batch->bytes) = '\0';
  append (batch, choose_id (batch, fields, event));
  event->id.length = (uint32_t) batch->bytes.len - event->id.start;
  *sl_array_add (&batch->bytes) = '\0';
  append (batch,
          has_scalar (fields, SL_FIELD_BIND_ID) ? id_of (fields, SL_FIELD_BIND_ID, batch->scratch[0]) : SL_TEXT (""));
  *sl_array_add (&batch->bytes) = '\0';

  event->scope = letter_of (fields, SL_FIELD_S);
  event->flags |= (letter_of (fields, SL_FIELD_BP) == 'e' ? SL_EVENT_BINDS_ENCLOSING : 0)
                  | (is_true (fields, SL_FIELD_FLOW_IN) ? SL_EVENT_FLOW_IN : 0)
                  | (is_true (fields, SL_FIELD_FLOW_OUT) ? SL_EVENT_FLOW_OUT : 0);
  if (has (fields, SL_FIELD_SL) && sl_decimal_parse (fields->values[SL_FIELD_SL].raw, 0, &bits))
    {
      event->flags |= (bits & 7) * SL_EVENT_UNFINISHED;
      event->track = (uint32_t) CLAMP (bits >> 3, 0, (1 << 26) - 1);
    }
  if (has (fields, SL_FIELD_CNAME))
    event->cname = sl_cname_find (text_of (fields, SL_FIELD_CNAME, batch->scratch[0]));
}

/* Gives what is wrong, or NULL. */
static inline const char *
read_times (const SlFields *fields, SlEvent *event)
{
  SlField cpu = event->phase == 'X' ? SL_FIELD_TDUR : SL_FIELD_TTS;

  if (event->phase == 'M')
    return NULL;
  if (!has_value (fields, SL_FIELD_TS))
    return N_ ("it has no “ts”");
  if (!sl_lexed_time (&fields->values[SL_FIELD_TS], &event->time))
    return N_ ("its “ts” is not a time");
  if (has (fields, cpu) && !sl_lexed_time (&fields->values[cpu], &event->cpu))
    event->cpu = SL_NO_TIME;
  if (event->phase != 'X' || !has_value (fields, SL_FIELD_DUR))
    return NULL;
  event->flags |= SL_EVENT_HAS_DURATION;
  return sl_lexed_time (&fields->values[SL_FIELD_DUR], &event->duration) && event->time + event->duration < SL_MAX_TIME
             ? NULL
             : N_ ("its “dur” is not a time");
}

static inline void
add_event (SlBatch *batch, const SlFields *fields, uint32_t flaws, const char *start)
{
  const uint32_t link_fields = 1u << SL_FIELD_BIND_ID | 1u << SL_FIELD_SL | 1u << SL_FIELD_CNAME;
  SlEvent *event = sl_array_add (&batch->events);
  SlText phase = text_of (fields, SL_FIELD_PH, batch->scratch[0]);

  *event = (SlEvent){ .cpu = SL_NO_TIME,
                      .offset = (uint32_t) (start - batch->base),
                      .phase = phase.length == 1 && g_ascii_isgraph (phase.bytes[0]) ? phase.bytes[0] : '?',
                      .flags = (has_value (fields, SL_FIELD_TID) ? SL_EVENT_HAS_TID : 0)
                               | (flaws & SL_FLAW_TEXT ? SL_EVENT_BAD_TEXT : 0) };
  event->problem = read_times (fields, event);
  event->name = read_name (batch, fields);
  event->thread = read_thread (batch, fields);
  read_args (batch, fields, flaws, event);
  if ((event->phase != 'X' && event->phase != 'B' && event->phase != 'E') || (fields->present & link_fields))
    read_links (batch, fields, event);
}

SlScan
sl_scan_event (SlLexer *lexer, const char *at, SlBatch *batch)
{
  SlScan scan = sl_scan_fields (lexer, at, &batch->fields);

  if (scan.outcome == SL_SCAN_EVENT)
    add_event (batch, &batch->fields, lexer->flaws, at);
  return scan;
}

void
sl_batch_begin (SlBatch *batch, const char *base, uint64_t base_offset)
{
  if (!batch->scratch[0])
    {
      batch->scratch[0] = g_string_new (NULL);
      batch->scratch[1] = g_string_new (NULL);
    }
  batch->events.len = batch->bytes.len = 0;
  batch->base = base;
  batch->base_offset = base_offset;
  batch->last_ids[0] = 0;
  if (sl_local_ids_begin (&batch->names))
    memset (batch->recent_names, 0, sizeof batch->recent_names);
  sl_local_ids_begin (&batch->threads);
}

/* This is a pass of its own, as hashing bytes that were just written would wait for the stores. */
void
sl_batch_seal (SlBatch *batch)
{
  for (uint64_t i = 0; i < batch->events.len; i++)
    if (batch->events.items[i].args.length > 0)
      batch->events.items[i].args_hash = sl_text_hash (sl_batch_text (batch, batch->events.items[i].args));
}

void
sl_batch_clear (SlBatch *batch)
{
  if (!batch->scratch[0])
    return;
  g_string_free (batch->scratch[0], TRUE);
  g_string_free (batch->scratch[1], TRUE);
  sl_array_clear (&batch->events);
  sl_array_clear (&batch->bytes);
  sl_array_clear (&batch->fields.dotted);
  sl_local_ids_clear (&batch->names);
  sl_local_ids_clear (&batch->threads);
}
