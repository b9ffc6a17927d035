#include "base/protobuf/writer.h"

static void
append (SlProtoWriter *writer, const void *bytes, size_t length)
{
  sl_array_reserve (writer, writer->len + length);
  if (length > 0)
    memcpy (writer->items + writer->len, bytes, length);
  writer->len += length;
}

void
sl_proto_add_fixed64 (SlProtoWriter *writer, uint32_t number, uint64_t value)
{
  char tag[SL_PROTO_MAX_VARINT_BYTES];
  uint64_t little_endian = GUINT64_TO_LE (value);

  append (writer, tag, (size_t) (sl_proto_put_varint (tag, number << 3 | SL_WIRE_FIXED64) - tag));
  append (writer, &little_endian, sizeof little_endian);
}

void
sl_proto_add_double (SlProtoWriter *writer, uint32_t number, double value)
{
  uint64_t bits;

  memcpy (&bits, &value, sizeof bits);
  sl_proto_add_fixed64 (writer, number, bits);
}

void
sl_proto_add_bytes (SlProtoWriter *writer, uint32_t number, SlText bytes)
{
  sl_proto_add_header (writer, number, SL_WIRE_BYTES, bytes.length);
  append (writer, bytes.bytes, bytes.length);
}

void
sl_proto_close_long (SlProtoWriter *writer, uint64_t start)
{
  char varint[SL_PROTO_MAX_VARINT_BYTES];
  uint64_t length = writer->len - start;
  size_t more = (size_t) (sl_proto_put_varint (varint, length) - varint) - 1;

  sl_array_reserve (writer, writer->len + more);
  memmove (writer->items + start + more, writer->items + start, length);
  memcpy (writer->items + start - 1, varint, more + 1);
  writer->len += more;
}
