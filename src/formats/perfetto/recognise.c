/* A trace has no signature, and its first byte is a newline. So its start must be binary, and be a chain of packets. */
#include "formats/loaders.h"
#include "formats/perfetto/packet.h"

/* So many sound packets make it a trace, whatever follows them. */
enum
{
  ENOUGH_PACKETS = 4
};

static gboolean
is_binary (SlText head)
{
  const char *invalid;

  for (size_t i = 0; i < head.length; i++)
    if (g_ascii_iscntrl (head.bytes[i]) && !g_ascii_isspace (head.bytes[i]) && head.bytes[i] != '\x1B')
      return TRUE;
  return !g_utf8_validate_len (head.bytes, head.length, &invalid)
         && g_utf8_get_char_validated (invalid, head.bytes + head.length - invalid) != (gunichar) -2;
}

/* Reads a field whose bytes may go on past the head, but not past `length` bytes from here. */
static gboolean
read_visible (SlProtoReader *reader, uint64_t length, SlProtoField *field)
{
  const char *start = reader->at;

  if (!sl_proto_header (reader, field))
    return FALSE;
  if (field->type != SL_WIRE_BYTES)
    return TRUE;
  if (field->value > length - (uint64_t) (reader->at - start))
    return FALSE;
  field->bytes = (SlText){ reader->at, MIN (field->value, (uint64_t) (reader->end - reader->at)) };
  reader->at += field->bytes.length;
  return TRUE;
}

static gboolean
is_number (uint32_t field)
{
  return field == SL_PF_PACKET_TIME || field == SL_PF_PACKET_SEQUENCE || field == SL_PF_PACKET_FLAGS
         || field == SL_PF_PACKET_UID || field == SL_PF_PACKET_CLOCK;
}

/* Whether its fields parse, and those that are known have the right types. It counts those. */
static gboolean
is_sound (const SlProtoField *packet, uint32_t *n_known)
{
  SlProtoReader reader = sl_proto_reader (packet->bytes);
  SlProtoField field;

  while (!sl_proto_is_done (&reader))
    {
      if (!read_visible (&reader, packet->value - (uint64_t) (reader.at - packet->bytes.bytes), &field))
        return packet->bytes.length < packet->value && reader.end - reader.at < 8;
      if (!is_number (field.number) && !sl_pf_packet_kind (field.number))
        continue;
      if (field.type != (is_number (field.number) ? SL_WIRE_VARINT : SL_WIRE_BYTES))
        return FALSE;
      ++*n_known;
    }
  return TRUE;
}

gboolean
sl_is_perfetto (SlText head)
{
  SlProtoReader reader = sl_proto_reader (head);
  SlProtoField packet;
  uint32_t n_known = 0;

  for (uint32_t n = 0; !sl_proto_is_done (&reader) && (n < ENOUGH_PACKETS || n_known == 0); n++)
    {
      if (*reader.at != (SL_PF_TRACE_PACKET << 3 | SL_WIRE_BYTES))
        return FALSE;
      if (!read_visible (&reader, SL_MAX_EVENT_BYTES, &packet) ? !sl_proto_is_done (&reader)
                                                               : !is_sound (&packet, &n_known))
        return FALSE;
    }
  return n_known > 0 && is_binary (head);
}
