/* Turns answers that were worked out a byte each, which is faster, into bits. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* 64 bytes of 0 or 1 as a word, with the first as its lowest bit. */
static inline uint64_t
sl_gather_bits (const uint8_t *bytes)
{
  uint64_t word = 0;

  for (uint32_t i = 0; i < 64; i += 8)
    {
      uint64_t eight;

      memcpy (&eight, bytes + i, sizeof eight);
      /* The product gathers the low bit of each byte in its top byte. */
      word |= (GUINT64_FROM_LE (eight) * 0x0102040810204080 >> 56) << i;
    }
  return word;
}
