/* Values nest as deep as the file likes, so nothing here recurses: a value with parts opens its bracket, and leaves its
 * parts and the closing bracket on a stack of items to write. */
#include "formats/perfetto/args.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/error.h"
#include "base/json/lexer.h"
#include "base/json/writer.h"
#include "base/sort.h"

enum
{
  BYTES_BETWEEN_CHECKS = 1 << 20
};

typedef enum
{
  ITEM_MEMBER, /* an annotation, under its own name */
  ITEM_ANNOTATION,
  ITEM_NESTED,
  ITEM_TYPED,
  ITEM_OPEN_ARRAY,
  ITEM_CLOSE_ARRAY,
  ITEM_CLOSE_OBJECT,
} ItemType;

typedef struct
{
  ItemType type;
  SlText key; /* with NULL bytes in an array */
  SlProtoField field;
  const SlPfField *known;
} Item;

typedef struct
{
  uint32_t type, number;
} Unknown;

struct SlPfArgs
{
  SlSink *sink;
  const SlPfInterned *interned;
  SlPfSchema *schema;
  GString *out, *scratch;
  SL_ARRAY (Item) items;
  SL_ARRAY (SlProtoField) fields; /* of one message */
  SL_ARRAY (Unknown) unknown;
  uint32_t generation, depth, flaws;
  gboolean has_location;
};

SlPfArgs *
sl_pf_args_new (SlSink *sink, const SlPfInterned *interned, SlPfSchema *schema)
{
  SlPfArgs *args = g_new (SlPfArgs, 1);

  *args = (SlPfArgs){ sink, interned, schema, g_string_new (NULL), g_string_new (NULL) };
  return args;
}

void
sl_pf_args_free (SlPfArgs *args)
{
  g_string_free (args->out, TRUE);
  g_string_free (args->scratch, TRUE);
  sl_array_clear (&args->items);
  sl_array_clear (&args->fields);
  sl_array_clear (&args->unknown);
  g_free (args);
}

/* ---- Plain values ---- */

static SlText
valid_text (SlPfArgs *args, SlText text)
{
  SlText valid = sl_pf_valid_text (text, args->scratch);

  args->flaws |= valid.bytes != text.bytes ? SL_PF_FLAW_TEXT : 0;
  return valid;
}

static SlText
interned_entry (SlPfArgs *args, uint32_t table, uint64_t iid)
{
  SlText entry = table == SL_PF_INTERNED_LOCATION ? SL_TEXT ("") : SL_TEXT ("<unknown>");

  args->flaws |= sl_pf_interned_find (args->interned, args->generation, table, iid, &entry) ? 0 : SL_PF_FLAW_MISSING;
  return entry;
}

static void
write_key (SlPfArgs *args, SlText key)
{
  if (key.bytes)
    sl_json_add_key (args->out, valid_text (args, key));
}

static void
write_text (SlPfArgs *args, SlText text)
{
  sl_json_add_text (args->out, NULL, valid_text (args, text));
}

