#include "wire.h"

#include <gio/gio.h>
#include <stdint.h>
#include <zstd.h>

typedef struct
{
  uint64_t number;
  gsize start;
  char packing;
} Open;

static void
add_varint (GString *out, uint64_t value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (out, (char) (value | 0x80));
  g_string_append_c (out, (char) value);
}

static void
add_bytes (GString *out, uint64_t number, const char *bytes, gsize length)
{
  if (number > 0)
    {
      add_varint (out, number << 3 | 2);
      add_varint (out, length);
    }
  g_string_append_len (out, bytes, (gssize) length);
}

static void
add_fixed (GString *out, uint64_t number, uint64_t bits)
{
  add_varint (out, number << 3 | 1);
  for (uint32_t shift = 0; shift < 64; shift += 8)
    g_string_append_c (out, (char) (bits >> shift));
}

static void
close_message (GString *out, Open open)
{
  g_autoptr (GZlibCompressor) zlib
      = open.packing == 'z' ? g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1) : NULL;
  gsize length = out->len - open.start, room = length + length / 8 + 100, used, written = length;
  g_autofree char *bytes = g_malloc (room);

  if (zlib)
    g_assert_cmpint (g_converter_convert (G_CONVERTER (zlib), out->str + open.start, length, bytes, room,
                                          G_CONVERTER_INPUT_AT_END, &used, &written, NULL),
                     ==, G_CONVERTER_FINISHED);
  else if (open.packing == 's')
    written = ZSTD_compress (bytes, room, out->str + open.start, length, 1);
  else
    memcpy (bytes, out->str + open.start, length);
  add_bytes (g_string_truncate (out, open.start), open.number, bytes, written);
}

/* `at` is just after the field's number. Gives the end of its value. */
static const char *
add_value (GString *out, uint64_t number, const char *at)
{
  char sign = *at == '\'' ? ':' : *at++;

  if (*at == '\'')
    {
      const char *end = strchr (at + 1, '\'');
      add_bytes (out, number, at + 1, (gsize) (end - at - 1));
      return end + 1;
    }
  if (sign == '=')
    {
      double value = g_ascii_strtod (at, NULL);
      uint64_t bits;
      memcpy (&bits, &value, sizeof bits);
      add_fixed (out, number, bits);
    }
  else if (sign == '#')
    add_fixed (out, number, g_ascii_strtoull (at, NULL, 10));
  else if (sign == '%')
    g_string_append_c (out, (char) (g_ascii_xdigit_value (at[0]) << 4 | g_ascii_xdigit_value (at[1])));
  else
    {
      g_assert_cmpint (sign, ==, ':');
      add_varint (out, number << 3);
      add_varint (out, g_ascii_strtoull (at, NULL, 10));
    }
  return at + strcspn (at, " }%");
}

GString *
wire_from_text (const char *text)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Open));
  GString *out = g_string_new (NULL);

  for (const char *at = text; *(at += strspn (at, " ")) != '\0';)
    {
      Open *last = open->len > 0 ? &g_array_index (open, Open, open->len - 1) : NULL;
      if (last && (*at == '}' || *at == ']'))
        {
          close_message (out, *last);
          g_array_set_size (open, open->len - 1);
          at++;
          continue;
        }

      uint64_t number = g_ascii_strtoull (at, NULL, 10);
      at += strspn (at, "0123456789");
      if (last && last->packing == '[')
        add_varint (out, number);
      else if (*at == '{' || *at == '[' || *at == 'z' || *at == 's')
        {
          g_array_append_vals (open, &(Open){ number, out->len, *at }, 1);
          at += g_ascii_isalpha (*at) ? 2 : 1;
        }
      else
        at = add_value (out, number, at);
    }
  g_assert_cmpuint (open->len, ==, 0);
  return out;
}
