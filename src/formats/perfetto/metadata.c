#include "formats/perfetto/metadata.h"

#include "base/json/writer.h"

/* ChromeEventBundle, and its ChromeMetadata. */
enum
{
  BUNDLE_METADATA = 2,
  ENTRY_NAME = 1,
  ENTRY_STRING = 2,
  ENTRY_BOOL = 3,
  ENTRY_INTEGER = 4,
  ENTRY_JSON = 5,
};

/* The keys are those of Chromium's JSON, where it has them. */
static const struct
{
  uint32_t packet, outer, number; /* `outer` is 0 unless it lies in a further message */
  const char *key;
} FACTS[] = {
  { SL_PF_PACKET_CHROME_METADATA, 0, 6, "product-version" },
  { SL_PF_PACKET_CHROME_METADATA, 0, 8, "os-name" },
  { SL_PF_PACKET_SYSTEM_INFO, 1, 1, "os-name" },
  { SL_PF_PACKET_SYSTEM_INFO, 1, 3, "os-kernel-version" },
  { SL_PF_PACKET_SYSTEM_INFO, 1, 4, "os-arch" },
  { SL_PF_PACKET_SYSTEM_INFO, 0, 2, "os-build-fingerprint" },
  { SL_PF_PACKET_SYSTEM_INFO, 0, 4, "tracing-service-version" },
  { SL_PF_PACKET_SYSTEM_INFO, 0, 8, "cpu-num-cores" },
};

static void
add_member (SlSink *sink, SlText key, const SlProtoField *value, gboolean is_boolean)
{
  g_autoptr (GString) json = g_string_new (NULL), scratch = g_string_new (NULL);

  if (value->number == 0 || (value->type == SL_WIRE_BYTES && value->bytes.length == 0))
    return;
  if (value->type == SL_WIRE_BYTES)
    sl_json_add_text (json, NULL, sl_pf_valid_text (value->bytes, scratch));
  else if (is_boolean)
    sl_json_add_boolean (json, NULL, value->value != 0);
  else
    sl_json_add_integer (json, NULL, (int64_t) value->value);
  sl_sink_metadata (sink, sl_pf_valid_text (key, scratch), (SlText){ json->str, json->len });
}

/* The network stack's tables of constants are 50 kB, and say nothing about the recording. */
static void
add_entry (SlSink *sink, SlText entry)
{
  const SlText left_out = SL_TEXT ("net-constant-");
  SlProtoField fields[ENTRY_JSON + 1];

  sl_proto_get_all (entry, fields, G_N_ELEMENTS (fields));

  SlText name = fields[ENTRY_NAME].bytes;
  if (!sl_text_equal ((SlText){ name.bytes, MIN (name.length, left_out.length) }, left_out))
    for (uint32_t number = ENTRY_STRING; number <= ENTRY_JSON; number++)
      add_member (sink, name, &fields[number], number == ENTRY_BOOL);
}

/* Its other fields hold events in forms that are older than TrackEvent. */
static void
add_bundle (SlSink *sink, SlText bundle, uint64_t offset)
{
  SlProtoField field;

  for (SlProtoReader reader = sl_proto_reader (bundle); sl_proto_next (&reader, &field);)
    if (field.number == BUNDLE_METADATA)
      add_entry (sink, field.bytes);
    else
      sl_pf_count_unsupported (sink, offset, "ChromeEventBundle", field.number, 1);
}

void
sl_pf_add_metadata (SlSink *sink, const SlProtoField *field, uint64_t offset)
{
  if (field->number == SL_PF_PACKET_CHROME_EVENTS)
    add_bundle (sink, field->bytes, offset);
  for (size_t i = 0; i < G_N_ELEMENTS (FACTS); i++)
    if (FACTS[i].packet == field->number)
      {
        SlText message = FACTS[i].outer ? sl_proto_get (field->bytes, FACTS[i].outer).bytes : field->bytes;
        SlProtoField value = sl_proto_get (message, FACTS[i].number);
        add_member (sink, sl_text (FACTS[i].key), &value, FALSE);
      }
}
