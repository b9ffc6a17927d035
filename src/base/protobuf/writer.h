/* Writes protobuf's wire format into a growing buffer. */
#pragma once

#include "base/protobuf/reader.h"

/* All zeroes is empty. Free it with sl_array_clear(). */
typedef SL_ARRAY (char) SlProtoWriter;

enum
{
  SL_PROTO_MAX_VARINT_BYTES = 10
};

/* Gives the byte after it. */
static inline char *
sl_proto_put_varint (char *at, uint64_t value)
{
  for (; value >= 0x80; value >>= 7)
    *at++ = (char) (value | 0x80);
  *at = (char) value;
  return at + 1;
}

/* A field's tag, and the varint that is its value or its length. */
static inline void
sl_proto_add_header (SlProtoWriter *writer, uint32_t number, SlWireType type, uint64_t value)
{
  sl_array_reserve (writer, writer->len + UINT64_C (2) * SL_PROTO_MAX_VARINT_BYTES);

  char *after_tag = sl_proto_put_varint (writer->items + writer->len, number << 3 | type);
  writer->len = (uint64_t) (sl_proto_put_varint (after_tag, value) - writer->items);
}

/* Also for a bool, an enum, and a signed number that is not zigzag-encoded. */
static inline void
sl_proto_add_varint (SlProtoWriter *writer, uint32_t number, uint64_t value)
{
  sl_proto_add_header (writer, number, SL_WIRE_VARINT, value);
}

void sl_proto_add_fixed64 (SlProtoWriter *writer, uint32_t number, uint64_t value);
void sl_proto_add_double (SlProtoWriter *writer, uint32_t number, double value);
void sl_proto_add_bytes (SlProtoWriter *writer, uint32_t number, SlText bytes);

static inline SlText
sl_proto_written (const SlProtoWriter *writer)
{
  return (SlText){ writer->items, writer->len };
}

/* Starts a field that is a message, and gives what sl_proto_close() takes. The innermost is closed first. */
static inline uint64_t
sl_proto_open (SlProtoWriter *writer, uint32_t number)
{
  sl_proto_add_header (writer, number, SL_WIRE_BYTES, 0);
  return writer->len;
}

/* Moves the message up, to make room for a length of more than one byte. */
void sl_proto_close_long (SlProtoWriter *writer, uint64_t start);

static inline void
sl_proto_close (SlProtoWriter *writer, uint64_t start)
{
  if (G_LIKELY (writer->len - start < 0x80))
    writer->items[start - 1] = (char) (writer->len - start);
  else
    sl_proto_close_long (writer, start);
}
