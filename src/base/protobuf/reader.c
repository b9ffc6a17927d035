#include "base/protobuf/reader.h"

SlProtoField
sl_proto_get (SlText message, uint32_t number)
{
  SlProtoField field, last = { .bytes = SL_TEXT ("") };

  for (SlProtoReader reader = sl_proto_reader (message); sl_proto_find (&reader, number, &field);)
    last = field;
  return last;
}

gboolean
sl_proto_get_all (SlText message, SlProtoField *fields, uint32_t n)
{
  SlProtoReader reader = sl_proto_reader (message);
  SlProtoField field;

  for (uint32_t i = 0; i < n; i++)
    fields[i] = (SlProtoField){ .bytes = SL_TEXT ("") };
  while (sl_proto_next (&reader, &field))
    if (field.number < n)
      fields[field.number] = field;
  return sl_proto_is_done (&reader);
}

double
sl_proto_double (uint64_t bits)
{
  double number;

  memcpy (&number, &bits, sizeof number);
  return number;
}

double
sl_proto_float (uint64_t bits)
{
  uint32_t low = (uint32_t) bits;
  float number;

  memcpy (&number, &low, sizeof number);
  return number;
}

SlProtoNumbers
sl_proto_numbers (SlText message, uint32_t number, SlWireType type)
{
  return (SlProtoNumbers){ sl_proto_reader (message), sl_proto_reader (SL_TEXT ("")), number, type };
}

gboolean
sl_proto_next_number (SlProtoNumbers *numbers, uint64_t *value)
{
  SlProtoField field;

  while (!sl_proto_number (&numbers->packed, numbers->type, value))
    {
      if (!sl_proto_find (&numbers->message, numbers->number, &field))
        return FALSE;
      numbers->packed = sl_proto_reader (field.bytes);
      *value = field.value;
      if (field.type != SL_WIRE_BYTES)
        break;
    }
  return TRUE;
}