static void
write_double (SlPfArgs *args, double number)
{
  if (isfinite (number))
    sl_json_add_number (args->out, NULL, number);
  else
    sl_json_add_string (args->out, NULL, isnan (number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
}

static void
write_pointer (SlPfArgs *args, uint64_t address)
{
  char text[sizeof "0x" + 16], *end = text + sizeof text, *at = end;

  do
    *--at = "0123456789abcdef"[address & 15];
  while ((address >>= 4) != 0);
  *--at = 'x';
  *--at = '0';
  sl_json_add_text (args->out, NULL, (SlText){ at, (size_t) (end - at) });
}

static void
write_bytes (SlPfArgs *args, SlText bytes)
{
  g_autofree char *base64 = g_base64_encode ((const guchar *) bytes.bytes, bytes.length);

  sl_json_add_string (args->out, NULL, base64);
}

/* What turns out not to be JSON is kept as text. */
static void
write_json (SlPfArgs *args, SlText json)
{
  static const char padding[1 + SL_JSON_PADDING] = " ";
  GString *padded = g_string_append_len (g_string_truncate (args->scratch, 0), json.bytes, (gssize) json.length);
  SlValue value;

  g_string_append_len (padded, padding, sizeof padding);

  SlLexer lexer = { padded->str + json.length + 1 };
  const char *start = sl_lex_space (padded->str), *end = sl_lex_value (&lexer, start, &value);
  if (!end || sl_lex_space (end) != lexer.end)
    write_text (args, json);
  else if (lexer.flaws == 0)
    sl_json_add_raw (args->out, NULL, (SlText){ start, (size_t) (end - start) });
  else
    {
      g_autoptr (GString) repaired = g_string_new (NULL);
      sl_lex_append_repaired (repaired, (SlText){ start, (size_t) (end - start) });
      sl_json_add_raw (args->out, NULL, (SlText){ repaired->str, repaired->len });
      args->flaws |= lexer.flaws & SL_FLAW_TEXT ? SL_PF_FLAW_TEXT : 0;
    }
}

static void
write_enum (SlPfArgs *args, uint32_t type, uint64_t value)
{
  const SlPfField *known = sl_pf_schema_find (args->schema, type, value);

  if (known)
    write_text (args, known->name);
  else
    sl_json_add_integer (args->out, NULL, (int32_t) value);
}

static void
write_plain (SlPfArgs *args, SlPfFieldType type, uint32_t of, const SlProtoField *field)
{
  uint64_t value = field->value;

  switch (type)
    {
    case SL_PF_DOUBLE:
    case SL_PF_FLOAT:
      write_double (args, type == SL_PF_DOUBLE ? sl_proto_double (value) : sl_proto_float (value));
      break;
    case SL_PF_INT64:
    case SL_PF_SFIXED64:
      sl_json_add_integer (args->out, NULL, (int64_t) value);
      break;
    case SL_PF_INT32:
    case SL_PF_SFIXED32:
      sl_json_add_integer (args->out, NULL, (int32_t) value);
      break;
    case SL_PF_SINT32:
    case SL_PF_SINT64:
      sl_json_add_integer (args->out, NULL, (int64_t) (value >> 1 ^ -(value & 1)));
      break;
    case SL_PF_BOOL:
      sl_json_add_boolean (args->out, NULL, value != 0);
      break;
    case SL_PF_STRING:
    case SL_PF_TEXT_IID:
      write_text (args, type == SL_PF_STRING ? field->bytes : interned_entry (args, of, value));
      break;
    case SL_PF_BYTES:
      write_bytes (args, field->bytes);
      break;
    case SL_PF_ENUM:
      write_enum (args, of, value);
      break;
    default:
      sl_json_add_unsigned (args->out, NULL, value);
    }
}

/* ---- Values with parts ---- */

static void
push (SlPfArgs *args, Item item)
{
  const uint64_t items_between_checks = BYTES_BETWEEN_CHECKS / sizeof item;

  if (args->items.len % items_between_checks != items_between_checks - 1 || sl_sink_reserve (args->sink, 0))
    *sl_array_add (&args->items) = item;
}

static void
open_bracket (SlPfArgs *args, char bracket)
{
  sl_json_open (args->out, NULL, bracket);
  if (++args->depth > SL_MAX_JSON_DEPTH)
    sl_sink_fail (args->sink,
                  g_error_new (SL_ERROR, SL_ERROR_LIMIT,
                               _ ("its arguments are nested deeper than the limit of %d levels"), SL_MAX_JSON_DEPTH));
}

static void
check_end (SlPfArgs *args, const SlProtoReader *reader)
{
  args->flaws |= sl_proto_is_done (reader) ? 0 : SL_PF_FLAW_DAMAGE;
}

static gint
compare_numbers (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlProtoField *first = a, *second = b;

  return (first->number > second->number) - (first->number < second->number);
}

/* In order of their numbers, which brings the items of a list together. */
static void
list_fields (SlPfArgs *args, SlText message)
{
  SlProtoReader reader = sl_proto_reader (message);
  gboolean is_sorted = TRUE;
  SlProtoField field;

  args->fields.len = 0;
  if (message.length > BYTES_BETWEEN_CHECKS && !sl_sink_reserve (args->sink, message.length * sizeof field))
    return;
  while (sl_proto_next (&reader, &field))
    {
      is_sorted &= args->fields.len == 0 || sl_array_last (&args->fields)->number <= field.number;
      *sl_array_add (&args->fields) = field;
    }
  check_end (args, &reader);
  if (!is_sorted)
    sl_sort_items (args->fields.items, args->fields.len, sizeof field, compare_numbers, NULL);
}

/* SL_WIRE_BYTES for a type that cannot be packed. */
static SlWireType
wire_type_of (SlPfFieldType type)
{
  if (type == SL_PF_DOUBLE || type == SL_PF_FIXED64 || type == SL_PF_SFIXED64)
    return SL_WIRE_FIXED64;
  if (type == SL_PF_FLOAT || type == SL_PF_FIXED32 || type == SL_PF_SFIXED32)
    return SL_WIRE_FIXED32;
  return type == SL_PF_STRING || type == SL_PF_BYTES || type == SL_PF_MESSAGE || type == SL_PF_LOCATION
             ? SL_WIRE_BYTES
             : SL_WIRE_VARINT;
}

static void
push_list (SlPfArgs *args, const SlPfField *known, const SlProtoField *fields, uint64_t n)
{
  SlWireType wire_type = wire_type_of (known->type);

  push (args, (Item){ ITEM_OPEN_ARRAY, known->name });
  for (uint64_t i = 0; i < n; i++)
    {
      Item item = { ITEM_TYPED, .field = fields[i], known };
      SlProtoReader packed = sl_proto_reader (fields[i].bytes);
      if (fields[i].type != SL_WIRE_BYTES || wire_type == SL_WIRE_BYTES)
        push (args, item);
      else
        while (sl_proto_number (&packed, wire_type, &item.field.value))
          push (args, item);
    }
  push (args, (Item){ ITEM_CLOSE_ARRAY });
}

/* `fields` have one number. */
static void
push_field (SlPfArgs *args, uint32_t type, const SlProtoField *fields, uint64_t n)
{
  const SlPfField *known = sl_pf_schema_find (args->schema, type, fields->number);

  if (!known)
    {
      args->flaws |= SL_PF_FLAW_UNKNOWN;
      *sl_array_add (&args->unknown) = (Unknown){ type, fields->number };
    }
  else if (known->type == SL_PF_ANNOTATION && known->is_repeated)
    for (uint64_t i = 0; i < n; i++)
      push (args, (Item){ ITEM_MEMBER, .field = fields[i] });
  else if (known->is_repeated)
    push_list (args, known, fields, n);
  else if (known->type != SL_PF_IGNORED)
    push (args,
          (Item){ known->type == SL_PF_ANNOTATION ? ITEM_ANNOTATION : ITEM_TYPED, known->name, fields[n - 1], known });
}

static void
push_fields (SlPfArgs *args, uint32_t type, SlText message)
{
  list_fields (args, message);
  for (uint64_t from = 0, to = 1; from < args->fields.len; to++)
    if (to == args->fields.len || args->fields.items[to].number != args->fields.items[from].number)
      {
        push_field (args, type, args->fields.items + from, to - from);
        from = to;
      }
}

static void
write_message (SlPfArgs *args, uint32_t type, SlText message)
{
  open_bracket (args, '{');
  push_fields (args, type, message);
  push (args, (Item){ ITEM_CLOSE_OBJECT });
}

static void
write_typed (SlPfArgs *args, const Item *item)
{
  SlPfFieldType type = item->known->type;
  gboolean is_location = type == SL_PF_LOCATION || type == SL_PF_LOCATION_IID;
  uint32_t of = is_location ? args->schema->location : item->known->of;
  SlText message = type == SL_PF_LOCATION_IID ? interned_entry (args, SL_PF_INTERNED_LOCATION, item->field.value)
                                              : item->field.bytes;

  /* An event's first location is not put in an object, so that it is found where JSON traces have it. */
  if (type == SL_PF_INLINE || (is_location && args->depth == 0 && !args->has_location))
    {
      args->has_location |= is_location;
      push_fields (args, of, message);
      return;
    }
  write_key (args, item->key);
  if (type == SL_PF_MESSAGE || is_location)
    write_message (args, of, message);
  else
    write_plain (args, type, of, &item->field);
}

/* The fields of `message` that have this number become the parts. `keys` has their keys, unless it is NULL. */
static void
write_parts (SlPfArgs *args, char bracket, ItemType type, SlText message, uint32_t number, SlProtoReader *keys)
{
  SlProtoField part, key;

  open_bracket (args, bracket);
  for (SlProtoReader reader = sl_proto_reader (message); sl_proto_find (&reader, number, &part);)
    if (!keys)
      push (args, (Item){ type, .field = part });
    else
      push (args, (Item){ type, sl_proto_find (keys, SL_PF_NESTED_KEY, &key) ? key.bytes : SL_TEXT (""), part });
  push (args, (Item){ bracket == '{' ? ITEM_CLOSE_OBJECT : ITEM_CLOSE_ARRAY });
}

static void
write_nested (SlPfArgs *args, SlText message)
{
  static const SlPfFieldType TYPES[SL_PF_NESTED_FIELDS] = { [SL_PF_NESTED_SIGNED] = SL_PF_INT64,
                                                            [SL_PF_NESTED_DOUBLE] = SL_PF_DOUBLE,
                                                            [SL_PF_NESTED_BOOL] = SL_PF_BOOL,
                                                            [SL_PF_NESTED_STRING] = SL_PF_STRING };
  SlProtoReader reader = sl_proto_reader (message), keys = reader;
  SlProtoField field, value = { 0 };
  uint64_t type = 0;

  while (sl_proto_next (&reader, &field))
    if (field.number == SL_PF_NESTED_TYPE)
      type = field.value;
    else if (field.number < G_N_ELEMENTS (TYPES) && TYPES[field.number])
      value = field;
  check_end (args, &reader);
  if (type == SL_PF_NESTED_AS_OBJECT)
    write_parts (args, '{', ITEM_NESTED, message, SL_PF_NESTED_MEMBER, &keys);
  else if (type == SL_PF_NESTED_AS_ARRAY)
    write_parts (args, '[', ITEM_NESTED, message, SL_PF_NESTED_ELEMENT, NULL);
  else if (value.number)
    write_plain (args, TYPES[value.number], 0, &value);
  else
    sl_json_add_string (args->out, NULL, NULL);
}

static void
write_annotation_value (SlPfArgs *args, SlText annotation, const SlProtoField *value, SlText type_name)
{
  static const SlPfFieldType TYPES[] = {
    [SL_PF_ANNOTATION_BOOL] = SL_PF_BOOL,     [SL_PF_ANNOTATION_UNSIGNED] = SL_PF_UINT64,
    [SL_PF_ANNOTATION_SIGNED] = SL_PF_INT64,  [SL_PF_ANNOTATION_DOUBLE] = SL_PF_DOUBLE,
    [SL_PF_ANNOTATION_STRING] = SL_PF_STRING, [SL_PF_ANNOTATION_STRING_IID] = SL_PF_TEXT_IID,
  };

  if (TYPES[value->number])
    write_plain (args, TYPES[value->number], SL_PF_INTERNED_STRING, value);
  else if (value->number == SL_PF_ANNOTATION_POINTER)
    write_pointer (args, value->value);
  else if (value->number == SL_PF_ANNOTATION_JSON)
    write_json (args, value->bytes);
  else if (value->number == SL_PF_ANNOTATION_NESTED)
    write_nested (args, value->bytes);
  else if (value->number == SL_PF_ANNOTATION_MEMBER)
    write_parts (args, '{', ITEM_MEMBER, annotation, value->number, NULL);
  else if (value->number == SL_PF_ANNOTATION_ELEMENT)
    write_parts (args, '[', ITEM_ANNOTATION, annotation, value->number, NULL);
  else if (value->number == SL_PF_ANNOTATION_MESSAGE)
    write_message (args, sl_pf_schema_type (args->schema, type_name), value->bytes);
  else
    sl_json_add_string (args->out, NULL, NULL);
}

static void
write_annotation (SlPfArgs *args, const Item *item)
{
  SlProtoReader reader = sl_proto_reader (item->field.bytes);
  SlText name = SL_TEXT (""), type_name = SL_TEXT ("");
  SlProtoField field, value = { 0 };

  while (sl_proto_next (&reader, &field))
    if (field.number == SL_PF_ANNOTATION_NAME_IID)
      name = interned_entry (args, SL_PF_INTERNED_ANNOTATION_NAME, field.value);
    else if (field.number == SL_PF_ANNOTATION_NAME)
      name = field.bytes;
    else if (field.number == SL_PF_ANNOTATION_TYPE_IID)
      type_name = interned_entry (args, SL_PF_INTERNED_TYPE_NAME, field.value);
    else if (field.number == SL_PF_ANNOTATION_TYPE)
      type_name = field.bytes;
    else if (field.number <= SL_PF_ANNOTATION_STRING_IID)
      value = field;
  check_end (args, &reader);
  write_key (args, item->type == ITEM_MEMBER ? name : item->key);
  write_annotation_value (args, item->field.bytes, &value, type_name);
}

static void
write_item (SlPfArgs *args, const Item *item)
{
  switch (item->type)
    {
    case ITEM_MEMBER:
    case ITEM_ANNOTATION:
      write_annotation (args, item);
      break;
    case ITEM_TYPED:
      write_typed (args, item);
      break;
    case ITEM_NESTED:
      write_key (args, item->key);
      write_nested (args, item->field.bytes);
      break;
    case ITEM_OPEN_ARRAY:
      write_key (args, item->key);
      open_bracket (args, '[');
      break;
    default:
      sl_json_close (args->out, item->type == ITEM_CLOSE_ARRAY ? ']' : '}');
      args->depth--;
    }
}

/* Parts are pushed in their order, and the first is to be written next. */
static void
reverse_from (SlPfArgs *args, uint64_t low)
{
  for (uint64_t high = args->items.len; low + 1 < high; low++, high--)
    {
      Item item = args->items.items[low];
      args->items.items[low] = args->items.items[high - 1];
      args->items.items[high - 1] = item;
    }
}

/* A small event can name one long interned text many times. */
static void
check_size (SlPfArgs *args)
{
  if (args->out->len > SL_MAX_EVENT_BYTES)
    sl_sink_fail (args->sink,
                  g_error_new (SL_ERROR, SL_ERROR_LIMIT, _ ("an event’s arguments are larger than the limit of %d MiB"),
                               SL_MAX_EVENT_MIB));
  else
    sl_sink_reserve_heap (args->sink, 3 * args->out->len);
}

SlText
sl_pf_args_write (SlPfArgs *args, SlText event, uint32_t generation, uint32_t *flaws)
{
  uint64_t checked = 0;

  args->generation = generation;
  args->items.len = args->unknown.len = args->depth = args->flaws = args->has_location = 0;
  sl_json_open_args (args->out);
  push_fields (args, args->schema->event, event);
  reverse_from (args, 0);
  while (args->items.len > 0 && !sl_sink_failed (args->sink))
    {
      const Item item = args->items.items[--args->items.len];
      uint64_t first_part = args->items.len;
      write_item (args, &item);
      reverse_from (args, first_part);
      if (args->out->len > checked + BYTES_BETWEEN_CHECKS)
        {
          check_size (args);
          checked = args->out->len;
        }
    }
  *flaws |= args->flaws;
  return sl_sink_failed (args->sink) ? SL_TEXT ("") : sl_json_close_args (args->out);
}

void
sl_pf_args_count_unknown (SlPfArgs *args, uint64_t offset, uint64_t n_events)
{
  for (uint64_t i = 0; i < args->unknown.len; i++)
    {
      const Unknown *unknown = &args->unknown.items[i];
      const char *type = sl_interner_get (args->schema->texts, unknown->type).bytes, *dot = strrchr (type, '.');
      sl_pf_count_unsupported (args->sink, offset, dot ? dot + 1 : type, unknown->number, n_events);
    }
}
