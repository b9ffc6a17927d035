#include "export/perfetto/annotations.h"

#include <math.h>

#include "model/args.h"

/* Protobuf's parsers limit how deep messages nest, so what lies deeper is written as JSON. */
enum
{
  MAX_LEVELS = 32
};

/* The arguments themselves, or an object or array among them. */
typedef struct
{
  SlArgsIter parts;
  uint32_t field; /* that each part goes in */
  uint64_t start; /* of its own annotation */
} Level;

static void
add_name (SlSequence *sequence, SlText name)
{
  uint32_t id = sl_sequence_intern (sequence, SL_INTERN_ANNOTATION_NAME, name);

  if (id != 0)
    sl_proto_add_varint (sequence->packets->out, SL_PF_ANNOTATION_NAME_IID, id);
  else
    sl_proto_add_bytes (sequence->packets->out, SL_PF_ANNOTATION_NAME, name);
}

static void
add_string (SlSequence *sequence, SlText text)
{
  uint32_t id = sl_sequence_intern_value (sequence, text);

  if (id != 0)
    sl_proto_add_varint (sequence->packets->out, SL_PF_ANNOTATION_STRING_IID, id);
  else
    sl_proto_add_bytes (sequence->packets->out, SL_PF_ANNOTATION_STRING, text);
}

/* FALSE unless it fits 64 bits. */
static gboolean
add_integer (SlProtoWriter *out, const char *text)
{
  gint64 small;
  guint64 large;

  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &small, NULL))
    sl_proto_add_varint (out, SL_PF_ANNOTATION_SIGNED, (uint64_t) small);
  else if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, &large, NULL))
    sl_proto_add_varint (out, SL_PF_ANNOTATION_UNSIGNED, large);
  else
    return FALSE;
  return TRUE;
}

/* FALSE if it is too large for any type of number. */
static gboolean
add_number (SlProtoWriter *out, SlText raw, GString *scratch)
{
  const char *text = g_string_append_len (g_string_truncate (scratch, 0), raw.bytes, (gssize) raw.length)->str;

  if (!strpbrk (text, ".eE"))
    return add_integer (out, text);

  double number = g_ascii_strtod (text, NULL);
  if (isfinite (number))
    sl_proto_add_double (out, SL_PF_ANNOTATION_DOUBLE, number);
  return isfinite (number);
}

/* Null is an annotation with no value. */
static void
add_value (SlSequence *sequence, const SlValue *value, GString *scratch)
{
  SlProtoWriter *out = sequence->packets->out;

  if (value->type == SL_VALUE_STRING)
    add_string (sequence, sl_value_text (value, scratch));
  else if (value->type == SL_VALUE_LITERAL)
    {
      if (value->raw.bytes[0] != 'n')
        sl_proto_add_varint (out, SL_PF_ANNOTATION_BOOL, value->raw.bytes[0] == 't');
    }
  else if (value->type != SL_VALUE_NUMBER || !add_number (out, value->raw, scratch))
    sl_proto_add_bytes (out, SL_PF_ANNOTATION_JSON, sl_value_text (value, scratch));
}

/* An empty object or array has none, and only JSON tells it from null. */
static gboolean
has_parts (const SlValue *value)
{
  if (value->type != SL_VALUE_OBJECT && value->type != SL_VALUE_ARRAY)
    return FALSE;

  const char *first = value->raw.bytes + 1;
  while (g_ascii_isspace (*first))
    first++;
  return *first != '}' && *first != ']';
}

static void
enter (Level *level, const SlValue *value, uint64_t start)
{
  sl_args_iter_init_value (&level->parts, value);
  level->field = value->type == SL_VALUE_OBJECT ? SL_PF_ANNOTATION_MEMBER : SL_PF_ANNOTATION_ELEMENT;
  level->start = start;
}

void
sl_perfetto_add_annotations (SlSequence *sequence, const SlTrace *trace, uint32_t args, GString *scratch)
{
  SlProtoWriter *out = sequence->packets->out;
  Level levels[MAX_LEVELS], *level = levels;
  SlValue key, value;

  sl_args_iter_init (&level->parts, trace, args);
  level->field = SL_PF_EVENT_ANNOTATION;
  for (;;)
    {
      for (; !sl_args_iter_next (&level->parts, &key, &value); level--)
        {
          if (level == levels)
            return;
          sl_proto_close (out, level->start);
        }

      uint64_t start = sl_proto_open (out, level->field);
      if (level->field != SL_PF_ANNOTATION_ELEMENT)
        add_name (sequence, sl_value_text (&key, scratch));
      if (has_parts (&value) && level + 1 < levels + MAX_LEVELS)
        enter (++level, &value, start);
      else
        {
          add_value (sequence, &value, scratch);
          sl_proto_close (out, start);
        }
    }
}
