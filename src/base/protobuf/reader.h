/* Reads protobuf's wire format in place. It allocates nothing, and no input makes it read out of bounds. */
#pragma once

#include "base/interner.h"

typedef enum
{
  SL_WIRE_VARINT = 0,
  SL_WIRE_FIXED64 = 1,
  SL_WIRE_BYTES = 2,
  SL_WIRE_FIXED32 = 5,
} SlWireType;

/* Of `value` and `bytes`, the one that its type does not have is 0 or empty. */
typedef struct
{
  uint32_t number; /* 0 for a field that is not there */
  SlWireType type;
  uint64_t value;
  SlText bytes;
} SlProtoField;

typedef struct
{
  const char *at, *end;
} SlProtoReader;

static inline SlProtoReader
sl_proto_reader (SlText message)
{
  return (SlProtoReader){ message.bytes, message.bytes + message.length };
}

/* After sl_proto_next() has given FALSE, this tells the end of a message from damage. */
static inline gboolean
sl_proto_is_done (const SlProtoReader *reader)
{
  return reader->at == reader->end;
}

static inline gboolean
sl_proto_varint (SlProtoReader *reader, uint64_t *value)
{
  if (G_LIKELY (reader->at < reader->end && (uint8_t) *reader->at < 0x80))
    {
      *value = (uint8_t) *reader->at++;
      return TRUE;
    }
  *value = 0;
  for (uint32_t shift = 0; shift < 64 && reader->at < reader->end; shift += 7)
    {
      uint8_t byte = (uint8_t) *reader->at++;
      *value |= (uint64_t) (byte & 0x7F) << shift;
      if (byte < 0x80)
        return TRUE;
    }
  return FALSE;
}

static inline gboolean
sl_proto_fixed (SlProtoReader *reader, size_t size, uint64_t *value)
{
  uint64_t little_endian = 0;

  if ((size_t) (reader->end - reader->at) < size)
    return FALSE;
  memcpy (&little_endian, reader->at, size);
  reader->at += size;
  *value = GUINT64_FROM_LE (little_endian);
  return TRUE;
}

/* A number, or the length of the bytes that follow. */
static inline gboolean
sl_proto_number (SlProtoReader *reader, SlWireType type, uint64_t *value)
{
  if (G_LIKELY (type == SL_WIRE_VARINT || type == SL_WIRE_BYTES))
    return sl_proto_varint (reader, value);
  if (type == SL_WIRE_FIXED64)
    return sl_proto_fixed (reader, 8, value);
  return type == SL_WIRE_FIXED32 && sl_proto_fixed (reader, 4, value);
}

/* Reads a field up to its bytes, whose length it leaves in `value`. They need not be there. */
G_ALWAYS_INLINE static inline gboolean
sl_proto_header (SlProtoReader *reader, SlProtoField *field)
{
  uint64_t tag;

  /* Most fields have a number below 16, and a value or a length below 128. */
  if (G_LIKELY (reader->end - reader->at >= 2))
    {
      uint32_t first = (uint8_t) reader->at[0], second = (uint8_t) reader->at[1];
      if (G_LIKELY (((first | second << 8) & 0x8085) == 0 && first >= 8))
        {
          *field = (SlProtoField){ first >> 3, (SlWireType) (first & SL_WIRE_BYTES), second, SL_TEXT ("") };
          reader->at += 2;
          return TRUE;
        }
    }
  if (!sl_proto_varint (reader, &tag) || tag < 8 || tag > UINT32_MAX)
    return FALSE;
  *field = (SlProtoField){ (uint32_t) tag >> 3, (SlWireType) (tag & 7), 0, SL_TEXT ("") };
  return sl_proto_number (reader, field->type, &field->value);
}

/* Gives FALSE, and stays where it is, unless a whole field follows. */
G_ALWAYS_INLINE static inline gboolean
sl_proto_next (SlProtoReader *reader, SlProtoField *field)
{
  SlProtoReader rest = *reader;

  if (!sl_proto_header (&rest, field))
    return FALSE;
  if (field->type == SL_WIRE_BYTES)
    {
      if (field->value > (uint64_t) (rest.end - rest.at))
        return FALSE;
      field->bytes = (SlText){ rest.at, field->value };
      rest.at += field->value;
      field->value = 0;
    }
  *reader = rest;
  return TRUE;
}

/* Advances to the next field with this number. */
static inline gboolean
sl_proto_find (SlProtoReader *reader, uint32_t number, SlProtoField *field)
{
  while (sl_proto_next (reader, field))
    if (field->number == number)
      return TRUE;
  return FALSE;
}

/* The last field with this number. */
SlProtoField sl_proto_get (SlText message, uint32_t number);

/* Puts the last field of each number below `n` at that index. Gives FALSE if the message is damaged. */
gboolean sl_proto_get_all (SlText message, SlProtoField *fields, uint32_t n);

double sl_proto_double (uint64_t bits);
double sl_proto_float (uint64_t bits);

/* Walks the numbers of a repeated field, packed or not. */
typedef struct
{
  SlProtoReader message, packed;
  uint32_t number;
  SlWireType type;
} SlProtoNumbers;

SlProtoNumbers sl_proto_numbers (SlText message, uint32_t number, SlWireType type);
gboolean sl_proto_next_number (SlProtoNumbers *numbers, uint64_t *value);
